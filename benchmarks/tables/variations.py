"""Other ways in which a labelled table could have been written, with the roles that follow.

They teach the prior kinds that the corpus has few of, and keep it from leaning on one site's markup.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from melva_core.page.model import Style
from melva_core.tables.grid import Grid, GridCell


def variations(grid: Grid, roles: str, random: Random) -> Iterator[Grid]:
    plain = _restyled(grid, lambda _, cell: _plain(cell))
    was_plain = all(
        not cell.header and not cell.content.bold_share and cell.content.style.align < 0
        for cell in grid.cells
    )
    yield _marked(plain, roles, random) if was_plain else plain

    header = [row for row, line in enumerate(grid.rows) if _is_label_line(line, roles)]
    data = [row for row, line in enumerate(grid.rows) if _has(line, roles, "V")]
    if not data:
        return
    either = random.choice([grid, plain])
    if len(data) > 3:
        yield replace(either, slots=grid.slots[: data[random.randint(0 if header else 1, 2)] + 1])
    keyed_by_values = all(roles[grid.rows[row][0]] != "L" for row in data) and _has(
        [grid.rows[row][0] for row in data], roles, "V"
    )
    if header and keyed_by_values and len(data) > 2:
        yield replace(either, slots=grid.slots[data])
        turned = grid.slots[header[-1:] + data[: random.randint(1, 3)]].T
        yield replace(random.choice([plain, _marked(plain, roles, random)]), slots=turned)
    if not header and grid.slots.shape[1] == 2 and len(data) >= 4:
        yield replace(either, slots=grid.slots[data[: len(data) // 2 * 2]].reshape(-1, 4))
        yield replace(random.choice([plain, _marked(plain, roles, random)]), slots=grid.slots[data[:6]].T)


def _is_label_line(line: list[int], roles: str) -> bool:
    return _has(line[1:], roles, "L") and not _has(line, roles, "V")


def _has(line: list[int], roles: str, role: str) -> bool:
    return any(position >= 0 and roles[position] == role for position in line)


def _restyled(grid: Grid, change: Callable[[int, GridCell], GridCell]) -> Grid:
    return replace(grid, cells=tuple(change(position, cell) for position, cell in enumerate(grid.cells)))


def _plain(cell: GridCell) -> GridCell:
    content = cell.content._replace(style=Style(), bold_share=0.0, link_share=0.0, elements=0, breaks=0)
    return GridCell(cell.box._replace(group="tbody"), False, content)


def _marked(plain: Grid, roles: str, random: Random) -> Grid:
    """Labels set off in one of the usual ways."""
    way = random.choice(["th", "th", "bold", "shaded"])
    style = Style(bold=way != "shaded", align=0 if way == "th" else -1)
    if way == "shaded":
        style = style._replace(background=(221, 221, 221))
    unknown = {
        position
        for lines in (plain.rows, plain.slots.T.tolist()[:1])
        for line in lines
        if _has(line, roles, "L") and not _has(line, roles, "V")
        for position in line
        if lines is plain.rows or sum(p >= 0 and roles[p] == "L" for p in line) * 2 > len(line)
    }

    def mark(position: int, cell: GridCell) -> GridCell:
        if roles[position] != "L" and position not in unknown:
            return cell
        return GridCell(
            cell.box, way == "th", cell.content._replace(style=style, bold_share=float(style.bold))
        )

    return _restyled(plain, mark)
