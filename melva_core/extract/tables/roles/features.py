"""Visual, structural and lexical features of cells, and their deviations from row, column and table."""

from collections.abc import Iterator
from dataclasses import dataclass
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from melva_core.document.css.style import Color, Style
from melva_core.extract.tables.grid import Grid, GridCell, Slots
from melva_core.extract.text_features import Lexical, describe_text

Floats = NDArray[np.float32]
_Look = tuple[bool, str, int, int, float, float, int, int, int, int]  # A cell's markup, but for its style.

_BORDERS = ("top", "right", "bottom", "left")
VISUAL = ("bold", "italic", "underline", "size", "ink", "paper", "tint", "align", *_BORDERS)
STRUCTURAL = ("header", "head", "foot", "tall", "broad", "linked", "images", "controls", "breaks", "elements")
NAMES = (*VISUAL, *STRUCTURAL, *Lexical._fields)

# NumPy takes packed numbers several times as fast as tuples of them.
_MARKUP = Struct(f"{len(VISUAL) + len(STRUCTURAL)}f")
_BLANK = bytes(Struct(f"{len(NAMES)}f").size)


@dataclass(frozen=True, slots=True)
class Features:
    """The cell features of some slots of a grid."""

    slots: Slots
    filled: NDArray[np.bool_]
    own: Floats  # Rows x columns x NAMES, zero where a slot shows no text.
    kinds: NDArray[np.int64]  # Rows x columns x 3: codes for the style, the shape and the text itself.


def describe_slots(grid: Grid, slots: Slots) -> Features:
    texts, cells = grid.texts, grid.cells
    codes: dict[object, int] = {}
    markups: dict[object, tuple[bytes, int]] = {}
    own: list[bytes] = []
    kinds: list[int] = []
    for position in slots.ravel().tolist():
        if not (text := texts[position]):
            own.append(_BLANK)
            kinds += (-1, -1, -1)
            continue
        cell = cells[position]
        box, content = cell.box, cell.content
        look = (  # Most cells share one.
            cell.header,
            box.group,
            box.rowspan,
            box.colspan,
            content.bold_share,
            content.link_share,
            content.images,
            content.controls,
            content.breaks,
            content.elements,
        )
        if (markup := markups.get(key := (id(content.style), look))) is None:  # A style is slow to hash.
            style = codes.setdefault(style_key(cell), len(codes))
            markup = markups[key] = _MARKUP.pack(*_markup_features(content.style, look)), style
        _, shape, lexical = describe_text(text)
        own += (markup[0], lexical)
        kinds += (markup[1], shape, codes.setdefault(text, len(codes)))
    by_slot = np.array(kinds, np.int64).reshape(*slots.shape, 3)
    values = np.frombuffer(b"".join(own), np.float32).reshape(*slots.shape, len(NAMES))
    return Features(slots, by_slot[..., 0] >= 0, values, by_slot)


def style_key(cell: GridCell) -> tuple[object, ...]:
    """Returns a key that is equal for cells that are styled alike. A link's colour is ignored."""
    style = cell.content.style
    ink = None if cell.content.link_share > 0.5 else style.color != (0, 0, 0) and style.color
    return cell.header, cell.content.bold_share > 0.5, round(style.size), style.background, ink or None


def line_means(values: Floats, filled: NDArray[np.bool_], axis: int | tuple[int, int]) -> Floats:
    """Returns the means over the slots with text: of each row (axis 1), each column (0) or the table."""
    counts = np.maximum(filled.sum(axis, keepdims=True, dtype=np.float32), 1)
    means: Floats = values.sum(axis, keepdims=True) / counts[..., None]
    return means


def uniformity(shapes: NDArray[np.int64], filled: NDArray[np.bool_]) -> Iterator[float | None]:
    """Yields the share of neighbouring texts with the same shape, if any are neighbours: down, and across."""
    for codes, mask in ((shapes, filled), (shapes.T, filled.T)):
        pairs = np.count_nonzero(both := mask[1:] & mask[:-1])
        yield np.count_nonzero(both & (codes[1:] == codes[:-1])) / pairs if pairs else None


def clustering_input(features: Features) -> Floats:
    """Returns the features of each slot with text, and their three deviations, scaled from 0 to 1."""
    filled = features.filled
    nearness = 1 / (1 + np.moveaxis(np.indices(filled.shape, np.float32), 0, 2))  # To the top, and the left.
    own = np.concatenate([features.own, nearness * filled[..., None]], axis=2)
    deviations = [np.abs(own - line_means(own, filled, axis)) for axis in (1, 0, (0, 1))]
    return scaled(np.concatenate([own, *deviations], axis=2)[filled])


def scaled(points: Floats) -> Floats:
    """Returns the points with each feature scaled from 0 to 1."""
    points = points - points.min(axis=0)
    spread = points.max(axis=0)
    # Without the floor, rounding noise in a constant feature would be blown up into a signal.
    result: Floats = np.where(spread > 1e-4, points / np.maximum(spread, 1e-4), 0).astype(np.float32)
    return result


def _markup_features(style: Style, look: _Look) -> tuple[float, ...]:
    header, group, rowspan, colspan, bold_share, link_share, images, controls, breaks, elements = look
    return (
        bold_share,
        style.italic,
        style.underline,
        min(style.size / 40, 1),
        _lightness(style.color),
        _lightness(style.background),
        (max(style.background) - min(style.background)) / 255,
        (style.align + 1) / 2,
        *style.borders,
        header,
        group == "thead",
        group == "tfoot",
        rowspan > 1,
        colspan > 1,
        link_share,
        images > 0,
        controls > 0,
        min(breaks / 4, 1),
        min(elements / 8, 1),
    )


def _lightness(color: Color) -> float:
    return sum(color) / 765
