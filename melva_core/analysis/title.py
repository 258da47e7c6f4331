"""The title that a page shows: the heading, or other text, that names what the page is about."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise
from math import log1p

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.text_keys import label_key
from melva_core.document.opengraph import read_opengraph
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import is_web
from melva_core.scoring.scorer import Choice, Features, word_features
from melva_core.scoring.shipped import scorer_of
from melva_core.values.lexicon import listed

# Where a script does not set words apart, each character counts as one.
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+")
SEPARATOR = re.compile(r" [-–—·•»/:] | ?[|｜] ?| :: |--|：|_")  # Between the parts of a `title`.
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_OF_EACH_TAG, _FIRST = 40, 4  # Beyond the first of its tag, a heading must echo a stated title.
_LONGEST, _NEXT = 300, 16  # The characters of a title; the texts that tell what it heads.
# An `h1` with one of these does not speak against the lesser headings.
_NO_RIVAL = ("hidden", "names_site", "is_logo", "ends_stated", "in_boilerplate", "unlike_first")
_TITLE_LABELS, _LABEL = frozenset(listed("field.title")), 30
# Probabilities: of an `h1` that spares the search for others, and of a text that is better than no name.
_BEYOND_DOUBT, _CONCEIVABLE = 0.8, 0.001


def tokens(text: str) -> list[str]:
    """The words of a short text, in lower case."""
    return _TOKEN.findall(text[:400].casefold())


def stated_titles(doc: TextIndex) -> list[str]:
    """OpenGraph's and that of the `title` element, in that order."""
    own = (doc.text_of(at) for at in doc.by_tag.get("title", ())[:1])
    return [title for title in (read_opengraph(doc).text("name"), *own) if title]


def find_title(doc: TextIndex, name: str | None = None) -> int | None:
    """The element that shows the title, if one surely does. `name` is what the metadata calls the subject."""
    best = likeliest_title(doc, name)
    return best.candidate if best and best.probability >= scorer_of("page.title").threshold else None


def title_text(doc: TextIndex, at: int) -> str:
    """A title's text, without a badge or subtitle after it of which the stated titles know nothing."""
    node, stated = doc.nodes[at], stated_titles(doc)
    first, rest = doc.text_nodes[node.start].text, set(tokens(doc.text(node.start + 1, node.end)))
    parts = {part for title in stated for each in SEPARATOR.split(title) for part in each.split(": ")}
    return first if first in parts and rest.isdisjoint(tokens(" ".join(stated))) else doc.text_of(at)


def subject_of(doc: TextIndex, shared: Container[str] = ()) -> str | None:
    """The likeliest title, or else the stated one. `shared` has those that are alike on a site's pages."""
    shown = (doc.text_of(at) for at, odds in _ranked(doc, None, False) if odds > _CONCEIVABLE)
    return next((text for text in (*shown, *stated_titles(doc)[-1:]) if label_key(text) not in shared), None)


def shared_titles(docs: Iterable[TextIndex]) -> frozenset[str]:
    """The headings that most of these pages have, and that so name none of them."""
    pages = [{*(doc.text_of(at) for at, _ in _ranked(doc, None, False)), *stated_titles(doc)} for doc in docs]
    counts = Counter(key for texts in pages for key in set(map(label_key, texts)))
    return frozenset(key for key, count in counts.items() if count > max(1, 0.6 * len(pages)))


def likeliest_title(doc: TextIndex, name: str | None = None) -> Choice[int] | None:
    """The element that is likeliest to show the title, however unlikely that is."""
    ranked = _ranked(doc, name, True)
    if not ranked or ranked[0].probability < _BEYOND_DOUBT:
        ranked = _ranked(doc, name, False)
    return ranked[0] if ranked else None


@cached_per_page
def _ranked(doc: TextIndex, name: str | None, only_h1: bool) -> list[Choice[int]]:
    return scorer_of("page.title").rank(title_candidates(doc, name, only_h1))


def title_candidates(doc: TextIndex, name: str | None, only_h1: bool) -> Iterator[tuple[int, Features]]:
    """The headings, and the plain texts that a stated title begins with, each with its features."""
    stated = [name] if name else stated_titles(doc)
    leads = {part.strip() for title in stated for part in (title, _lead(doc, title))}
    wordings, wholes = ([set(tokens(each)) for each in texts] for texts in (leads, stated))
    address = doc.url if is_web(doc.url) else ""  # A file may have been given any name.
    slug = set(tokens("".join(address.partition("?")[0].rstrip("/").split("/")[3:][-1:])))
    found = [each for tag in _HEADINGS[: 1 if only_h1 else None] for each in _headings(doc, tag)]
    found += () if only_h1 else _plain(doc, leads)
    firsts = {word for title in stated for word in tokens(_lead(doc, title))}
    first = set(tokens(_lead(doc, stated[0]))) if stated else set()
    labelled = "" if only_h1 else _labelled_title(doc)
    best_h1 = 0.0
    for at, text, features in found:
        node, own = doc.nodes[at], set(tokens(text))
        likeness = max((_likeness(own, each) for each in wordings), default=0)
        within = max((len(own & each) / (len(own) or 1) for each in wholes), default=0)
        if features.get("order", 0) >= log1p(_FIRST) and max(likeness, within * (len(own) > 1)) < 0.5:
            continue
        features |= _place(doc, at) | _site_signs(doc, at, text, stated)
        features |= {
            "likeness": likeness,
            "within_stated": within,
            "unlike_first": bool(stated) and own.isdisjoint(wholes[0]),
            "is_lead": text in leads,
            "like_first": _likeness(own, first),
            "none_stated": not stated,
            "like_address": _likeness(own, slug),
            "is_labelled": labelled.startswith(text),
            "other_is_labelled": bool(labelled) and own.isdisjoint(tokens(labelled)[:1]),
            "one_word": len(own) < 2,
            "words": log1p(len(own)) / 3,
            "in_first_part": len(own & firsts) / (len(own) or 1),
        }
        if node.tag != "h1":
            features["h1_elsewhere"] = best_h1
        elif not any(map(features.get, _NO_RIVAL)):
            best_h1 = max(best_h1, (1 + likeness) / 2)
        yield at, features


def _lead(doc: TextIndex, title: str) -> str:
    """The first part of a stated title, or the next one if the first opens with the name of the host."""
    first, *rest = SEPARATOR.split(title)
    names = set(accumulate(tokens(first))).intersection(_host_labels(doc))
    is_site = rest and names and not any(name in "".join(tokens(rest[-1])) for name in names)
    return rest[0] if is_site else first


def _host_labels(doc: TextIndex) -> list[str]:
    return doc.url.split("/")[2].replace("-", "").split(".") if is_web(doc.url) else []


def _labelled_title(doc: TextIndex) -> str:
    """What follows the page's only label "Title", as in the record of a catalogue."""
    pairs = pairwise(each.text for each in doc.text_nodes if not each.hidden)
    found = [value for label, value in pairs if label[:_LABEL].rstrip(" :").lower() in _TITLE_LABELS]
    return found[0] if len(found) == 1 else ""


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _headings(doc: TextIndex, tag: str) -> Iterator[tuple[int, str, dict[str, float]]]:
    """Each with its text, and what its rank among the others says."""
    nodes = doc.nodes
    headings = [at for at in doc.by_tag.get(tag, []) if nodes[at].end > nodes[at].start][:_OF_EACH_TAG]
    texts = {at: text for at in headings if len(text := doc.text_of(at)) <= _LONGEST}
    places = {
        at: (
            nodes[at].attributes.get("class"),
            nodes[at].hidden,
            *(nodes[up].tag for up in doc.ancestors(at)),
        )
        for at in texts
    }
    # Headings that differ only in their words are those of cards or sections.
    wordings = Counter(place for place, _ in {(places[at], text) for at, text in texts.items()})
    order, distinct = 0, {text for at, text in texts.items() if not nodes[at].hidden}
    for at, text in texts.items():
        is_one_of_many = wordings[places[at]] > 1
        features = {tag: 1, "order": log1p(order), "one_of_many": is_one_of_many, "alone": len(distinct) < 2}
        order += not nodes[at].hidden
        yield at, text, features


def _plain(doc: TextIndex, leads: Container[str]) -> Iterator[tuple[int, str, dict[str, float]]]:
    """Older pages set their title in a plain element."""
    texts = (each for each in doc.text_nodes if each.text in leads)
    apart = (each for each in texts if doc.tags(each.node).isdisjoint(("a", "nav", "title", *_HEADINGS)))
    for order, each in enumerate(apart):
        yield each.node, each.text, {"plain": 1, "order": log1p(order)}


def _place(doc: TextIndex, at: int) -> dict[str, float]:
    node = doc.nodes[at]
    after = [each for each in doc.text_nodes[node.end : node.end + _NEXT] if not each.hidden]
    return {
        "links_after": sum("a" in doc.tags(each.node, 2) for each in after) / _NEXT,
        "text_after": log1p(sum(len(each.text) for each in after) / 100) / 3,
        "hidden": node.hidden,
        "in_main": not doc.tags(at).isdisjoint(("main", "article")),
        "in_boilerplate": in_boilerplate(doc, at),
        "linked": "a" in doc.tags(doc.text_nodes[node.start].node, 4),
        "depth_in_page": node.start / len(doc.text_nodes) * min(len(doc.text_nodes) / 50, 1),
        **word_features("class", names_of(node)),
    }


def _ends(doc: TextIndex, title: str, own: list[str]) -> bool:
    last = SEPARATOR.split(title)[-1]
    return tokens(last) == own and last != _lead(doc, title)


def _site_signs(doc: TextIndex, at: int, text: str, stated: list[str]) -> dict[str, float]:
    """Whether it is a logo, or says what OpenGraph, the host or the end of the `title` calls the site."""
    node, own = doc.nodes[at], tokens(text)
    marks = [n.attributes for n in (doc.nodes[node.parent], node, doc.holder(node.start)) if n.tag != "body"]
    names = " ".join(f"{each.get('class', '')} {each.get('id', '')}" for each in marks).lower()
    return {
        "is_logo": "logo" in names or "site-title" in names or any(each.get("href") == "/" for each in marks),
        "ends_stated": any(_ends(doc, title, own) for title in stated),
        "names_site": text == read_opengraph(doc).text("siteName") or "".join(own) in _host_labels(doc),
        "opens_with_site": len(own) < 4 and not set(accumulate(own)).isdisjoint(_host_labels(doc)),
    }
