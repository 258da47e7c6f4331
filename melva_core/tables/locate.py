"""Picks out the tables of a page that hold data, and says why the others do not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import XPath
from lxml.etree import _Element as Element

from melva_core.errors import PageError
from melva_core.page.content import read_content
from melva_core.page.document import Document
from melva_core.settings import Settings
from melva_core.tables.caption import nearest_headings, own_caption
from melva_core.tables.grid import Grid, GridCell, lay_out
from melva_core.tables.markup import RowGroup, aria_role, find_tables, is_header, row_groups
from melva_core.tables.model import Rejection
from melva_core.tables.paper import paper_rejection, without_duplicates
from melva_core.tables.placement import place_cells
from melva_core.tables.prior import Prior
from melva_core.tables.traits import likely_purpose, measure

_MENU_ROLES = frozenset({"navigation", "menu", "menubar", "toolbar"})
_MENU_NAME = re.compile(r"nav|menu|footer|breadcrumb|pager|pagination|toolbar", re.IGNORECASE)
_LINK_TEXT = XPath(".//a[@href]//text()", smart_strings=False)
_TEXT = XPath("string()", smart_strings=False)
_REASONS = {
    "hidden": "hidden: it is not shown; the setting keep_hidden reads such tables",
    "empty": "empty: it has no text",
    "line": "framing: a single row or column with no labels",
    "framing": "framing: it arranges parts of the page",
    "menu": "menu: it holds links to other pages",
    "form": "form: it arranges input fields",
}


def locate_tables(document: Document, settings: Settings, prior: Prior) -> tuple[list[Grid], list[Rejection]]:
    grids: list[Grid] = []
    rejections: list[Rejection] = []
    for found in candidate_grids(document, settings):
        if isinstance(found, Rejection):
            rejections.append(found)
        elif settings.method == "paper":
            grids.append(without_duplicates(found))
        elif purpose := other_purpose(found, prior):
            rejections.append(Rejection(found.index, _REASONS[purpose]))
        else:
            grids.append(found)
    return grids, rejections


def candidate_grids(document: Document, settings: Settings) -> Iterator[Grid | Rejection]:
    """Each table in turn: its grid, or the rule that excludes it."""
    tables = find_tables(document.root)
    headings = nearest_headings(document, tables)
    for index, table in enumerate(tables):
        style = document.style(table)
        hidden = not (style.displayed and style.visible)
        groups = row_groups(table)
        if settings.method == "paper":
            reason = paper_rejection(table, groups, hidden)
        elif hidden and not settings.keep_hidden:
            reason = _REASONS["hidden"]
        else:
            reason = _REASONS.get(_purpose_by_markup(table, groups))
        if reason:
            yield Rejection(index, reason)
            continue
        try:
            grid = _read_grid(document, table, index, groups, unhide=hidden)
        except PageError as error:
            yield Rejection(index, f"unreadable: {error}", failure=True)
            continue
        yield (
            replace(grid, heading=headings[table] or None)
            if grid.slots.size
            else Rejection(index, _REASONS["empty"])
        )


def _purpose_by_markup(table: Element, groups: list[RowGroup]) -> str:
    """Decided before any text is read, which for the frame of a page would be all of the page."""
    rows = [cells for group in groups for _, cells in group.rows if cells]
    if not rows:
        return "empty"
    if any(e.tag == "nav" or aria_role(e) in _MENU_ROLES for e in (table, *table.iterancestors())):
        return "menu"
    if _is_named_menu(table):
        return "menu"
    has_headers = any(is_header(cell) for cells in rows for cell in cells)
    if has_headers:
        return ""
    if max(map(len, rows)) == 1:
        return "line"
    if next(table.iterdescendants("table"), None) is not None:
        plain = sum(len(cells) > 1 and all(cell.find(".//table") is None for cell in cells) for cells in rows)
        if plain < 2:
            return "framing"
    return ""


def _is_named_menu(table: Element) -> bool:
    """The name alone is not enough: a café has a menu, and a fund a NAV."""
    names = (f"{e.get('class', '')} {e.get('id', '')}" for e in (table, *table.iterancestors("table")))
    if not any(map(_MENU_NAME.search, names)):
        return False
    return 2 * len("".join(_LINK_TEXT(table)).strip()) > len("".join(_TEXT(table).split()))


def _read_grid(
    document: Document, table: Element, index: int, groups: list[RowGroup], *, unhide: bool
) -> Grid:
    boxes = place_cells(groups, lambda element: not document.style(element).hidden)
    elements = [cell for group in groups for _, cells in group.rows for cell in cells]
    cells = tuple(
        GridCell(box, is_header(element), read_content(document, element, unhide=unhide and box.colspan > 0))
        for box, element in zip(boxes, elements, strict=True)
    )
    return Grid(index, own_caption(document, table, unhide=unhide), None, cells, lay_out(cells))


def other_purpose(grid: Grid, prior: Prior) -> str | None:
    if min(grid.slots.shape) == 1:
        return None if is_labelled_line(grid) else "line"
    traits = measure(grid)
    if traits.fields >= 0.6:
        return "form"
    if (
        traits.least_linked_column > 0.9
        and traits.top_marked == traits.left_marked == 0
        and traits.digits < 0.2
    ):
        return "menu"
    if traits.headed or prior.expects_data(traits):
        return None
    return likely_purpose(traits)


def is_labelled_line(grid: Grid) -> bool:
    """Whether a single row or column is plainly a label with its values."""
    first, *rest = (grid.cells[position] for position in grid.slots.ravel().tolist())
    values = [cell for cell in rest if not cell.header and cell.content.text]
    if not values or any(
        cell.content.tables or cell.content.controls or cell.content.breaks > 2 for cell in values
    ):
        return False
    if first.content.link_share > 0.5 or all(cell.content.link_share > 0.5 for cell in values):
        return False
    if len(grid.slots) > 1:
        return first.header and len(values) == len(rest) > 1
    return first.header or (first.content.text.endswith((":", "：")) and len(rest) % 2 == 1)
