"""Tells which label-value pairs are facts about their pages, by comparing the pages of a site."""

from collections import Counter, defaultdict
from itertools import filterfalse
from statistics import median

from melva_core.analysis.anchors import neighbour
from melva_core.analysis.pairs import Pair, PairsByPage, pairs_of
from melva_core.analysis.spans import ELEMENT, TEXT, Found, Span
from melva_core.analysis.text_keys import label_key, value_key
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.site_sample import SiteSample

_NEAR = 8  # Text nodes between the facts of one block.
_BESIDE = 2
_USUAL = 0.3  # The share of pages on which a label shows that it is the template's, with no colon to say so.
_LABELS = 3


def facts_of(sample: SiteSample) -> tuple[dict[str, PairsByPage], frozenset[str]]:
    """The facts by label, and the texts of the site's "more" links.

    Facts that vary vouch for the constant and the rare ones that stand among them.
    """
    groups: dict[tuple[str, tuple[str, ...]], PairsByPage] = defaultdict(dict)
    for page, doc in enumerate(sample.docs):
        for each in pairs_of(doc):
            groups[each.key, each.style].setdefault(page, []).append(each)
    singles = [single for by_page in groups.values() if (single := _without_listings(by_page))]
    more_links = more_links_among(sample, singles)
    candidates = [
        _by_lines(sample, kept)
        for by_page in singles
        if (kept := without_more_links(sample, by_page, more_links))
    ]
    sure = [_is_sure(sample, by_page) for by_page in candidates]
    if not any(sure):  # One page, or pages that are all alike: markup is all there is to go by.
        sure = [2 * len(by_page) > len(sample.docs) and _first(by_page).marked for by_page in candidates]
    accepted = _with_vouched(candidates, sure)
    labels: dict[int, set[int]] = defaultdict(set)
    for page, pairs in (entry for by_page in accepted for entry in by_page.items()):
        labels[page].add(pairs[0].text_node)
    facts: dict[str, PairsByPage] = {}
    for by_page in sorted(accepted, key=len, reverse=True):
        # A heading over other facts is not one itself.
        if 2 * sum(_covers(each[0], labels[page]) for page, each in by_page.items()) < len(by_page):
            key = _first(by_page).key
            facts[key] = by_page | facts.get(key, {})
    return facts, more_links


def _with_vouched(candidates: list[PairsByPage], sure: list[bool]) -> list[PairsByPage]:
    """The sure facts, and doubtful ones near another of their style or, if marked, near any sure one."""
    accepted = [by_page for by_page, is_sure in zip(candidates, sure, strict=True) if is_sure]
    doubtful = [by_page for by_page, is_sure in zip(candidates, sure, strict=True) if not is_sure]
    by_style: dict[tuple[int, tuple[str, ...]], set[int]] = defaultdict(set)
    near_any: dict[int, set[int]] = defaultdict(set)
    for page, pairs in (entry for by_page in accepted for entry in by_page.items()):
        near_any[page].update(_neighbourhood(pairs[0], _BESIDE))

    def is_vouched(by_page: PairsByPage) -> bool:
        first = _first(by_page)
        if not first.marked and first.name[0].islower():
            return False
        loosely = first.marked and len(by_page) > 1 and not first.is_list
        among = (
            each[0].text_node in by_style[page, first.style]
            or (loosely and each[0].text_node in near_any[page])
            for page, each in by_page.items()
        )
        return 2 * sum(among) > len(by_page)

    latest = accepted
    while latest:
        for page, pairs in (entry for by_page in latest for entry in by_page.items()):
            by_style[page, pairs[0].style].update(_neighbourhood(pairs[0], _NEAR))
        latest = list(filter(is_vouched, doubtful))
        doubtful = list(filterfalse(is_vouched, doubtful))
        accepted = accepted + latest
    return accepted


def _neighbourhood(pair: Pair, reach: int) -> range:
    return range(pair.text_node - reach, pair.values[-1].span.end + reach)


def _covers(pair: Pair, labels: set[int]) -> bool:
    held = range(pair.values[0].span.start, pair.values[-1].span.end)
    return any(at in labels and at != pair.text_node for at in held)


def _without_listings(by_page: PairsByPage) -> PairsByPage:
    """Drops the pages that repeat the label with other values, as the entries of a listing do."""
    counts = {page: len({_value_keys(each) for each in pairs}) for page, pairs in by_page.items()}
    single = {page: by_page[page] for page, count in counts.items() if count == 1}
    return single if single and (median(counts.values()) < 2 or len(single) > 0.4 * len(by_page)) else {}


def _by_lines(sample: SiteSample, by_page: PairsByPage) -> PairsByPage:
    """Splits values into lines if some pages have one and others more. An address always has several."""
    split: PairsByPage = {}
    for page, (each, *_) in by_page.items():
        text_nodes, span = sample.docs[page].text_nodes, each.values[0].span
        held = range(span.start, span.end)
        is_plain = each.how == "after" and span.kind == ELEMENT and not each.is_list
        if not is_plain or any(
            text_nodes[at].node != span.node or not text_nodes[at].starts_line for at in held
        ):
            return by_page
        lines = [Found(text_nodes[at].text, Span(TEXT, span.node, at, at + 1)) for at in held]
        split[page] = [each._replace(values=lines, is_list=True)]
    counts = {len(each[0].values) for each in split.values()}
    return split if min(counts) == 1 < max(counts) else by_page


def _is_sure(sample: SiteSample, by_page: PairsByPage) -> bool:
    first = _first(by_page)
    distinct = {_value_keys(pairs[0]) for pairs in by_page.values()}
    if len(distinct) < 2:
        return False
    if first.marked:
        return True
    if first.name[0].islower() and len(by_page) < len(sample.docs):
        return False
    # A text that mostly stands with no such value is a menu's entry, or a value itself.
    is_label = first.how == "inline" or 2 * len(by_page) > sample.texts[first.key]
    return is_label and len(by_page) >= _USUAL * len(sample.docs) and len(distinct) > 0.2 * len(by_page)


def _first(by_page: PairsByPage) -> Pair:
    return next(iter(by_page.values()))[0]


def _value_keys(pair: Pair) -> frozenset[str]:
    return frozenset(value_key(value.text) for value in pair.values)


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
