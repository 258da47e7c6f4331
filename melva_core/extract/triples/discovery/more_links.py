"""Finds "more" links, which stand among values and are none. They are known by use, not by wording."""

from collections import Counter, defaultdict

from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.discovery.pairs import Pair, PairsByPage
from melva_core.extract.triples.patterns.anchors import neighbour
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import Span
from melva_core.extract.triples.text_keys import label_key

_LABELS = 3


def more_links_among(sample: SiteSample, candidates: list[PairsByPage]) -> frozenset[str]:
    """The link texts that stand last under several labels. A rarer text needs more labels."""
    labels: dict[str, set[str]] = defaultdict(set)
    for by_page in candidates:
        for page, (pair, *_) in by_page.items():
            if (at := _last_link(sample.docs[page], pair.values[-1].span)) is not None:
                labels[label_key(sample.docs[page].text_nodes[at].text)].add(pair.key)
    return frozenset(
        text
        for text, keys in labels.items()
        if sample.texts[text] > 1
        and len(keys) >= (_LABELS if 2 * sample.texts[text] > len(sample.docs) else 2 * _LABELS)
    )


def without_more_links(sample: SiteSample, by_page: PairsByPage, more_links: frozenset[str]) -> PairsByPage:
    endings = {page: _ending(sample.docs[page], each[0]) for page, each in by_page.items()}
    counts = Counter(endings.values())
    kept: PairsByPage = {}
    for page, (pair, *_) in by_page.items():
        values = [value for value in pair.values if label_key(value.text) not in more_links]
        # A link that ends differing values alike is a "more" link too.
        ending = endings[page]
        if values and ending and counts[ending] > max(2, 0.6 * len(by_page)):
            value = values[0]._replace(text=values[0].text.removesuffix(ending).strip())
            kept[page] = [pair._replace(values=[value], ending=ending)]
        elif values:
            kept[page] = [pair._replace(values=values)]
    return kept


def _ending(doc: TextIndex, pair: Pair) -> str:
    """A link of several words that ends the one value, with the punctuation around it."""
    text, span = pair.values[0]
    at = _last_link(doc, span)
    if (
        pair.how != "after"
        or pair.is_list
        or at is None
        or at == span.start
        or " " not in doc.text_nodes[at].text
    ):
        return ""
    rest = text.rpartition(doc.text_nodes[at].text)[0].rstrip(" (|[-")
    return text.removeprefix(rest) if rest else ""


def _last_link(doc: TextIndex, span: Span) -> int | None:
    at = neighbour(doc, span.end, -1)
    if at is None or at < span.start:
        return None
    return at if "a" in doc.tags(doc.text_nodes[at].node, 2) else None
