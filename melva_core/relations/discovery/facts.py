"""Which of a site's labelled texts are facts about their pages, going by how the pages compare."""

from collections import defaultdict
from itertools import filterfalse
from statistics import median

from melva_core.relations.discovery.prompts import prompts_among, without_prompts
from melva_core.relations.discovery.statements import Stated, Statement, statements_of
from melva_core.relations.pattern import Found
from melva_core.relations.spots import ELEMENT, TEXT, Spot
from melva_core.relations.survey import Survey
from melva_core.relations.view import BREAK
from melva_core.relations.wording import value_key

_NEAR = 8  # Runs of text between the facts of one block.
_BESIDE = 2
_USUAL = 0.3  # The share of pages on which a label shows that it is the template's, with no colon to say so.


def facts_of(survey: Survey) -> tuple[dict[str, Stated], frozenset[str]]:
    """The facts by label, and the links that only pose as their values.

    Facts that vary vouch for the constant and the rare ones that stand among them.
    """
    groups: dict[tuple[str, tuple[str, ...]], Stated] = defaultdict(dict)
    for page, view in enumerate(survey.views):
        for each in statements_of(view):
            groups[each.key, each.style].setdefault(page, []).append(each)
    singles = [single for stated in groups.values() if (single := _without_listings(stated))]
    prompts = prompts_among(survey, singles)
    candidates = [
        _by_lines(survey, kept) for stated in singles if (kept := without_prompts(survey, stated, prompts))
    ]
    sure = [_is_sure(survey, stated) for stated in candidates]
    if not any(sure):  # One page, or pages that are all alike: markup is all there is to go by.
        sure = [2 * len(stated) > len(survey.views) and _first(stated).marked for stated in candidates]
    accepted = _with_vouched(candidates, sure)
    labels: dict[int, set[int]] = defaultdict(set)
    for page, statements in (entry for stated in accepted for entry in stated.items()):
        labels[page].add(statements[0].run)
    facts: dict[str, Stated] = {}
    for stated in sorted(accepted, key=len, reverse=True):
        # A heading over other facts is not one itself.
        if 2 * sum(_covers(each[0], labels[page]) for page, each in stated.items()) < len(stated):
            key = _first(stated).key
            facts[key] = stated | facts.get(key, {})
    return facts, prompts


def _with_vouched(candidates: list[Stated], sure: list[bool]) -> list[Stated]:
    """A doubtful fact must stand near another of its style or, if it is marked as one, near any sure one."""
    accepted = [stated for stated, is_sure in zip(candidates, sure, strict=True) if is_sure]
    doubtful = [stated for stated, is_sure in zip(candidates, sure, strict=True) if not is_sure]
    by_style: dict[tuple[int, tuple[str, ...]], set[int]] = defaultdict(set)
    by_page: dict[int, set[int]] = defaultdict(set)
    for page, statements in (entry for stated in accepted for entry in stated.items()):
        by_page[page].update(_surroundings(statements[0], _BESIDE))

    def is_vouched(stated: Stated) -> bool:
        first = _first(stated)
        if not first.marked and first.name[0].islower():
            return False
        loosely = first.marked and len(stated) > 1 and not first.is_list
        among = (
            each[0].run in by_style[page, first.style] or (loosely and each[0].run in by_page[page])
            for page, each in stated.items()
        )
        return 2 * sum(among) > len(stated)

    latest = accepted
    while latest:
        for page, statements in (entry for stated in latest for entry in stated.items()):
            by_style[page, statements[0].style].update(_surroundings(statements[0], _NEAR))
        latest = list(filter(is_vouched, doubtful))
        doubtful = list(filterfalse(is_vouched, doubtful))
        accepted = accepted + latest
    return accepted


def _surroundings(statement: Statement, reach: int) -> range:
    return range(statement.run - reach, statement.values[-1].spot.end + reach)


def _covers(statement: Statement, labels: set[int]) -> bool:
    held = range(statement.values[0].spot.start, statement.values[-1].spot.end)
    return any(at in labels and at != statement.run for at in held)


def _without_listings(stated: Stated) -> Stated:
    """A label that a page repeats with other values belongs to the entries of a listing."""
    counts = {page: len({_said(each) for each in statements}) for page, statements in stated.items()}
    single = {page: stated[page] for page, count in counts.items() if count == 1}
    return single if single and (median(counts.values()) < 2 or len(single) > 0.4 * len(stated)) else {}


def _by_lines(survey: Survey, stated: Stated) -> Stated:
    """Lines are a list if some pages have one and others more. An address always has several."""
    split: Stated = {}
    for page, (each, *_) in stated.items():
        runs, spot = survey.views[page].runs, each.values[0].spot
        held = range(spot.start, spot.end)
        is_plain = each.how == "after" and spot.kind == ELEMENT and not each.is_list
        if not is_plain or any(runs[at].node != spot.node or runs[at].gap != BREAK for at in held):
            return stated
        lines = [Found(runs[at].text, Spot(TEXT, spot.node, at, at + 1)) for at in held]
        split[page] = [each._replace(values=lines, is_list=True)]
    counts = {len(each[0].values) for each in split.values()}
    return split if min(counts) == 1 < max(counts) else stated


def _is_sure(survey: Survey, stated: Stated) -> bool:
    first = _first(stated)
    said = {_said(statements[0]) for statements in stated.values()}
    if len(said) < 2:
        return False
    if first.marked:
        return True
    if first.name[0].islower() and len(stated) < len(survey.views):
        return False
    # A text that mostly stands with no such value is a menu's entry, or a value itself.
    is_label = first.how == "inline" or 2 * len(stated) > survey.texts[first.key]
    return is_label and len(stated) >= _USUAL * len(survey.views) and len(said) > 0.2 * len(stated)


def _first(stated: Stated) -> Statement:
    return next(iter(stated.values()))[0]


def _said(statement: Statement) -> frozenset[str]:
    return frozenset(value_key(value.text) for value in statement.values)
