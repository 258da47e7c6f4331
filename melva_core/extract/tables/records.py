"""Builds a table's record set from its grid and the roles of its cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, repeat

from melva_core.extract.records import Cell, RecordSet, Role, Row, Value
from melva_core.extract.tables.captions import whole_caption
from melva_core.extract.tables.figures import is_signed_figure
from melva_core.extract.tables.footers import Footers
from melva_core.extract.tables.grand_totals import without_grand_totals
from melva_core.extract.tables.grid import NO_CELL, Grid
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.tables.roles.pairs import cells_of
from melva_core.extract.tables.roles.spanning_rows import TableOutline, outline

SEPARATOR = " / "


@dataclass(slots=True)
class _Block:
    """Rows of data under one header."""

    columns: list[str]  # The label of each column; empty where it has none.
    rows: list[tuple[list[int], str]] = field(default_factory=list)  # Slots, and the section.
    notes: list[str | None] = field(default_factory=list)  # For each row.


def build_record_set(grid: Grid, roles: Roles) -> RecordSet:
    skipped = roles.header_rows.union(roles.spanning_rows)
    data_rows = [row for row in range(len(grid.rows)) if row not in skipped]
    context = outline(grid, roles.spanning_rows, roles.header_rows, data_rows)
    if context.sections:
        context = replace(
            context, sections=without_grand_totals(grid, context.sections, data_rows, SEPARATOR)
        )
    rows: list[Row] = []
    for block in _blocks(grid, roles, context):
        if roles.layout == "horizontal":
            rows += _horizontal(grid, roles, block, context)
        elif roles.layout == "matrix":
            rows += _matrix(grid, roles, block)
        else:
            rows += _vertical(grid, roles, block)
    lead_in = grid.lead_in if roles.layout == "matrix" else None
    caption = whole_caption(grid.caption or context.title or lead_in or grid.heading, grid.subtitles)
    # A section's heading that stands within the column of labels is one of them.
    headings = {
        position
        for row, position in roles.spanning_rows.items()
        if roles.label_cols and row in context.sections and position not in grid.rows[row][roles.label_cols :]
    }
    cells = _cells(grid, roles.labels | headings, set().union(*map(grid.rows.__getitem__, data_rows)))
    return RecordSet(grid.index, roles.layout, tuple(rows), caption, roles.confidence, cells)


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


def _cells(grid: Grid, labels: frozenset[int], in_data: set[int]) -> tuple[Cell, ...]:
    cells = []
    signs = grid.signs
    for position, cell in enumerate(grid.cells):
        box, content = cell.box, cell.content
        role: Role = "empty"
        if text := content.text:
            whole = signs.get(position, position)
            role = "label" if whole in labels else "value" if whole in in_data else "context"
        cells.append(Cell(position, box.row, box.col, text, role, content.links, box.rowspan, box.colspan))
    return tuple(cells[: len(cells) - grid.borrowed])


def _blocks(grid: Grid, roles: Roles, context: TableOutline) -> list[_Block]:
    blocks = [_Block([""] * grid.slots.shape[1])]
    header: list[list[int]] = []
    section = ""
    for row, line in enumerate(grid.rows):
        section = context.sections.get(row, section)
        if row in roles.header_rows:
            header.append(line)
        elif row not in roles.spanning_rows:
            if header:
                columns = [_label(grid, roles, column) for column in zip(*header, strict=True)]
                if roles.layout == "matrix":  # Its corner names no column, and may change freely.
                    columns[: roles.label_cols] = blocks[-1].columns[: roles.label_cols]
                # A repeat of the header, or of its lowest level alone, goes on with the same keys.
                if not all(
                    f"{SEPARATOR}{old}".endswith(SEPARATOR + new)
                    for old, new in zip(blocks[-1].columns, columns, strict=True)
                ) and not _repeats_nearly(blocks[-1].columns, columns, [grid.texts[p] for p in line]):
                    blocks.append(_Block(columns))
                header = []
            blocks[-1].rows.append((line, section))
            blocks[-1].notes.append(context.notes.get(row))
    return [block for block in blocks if block.rows]


def _repeats_nearly(old: list[str], new: list[str], values: list[str]) -> bool:
    """Whether one label alone differs, and only announces its values, as `May` does over `May 1`.

    Any other change may name another measure, so it renames the column.
    """
    changed = [(now, value) for was, now, value in zip(old, new, values, strict=True) if was != now]
    if len(changed) != 1 or len(old) < 3:
        return False
    [(label, value)] = changed
    return label[:3].isalpha() and any(word.startswith(label[:3]) for word in value.split())


def _horizontal(grid: Grid, roles: Roles, block: _Block, context: TableOutline) -> Iterator[Row]:
    *keys, section_key, note_key = unique_keys([*block.columns, "section", "note"])
    footers = Footers(grid, (line for line, _ in block.rows))
    for (line, section), note in zip(block.rows, block.notes, strict=True):
        values = _values(grid, roles, keys, _figures_once(grid, line))
        if context.sections:
            values.append(Value(section_key, section or None))
        if context.notes:
            values.append(Value(note_key, note))
        yield Row(tuple(values), footer=footers.kind_of(line))


def _matrix(grid: Grid, roles: Roles, block: _Block) -> Iterator[Row]:
    headings = [label or f"column_{n}" for n, label in enumerate(block.columns[roles.label_cols :], 1)]
    keys = unique_keys(headings)
    footers = Footers(grid, (line for line, _ in block.rows))
    for number, (line, section) in enumerate(block.rows, 1):
        label = _join([section, _label(grid, roles, line)]) or f"row_{number}"
        values = tuple(_values(grid, roles, keys, _figures_once(grid, line[roles.label_cols :]), headings))
        heads = [grid.cells[p].content for p in cells_of(line[: roles.label_cols]) if p != NO_CELL]
        links = tuple(link for head in heads for link in head.links)
        datetime = next((head.datetime for head in heads if head.text == label), None)
        yield Row(values, label, label, links, datetime, footers.kind_of(line))


def _vertical(grid: Grid, roles: Roles, block: _Block) -> Iterator[Row]:
    first = roles.label_cols
    if roles.pairs or _is_one_column(roles, block):
        labels, positions = zip(*_pairs(grid, roles, block), strict=True)
        yield Row(tuple(_values(grid, roles, unique_keys(labels), positions)))
        return
    names = [_join([section, _label(grid, roles, line)]) for line, section in block.rows]
    # Labels above the columns say which thing each record is about.
    corner = [block.columns[first - 1] or "column"] if any(block.columns[first:]) else []
    keys = unique_keys(corner + names)
    for col in range(first, len(block.columns)):
        values = [Value(keys[0], block.columns[col] or None)] if corner else []
        values += _values(grid, roles, keys[len(corner) :], [line[col] for line, _ in block.rows])
        if any(value.text for value in values):
            yield Row(tuple(values))


def _is_one_column(roles: Roles, block: _Block) -> bool:
    """Whether it is a fact box about one thing, in which only a few values are split in parts."""
    whole = sum(len(cells_of(line[roles.label_cols :])) <= 1 for line, _ in block.rows)
    return not any(block.columns) and 3 * whole > 2 * len(block.rows)


def _pairs(grid: Grid, roles: Roles, block: _Block) -> Iterator[tuple[str, int]]:
    """Each label with the position of its value."""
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
            for position in [p for p in values if grid.texts[p]] or ([NO_CELL] if label else []):
                if (*labels, position) not in seen:  # A pair that spans rows comes once.
                    seen.add((*labels, position))
                    yield _join([section, label]), position


def _figures_once(grid: Grid, line: list[int]) -> list[int]:
    """Leaves a number that spans columns in the first of them, so that no sum counts it twice."""
    if len(set(line)) == len(line):
        return line
    return [
        NO_CELL if position == left and is_signed_figure(grid.texts[position]) else position
        for left, position in pairwise([NO_CELL, *line])
    ]


def _values(
    grid: Grid, roles: Roles, keys: list[str], positions: Iterable[int], headings: Sequence[str] = ()
) -> list[Value]:
    values = []
    for key, position, heading in zip(keys, positions, headings or repeat(None, len(keys)), strict=True):
        if position == NO_CELL or position in roles.labels:
            values.append(Value(key, None, (), None, heading))
        else:
            content = grid.cells[position].content
            value = Value(key, content.text or None, content.links, position, heading)
            if content.datetime or position in grid.numbers:
                kind = "number" if position in grid.numbers else None
                value = value._replace(datetime=content.datetime, type=kind)
            values.append(value)
    return values


def _label(grid: Grid, roles: Roles, positions: Iterable[int]) -> str:
    return _join(grid.texts[position] for position in dict.fromkeys(positions) if position in roles.labels)


def _join(labels: Iterable[str]) -> str:
    return SEPARATOR.join(
        filter(None, (label.removesuffix(":").removesuffix("：").rstrip() for label in labels))
    )
