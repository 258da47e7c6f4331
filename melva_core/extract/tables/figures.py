"""Makes one value of a figure that is set in several cells, as financial statements align them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise

import numpy as np

from melva_core.document.joints import is_currency_sign
from melva_core.extract.tables.grid import NO_CELL, GridCell, Slots, texts_of

_FIGURE = re.compile(r"[^\w]{0,4}\d[\d\s.,'’٫٬]*[^\w]{0,4}(?:\(\w\))?|[-–—−]+")
_CLOSING = re.compile(r"[)）%％‰](?: ?[)）%％‰])?")
_CURRENCY = re.compile(r"[(（]? ?[A-Z]{0,3}(\W) ?[(（]?")
_MINUS = "-–−△▲"
_NUMBER = re.compile(r"\d[\d\s.,'’]*")
_DECIMALS = re.compile(r"[.,]\d+")
_UNIT = re.compile(r"[^\W\d]{1,4}")
_LONGEST_SIGN = 6
_HEADER_ROWS = 4


def is_signed_figure(text: str) -> bool:
    """Whether a text is a number with its signs, or a dash in place of one."""
    return _FIGURE.fullmatch(text) is not None


def join_signs(cells: Sequence[GridCell], slots: Slots) -> tuple[list[GridCell], dict[int, int]]:
    """Returns the cells with each figure made whole, and the figure's position for each sign's."""
    texts = texts_of(cells)
    owners = _owners_of_signs(cells, texts, slots) | _owners_of_parts(cells, texts, slots)
    owners = {part: owners.get(figure, figure) for part, figure in owners.items()}  # In `3 | .5 | %`.
    parts = defaultdict(list)
    for sign, figure in owners.items():
        parts[figure].append(sign)
    joined = list(cells)
    for figure, own in parts.items():
        pieces = (texts[p] for p in sorted([figure, *own], key=lambda p: cells[p].box.col))
        text = "".join(f" {piece}" if piece.isalpha() else piece for piece in pieces)
        joined[figure] = replace(cells[figure], content=replace(cells[figure].content, text=text))
    return joined, owners


def merge_figure_columns(cells: Sequence[GridCell], slots: Slots) -> Slots:
    """Makes one of neighbouring columns that a figure spans, unless some row tells them apart."""
    wide = [cell.box.colspan > 1 and is_signed_figure(cell.content.text) for cell in cells]
    if not any(wide) or not slots.size:
        return slots
    spans = np.array([*wide, False])
    has_text = np.array([*(bool(cell.content.text) for cell in cells), False])
    columns = [slots[:, 0]]
    for right in slots.T[1:]:
        left = columns[-1]
        differ = has_text[left] & has_text[right] & (left != right)
        if (spans[left] & (left == right)).any() and not differ.any():
            columns[-1] = np.where(has_text[left] | (right == NO_CELL), left, right)
        else:
            columns.append(right)
    return np.stack(columns, axis=1)


def _owners_of_parts(cells: Sequence[GridCell], texts: list[str], slots: Slots) -> dict[int, int]:
    """Finds minus signs, decimals and units that have a column to themselves, under their figures' label.

    Anywhere else, a dash or `.5` is a value.
    """
    owners: dict[int, int] = {}
    shared = {
        col
        for line in slots[:_HEADER_ROWS].tolist()
        for col, (left, right) in enumerate(pairwise(line))
        if left == right and right not in (line[0], NO_CELL)
    }
    for col in sorted(shared):
        pairs = [(a, b) for a, b in slots[:, col : col + 2].tolist() if a != b]
        before = {a: b for a, b in pairs if texts[a]}
        after = {b: a for a, b in pairs if texts[b]}
        units = {texts[p] for p in after}
        if all(
            len(texts[a]) == 1 and texts[a] in _MINUS and _NUMBER.fullmatch(texts[b])
            for a, b in before.items()
        ):
            owners |= before
        elif all(_NUMBER.fullmatch(texts[a].lstrip(_MINUS)) for a in after.values()) and (
            all(map(_DECIMALS.fullmatch, units)) or (len(units) == 1 < len(after) and _UNIT.fullmatch(*units))
        ):
            owners |= after
    return {p: figure for p, figure in owners.items() if cells[p].box.rowspan == cells[figure].box.rowspan}


def _owners_of_signs(cells: Sequence[GridCell], texts: list[str], slots: Slots) -> dict[int, int]:
    """Finds the currencies, brackets and per cent signs that belong to a figure of their row."""
    # Letters and digits alone make no sign, and that is quick to see.
    short = [text for text in filterfalse(str.isalnum, set(texts)) if len(text) <= _LONGEST_SIGN]
    wordings = set(filter(_is_sign, short))
    if not wordings:
        return {}
    signs = {p for p, text in enumerate(texts) if text in wordings}
    other_text = np.array([bool(text) and p not in signs for p, text in enumerate(texts)])[slots]
    apart: dict[tuple[int, int], bool] = {}
    owners: dict[int, int] = {}
    for line in slots.tolist():
        filled = [p for p in dict.fromkeys(line) if texts[p]]
        for sign, figure in _attachments(filled, texts, signs):
            a, b = line.index(sign), line.index(figure)
            if (a, b) not in apart:
                # Under labels of their own, as "Currency" and "Amount", they are two values.
                both = other_text[:, a] & other_text[:, b] & (slots[:, a] != slots[:, b])
                apart[a, b] = bool(both.any())
            unmatched = ")" in texts[sign] and "(" in texts[figure] and ")" not in texts[figure]
            if (unmatched or not apart[a, b]) and cells[sign].box.rowspan == cells[figure].box.rowspan:
                owners[sign] = figure
    return owners


def _is_currency(text: str) -> bool:
    match = _CURRENCY.fullmatch(text)
    return match is not None and is_currency_sign(match[1])


def _is_sign(text: str) -> bool:
    return text in ("(", "（") or bool(_CLOSING.fullmatch(text)) or _is_currency(text)


def _attachments(line: list[int], texts: list[str], signs: set[int]) -> Iterator[tuple[int, int]]:
    """Yields each sign of a row with the figure that it belongs to."""
    if signs.isdisjoint(line):
        return
    figures = {p for p in line if is_signed_figure(texts[p])}
    currencies = [(p, after) for p, after in pairwise([*line, NO_CELL]) if _is_currency(texts[p])]
    # In `12 | € | 15 | €` only the last sign shows which side they all stand on.
    trails = bool(currencies) and currencies[-1][1] not in figures | signs
    trails = trails and all(
        before in figures | signs for before, p in pairwise([NO_CELL, *line]) if _is_currency(texts[p])
    )
    closing = {p for p in line if _CLOSING.fullmatch(texts[p]) or (trails and _is_currency(texts[p]))}
    for order, attached in ((line, closing), (line[::-1], signs.intersection(line) - closing)):
        figure = None
        for position in order:
            if position not in attached:
                figure = position if position in figures else None
            elif figure is not None:
                yield position, figure
