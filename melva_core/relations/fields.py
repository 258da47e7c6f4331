"""Lines up like values across the pages of a template, with no example to go by."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from melva_core.relations.anchors import grown
from melva_core.relations.cuts import Cut
from melva_core.relations.labels import Label, headings_of, label_of
from melva_core.relations.paths import Path, Step
from melva_core.relations.pattern import Found, Pattern
from melva_core.relations.spots import (
    ATTRIBUTE,
    ELEMENT,
    JSON,
    LINE,
    TEXT,
    Spot,
    line_spots,
    sibling_count,
    text_at,
    text_spots,
    tightest,
)
from melva_core.relations.survey import Survey
from melva_core.relations.view import BREAK, Node, View, remembered
from melva_core.relations.wording import label_key, value_key

Sighting = tuple[Pattern, Found, tuple[str, bool]]  # With its label, and whether that is firm.

_PAGES = 12
_LONGEST = 400
_MOST_RUNS = 6
_ITEMS = frozenset({"li", "dd", "h1", "h2", "h3", "p", "td", "div"})
_ENDING = re.compile(r" [-–—|·»] [^-–—|·»]+$")
_INLINE_LABEL = re.compile(r"([^\W\d][^:：.,]{1,30}[:：])\s*(?!//)\S")


@dataclass(frozen=True, slots=True)
class Field:
    pattern: Pattern
    label: str  # Empty where it has none.
    firm: bool
    found: dict[int, list[Found]]  # By page; only pages with a value.
    pages: int  # How many were looked at.

    @property
    def values(self) -> list[str]:
        return [found.text for each in self.found.values() for found in each]


def fields_of(survey: Survey, pages: list[int]) -> list[Field]:
    pages = pages[:_PAGES]
    gathered: dict[Pattern, dict[int, dict[str, Found]]] = defaultdict(dict)
    labels: dict[Pattern, tuple[str, bool]] = {}
    for page in pages:
        for pattern, found, label in _page_fields(survey, page):
            gathered[pattern].setdefault(page, {}).setdefault(value_key(found.text), found)
            labels.setdefault(pattern, label)
    fields = (
        Field(
            pattern,
            *labels[pattern],
            {page: list(each.values()) for page, each in by_page.items()},
            len(pages),
        )
        for pattern, by_page in gathered.items()
    )
    return list(map(_without_site_name, fields))


def _page_fields(survey: Survey, page: int) -> list[Sighting]:
    view = survey.views[page]
    if not (sightings := _sightings(view)):
        sightings += (
            (pattern, Found(text, spot), label)
            for spot in _spots(view)
            if 0 < len(whole := text_at(view, spot)) <= _LONGEST and whole[-1] not in ":："
            for pattern, label in _patterns(survey, view, spot, whole)
            for text in (pattern.cut.apply(whole) if pattern.cut else [whole])
        )
    return sightings


@remembered
def _sightings(view: View) -> list[Sighting]:
    """Filled on first use, and kept for the later rounds."""
    return []


def _spots(view: View) -> Iterator[Spot]:
    for holder, spots in text_spots(view).items():
        alone = view.nodes[holder].end - view.nodes[holder].start == 1
        yield from [spots[0]._replace(kind=ELEMENT)] if alone else spots
    for block, lines in line_spots(view).items():
        yield from lines if len(lines) > 2 and view.nodes[block].tag == "p" else ()
    for index, node in enumerate(view.nodes):
        if 1 < node.end - node.start <= _MOST_RUNS and node.tag in _ITEMS:
            inner = view.runs[node.start + 1 : node.end]
            is_small = (
                all(len(run.text) < 25 for run in view.runs[node.start : node.end - 1]) and len(inner) < 3
            )
            if (
                not is_list_of_links(view, node)
                and tightest(view, node.start, node.end).node == index
                and (is_small or all(r.gap < BREAK for r in inner))
            ):
                yield Spot(ELEMENT, index, node.start, node.end)
        if node.attributes.get("content", "").strip():
            yield Spot(ATTRIBUTE + "content", index, node.start, node.end)
    yield from (Spot(JSON, datum.node, at, at) for at, datum in enumerate(view.data))


def is_list_of_links(view: View, node: Node) -> bool:
    runs = view.runs[node.start : node.end]
    links = [run for run in runs if view.nodes[run.node].tag == "a"]
    return len(links) > 1 and all(run in links or len(run.text) <= 3 for run in runs)


def refreshed(survey: Survey, field: Field) -> Field:
    """With what its pattern really finds, which may be more than what suggested the pattern."""
    found = {page: field.pattern.find(survey.views[page]) for page in field.found}
    return replace(field, found={page: each for page, each in found.items() if each})


def _without_site_name(field: Field) -> Field:
    """A title such as `Sencha | Leaf & Kettle` ends in the same words on every page."""
    ending = _ENDING.search(field.values[0])
    if not ending or field.pattern.cut or len(set(field.values)) < 2:
        return field
    cut = Cut(right=ending[0], from_end=True)
    if not all(value.endswith(cut.right) and cut.apply(value) for value in field.values):
        return field
    found = {page: [Found(cut.apply(f.text)[0], f.spot) for f in each] for page, each in field.found.items()}
    return replace(field, pattern=field.pattern._replace(cut=cut), found=found)


def _patterns(
    survey: Survey, view: View, spot: Spot, text: str
) -> Iterator[tuple[Pattern, tuple[str, bool]]]:
    if spot.kind == JSON:
        yield Pattern(JSON, Path((Step(view.data[spot.start].path),))), ("", False)
        return
    path = _path(survey, view, spot.node)
    if spot.is_text and (inline := _INLINE_LABEL.match(text)) and spot.end - spot.start == 1:
        yield (
            Pattern(TEXT, Path((Step(path.steps[0].tag),)), cut=Cut(inline[1])),
            (label_key(inline[1]), True),
        )
    label = label_of(survey, view, spot)
    if label and label.firm and (beside := _beside(view, spot, label)):
        yield beside, (label.anchor.label, True)
    if spot.is_text and (item := _list_item(view, spot)):
        heading = next(headings_of(survey, view, spot, 1), None)
        if heading and (not (label and label.firm) or label.run == heading.run):
            yield Pattern(spot.kind, item, heading.anchor), (heading.anchor.label, heading.firm)
    if label and label.firm:
        return
    hint = (label.anchor.label if label else "", False)
    texts = text_spots(view)[spot.node] if spot.kind == TEXT else []
    yield Pattern(spot.kind, path, ordinal=texts.index(spot) + 1 if 0 < len(texts) < 6 else 0), hint
    count = sibling_count(view, spot.node)
    if spot.kind == ELEMENT and 1 < count <= 6 and not path.steps[0].names:
        own = path.steps[0]._replace(nth=view.nodes[spot.node].nth, of=count)
        yield Pattern(ELEMENT, path._replace(steps=(own, *path.steps[1:]))), hint


def _beside(view: View, spot: Spot, label: Label) -> Pattern | None:
    if label.anchor.how == "column":
        return Pattern(ELEMENT, anchor=label.anchor)
    edge = spot.end - 1 if label.anchor.how == "before" else spot.start
    kind = spot.kind if grown(view, edge, label.run, spot.kind) == spot else TEXT
    return Pattern(kind, anchor=label.anchor) if kind == spot.kind or spot.end - spot.start == 1 else None


def _list_item(view: View, spot: Spot) -> Path | None:
    """The steps up to the element that is repeated, if the value is all of its text."""
    if spot.kind == LINE:
        return Path((Step("p"),))
    steps = []
    for index in view.lineage(spot.node)[:3] if spot.kind == ELEMENT else ():
        node = view.nodes[index]
        if (node.start, node.end) != (spot.start, spot.end):
            break
        steps.append(Step(node.tag))
        if node.tag in ("li", "dd") or (node.tag == "a" and view.nodes[node.parent].tag != "li"):
            return Path(tuple(steps))
    return None


def _path(survey: Survey, view: View, node: int) -> Path:
    lineage = view.lineage(node)
    steps = [Step(view.nodes[index].tag, survey.stable_names(view.nodes[index])) for index in lineage[:8]]
    length = 1 if view.nodes[node].tag == "meta" else 2 if steps[0].names else 3
    within = next((step.names[0] for step in steps[length:] if step.names), "") if length > 1 else ""
    return Path(tuple(steps[:length]), within)
