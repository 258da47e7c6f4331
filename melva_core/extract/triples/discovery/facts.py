"""Which of a site's labelled texts are facts about their pages, going by how the pages compare."""

from collections import defaultdict
from itertools import filterfalse
from statistics import median

from melva_core.extract.triples.discovery.more_links import more_links_among, without_more_links
from melva_core.extract.triples.discovery.pairs import Pair, PairsByPage, pairs_of
from melva_core.extract.triples.patterns.pattern import Found
from melva_core.extract.triples.patterns.spans import ELEMENT, TEXT, Span
from melva_core.extract.triples.site_sample import SiteSample
from melva_core.extract.triples.text_keys import value_key

_NEAR = 8  # Runs of text between the facts of one block.
_BESIDE = 2
_USUAL = 0.3  # The share of pages on which a label shows that it is the template's, with no colon to say so.


def facts_of(sample: SiteSample) -> tuple[dict[str, PairsByPage], frozenset[str]]:
    """The facts by label, and the links that only pose as their values.

    Facts that vary vouch for the constant and the rare ones that stand among them.
    """
    groups: dict[tuple[str, tuple[str, ...]], PairsByPage] = defaultdict(dict)
    for page, doc in enumerate(sample.docs):
        for each in pairs_of(doc):
            groups[each.key, each.style].setdefault(page, []).append(each)
    singles = [single for stated in groups.values() if (single := _without_listings(stated))]
    more_links = more_links_among(sample, singles)
    candidates = [
        _by_lines(sample, kept)
        for stated in singles
        if (kept := without_more_links(sample, stated, more_links))
    ]
    sure = [_is_sure(sample, stated) for stated in candidates]
    if not any(sure):  # One page, or pages that are all alike: markup is all there is to go by.
        sure = [2 * len(stated) > len(sample.docs) and _first(stated).marked for stated in candidates]
    accepted = _with_vouched(candidates, sure)
    labels: dict[int, set[int]] = defaultdict(set)
    for page, pairs in (entry for stated in accepted for entry in stated.items()):
        labels[page].add(pairs[0].text_node)
    facts: dict[str, PairsByPage] = {}
    for stated in sorted(accepted, key=len, reverse=True):
        # A heading over other facts is not one itself.
        if 2 * sum(_covers(each[0], labels[page]) for page, each in stated.items()) < len(stated):
            key = _first(stated).key
            facts[key] = stated | facts.get(key, {})
    return facts, more_links


def _with_vouched(candidates: list[PairsByPage], sure: list[bool]) -> list[PairsByPage]:
    """A doubtful fact must stand near another of its style or, if it is marked as one, near any sure one."""
    accepted = [stated for stated, is_sure in zip(candidates, sure, strict=True) if is_sure]
    doubtful = [stated for stated, is_sure in zip(candidates, sure, strict=True) if not is_sure]
    by_style: dict[tuple[int, tuple[str, ...]], set[int]] = defaultdict(set)
    by_page: dict[int, set[int]] = defaultdict(set)
    for page, pairs in (entry for stated in accepted for entry in stated.items()):
        by_page[page].update(_surroundings(pairs[0], _BESIDE))

    def is_vouched(stated: PairsByPage) -> bool:
        first = _first(stated)
        if not first.marked and first.name[0].islower():
            return False
        loosely = first.marked and len(stated) > 1 and not first.is_list
        among = (
            each[0].text_node in by_style[page, first.style]
            or (loosely and each[0].text_node in by_page[page])
            for page, each in stated.items()
        )
        return 2 * sum(among) > len(stated)

    latest = accepted
    while latest:
        for page, pairs in (entry for stated in latest for entry in stated.items()):
            by_style[page, pairs[0].style].update(_surroundings(pairs[0], _NEAR))
        latest = list(filter(is_vouched, doubtful))
        doubtful = list(filterfalse(is_vouched, doubtful))
        accepted = accepted + latest
    return accepted


def _surroundings(pair: Pair, reach: int) -> range:
    return range(pair.text_node - reach, pair.values[-1].span.end + reach)


def _covers(pair: Pair, labels: set[int]) -> bool:
    held = range(pair.values[0].span.start, pair.values[-1].span.end)
    return any(at in labels and at != pair.text_node for at in held)


def _without_listings(stated: PairsByPage) -> PairsByPage:
    """A label that a page repeats with other values belongs to the entries of a listing."""
    counts = {page: len({_said(each) for each in pairs}) for page, pairs in stated.items()}
    single = {page: stated[page] for page, count in counts.items() if count == 1}
    return single if single and (median(counts.values()) < 2 or len(single) > 0.4 * len(stated)) else {}


def _by_lines(sample: SiteSample, stated: PairsByPage) -> PairsByPage:
    """Lines are a list if some pages have one and others more. An address always has several."""
    split: PairsByPage = {}
    for page, (each, *_) in stated.items():
        text_nodes, span = sample.docs[page].text_nodes, each.values[0].span
        held = range(span.start, span.end)
        is_plain = each.how == "after" and span.kind == ELEMENT and not each.is_list
        if not is_plain or any(
            text_nodes[at].node != span.node or not text_nodes[at].starts_line for at in held
        ):
            return stated
        lines = [Found(text_nodes[at].text, Span(TEXT, span.node, at, at + 1)) for at in held]
        split[page] = [each._replace(values=lines, is_list=True)]
    counts = {len(each[0].values) for each in split.values()}
    return split if min(counts) == 1 < max(counts) else stated


def _is_sure(sample: SiteSample, stated: PairsByPage) -> bool:
    first = _first(stated)
    said = {_said(pairs[0]) for pairs in stated.values()}
    if len(said) < 2:
        return False
    if first.marked:
        return True
    if first.name[0].islower() and len(stated) < len(sample.docs):
        return False
    # A text that mostly stands with no such value is a menu's entry, or a value itself.
    is_label = first.how == "inline" or 2 * len(stated) > sample.texts[first.key]
    return is_label and len(stated) >= _USUAL * len(sample.docs) and len(said) > 0.2 * len(stated)


def _first(stated: PairsByPage) -> Pair:
    return next(iter(stated.values()))[0]


def _said(pair: Pair) -> frozenset[str]:
    return frozenset(value_key(value.text) for value in pair.values)
