"""Chooses the patterns that explain a relation's examples on one site."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, takewhile
from statistics import fmean
from typing import NamedTuple

from melva_core.analysis.anchors import neighbour
from melva_core.analysis.spans import CLASS, JSON, SCRIPT, Found, is_hidden, text_at
from melva_core.analysis.text_keys import label_key, value_key
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.induction.candidates import Proposal, proposals
from melva_core.extract.triples.induction.matching import Occurrence, occurrences
from melva_core.extract.triples.patterns.items import are_items
from melva_core.extract.triples.patterns.pattern import Delimiters, Pattern
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.value_shapes import fit

_EXAMPLES_TO_GENERALISE = 5
_OCCURRENCES = 10
_FINALISTS = 30
_OTHER_PAGES = 16
_MOST_PATTERNS = 4
_VARIANTS = 5
_HITS = 6.0  # What all the examples are worth. Strays cost as much: no further pattern takes them back.
_NO_MISS = 0.4  # One example among dozens would count for too little by its share.
_LIST_BONUS = 0.5
_BEST_FIT = 2.0
_TAKEN = 0.5  # The cost of a place that another relation has.
_QUOTED = 0.75  # The cost of a text that quotes a value shown elsewhere. Twice that for the page's heading.
_STATED_LIST = 0.8  # An array of JSON-LD has no subheadings, and does not vary as an author's markup does.
_UNVARIED = 0.6  # The fit of a part of a text that is the same on other pages, as in a copyright line.


@dataclass(frozen=True, slots=True)
class SeedPlaces:
    page: int
    value: str
    keys: frozenset[str]  # Of the texts on the page that count as this value.
    text: str  # The first of those texts.


@dataclass(frozen=True, slots=True)
class Trial:
    """A pattern, tried on the pages with examples."""

    pattern: Pattern
    score: float
    hits: frozenset[SeedPlaces]
    strays: int  # Values found there that are neither examples nor their fellows in a list.

    def total(self, wanted: set[SeedPlaces]) -> float:
        hits = len(self.hits & wanted)
        return self.score + _gain(hits, len(wanted)) - _HITS * self.strays / (self.strays + len(self.hits))


def _gain(hits: int, wanted: int) -> float:
    return _HITS * hits / wanted + _NO_MISS * (hits == wanted)


class _Proposal(NamedTuple):
    pattern: Pattern
    score: float
    promise: float  # The most that its trial can come to.


def induce(
    sample: SiteSample,
    relation: str,
    examples: list[SeedPlaces],
    claimed: set[tuple[int, str]],
    taken: set[tuple[int, int]],
) -> list[Trial]:
    """Chooses patterns: the first explains most examples, and each further one some of the rest.

    `claimed` has the page and key of the values that other relations' examples name, and `taken` the page
    and text node of those that their patterns find.
    """
    chosen: list[Trial] = []
    wanted, values = set(examples), {key for _, key in claimed}
    while wanted and len(chosen) < _MOST_PATTERNS:
        proposed = _candidates(sample, relation, [each for each in examples if each in wanted], taken)
        # The value of another relation is no label, however many pages share it.
        candidates = (
            c for c in proposed if not c.pattern.anchor or value_key(c.pattern.anchor.label) not in values
        )
        best = _best(sample, candidates, examples, claimed, wanted)
        if best is None:
            break
        chosen.append(best)
        wanted -= best.hits
    return chosen


def _best(
    sample: SiteSample,
    candidates: Iterator[_Proposal],
    examples: list[SeedPlaces],
    claimed: set[tuple[int, str]],
    wanted: set[SeedPlaces],
) -> Trial | None:
    """The trial that does best, on the other pages too. The search ends once no candidate could beat it."""
    best, most = None, -math.inf
    hopeful = takewhile(lambda candidate: candidate.promise + _BEST_FIT > most, candidates)
    for trial in _finalists(sample, hopeful, examples, claimed, wanted):
        if trial.total(wanted) + _BEST_FIT <= most:
            break
        total = trial.total(wanted) + _fit_elsewhere(sample, trial, examples, most - trial.total(wanted))
        if total > most:
            best, most = trial, total
    return best


def _candidates(
    sample: SiteSample, relation: str, examples: list[SeedPlaces], taken: set[tuple[int, int]]
) -> Iterator[_Proposal]:
    """The patterns that the examples suggest, each once, the most promising first."""
    found = {example: occurrences(sample.docs[example.page], example.value) for example in examples}
    spread = examples[:: len(examples) // _EXAMPLES_TO_GENERALISE + 1]
    is_list = len({example.page for example in examples}) < len(examples)

    @cache
    def most_gain(is_text: bool, delimiters: Delimiters | None) -> float:
        reached = sum(
            any(o.span.is_text == is_text and _gives(sample, e, o, delimiters) for o in found[e])
            for e in examples
        )
        return _gain(reached, len(examples)) + _LIST_BONUS * (not is_list)

    def promising(proposed: Iterator[Proposal], gain: float) -> Iterator[_Proposal]:
        return (_Proposal(pattern, score, score + gain) for pattern, score in proposed)

    ranked: list[Iterator[_Proposal]] = []
    for example in spread:
        doc = sample.docs[example.page]
        each = sorted(found[example], key=lambda o: (o.part is not None, not o.span.is_text))
        nodes = list(dict.fromkeys(o.span.start for o in each))[:_OCCURRENCES]
        wholes = [o.span for o in each if not o.part and o.span.is_text and not is_hidden(doc, o.span)]
        quoted = _QUOTED * (bool(wholes) + any("h1" in doc.tags(span.node, 3) for span in wholes))
        for o in (o for o in each if o.span.start in nodes):
            cost = _TAKEN * (o.span.is_text and (example.page, o.span.start) in taken)
            cost += quoted * (o.part is not None) - _STATED_LIST * (
                is_list and o.span.kind == JSON and not o.part
            )
            for delimiters, proposed in proposals(sample, doc, o, relation, cost):
                ranked.append(promising(proposed, most_gain(o.span.is_text, delimiters)))
    seen = set()
    for candidate in heapq.merge(*ranked, key=lambda candidate: -candidate.promise):
        if candidate.pattern not in seen:
            seen.add(candidate.pattern)
            yield candidate


def _gives(sample: SiteSample, example: SeedPlaces, found: Occurrence, delimiters: Delimiters | None) -> bool:
    if delimiters is None:
        return found.part is None
    parts = delimiters.apply(text_at(sample.docs[example.page], found.span))
    return found.span.kind == CLASS or not example.keys.isdisjoint(map(value_key, parts))


def _finalists(
    sample: SiteSample,
    candidates: Iterator[_Proposal],
    examples: list[SeedPlaces],
    claimed: set[tuple[int, str]],
    wanted: set[SeedPlaces],
) -> Iterator[Trial]:
    """The trials, best first, with few variants of any one place, so that other places are tried too.

    A candidate is tried only once it could come next, which spares most of them.
    """
    waiting: list[tuple[float, int, Trial]] = []
    order, given = count(), Counter[object]()
    for pattern, score, promise in chain(candidates, [(None, 0.0, -math.inf)]):
        while waiting and -waiting[0][0] >= promise:
            trial = heapq.heappop(waiting)[2]
            if given[_place(trial.pattern)] < _VARIANTS:
                given[_place(trial.pattern)] += 1
                yield trial
        if pattern is None or given.total() >= _FINALISTS:
            return
        if given[_place(pattern)] < _VARIANTS:
            for trial in _try(sample, pattern, score, examples, claimed):
                if trial.hits & wanted:
                    heapq.heappush(waiting, (-trial.total(wanted), next(order), trial))


def _place(pattern: Pattern) -> object:
    return pattern.kind, pattern.anchor, pattern.path.steps[:1] and pattern.path.steps[0].tag


def _try(
    sample: SiteSample,
    pattern: Pattern,
    score: float,
    examples: list[SeedPlaces],
    claimed: set[tuple[int, str]],
) -> Iterator[Trial]:
    if pattern.kind == CLASS and not _varies(sample, pattern):
        return
    found = {page: pattern.find(sample.docs[page]) for page in {example.page for example in examples}}
    yield _trial(sample, pattern, score, found, examples, claimed)
    if any(len(each) > 1 for each in found.values()):
        firsts = {page: each[:1] for page, each in found.items()}
        # Where the first item of a list is missing, the second takes its place.
        shifts = all(_are_items(sample.docs[page], each) for page, each in found.items())
        cost = 1.9 if shifts and not pattern.anchor else 0.6
        yield _trial(sample, pattern._replace(first=True), score - cost, firsts, examples, claimed)


def _varies(sample: SiteSample, pattern: Pattern) -> bool:
    """A class that every page has, as in `col-4`, is layout. It matches a seed by chance."""
    results = {tuple(found.text for found in each) for doc in sample.docs if (each := pattern.find(doc))}
    return len(results) > 1 or len(sample.docs) <= 2


def _trial(
    sample: SiteSample,
    pattern: Pattern,
    score: float,
    found: dict[int, list[Found]],
    examples: list[SeedPlaces],
    claimed: set[tuple[int, str]],
) -> Trial:
    keys = {page: {value_key(each.text): each for each in values} for page, values in found.items()}
    hits = frozenset(example for example in examples if not example.keys.isdisjoint(keys[example.page]))
    named = {(example.page, key) for example in hits for key in example.keys}
    others = [(page, key) for page, each in keys.items() for key in each if (page, key) not in named]
    if others and hits and claimed.isdisjoint(others):
        fellows = [(page, keys[page][key]) for page, key in others]
        if (bonus := _list_score(sample, pattern, found, hits, fellows)) is not None:
            return Trial(pattern, score + bonus, hits, 0)
    return Trial(pattern, score, hits, len(others))


def _list_score(
    sample: SiteSample,
    pattern: Pattern,
    found: dict[int, list[Found]],
    hits: frozenset[SeedPlaces],
    fellows: list[tuple[int, Found]],
) -> float | None:
    """A bonus if the other values belong to the examples' list, else None. People copy only a few items."""
    pages = Counter(example.page for example in hits)
    several = max(pages.values()) > 1
    is_split = bool(pattern.delimiters and pattern.delimiters.split)
    if is_split and not several and not _is_enumeration(sample, pattern, fellows):
        return None
    is_data = pattern.kind in (JSON, SCRIPT)
    labelled = all(_fill_label(sample.docs[page], pattern, each) for page, each in found.items())
    if not (several or labelled or is_split or is_data):
        return None
    if not all(page in pages for page, _ in fellows):
        return None
    if not (is_split or is_data or all(_are_items(sample.docs[p], each) for p, each in found.items())):
        return None
    values = [example.text for example in sorted(hits, key=lambda example: example.value)]
    everywhere = [sample.texts[label_key(fellow.text)] >= max(3, len(sample.docs)) for _, fellow in fellows]
    if any(everywhere) or fmean(fit(fellow.text, values) for _, fellow in fellows[:12]) < 0.3:
        return None
    # Three times the first of a list and no other is a choice. Several were probably all there are.
    only_firsts = all(value_key(found[example.page][0].text) in example.keys for example in hits)
    return (
        -0.8 if only_firsts and len({page for page, _ in fellows}) > 2 else -0.3 if several else _LIST_BONUS
    )


def _is_enumeration(sample: SiteSample, pattern: Pattern, parts: list[tuple[int, Found]]) -> bool:
    """Whether a split text lists like things, unlike a page's title or a name with a slogan after it."""
    page, part = parts[0]
    in_title = part.span.is_text and sample.docs[page].holder(part.span.start).tag == "title"
    is_labelled = bool(pattern.anchor or (pattern.delimiters and pattern.delimiters.left))
    return not in_title and (is_labelled or (pattern.delimiters or Delimiters()).split[0] in ",;、，")


def _fill_label(doc: TextIndex, pattern: Pattern, values: list[Found]) -> bool:
    """Whether the values follow the label and each other with nothing but punctuation between."""
    if not pattern.anchor or pattern.delimiters or not values:
        return False
    label, *before = (neighbour(doc, value.span.start, -1) for value in values)
    in_a_row = all(at == value.span.end - 1 for at, value in zip(before, values, strict=False))
    return in_a_row and label is not None and label_key(doc.text_nodes[label].text) == pattern.anchor.label


def _are_items(doc: TextIndex, values: list[Found]) -> bool:
    return are_items(doc, [value.span for value in values])


def _fit_elsewhere(sample: SiteSample, trial: Trial, examples: list[SeedPlaces], needed: float) -> float:
    """How well a pattern does on pages with no example: a fitting value on each, and no flood.

    It gives up as soon as the result cannot exceed what is `needed`.
    """
    seeded = {example.page for example in examples}
    docs = [doc for page, doc in enumerate(sample.docs) if page not in seeded][:_OTHER_PAGES]
    values = tuple(example.text for example in examples)
    usual = max(len(trial.pattern.find(sample.docs[page])) for page in seeded)
    room = 3 * usual if usual > 1 else 3 if trial.pattern.anchor else 1
    score = _BEST_FIT
    for doc in docs:
        if score <= needed:
            break
        found = trial.pattern.find(doc)
        similarity = (
            fmean(_likeness(doc, trial.pattern, each, values) for each in found[:8]) if found else 0.0
        )
        score -= _BEST_FIT / len(docs) * (1 - similarity * min(room / max(len(found), 1), 1.0))
    return score


def _likeness(doc: TextIndex, pattern: Pattern, found: Found, values: tuple[str, ...]) -> float:
    if pattern.delimiters and found.text in values:
        return _UNVARIED
    # Any text may be the name of a page.
    return 1.0 if "h1" in doc.tags(found.span.node, 3) else min(2 * fit(found.text, values), 1.0)
