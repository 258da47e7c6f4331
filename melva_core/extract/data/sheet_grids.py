"""Lays out a CSV file or the sheets of a workbook as grids, for the extractor of tables."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np

from melva_core.document.content import Content
from melva_core.document.css.style import Style
from melva_core.document.page import Page
from melva_core.document.sheets import Sheet
from melva_core.extract.data.json_records import source_name
from melva_core.extract.leads import Leads, listing_leads
from melva_core.extract.tables.grid import NO_CELL, Box, Grid, GridCell
from melva_core.extract.tables.model import Rejection
from melva_core.extract.tables.stages import PageTables
from melva_core.values.amounts import read_amount
from melva_core.values.scale_lines import closing_scale, is_scale_line

_SAMPLE_ROWS = 200
_MOST_TITLES = 30
_FIGURE = re.compile(r"\W{0,3}\d[\W\d]*")
_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:[-/]\d\d){0,2}|\d\d?[-/.]\d\d?[-/.]\d{4}")
_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad|planilha|arkusz|лист|table) ?\d*", re.I)
_NO_UNIT = "-–—"
_PLAIN, _BOLD = Style(block=True), Style(block=True, bold=True)


def sheet_tables(page: Page, *, keep_hidden: bool) -> PageTables:
    """A grid for each sheet that has records. Raises `PageError` if the file cannot be read."""
    grids, rejections = [], []
    for index, sheet in enumerate(page.spreadsheet):
        if sheet.is_hidden and not keep_hidden:
            rejections.append(Rejection(index, "hidden: the sheet is not shown; keep_hidden reads it"))
        elif grid := _grid(index, sheet, source_name(page.url)):
            grids.append(grid)
        else:
            rejections.append(Rejection(index, "empty: the sheet has no row below its header"))
    return PageTables(tuple(grids), tuple(rejections))


def sheet_leads(page: Page, grids: Sequence[Grid]) -> Leads:
    leads = listing_leads(page.document.text_index, None, grids) if grids else Leads()
    return leads._replace(next_page=page.next_link, is_data=True)


def _grid(index: int, sheet: Sheet, source: str | None) -> Grid | None:
    """It states its header, as the roles of a page's tables would take many a bare sheet for a matrix."""
    rows = sheet.rows
    filled = [r for r, row in enumerate(rows) if any(row)]
    if not filled:
        return None
    titles = _titles(sheet, filled)
    notes = _notes(rows, filled[len(titles) :])
    table = filled[len(titles) : len(filled) - len(notes)]
    head = table[: _header_rows(sheet, table)]
    if head and len(table) > len(head) + 1 and _are_units(*(rows[r] for r in table[len(head) :][:2])):
        head = table[: len(head) + 1]
        rows = [
            [text.strip(_NO_UNIT) for text in row] if r == head[-1] else row for r, row in enumerate(rows)
        ]
    # An export may repeat its header, as for each printed page.
    body = [r for r in table[len(head) :] if not head or rows[r] != rows[head[-1]]]
    if not body:
        return None
    places = {r: n for n, r in enumerate(head + body)}
    used = sorted({c for r in places for c, text in enumerate(rows[r]) if text})
    columns = {c: n for n, c in enumerate(used)}
    spans = {first: (last[0] - first[0] + 1, last[1] - first[1] + 1) for first, last in sheet.merged}
    lines = [[NO_CELL] * len(columns) for _ in places]
    cells: list[GridCell] = []
    numbers = set()
    for r in filled:
        is_head = r in head
        style, group = (_BOLD, "thead") if is_head else (_PLAIN, "tbody")
        for c, text in enumerate(rows[r]):
            if not text:
                continue
            down, across = spans.get((r, c), (1, 1))
            for line in (places.get(each) for each in range(r, min(r + down, len(rows)))):
                for column in (columns.get(each) for each in range(c, min(c + across, used[-1] + 1))):
                    if line is not None and column is not None:
                        lines[line][column] = len(cells)
            if (r, c) in sheet.numbers:
                numbers.add(len(cells))
            content = Content(text, (), style, float(is_head), 0.0, 0, 0, 0, 0, 0, 0)
            cells.append(GridCell(Box(r, c, down, across, group), is_head, content))
    said = [" ".join(filter(None, rows[r])).lstrip("# ") for r in titles]
    name = sheet.name if sheet.name and not _UNNAMED_SHEET.fullmatch(sheet.name) else None
    # Under a new caption each row is a new one, so a title with a date or a count will not do.
    title = next((each for each in said[:1] if not re.search(r"\d", each)), None)
    return Grid(
        index,
        name or title or source,
        None,
        tuple(cells),
        np.array(lines, np.intp),
        markup="sheet",
        place=f"sheet {index}",
        subtitles=tuple(
            filter(None, (each if is_scale_line(each) else closing_scale(each) for each in said))
        ),
        header_rows=len(head),
        numbers=frozenset(numbers),
    )


def _size(row: list[str]) -> int:
    return sum(map(bool, row))


def _titles(sheet: Sheet, filled: list[int]) -> list[int]:
    """The rows above the table: a lone text, a label with its value, or a few texts above a blank row."""
    rows, sizes = sheet.rows, sorted(_size(sheet.rows[r]) for r in filled[:_SAMPLE_ROWS])
    usual = sizes[3 * len(sizes) // 4]
    top = filled[: min(_MOST_TITLES, len(filled) - 1)]
    narrow = list(takewhile(lambda r: _size(rows[r]) < usual, top))
    set_off = [n + 1 for n, (r, below) in enumerate(pairwise(filled[: len(narrow) + 1])) if below > r + 1]
    count = next((n for n in reversed(set_off) if not any(map(_FIGURE.fullmatch, rows[filled[n]][:1]))), 0)
    groups = {first[0] for first, last in sheet.merged if last[1] > first[1] > 0}  # Headings over columns.
    for r in narrow[count:]:
        is_unnamed_index = usual == 2 and len(rows[r]) == 2 and not rows[r][0]
        is_title = _size(rows[r]) == 1 or (_size(rows[r]) == 2 and usual > 3) or rows[r][0].endswith(":")
        if r in groups or is_unnamed_index or not (is_title or rows[r][0].startswith("#")):
            break
        count += 1
    return filled[:count]


def _notes(rows: list[list[str]], table: list[int]) -> list[int]:
    """The lone texts below the table, if they are set off or stand in a column of figures."""
    lone = list(takewhile(lambda r: _size(rows[r]) == 1 and rows[r][0], reversed(table[2:])))[::-1]
    above = table[: len(table) - len(lone)]
    if not lone or _size(rows[above[-1]]) == 1:
        return []
    if _FIGURE.fullmatch(rows[above[-1]][0]) and not any(_FIGURE.fullmatch(rows[r][0]) for r in lone):
        return lone
    gap = next((n for n, (one, other) in enumerate(pairwise([above[-1], *lone])) if other > one + 1), None)
    return [] if gap is None else lone[gap:]


def _header_rows(sheet: Sheet, table: list[int]) -> int:
    """One, and one more for each level of merged headings. None if the first row is like the second."""
    grouped = {first[0] for first, last in sheet.merged if last[1] > first[1]}
    levels = sum(1 for _ in takewhile(grouped.__contains__, table[:-2]))
    if levels and not any(map(_is_value, sheet.rows[table[levels]])):
        return levels + 1
    first, second, *_ = *(sheet.rows[r] for r in table[:2]), []
    pairs = [
        (bool(_FIGURE.fullmatch(a)), bool(_FIGURE.fullmatch(b)))
        for a, b in zip(first, second, strict=False)
        if a and b
    ]
    figures = list(filter(_FIGURE.fullmatch, first))
    is_scale = len(figures) > 2 and all(map(str.isdecimal, figures)) and not _FIGURE.fullmatch(first[0])
    is_scale = is_scale and len({int(b) - int(a) for a, b in pairwise(figures)}) == 1  # Such as ages 1, 2, 3.
    return int(not any(map(_is_value, first)) or is_scale or any(below and not own for own, below in pairs))


def _are_units(row: list[str], below: list[str]) -> bool:
    """Whether it has only units, currencies and dashes, each above a figure."""
    amounts = [read_amount(f"9 {text.strip('()[]')}", None) for text in row if text.strip(_NO_UNIT)]
    is_above_figures = all(_FIGURE.fullmatch(under) for text, under in zip(row, below, strict=False) if text)
    return is_above_figures and bool(amounts) and all(each and each.kind != "decimal" for each in amounts)


def _is_value(text: str) -> bool:
    """Years and dates name columns, too."""
    return bool(_FIGURE.fullmatch(text)) and not _PERIOD.fullmatch(text)
