"""Other ways in which a labelled table could have been written, with the roles that follow.

They teach the classifiers kinds that the corpus has few of, and keep it from leaning on one site's markup.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from melva_core.document.css.style import Style
from melva_core.extract.tables.grid import Grid, GridCell, Slots
from melva_core.extract.tables.roles.pairs import cells_of

Variation = tuple[Grid, str]


def completed_roles(grid: Grid, roles: str) -> str:
    """With no header, an unscored cell that opens a row, or stands between two values, is a label."""
    if any(_is_header(line, roles) for line in grid.rows[:3]) or "L" not in roles:
        return roles
    completed = list(roles)
    for line in grid.rows:
        cells = [position for position in cells_of(line) if grid.texts[position]]
        written = "V" + "".join(roles[position] for position in cells)
        for place, position in enumerate(cells):
            if written[place : place + 3] == "V-V":
                completed[position] = "L"
    return "".join(completed)


def variations(grid: Grid, roles: str, random: Random) -> Iterator[Variation]:
    plain = _restyled(grid, lambda _, cell: _plain(cell))
    was_plain = not any(cell.header or cell.content.bold_share for cell in grid.cells)

    def dressed(slots: Slots, roles: str = roles) -> Variation:
        bare = replace(plain, slots=slots)
        return (bare if random.random() < 0.55 else _marked(bare, roles, random)), roles

    yield (_marked(plain, roles, random) if was_plain else plain), roles
    header = [row for row, line in enumerate(grid.rows) if _is_header(line, roles)]
    data = [row for row, line in enumerate(grid.rows) if _has(line, roles, "V")]
    width = grid.slots.shape[1]
    if len(data) > 3:
        yield dressed(grid.slots[: data[random.randint(0 if header else 1, 2)] + 1])
    left = [grid.rows[row][0] for row in data]
    if header and len(data) > 2 and not _has(left, roles, "L"):
        keyed = "".join("V" if role == "-" and p in left else role for p, role in enumerate(roles))
        columns = sorted(random.sample(range(width), min(width, random.randint(2, 4))))
        if keyed == roles:
            yield replace(grid, slots=grid.slots[data]), roles
            yield dressed(grid.slots[header[-1:] + data][:, columns])
            yield dressed(grid.slots[data][:, columns])
        elif width > 2:
            yield dressed(grid.slots[data], keyed)
        if width > 2:
            yield dressed(grid.slots[header[-1:] + random.sample(data, random.choice([1, 1, 2, 3]))].T, keyed)
    if not header:
        pairs = [pair for row in data for pair in _pairs(grid.rows[row], roles)]
        for across in (1, 2, random.choice([2, 3])):
            if len(pairs) >= 2 * across:
                random.shuffle(pairs)
                rows = random.randint(2, len(pairs) // across)
                yield dressed(np.array(pairs[: rows * across]).reshape(rows, -1))
        if len(pairs) > 2:
            yield dressed(np.array(pairs[:5]).T)


def _pairs(line: list[int], roles: str) -> list[tuple[int, int]]:
    cells = cells_of(line)
    return [(a, b) for a, b in pairwise(cells) if roles[a] + roles[b] == "LV"]


def _is_header(line: list[int], roles: str) -> bool:
    return _has([position for position in line if position != line[0]], roles, "L") and not _has(
        line, roles, "V"
    )


def _has(line: list[int], roles: str, role: str) -> bool:
    return any(position >= 0 and roles[position] == role for position in line)


def _restyled(grid: Grid, change: Callable[[int, GridCell], GridCell]) -> Grid:
    return replace(grid, cells=tuple(change(position, cell) for position, cell in enumerate(grid.cells)))


def _plain(cell: GridCell) -> GridCell:
    content = replace(cell.content, style=Style(), bold_share=0.0, link_share=0.0, elements=0, breaks=0)
    return GridCell(cell.box._replace(group="tbody"), False, content)


def _marked(plain: Grid, roles: str, random: Random) -> Grid:
    """Labels set off in one of the usual ways."""
    way = random.choice(["th", "th", "th", "bold", "bold", "shaded", "colon"])
    style = Style(bold=way in ("th", "bold"), align=random.choice([0, -1]) if way == "th" else -1)
    if way == "shaded":
        style = replace(style, background=(221, 221, 221))
    in_headers = {position for line in plain.rows if _is_header(line, roles) for position in line}

    def mark(position: int, cell: GridCell) -> GridCell:
        if roles[position] != "L" and position not in in_headers:
            return cell
        text = cell.content.text
        if way == "colon" and text and position not in in_headers:
            text = text.removesuffix(":") + ":"
        return GridCell(
            cell.box, way == "th", replace(cell.content, text=text, style=style, bold_share=style.bold)
        )

    return _restyled(plain, mark)
