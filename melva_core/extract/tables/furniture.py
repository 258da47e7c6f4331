"""Finds what a table shows that is no part of its data: filters, margins, scales, labels inside cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

from lxml.etree import XPath
from lxml.etree import _Element as Element

from melva_core.extract.tables.figures import is_signed_figure
from melva_core.extract.tables.grid import GridCell, Slots, texts_of
from melva_core.values.scale_lines import is_scale_line

_TOP_ROWS = 5
_PERIOD = re.compile(r"(?:19|20)\d\d|\d{1,2}\.\d{1,2}\.\d{2,4}")
_FIELDS = XPath(".//select | .//input[not(@type) or contains('text search number date', @type)]")
_TYPED = XPath(
    ".//input[normalize-space(@value)][not(contains('submit reset button hidden', @type)) or not(@type)]"
)
_OWN_TEXT = XPath(".//text()[normalize-space()][not(ancestor::select or ancestor::button)]")


def filter_cells(cells: Sequence[GridCell], elements: Sequence[Element]) -> set[int]:
    """Returns the cells of rows that hold nothing but fields to search by, beside a header with labels."""
    rows: dict[int, list[int]] = {cell.box.row: [] for cell in cells if cell.content.controls}
    for position in range(len(elements)) if rows else ():
        if cells[position].box.colspan and cells[position].box.row in rows:
            rows[cells[position].box.row].append(position)
    with_fields = {top: row for top, row in rows.items() if any(_FIELDS(elements[p]) for p in row)}
    found: set[int] = set()
    for top, row in with_fields.items():
        # In the body it is the only row with fields, and nothing has been typed into them.
        is_apart = all(_in_header(cells[p]) or cells[p].box.group == "tfoot" for p in row) or (
            len(with_fields) == 1 and cells[-1].box.row > top and not any(_TYPED(elements[p]) for p in row)
        )
        if (
            is_apart
            and (top <= _TOP_ROWS or cells[row[0]].box.group == "tfoot")
            and not any(_OWN_TEXT(elements[p]) for p in row)
            and any(_in_header(cell) and cell.content.text and cell.box.row != top for cell in cells)
        ):
            found.update(row)
    return found


def sheet_margins(cells: Sequence[GridCell]) -> set[int]:
    """Returns the column letters and row numbers around a spreadsheet. The letters may be blank."""
    top = [p for p, cell in enumerate(cells) if cell.box.row == 0 and cell.box.colspan]
    letters = [cells[p].content.text for p in top if cells[p].content.text]
    if len(top) < 3 or cells[top[0]].content.text or letters[:26] != list(ascii_uppercase[: len(letters)]):
        return set()
    left = [p for p, cell in enumerate(cells) if cell.box.col == 0 and cell.content.text]
    numbers = [int(text) for p in left if (text := cells[p].content.text).isdecimal() and len(text) < 8]
    if len(numbers) < max(len(left), 2) or numbers[0] != 1 or numbers != sorted(set(numbers)):
        return set()
    # Options A and B for cases 1 and 2 look the same, but have no second header inside the margins.
    first = [cell.content for cell in cells if cell.box.row == cells[left[0]].box.row and cell.box.col]
    named = all(not any(map(str.isdigit, content.text)) and len(content.text) != 1 for content in first)
    marked = any(content.bold_share > 0.9 for content in first)
    if len(letters) > 1 and cells[left[0]].header:
        return {*top, *left} if named or marked else set()
    # With fewer signs of a sheet, its first row must differ from the others.
    inner = (cell.content.text for cell in cells if cell.box.col and cell.box.row > cells[left[0]].box.row)
    is_header = marked or (named and any(map(is_signed_figure, inner)))
    return {*top, *left} if is_header and (len(letters) > 2 or (cells[left[0]].header and marked)) else set()


def scale_cells(cells: Sequence[GridCell], slots: Slots) -> tuple[list[int], set[int]]:
    """Returns the cells at the top that state the scale of all the figures, and those alone in their rows.

    A scale over only some of the columns is not among them, and stays a label of those.
    """
    texts = texts_of(cells)
    found, alone = [], set()
    has_columns = False
    for line in slots[: min(_TOP_ROWS, len(slots) - 1)].tolist():
        filled = [p for p in dict.fromkeys(line) if texts[p]]
        if not filled:
            continue
        first, text = filled[0], texts[filled[0]]
        is_whole = {texts[p] for p in line[1:]} == {text}
        if (is_whole or (len(filled) == 1 and (not has_columns or first == line[0]))) and is_scale_line(text):
            found.append(first)
            alone.update(filled)
        elif len(filled) > 1:
            if any(is_signed_figure(texts[p]) and not _PERIOD.fullmatch(texts[p]) for p in filled):
                break  # The header has ended.
            has_columns = True
            # In the corner, over labels, it can be meant for no one column.
            under = texts[slots[-1, 0]]
            if (
                first == line[0]
                and is_scale_line(text)
                and (not is_signed_figure(under) or _PERIOD.fullmatch(under))
            ):
                found.append(first)
    return found, alone


def without_inner_labels(cells: list[GridCell]) -> list[GridCell]:
    """Drops the copy of its column's label that each cell carries for narrow screens."""
    drawn = (p for p, cell in enumerate(cells) if cell.box.colspan and cell.content.text)
    labels = {cell.box.col: cell.content.text for cell in cells if cell.box.row <= 0 and _in_header(cell)}
    if len(labels) < 2:
        return cells
    values: dict[int, str] = {}
    for _, positions in groupby(drawn, key=lambda p: cells[p].box.row):
        row = [p for p in positions if not _in_header(cells[p]) and cells[p].box.colspan == 1]
        found = {p: rest for p in row if (rest := _after(labels.get(cells[p].box.col), cells[p])) is not None}
        if len(found) > 1 and len(found) >= len(row) - 1:
            values |= found
        elif len(row) > 1 and not values:
            return cells
    return [
        replace(cell, content=replace(cell.content, text=values[p], bold_share=0.0)) if p in values else cell
        for p, cell in enumerate(cells)
    ]


def _after(label: str | None, cell: GridCell) -> str | None:
    if not label or not cell.content.elements or not cell.content.text.startswith(label):
        return None
    return cell.content.text.removeprefix(label).lstrip(":： ")


def _in_header(cell: GridCell) -> bool:
    return cell.header or cell.box.group == "thead"
