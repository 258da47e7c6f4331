"""The features of how a list stands to its page: to its title, its controls and its address."""

import re
from bisect import bisect_left
from math import log1p
from statistics import fmean

from melva_core.analysis.groups.candidates import Candidate, links_of
from melva_core.analysis.groups.outline import Outline
from melva_core.analysis.groups.surroundings import Surroundings
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import is_web, resolve, split_link
from melva_core.values.words import words

_ORDINAL = re.compile(r"#?\d\d?[.)] \w")
_SAMPLE, _LINKS = 3, 4  # Cards, and links of each.
_OPENING = 6  # Cards, and texts of each.
_STEM = 5  # Letters that the forms of a word share.
_NEAR, _SHORT = 12, 40  # Texts, and the characters of one that gives a count.


def setting_features(around: Surroundings, candidate: Candidate, size: int) -> dict[str, float]:
    """`size` is the number of the cards' characters."""
    outline, doc, cards = around.outline, around.outline.doc, candidate.cards
    title, first, last = outline.title or 0, cards[0][0], outline.last[cards[-1][-1]]
    above = list(doc.ancestors(first))
    tags = {doc.nodes[at].tag for at in above[1:]}
    section = next((at for at in above if at <= title and max(title, last) <= outline.last[at]), 0)
    lead, start = around.lead(cards)
    near = (*doc.text_nodes[max(lead - 2, 0) : lead + 6], *doc.text_nodes[max(start - _NEAR, 0) : start])
    counts = (words(each.text) for each in near if len(each.text) < _SHORT)
    return {
        "share_of_section": bool(title) * size / (outline.size(*outline.extent((section,))) or 1),
        "in_article": "article" in tags,
        "outside_main": "main" in doc.by_tag and "main" not in tags,
        "prose_before": log1p(around.prose(lead, start) / 200) / 3,
        "controls_before": log1p(sum(_count(doc, tag, title, first) for tag in ("input", "select"))) / 3,
        "sections_after": log1p(_count(doc, "h2", last, len(doc.nodes))) / 3,
        "announced": len(cards) > 2 and any(len(said) > 1 and str(len(cards)) in said for said in counts),
        **_of_openings(outline, candidate),
        **(_of_links(around, candidate) if is_web(doc.url) else {}),  # A file may have been put anywhere.
    }


def title_stems(doc: TextIndex, title: int | None) -> list[str]:
    said = () if title is None else words(doc.text_of(title))
    return [word[:_STEM] for word in said if len(word) > 3]


def _of_openings(outline: Outline, candidate: Candidate) -> dict[str, float]:
    """The parts of an article are numbered, and the cards of "Boots" say "boot"."""
    openings = [
        list(outline.visible(*outline.extent(card), _OPENING)) for card in candidate.sample[:_OPENING]
    ]
    stems = title_stems(outline.doc, outline.title)
    return {
        "numbered": fmean(bool(_ORDINAL.match("".join(texts[:1]))) for texts in openings),
        "like_title": 0 < len(stems) < 5
        and fmean(
            any(stem in text[:120].casefold() for text in texts for stem in stems) for texts in openings
        ),
    }


def _count(doc: TextIndex, tag: str, start: int, end: int) -> int:
    own = doc.by_tag.get(tag, ())
    return max(bisect_left(own, end) - bisect_left(own, start), 0)


def _of_links(around: Surroundings, candidate: Candidate) -> dict[str, float]:
    """A page that lies in one folder with the pages of its cards is most likely one more such thing."""
    outline, doc = around.outline, around.outline.doc
    here, sample = _steps(doc.url), candidate.sample[:: 1 + len(candidate.sample) // (_SAMPLE + 1)]
    hrefs = (sorted(href for href in links_of(outline, card) if href[:1] != "#") for card in sample)
    links = [[_steps(resolve(doc.base, href)) for href in each[:_LINKS]] for each in hrefs]
    is_nested = len(here) > 2
    return {
        "to_siblings": is_nested and fmean(any(s[:-1] == here[:-1] and s != here for s in e) for e in links),
        "to_children": len(here) > 1 and fmean(any(s[: len(here)] == here != s for s in e) for e in links),
        "to_other_sites": fmean(bool(each) and all(s[:1] != here[:1] for s in each) for each in links),
    }


def _steps(url: str) -> list[str]:
    """Its host, its folders and its name."""
    _, host, path, _, _ = split_link(url)
    return list(filter(None, (host, *path.split("/"))))
