"""Finds a header that is not among a table's own cells: in the table before it, or in attributes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from lxml.etree import XPath
from lxml.etree import _Element as Element

from melva_core.analysis.text_keys import label_attribute
from melva_core.document.content import read_content
from melva_core.document.document import Document
from melva_core.extract.tables.grid import Box, GridCell
from melva_core.extract.tables.markup import RowGroup, is_header, spans

_LONGEST_LABEL = 40
_TEXT = XPath("normalize-space()", smart_strings=False)
_TEXT_OUTSIDE_FIELDS = XPath("boolean(.//text()[normalize-space()][not(ancestor::select)])")


def is_header_of(
    document: Document, head: Element, body: Element, groups: Mapping[Element, list[RowGroup]]
) -> bool:
    """Whether two tables are the fixed header and the scrolling body of one."""
    if head.tag != "table" or body.tag != "table":
        return False
    first, below = next(_rows(groups[head]), None), list(islice(_rows(groups[body]), 2))
    if not (first and below) or below[0][0] == "thead" or all(map(is_header, below[0][1])):
        return False
    width, other = (sum(spans(cell.tag, cell)[1] for cell in cells) for _, cells in (first, below[0]))
    # A header may end with an empty cell over the scroll bar.
    if not (width == other or (width == other + 1 and not _TEXT(first[1][-1]))):
        return False
    above: list[list[Element]] = []
    is_declared = True
    for kind, cells in _rows(groups[head]):
        if not (above and _is_for_input(cells)):
            above.append(cells)
            is_declared = is_declared and (kind == "thead" or all(map(is_header, cells)))
            if not is_declared and len(above) > 1:
                return False
    if len(above[-1]) < 2 or not _are_neighbours(head, body):
        return False
    return is_declared or (len(below) > 1 and _looks_like_header(document, above[0], below[0][1], body))


def _rows(groups: list[RowGroup]) -> Iterator[tuple[str, list[Element]]]:
    """Yields the cells of each row that has any, after the kind of its group."""
    return ((group.kind, row.cells) for group in groups for row in group.rows if row.cells)


def _is_for_input(row: list[Element]) -> bool:
    """Whether it is blank but for fields, as a row of filters is."""
    return not any(map(_TEXT_OUTSIDE_FIELDS, row))


def _looks_like_header(document: Document, row: list[Element], first: list[Element], body: Element) -> bool:
    """Whether a row of short words is bold unlike the body's first, or stands over a body that scrolls."""
    labels, values = (
        [read_content(document, cell) for cell in cells if _TEXT(cell)] for cells in (row, first)
    )
    if len(labels) < 2 or not all(
        each.text[:1].isalpha() and len(each.text) <= _LONGEST_LABEL for each in labels
    ):
        return False
    is_bold, is_body_bold = (all(each.bold_share > 0.9 for each in cells) for cells in (labels, values))
    scrolls = any("overflow" in each.get("style", "") for each in body.xpath("parent::div[count(*) = 1]"))
    return (is_bold and not is_body_bold) or scrolls


def lifted(cells: Sequence[GridCell]) -> list[GridCell]:
    """Returns a header's cells, moved above row 0."""
    height = max(cell.box.row + cell.box.rowspan for cell in cells)
    return [replace(cell, box=cell.box._replace(row=cell.box.row - height), header=True) for cell in cells]


def attribute_header(cells: Sequence[GridCell], elements: Sequence[Element]) -> list[GridCell]:
    """Returns a header from `data-label`, if the table starts with data and each column has one label."""
    labels: dict[int, str] = {}
    for cell, element in zip(cells, elements, strict=True):
        label = label_attribute(element)
        if not cell.box.colspan:
            continue
        if cell.box.row == 0 and cell.content.text and (not label or label == cell.content.text):
            return []
        if cell.box.group == "thead" or (label and labels.setdefault(cell.box.col, label) != label):
            return []
    if len(set(labels.values())) < 2:
        return []
    model = next(cell.content for cell in cells if cell.box.colspan)
    plain = replace(model, links=(), link_share=0.0, images=0, controls=0, breaks=0, elements=0, tables=0)
    bold = replace(plain, style=replace(model.style, bold=True), bold_share=1.0)
    return [
        GridCell(Box(-1, col, 1, 1, "thead"), True, replace(bold, text=text)) for col, text in labels.items()
    ]


def _are_neighbours(first: Element, second: Element) -> bool:
    """Whether no text stands between them."""
    around = set(second.iterancestors())
    if first in around:
        return False
    node: Element | None = first
    while node is not None and node is not second:
        if node in around:
            if (node.text or "").strip():
                return False
            node = node[0]
            continue
        if node is not first and isinstance(node.tag, str) and _TEXT(node):
            return False
        while node is not None and not (node.tail or "").strip() and node.getnext() is None:
            node = node.getparent()
        if node is None or (node.tail or "").strip():
            return False
        node = node.getnext()
    return node is second
