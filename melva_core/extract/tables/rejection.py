"""What a table is there for, if not for data."""

import re

from lxml.etree import XPath
from lxml.etree import _Element as Element

from melva_core.extract.tables.classifiers import Classifiers
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.markup import RowGroup, aria_role, is_header
from melva_core.extract.tables.table_features import likely_kind, measure
from melva_core.extract.text_features import describe_text

_MENU_ROLES = frozenset({"navigation", "menu", "menubar", "toolbar"})
_MENU_NAME = re.compile(r"nav|menu|footer|breadcrumb|pager|pagination|toolbar", re.IGNORECASE)
_LINK_TEXT = XPath(".//a[@href]//text()", smart_strings=False)
_TEXT = XPath("string()", smart_strings=False)


def rejection_by_markup(table: Element, groups: list[RowGroup]) -> str:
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


def rejection_by_content(grid: Grid, classifiers: Classifiers) -> str | None:
    if min(grid.slots.shape) == 1:
        return None if is_labelled_line(grid) else "line"
    table_features = measure(grid)
    if table_features.fields >= 0.6:
        return "form"
    if _lists_figures(grid) and table_features.left_marked:
        return None
    if table_features.link_kinds and not table_features.link_lists:
        return None
    if (
        table_features.least_linked_column > 0.9
        and table_features.top_marked == table_features.left_marked == 0
        and table_features.digits < 0.2
    ):
        return "menu"
    if table_features.headed or table_features.sided or classifiers.expects_data(table_features):
        return None
    return likely_kind(table_features)


def _lists_figures(grid: Grid) -> bool:
    """Each row is some words and then a number, linked or not."""
    starts = (
        (describe_text(grid.texts[row[0]])[0], describe_text(grid.texts[row[1]])[0]) for row in grid.rows[:20]
    )
    return all(words.letters > 0.5 and figure.number for words, figure in starts)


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
