"""Chooses the patterns that explain a relation's examples on one site."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean

from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.induction.candidates import proposals
from melva_core.extract.triples.induction.matching import Occurrence, occurrences
from melva_core.extract.triples.patterns.anchors import neighbour
from melva_core.extract.triples.patterns.pattern import Found, Pattern
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import JSON
from melva_core.extract.triples.text_keys import label_key, value_key
from melva_core.extract.triples.value_shapes import fit

_EXAMPLES_TO_GENERALISE = 5
_OCCURRENCES = 10
_FINALISTS = 30
_OTHER_PAGES = 16
_MOST_PATTERNS = 4


@dataclass(frozen=True, slots=True)
class Example:
    page: int
    value: str
    keys: frozenset[str]  # Of the texts on the page that count as this value.


@dataclass(frozen=True, slots=True)
class Trial:
    """A pattern, tried on the pages with examples."""

    pattern: Pattern
    score: float
    hits: frozenset[Example]
    strays: int  # Values found there that are neither examples nor their fellows in a list.

    def total(self, wanted: set[Example]) -> float:
        hits = len(self.hits & wanted)
        return self.score + 6.0 * hits / len(wanted) - 5.0 * self.strays / (self.strays + len(self.hits))


def induce(
    sample: SiteSample, relation: str, examples: list[Example], claimed: set[tuple[int, str]]
) -> list[Trial]:
    """Chooses patterns: the first explains most examples, and each further one some of the rest.

    `claimed` has the page and key of the values that other relations' examples name.
    """
    chosen: list[Trial] = []
    wanted = set(examples)
    while wanted and len(chosen) < _MOST_PATTERNS:
        open_examples = [example for example in examples if example in wanted]
        trials = [
            trial
            for pattern, score in _candidates(sample, relation, open_examples).items()
            for trial in _try(sample, pattern, score, examples, claimed)
            if trial.hits & wanted
        ]
        if not trials:
            break
        trials.sort(key=lambda trial: -trial.total(wanted))
        finalists = _varied(trials, wanted)
        fits = _fit_elsewhere(sample, finalists, examples)
        chosen.append(max(finalists, key=lambda trial: trial.total(wanted) + fits[trial.pattern]))
        wanted -= chosen[-1].hits
    return chosen


def _candidates(sample: SiteSample, relation: str, examples: list[Example]) -> dict[Pattern, float]:
    spread = examples[:: len(examples) // _EXAMPLES_TO_GENERALISE + 1]
    found = {example: occurrences(sample.docs[example.page], example.value) for example in spread}

    def place(example: Example, occurrence: Occurrence) -> tuple[object, ...]:
        doc, node = sample.docs[example.page], occurrence.span.node
        return occurrence.span.kind, *(doc.nodes[index].tag for index in doc.ancestors(node)[:3])

    agreement = Counter(key for example, each in found.items() for key in {place(example, o) for o in each})
    candidates: dict[Pattern, float] = {}
    for example, each in found.items():
        each.sort(key=lambda o: (-agreement[place(example, o)], o.part is not None, not o.span.is_text))
        nodes = list(dict.fromkeys(o.span.start for o in each))[:_OCCURRENCES]
        for occurrence in (o for o in each if o.span.start in nodes):
            for pattern, score in proposals(sample, sample.docs[example.page], occurrence, relation):
                candidates[pattern] = max(score, candidates.get(pattern, score))
    return candidates


def _try(
    sample: SiteSample, pattern: Pattern, score: float, examples: list[Example], claimed: set[tuple[int, str]]
) -> Iterator[Trial]:
    found = {page: pattern.find(sample.docs[page]) for page in {example.page for example in examples}}
    yield _trial(sample, pattern, score, found, examples, claimed)
    if any(len(each) > 1 for each in found.values()):
        firsts = {page: each[:1] for page, each in found.items()}
        # Where the first item of a list is missing, the second takes its place.
        shifts = all(_are_items(sample.docs[page], each) for page, each in found.items())
        cost = 1.9 if shifts and not pattern.anchor else 0.6
        yield _trial(sample, pattern._replace(first=True), score - cost, firsts, examples, claimed)


def _trial(
    sample: SiteSample,
    pattern: Pattern,
    score: float,
    found: dict[int, list[Found]],
    examples: list[Example],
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
    hits: frozenset[Example],
    fellows: list[tuple[int, Found]],
) -> float | None:
    """A bonus if the other values belong to the examples' list, else None. People copy only a few items."""
    pages = Counter(example.page for example in hits)
    several = max(pages.values()) > 1
    is_split = bool(pattern.delimiters and pattern.delimiters.split)
    labelled = all(_fill_label(sample.docs[page], pattern, each) for page, each in found.items())
    if not (several or labelled or is_split or pattern.kind == JSON):
        return None
    if not all(page in pages for page, _ in fellows):
        return None
    if not (
        is_split or pattern.kind == JSON or all(_are_items(sample.docs[p], each) for p, each in found.items())
    ):
        return None
    values = [example.value for example in sorted(hits, key=lambda example: example.value)]
    everywhere = [sample.texts[label_key(fellow.text)] >= max(3, len(sample.docs)) for _, fellow in fellows]
    if any(everywhere) or mean(fit(fellow.text, values) for _, fellow in fellows[:12]) < 0.3:
        return None
    # Three times the first of a list and no other is a choice. Several were probably all there are.
    only_firsts = all(value_key(found[example.page][0].text) in example.keys for example in hits)
    return -0.8 if only_firsts and len({page for page, _ in fellows}) > 2 else -0.3 if several else 0.5


def _fill_label(doc: TextIndex, pattern: Pattern, values: list[Found]) -> bool:
    """Whether the values follow the label and each other with nothing but punctuation between."""
    if not pattern.anchor or pattern.delimiters or not values:
        return False
    label, *before = (neighbour(doc, value.span.start, -1) for value in values)
    in_a_row = all(at == value.span.end - 1 for at, value in zip(before, values, strict=False))
    return in_a_row and label is not None and label_key(doc.text_nodes[label].text) == pattern.anchor.label


def _are_items(doc: TextIndex, values: list[Found]) -> bool:
    """Whether the values are items or links, side by side in one element."""
    items = []
    for value in values[:40]:
        size = value.span.end - value.span.start
        own = [doc.nodes[n] for n in doc.ancestors(value.span.node)]
        items.append([own[0], *(node for node in own[1:] if node.end - node.start <= size)])
    listed = all(any(node.tag in ("li", "dd", "a") for node in item) for item in items)
    return len(values) < 2 or (listed and len({item[-1].parent for item in items}) == 1)


def _varied(trials: list[Trial], wanted: set[Example]) -> list[Trial]:
    """The best trials, with few variants of any one place, so that other places are tried too."""
    seen: Counter[object] = Counter()
    finalists = []
    for trial in trials:
        pattern = trial.pattern
        place = pattern.kind, pattern.anchor, pattern.path.steps[:1] and pattern.path.steps[0].tag
        seen[place] += 1
        if seen[place] <= 5 and trial.total(wanted) > trials[0].total(wanted) - 2.5:
            finalists.append(trial)
    return finalists[:_FINALISTS]


def _fit_elsewhere(sample: SiteSample, trials: list[Trial], examples: list[Example]) -> dict[Pattern, float]:
    """How well each pattern does on pages with no example: a fitting value on each, and no flood."""
    per_page = Counter(example.page for example in examples)
    docs = [doc for page, doc in enumerate(sample.docs) if page not in per_page][:_OTHER_PAGES]
    values = [example.value for example in examples]
    scores = {}
    for trial in trials:
        usual = max(len(trial.pattern.find(sample.docs[page])) for page in per_page)
        each = []
        for doc in docs:
            found = trial.pattern.find(doc)
            similarity = mean(fit(value.text, values) for value in found[:8]) if found else 0.0
            room = 3 * usual if usual > 1 else 3 if trial.pattern.anchor else 1
            each.append(min(2 * similarity, 1.0) * min(room / max(len(found), 1), 1.0))
        scores[trial.pattern] = 2.0 * mean(each) if each else 0.0
    return scores
