"""Reads one table of a document into its grid."""

from collections.abc import Sequence
from dataclasses import replace

from lxml.etree import _Element as Element

from melva_core.document.content import read_content
from melva_core.document.document import Document
from melva_core.document.indents import indent_of
from melva_core.extract.tables.aria import indexed_boxes, missing_columns, missing_rows
from melva_core.extract.tables.borrowed_headers import attribute_header, lifted
from melva_core.extract.tables.figures import join_signs, merge_figure_columns
from melva_core.extract.tables.furniture import filter_cells, scale_cells, sheet_margins, without_inner_labels
from melva_core.extract.tables.grid import Grid, GridCell, Slots, lay_out, place_cells, texts_of
from melva_core.extract.tables.markup import RowGroup, is_header, row_groups


def read_plain_grid(document: Document, index: int, groups: list[RowGroup], *, unhide: bool) -> Grid:
    """Returns the cells just as they are drawn."""
    cells = _read_cells(document, groups, unhide)
    return Grid(index, None, None, tuple(cells), lay_out(cells))


def read_grid(
    document: Document,
    table: Element,
    index: int,
    groups: list[RowGroup],
    head: Element | None,
    *,
    unhide: bool,
) -> Grid:
    """Returns the grid with whole figures and no furniture. `head` is a table that holds its header."""
    cells = _read_cells(document, groups, unhide)
    elements = _elements(groups)
    missing = missing_rows(table, cells), missing_columns(table, cells)
    left_out = filter_cells(cells, elements) | sheet_margins(cells)
    if head is None:
        header = attribute_header(cells, elements)
    else:
        head_groups = row_groups(head)
        header = lifted(_read_cells(document, head_groups, unhide))
        left_out |= {len(cells) + position for position in filter_cells(header, _elements(head_groups))}
    cells = without_inner_labels(cells + header)
    slots = _lay_out(cells, left_out, {})
    scales, scale_rows = scale_cells(cells, slots)
    subtitles = tuple(cells[position].content.text for position in scales)
    cells, signs = join_signs(cells, slots)
    if signs or scale_rows:
        slots = _lay_out(cells, left_out | scale_rows, signs)
    slots = merge_figure_columns(cells, slots)
    return Grid(
        index,
        None,
        None,
        tuple(cells),
        slots,
        signs=signs,
        borrowed=len(header),
        missing_rows=missing[0],
        missing_columns=missing[1],
        indents=_indents(document, cells, slots, elements),
        subtitles=subtitles,
    )


def _read_cells(document: Document, groups: list[RowGroup], unhide: bool) -> list[GridCell]:
    styles, elements = document.styles, _elements(groups)
    boxes = indexed_boxes(groups, place_cells(groups, styles), styles)
    return [
        GridCell(box, is_header(element), read_content(document, element, unhide=unhide and box.colspan > 0))
        for box, element in zip(boxes, elements, strict=True)
    ]


def _indents(
    document: Document, cells: list[GridCell], slots: Slots, elements: list[Element]
) -> dict[int, float]:
    """Measures the first cells. Indents only mark off sections, which start with a text alone in its row."""
    has_text, rows = texts_of(cells).__getitem__, slots.tolist()
    if all(len(set(filter(has_text, line))) > 1 for line in rows):
        return {}
    firsts = (line[0] for line in rows if 0 <= line[0] < len(elements))
    return {position: indent for position in firsts if (indent := indent_of(document, elements[position]))}


def _elements(groups: list[RowGroup]) -> list[Element]:
    return [cell for group in groups for _, cells in group.rows for cell in cells]


def _lay_out(cells: Sequence[GridCell], left_out: set[int], signs: dict[int, int]) -> Slots:
    """Lays the cells out with each figure drawn over its signs."""
    drawn = list(cells)
    for sign, figure in signs.items():
        a, b = cells[sign].box, drawn[figure].box
        left, right = min(a.col, b.col), max(a.col + a.colspan, b.col + b.colspan)
        drawn[figure] = replace(drawn[figure], box=b._replace(col=left, colspan=right - left))
    # Empty cells between a sign and its figure would be drawn over the figure.
    covered = (p for sign, figure in signs.items() for p in range(min(sign, figure) + 1, max(sign, figure)))
    for position in left_out.union(signs, (p for p in covered if not cells[p].content.text)):
        drawn[position] = replace(drawn[position], box=drawn[position].box._replace(colspan=0))
    return lay_out(drawn)
