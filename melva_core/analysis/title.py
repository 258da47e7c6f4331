"""The title that a page shows: the heading, or other text, that names what the page is about."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate, in_site_frame
from melva_core.analysis.text_keys import label_key
from melva_core.document.opengraph import read_opengraph
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import is_web

# Where a script does not set words apart, each character counts as one.
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+")
SEPARATOR = re.compile(r" [-–—·•»/:] | ?[|｜] ?| :: |--|：|_")  # Between the parts of a `title`.
_OF_EACH_TAG, _LONGEST = 40, 300
# What speaks for and against a text being the title.
_RANK = {"h1": 1.2, "h2": 0.3, "h3": 0.1, "h4": 0.0, "h5": 0.0}
_PLAIN_TEXT, _AGREEMENT, _ONE_WORD, _IN_MAIN = -0.4, 1.5, 0.25, 0.2
_HIDDEN, _BOILERPLATE, _MASTHEAD, _NAMES_SITE, _ONE_OF_MANY, _LINKED = -2.0, -0.5, -0.2, -1.7, -0.9, -0.8
_BEYOND_DOUBT, _SURE, _LEAST = 2.9, 0.95, -0.7


class Title(NamedTuple):
    node: int
    text: str
    score: float


def tokens(text: str) -> list[str]:
    """The words of a short text, in lower case."""
    return _TOKEN.findall(text[:400].casefold())


def stated_titles(doc: TextIndex) -> list[str]:
    """OpenGraph's and that of the `title` element, in that order."""
    own = (doc.text_of(at) for at in doc.by_tag.get("title", ())[:1])
    return [title for title in (read_opengraph(doc).text("name"), *own) if title]


def find_title(doc: TextIndex, name: str | None = None) -> int | None:
    """The element that shows the title, if one surely does. `name` is what the metadata calls the subject."""
    ranked = _ranked(doc, name, ("h1",))  # Mostly that settles it.
    if not ranked or ranked[0].score < _BEYOND_DOUBT:
        ranked = _ranked(doc, name, tuple(_RANK))
    return next((each.node for each in ranked if each.score >= _SURE), None)


def title_text(doc: TextIndex, at: int) -> str:
    """A title's text, without a badge or subtitle after it of which the stated titles know nothing."""
    node, stated = doc.nodes[at], stated_titles(doc)
    first, rest = doc.text_nodes[node.start].text, set(tokens(doc.text(node.start + 1, node.end)))
    parts = {part for title in stated for each in SEPARATOR.split(title) for part in each.split(": ")}
    return first if first in parts and rest.isdisjoint(tokens(" ".join(stated))) else doc.text_of(at)


def subject_of(doc: TextIndex, shared: Container[str] = ()) -> str | None:
    """The likeliest title, or else the stated one. `shared` has those that are alike on a site's pages."""
    texts = (
        *(each.text for each in _ranked(doc, None, tuple(_RANK)) if each.score > _LEAST),
        *stated_titles(doc)[-1:],
    )
    return next((text for text in texts if label_key(text) not in shared), None)


def shared_titles(docs: Iterable[TextIndex]) -> frozenset[str]:
    """The headings that most of these pages have, and that so name none of them."""
    pages = [{*(each.text for each in _ranked(doc, None, tuple(_RANK))), *stated_titles(doc)} for doc in docs]
    counts = Counter(key for texts in pages for key in set(map(label_key, texts)))
    return frozenset(key for key, count in counts.items() if count > max(1, 0.6 * len(pages)))


@cached_per_page
def _ranked(doc: TextIndex, name: str | None, tags: tuple[str, ...]) -> list[Title]:
    stated = [name] if name else stated_titles(doc)
    leads = {part.strip() for title in stated for part in (title, SEPARATOR.split(title)[0])}
    slug = doc.url.partition("?")[0].rstrip("/").split("/")[3:][-1:]
    wordings = [words for each in (*stated, *slug) if (words := set(tokens(each)))]
    found = []
    for at, text, rank in (
        *(each for tag in tags for each in _headings(doc, tag)),
        *_plain(doc, leads, tags),
    ):
        own = set(tokens(text))
        share = (_ONE_WORD if len(own) < 2 and text not in leads else 1) / max(len(own), 1) ** 2
        agreement = max(
            (share * (n := len(own & each)) ** 2 + 0.8 * n / len(each) for each in wordings), default=0
        )
        score = (
            rank
            + (_NAMES_SITE if _names_site(doc, at, text, stated) else _AGREEMENT * agreement)
            + _IN_MAIN * ("main" in doc.tags(at))
            + _HIDDEN * doc.nodes[at].hidden
            + _BOILERPLATE * in_boilerplate(doc, at)
            + _MASTHEAD * in_site_frame(doc, at)
        )
        found.append(Title(at, text, score))
    return sorted(found, key=lambda each: -each.score)


def _headings(doc: TextIndex, tag: str) -> Iterator[tuple[int, str, float]]:
    """Each with its text, and what its rank and its place say."""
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
    for order, (at, text) in enumerate(texts.items()):
        is_linked = tag != "h1" and "a" in doc.tags(doc.text_nodes[nodes[at].start].node, 4)
        yield (
            at,
            text,
            _RANK[tag] - 0.01 * order + _ONE_OF_MANY * (wordings[places[at]] > 1) + _LINKED * is_linked,
        )


def _plain(doc: TextIndex, leads: Container[str], tags: tuple[str, ...]) -> Iterator[tuple[int, str, float]]:
    """Older pages set their title in a plain element."""
    for each in doc.text_nodes if len(tags) > 1 else ():
        if each.text in leads and doc.tags(each.node).isdisjoint(("a", "nav", "title", *tags)):
            yield each.node, each.text, _PLAIN_TEXT


def _names_site(doc: TextIndex, at: int, text: str, stated: list[str]) -> bool:
    """Whether it is a logo, or says what OpenGraph, the host or the end of the `title` calls the site."""
    node = doc.nodes[at]
    for each in (doc.nodes[node.parent], node, doc.holder(node.start)):
        names = f"{each.attributes.get('class', '')} {each.attributes.get('id', '')}".lower()
        if each.tag != "body" and (
            each.attributes.get("href") == "/" or "logo" in names or "site-title" in names
        ):
            return True
    if any(SEPARATOR.split(title)[1:][-1:] == [text] for title in stated) and in_site_frame(doc, at):
        return True
    labels = doc.url.split("/")[2].replace("-", "").split(".") if is_web(doc.url) else []
    return text == read_opengraph(doc).text("siteName") or "".join(tokens(text)) in labels
