"""Finds the spanning rows, which hold one text across the table: titles, sections and notes."""

from collections import Counter
from dataclasses import dataclass, field

from melva_core.extract.tables.grid import NO_CELL, Grid, GridCell
from melva_core.extract.tables.roles.features import style_key
from melva_core.values.words import COLONS

_LONGEST_HEADING = 120
_LONGEST_PLAIN_HEADING = 50
_LEAST_INDENT = 2.0  # Pixels.
_DEEPEST = 6


@dataclass(frozen=True, slots=True)
class TableOutline:
    title: str | None
    sections: dict[int, str]  # By the row that opens each; empty where one ends.
    notes: dict[int, str] = field(default_factory=dict)  # By the row of data that each is about.


def find_spanning_rows(grid: Grid) -> dict[int, int]:
    """Returns the position of each spanning row's cell, by row."""
    if grid.slots.shape[1] < 2:
        return {}
    has_text = grid.texts.__getitem__
    alone: dict[int, int] = {}
    shared: set[int] = set()  # A cell that also covers a row with other text is that row's data.
    for row, line in enumerate(grid.rows):
        first, *others = dict.fromkeys(filter(has_text, line)) or line[:1]
        if others:
            shared.add(first)
        else:
            alone[row] = first
    if not alone:
        return {}
    styles = Counter(style_key(grid.cells[position]) for position in sorted(shared)[:50])
    # The header and the totals may be as bold as a section's heading, but they are few.
    usual = {style for style, count in styles.items() if 2 * count > styles.total()}
    return {
        row: position
        for row, position in alone.items()
        if position not in shared and _spans_table(grid, row, position, usual)
    }


def _spans_table(grid: Grid, row: int, position: int, usual: set[tuple[object, ...]]) -> bool:
    line, cell = grid.rows[row], grid.cells[position]
    if line[0] != position:
        return False
    if 2 * line.count(position) > len(line) or (line[1] == position and line[-1] == NO_CELL):
        return True
    if _opens_section(grid, row):
        return True
    # One text beside empty cells is a row with missing values, unless it is made to stand out.
    return _is_emphasised(cell) and style_key(cell) not in usual


def _opens_section(grid: Grid, row: int) -> bool:
    """Whether a text alone in its row heads the next: that one is indented, or it ends with a colon."""
    if row + 1 == len(grid.rows) or NO_CELL in (grid.rows[row][0], grid.rows[row + 1][0]):
        return False
    cell, below = grid.cells[grid.rows[row][0]], grid.cells[grid.rows[row + 1][0]]
    if not below.content.text or len(cell.content.text) > _LONGEST_HEADING:
        return False
    # In a fact box every label has a colon, and one with nothing beside it has only lost its value.
    colons = [each.content.text.endswith(COLONS) for each in (cell, below)]
    return _indents_next(grid, row) or (colons == [True, False] and len(grid.rows[row]) > 2)


def _indents_next(grid: Grid, row: int) -> bool:
    own, below = (grid.indents.get(line[0], 0.0) for line in grid.rows[row : row + 2])
    return below > own + _LEAST_INDENT


def _nested(grid: Grid, headings: dict[int, int], data_rows: list[int]) -> dict[int, str]:
    """Returns the section at each row where it changes. An indented one lasts as long as its indent."""
    sections: dict[int, str] = {}
    opened: list[tuple[str, float | None]] = []  # With its own indent, if its rows are indented further.
    current = ""
    for row in sorted([*headings, *data_rows]) if headings else ():
        first = grid.cells[headings.get(row, grid.rows[row][0])]
        indent = grid.indents.get(grid.rows[row][0], 0.0)
        if row in headings:
            opened = [each for each in opened if each[1] is not None]
        if first.content.text:
            opened = [each for each in opened if each[1] is None or indent > each[1] + _LEAST_INDENT]
        if row in headings:
            indented = _indents_next(grid, row)
            name = first.content.text.removesuffix(":").removesuffix("：").rstrip()
            opened.append((name, indent if indented else None))
        if (path := " / ".join(name for name, _ in opened[-_DEEPEST:])) != current:
            sections[row] = current = path
    return sections


def outline(
    grid: Grid, spanning_rows: dict[int, int], header_rows: frozenset[int], data_rows: list[int]
) -> TableOutline:
    """Picks the title and the section headings from the spanning rows. The others are notes."""
    if not spanning_rows or not data_rows:
        return TableOutline(None, {})
    start = min(data_rows[0], min(header_rows, default=data_rows[0]))
    leading = [row for row in spanning_rows if row < start]
    inner = [row for row in spanning_rows if start < row < data_rows[-1]]
    background = grid.cells[max(grid.rows[data_rows[0]])].content.style.background

    def stands_out(row: int) -> bool:
        cell = grid.cells[spanning_rows[row]]
        marked = _is_emphasised(cell) or cell.content.style.background != background
        return marked and len(cell.content.text) <= _LONGEST_HEADING

    def is_short(row: int) -> bool:
        text = grid.texts[spanning_rows[row]]
        return len(text) <= _LONGEST_PLAIN_HEADING and not text.endswith((".", "。"))

    details = {row: grid.texts[spanning_rows[row + 1]] for row in data_rows if row + 1 in spanning_rows}
    # Sections come before their rows, so a table of them neither starts with data nor ends with one.
    if header_rows and data_rows[0] - 1 not in spanning_rows and len(details) == len(data_rows) > 1:
        title = next((row for row in leading if stands_out(row) or is_short(row)), None)
        return TableOutline(None if title is None else grid.texts[spanning_rows[title]], {}, details)

    headings = [row for row in inner if stands_out(row) or _opens_section(grid, row)]
    # Plain spanning rows may as well be remarks on the row above, unless the data begins with one.
    if not headings and data_rows[0] - 1 in spanning_rows and not stands_out(data_rows[0] - 1):
        headings = [row for row in inner if is_short(row)]
    styles = {style_key(grid.cells[spanning_rows[row]]) for row in headings}
    if styles and headings[0] > data_rows[0]:
        headings += [row for row in leading if style_key(grid.cells[spanning_rows[row]]) in styles][-1:]
    elif not styles and len(leading) > 1 and stands_out(leading[-1]) and not header_rows:
        headings = leading[-1:] if grid.cells[spanning_rows[leading[-1]]].header else []
    title = next((row for row in leading if row not in headings and (stands_out(row) or is_short(row))), None)
    # One remark under the last row is about the table; remarks under most rows are about those.
    detailed = not headings and len(details) > 1 and 2 * len(details) > len(data_rows)
    return TableOutline(
        None if title is None else grid.texts[spanning_rows[title]],
        _nested(grid, {row: spanning_rows[row] for row in headings}, data_rows),
        {row: text for row, text in details.items() if row + 1 not in headings} if detailed else {},
    )


def _is_emphasised(cell: GridCell) -> bool:
    return cell.header or cell.content.bold_share > 0.9 or cell.content.headings > 0
