"""Finds where a value that a person copied stands on its page."""

import difflib
import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from melva_core.relations.anchors import grown, neighbour
from melva_core.relations.labels import label_of
from melva_core.relations.spots import (
    ADDRESS,
    ATTRIBUTE,
    ELEMENT,
    JSON,
    LINE,
    TEXT,
    Spot,
    line_spots,
    text_at,
    text_spots,
)
from melva_core.relations.survey import Survey
from melva_core.relations.view import View, remembered
from melva_core.relations.wording import bare_key, value_key

_LINKS = ("href", "src", "data-src", "poster")
_NOT_VALUES = frozenset(
    {"class", "id", "style", "type", "rel", "width", "height", "colspan", "rowspan", "name"}
)
_MOST_RUNS = 60
_MOST_PARTS = 12
_EITHER = {"'": "['‘’´`]", '"': '["“”„]', "-": "[-‐‑‒–—−]", "/": "[/⁄]"}


class Occurrence(NamedTuple):
    spot: Spot
    part: tuple[int, int] | None = None  # Where in the spot's text, if not all of it.


def occurrences(view: View, value: str) -> list[Occurrence]:
    """As a whole spot, and as part of one. Failing both, with any punctuation."""
    for written in dict.fromkeys((value, html.unescape(value))):
        whole = [Occurrence(spot) for spot in _by_key(view).get(value_key(written), ())]
        if found := whole + list(_parts(view, written)):
            return found
    bare = bare_key(value)
    return [
        Occurrence(spot)
        for key, spots in _by_key(view).items()
        if bare and bare_key(key) == bare
        for spot in spots
    ]


def best_spot(survey: Survey, page: int, value: str) -> Spot | None:
    """The likeliest home of a value, judged on one page alone."""
    view = survey.views[page]

    def merit(found: Occurrence) -> tuple[bool, ...]:
        label = label_of(survey, view, found.spot)
        tags = {view.nodes[node].tag for node in view.lineage(found.spot.node)}
        return (
            found.part is None,
            found.spot.is_text,
            "head" not in tags,
            "h1" in tags,
            bool(label and label.firm),
        )

    best = max(occurrences(view, value), key=merit, default=None)
    return best and best.spot


def nearest_text(view: View, value: str) -> str | None:
    texts = {text_at(view, spots[0]) for spots in _by_key(view).values() if spots[0].is_text}
    by_folded = {text.casefold(): text for text in sorted(texts) if len(text) <= 3 * len(value) + 40}
    return next(
        (by_folded[text] for text in difflib.get_close_matches(value.casefold(), by_folded, 1, 0)), None
    )


@remembered
def _by_key(view: View) -> dict[str, list[Spot]]:
    found: dict[str, list[Spot]] = {}
    for spot in _all_spots(view):
        found.setdefault(value_key(text_at(view, spot)), []).append(spot)
    found.pop("", None)
    return found


def _all_spots(view: View) -> Iterator[Spot]:
    for index, node in enumerate(view.nodes):
        if 0 < node.end - node.start <= _MOST_RUNS:
            yield Spot(ELEMENT, index, node.start, node.end)
        for name, value in node.attributes.items():
            if name not in _NOT_VALUES and not name.startswith("on") and value.strip() and len(value) < 2000:
                yield Spot(ATTRIBUTE + name, index, node.start, node.end)
                if name in _LINKS:
                    yield Spot(ADDRESS + name, index, node.start, node.end)
    for spots in (*text_spots(view).values(), *line_spots(view).values()):
        yield from spots
    for spots in text_spots(view).values():  # The rest of a line, after what may be its label.
        for spot in spots:
            label = neighbour(view, spot.start, -1)
            rest = (
                None
                if label is None or view.runs[spot.start].gap > 1
                else grown(view, spot.start, label, LINE)
            )
            if rest and rest.end > spot.end:
                yield rest
    for at, datum in enumerate(view.data):
        yield Spot(JSON, datum.node, at, at)


def _parts(view: View, value: str) -> Iterator[Occurrence]:
    key, search = value_key(value), _searcher(value)
    holders = sorted((other for other in _by_key(view) if key and key in other and other != key), key=len)
    count = 0
    for other in holders:
        for spot in _by_key(view)[other]:
            is_least = spot.kind in (TEXT, JSON, ATTRIBUTE + "content") or (
                spot.is_text and _spreads(view, spot, key)
            )
            if is_least and (match := search(text_at(view, spot))):
                yield Occurrence(spot, match.span())
                if (count := count + 1) == _MOST_PARTS:
                    return


def _spreads(view: View, spot: Spot, key: str) -> bool:
    runs = view.runs[spot.start : spot.end]
    return len(runs) <= 8 and not any(key in value_key(run.text) for run in runs)


def _searcher(value: str) -> Callable[[str], re.Match[str] | None]:
    """Whole words and whole numbers only: 205 is no part of 1,205 or of 205.5."""
    letters = [_EITHER.get(value_key(c), re.escape(c)) for c in value.strip(" :|,;") if not c.isspace()]
    edges = value.strip()[:1], value.strip()[-1:]
    start = r"(?<!\d)(?<!\d[.,])" if edges[0].isdigit() else r"(?<![A-Za-zÀ-ɏЀ-ӿ])" * edges[0].isalpha()
    end = r"(?!\d|[.,]\d)" if edges[1].isdigit() else r"(?![A-Za-zÀ-ɏЀ-ӿ])" * edges[1].isalpha()
    return re.compile(start + r"\s*".join(letters) + end, re.IGNORECASE).search
