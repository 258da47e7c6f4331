"""Records from a grid whose labels are known."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.model import Cell, Record, Role, Table
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.tables.roles.pairs import cells_of
from melva_core.extract.tables.spanning_rows import outline

SEPARATOR = " / "


@dataclass(slots=True)
class _Block:
    """Rows of data under one header."""

    columns: list[str]  # The label of each column; empty where it has none.
    rows: list[tuple[list[int], str]] = field(default_factory=list)  # Slots, and the section.


def build_table(source: str, grid: Grid, roles: Roles) -> Table:
    skipped = roles.header_rows.union(roles.spanning_rows)
    data_rows = [row for row in range(len(grid.rows)) if row not in skipped]
    context = outline(grid, roles.spanning_rows, roles.header_rows, data_rows)
    records: list[Record] = []
    for block in _blocks(grid, roles, context.sections):
        if roles.layout == "horizontal":
            records += _horizontal(grid, roles, block, bool(context.sections))
        elif roles.layout == "matrix":
            records += _matrix(grid, roles, block)
        else:
            records += _vertical(grid, roles, block)
    caption = grid.caption or context.title or grid.heading
    cells = _cells(grid, roles, set(grid.slots[data_rows].ravel().tolist()))
    return Table(source, grid.index, roles.layout, caption, roles.confidence, cells, tuple(records))


def unique_keys(labels: Iterable[str]) -> list[str]:
    """`Ports`, `Ports_2`; and `column_3` for a third label that is missing."""
    names = [label or f"column_{number}" for number, label in enumerate(labels, 1)]
    written = set(names)
    uses: dict[str, int] = {}
    keys = []
    for name in names:
        count = uses[name] = uses.get(name, 0) + 1
        while count > 1 and f"{name}_{count}" in written:
            count = uses[name] = count + 1
        keys.append(name if count == 1 else f"{name}_{count}")
    return keys


def _cells(grid: Grid, roles: Roles, in_data: set[int]) -> tuple[Cell, ...]:
    cells = []
    for position, (box, _, content) in enumerate(grid.cells):
        role: Role = "empty"
        if content.text:
            role = "label" if position in roles.labels else "value" if position in in_data else "context"
        cells.append(
            Cell(position, box.row, box.col, content.text, role, content.links, box.rowspan, box.colspan)
        )
    return tuple(cells)


def _blocks(grid: Grid, roles: Roles, sections: dict[int, str]) -> list[_Block]:
    blocks = [_Block([""] * grid.slots.shape[1])]
    header: list[list[int]] = []
    section = ""
    for row, line in enumerate(grid.rows):
        if row in roles.header_rows:
            header.append(line)
        elif row in roles.spanning_rows:
            section = _join([sections[row]]) if row in sections else section
        else:
            if header:
                columns = [_label(grid, roles, column) for column in zip(*header, strict=True)]
                # A repeat of the header, or of its lowest level alone, goes on with the same keys.
                if not all(
                    f"{SEPARATOR}{old}".endswith(SEPARATOR + new)
                    for old, new in zip(blocks[-1].columns, columns, strict=True)
                ):
                    blocks.append(_Block(columns))
                header = []
            blocks[-1].rows.append((line, section))
    return [block for block in blocks if block.rows]


def _horizontal(grid: Grid, roles: Roles, block: _Block, has_sections: bool) -> Iterator[Record]:
    keys = unique_keys([*block.columns, "section"])
    values = _values(grid, roles)
    for line, section in block.rows:
        record = dict(zip(keys, [values[position] for position in line], strict=False))
        if has_sections:
            record[keys[-1]] = section or None
        yield record


def _matrix(grid: Grid, roles: Roles, block: _Block) -> Iterator[Record]:
    values = _values(grid, roles)
    for number, (line, section) in enumerate(block.rows, 1):
        row = _join([section, _label(grid, roles, line)]) or f"row_{number}"
        for col in range(roles.label_cols, len(line)):
            if value := values[line[col]]:
                column = block.columns[col] or f"column_{col + 1 - roles.label_cols}"
                yield {"row": row, "column": column, "value": value}


def _vertical(grid: Grid, roles: Roles, block: _Block) -> Iterator[Record]:
    values = _values(grid, roles)
    first = roles.label_cols
    if roles.pairs or _is_one_column(roles, block):
        labels, found = zip(*_pairs(grid, roles, block), strict=True)
        yield dict(zip(unique_keys(labels), found, strict=True))
        return
    names = [_join([section, _label(grid, roles, line)]) for line, section in block.rows]
    # Labels above the columns say which thing each record is about.
    named = any(block.columns[first:])
    keys = unique_keys([block.columns[first - 1] or "column"] * named + names)
    for col in range(first, len(block.columns)):
        column = [block.columns[col] or None] * named + [values[line[col]] for line, _ in block.rows]
        if any(column):
            yield dict(zip(keys, column, strict=True))


def _is_one_column(roles: Roles, block: _Block) -> bool:
    """A fact box in which a few values are split in parts is about one thing, not one for each part."""
    whole = sum(len(cells_of(line[roles.label_cols :])) <= 1 for line, _ in block.rows)
    return not any(block.columns) and 3 * whole > 2 * len(block.rows)


def _pairs(grid: Grid, roles: Roles, block: _Block) -> Iterator[tuple[str, str | None]]:
    seen: set[tuple[int, ...]] = set()
    for line, section in block.rows:
        groups: list[tuple[list[int], list[int]]] = []
        for position in cells_of(line):
            is_label = position in roles.labels
            if not groups or (is_label and groups[-1][1] and roles.pairs):
                groups.append(([], []))
            groups[-1][0 if is_label else 1].append(position)
        for labels, values in groups:
            label = _label(grid, roles, labels)
            for position in [p for p in values if grid.texts[p]] or [-1] * bool(label):
                if (*labels, position) not in seen:  # A pair that spans rows comes once.
                    seen.add((*labels, position))
                    yield _join([section, label]), grid.texts[position] or None


def _values(grid: Grid, roles: Roles) -> list[str | None]:
    values: list[str | None] = [text or None for text in grid.texts]
    for position in roles.labels:
        values[position] = None
    return values


def _label(grid: Grid, roles: Roles, positions: Iterable[int]) -> str:
    return _join(grid.texts[position] for position in dict.fromkeys(positions) if position in roles.labels)


def _join(labels: Iterable[str]) -> str:
    return SEPARATOR.join(
        filter(None, (label.removesuffix(":").removesuffix("：").rstrip() for label in labels))
    )
