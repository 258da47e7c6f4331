"""Rejects tables that hold no data, by rules and by the table classifier."""

from lxml.etree import XPath
from lxml.etree import _Element as Element

from melva_core.analysis.regions import is_navigation, may_name_menu
from melva_core.analysis.text_keys import label_attribute
from melva_core.document.content import Content
from melva_core.extract.tables.classifiers import Classifiers
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.markup import RowGroup, aria_role, is_header
from melva_core.extract.tables.roles.declared import thead_rows
from melva_core.extract.tables.table_features import TableFeatures, describe_table, glance_at
from melva_core.extract.text_features import describe_text
from melva_core.values.words import COLONS, collapse

_BAR_ROWS = 2
_LINK_TEXT = XPath("descendant::a[@href]/descendant::text()", smart_strings=False)
_TEXT = XPath("string()", smart_strings=False)
_WORDING = XPath(
    "descendant::text()[contains(., ':') or contains(., '：')] | descendant::*/@alt", smart_strings=False
)


def rejection_by_markup(table: Element, groups: list[RowGroup]) -> str:
    """Returns the kind of rejection, or "". It reads no cell: a page's frame holds all of its text."""
    rows = [cells for group in groups for _, cells in group.rows if cells]
    if not rows:
        return "empty"
    if any(
        is_navigation(str(e.tag), aria_role(e)) for e in (table, *table.iterancestors())
    ) or _is_named_menu(table):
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


def is_bare_row(groups: list[RowGroup]) -> bool:
    """Whether it is one row with nothing that could be a label, which its content could only confirm."""
    rows = [row for group in groups for row in group.rows if row.cells]
    if len(rows) != 1:
        return False
    [(row, cells)] = rows
    if any(is_header(cell) or label_attribute(cell) for cell in cells):
        return False
    return not any(collapse(text).endswith(COLONS) for text in _WORDING(row))


def _is_named_menu(table: Element) -> bool:
    """Whether it is named like a menu and is mostly links. A café has a menu too, and a fund a NAV."""
    names = (f"{e.get('class', '')} {e.get('id', '')}" for e in (table, *table.iterancestors("table")))
    if not any(map(may_name_menu, names)):
        return False
    return 2 * len("".join(_LINK_TEXT(table)).strip()) > len("".join(_TEXT(table).split()))


def rejection_by_content(grid: Grid, classifiers: Classifiers) -> str | None:
    """Returns the kind of rejection, or None for a data table. Rules decide first, then the classifier."""
    is_headed = _is_plainly_headed(grid)
    if min(grid.slots.shape) == 1:
        return None if is_headed or _is_labelled_line(grid) else "line"
    glance = glance_at(grid)
    is_labelled = glance.headed or glance.sided
    if glance.fields >= 0.6:
        return "form"
    if is_headed:
        return None
    if not is_labelled and _is_link_bar(grid):
        return "menu"
    if not any(cell.header for cell in grid.cells) and _only_frames_buttons(grid):
        return "form"
    if _is_box_with_icon(grid):
        return "framing"
    if is_labelled:
        return None
    features = describe_table(grid, glance)
    if features.link_kinds and not features.link_lists:
        return None
    if (
        features.least_linked_column > 0.9
        and features.top_marked == features.left_marked == 0
        and features.digits < 0.2
    ):
        return "menu"
    return None if classifiers.is_data_table(features) else _likely_kind(features)


def _is_plainly_headed(grid: Grid) -> bool:
    """Whether a `thead` of `th` cells stands over rows that hold no further tables."""
    rows = thead_rows(grid, range(len(grid.rows)))
    return 0 < rows < len(grid.rows) and not any(cell.content.tables for cell in grid.cells)


def _is_link_bar(grid: Grid) -> bool:
    """Whether it is a few rows of short links in a line, such as Prev and Next, with no figure or label."""
    if len(grid.rows) > _BAR_ROWS or grid.caption:
        return False
    written = {p: grid.cells[p].content for line in grid.rows for p in line if grid.texts[p]}
    links = {p for p, content in written.items() if _is_short_link(content)}
    side_by_side = any(len(links.intersection(line)) > 1 for line in grid.rows)
    texts = (describe_text(content.text)[0] for content in written.values())
    has_data = any(text.digits > text.letters or text.colon for text in texts)
    return 2 * len(links) >= len(written) and side_by_side and not has_data


def _is_short_link(content: Content) -> bool:
    return (content.link_share > 0.9 or _is_picture_link(content)) and len(content.text) < 30


def _is_picture_link(content: Content) -> bool:
    """Whether its only text is the `alt` of a linked image, as on an arrow or a button."""
    return bool(content.links and content.images) and not content.link_share and len(content.text) < 30


def _only_frames_buttons(grid: Grid) -> bool:
    """Whether no two texts stand side by side but for a button or a lone link, as in a buy box."""
    cells = (dict.fromkeys(line) for line in grid.rows)
    lines = ([grid.cells[p].content for p in line if grid.texts[p]] for line in cells)
    pairs = [line for line in lines if len(line) > 1]
    if any(len(line) > 2 or line[0].text.endswith(COLONS) for line in pairs):
        return False
    if len(pairs) == 1:
        return bool(pairs[0][1].controls) or _is_short_link(pairs[0][1])
    return bool(pairs) and all(_is_picture_link(last) for _, last in pairs)


def _is_box_with_icon(grid: Grid) -> bool:
    """Whether it is one picture beside a title and its text, as a manual's warning is."""
    icon = grid.rows[0][0]
    return grid.slots.shape == (2, 2) and grid.rows[1][0] == icon and grid.cells[icon].content.images > 0


def _likely_kind(features: TableFeatures) -> str:
    if features.controls >= 0.3:
        return "form"
    return "menu" if features.linked_text >= 0.5 and not features.nested else "framing"


def _is_labelled_line(grid: Grid) -> bool:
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
    return first.header or (first.content.text.endswith(COLONS) and len(rest) % 2 == 1)
