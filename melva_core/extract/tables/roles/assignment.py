"""Carries a structure from the sampled cells over to the whole table."""

from collections import Counter
from dataclasses import dataclass

from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.model import TableLayout
from melva_core.extract.tables.roles.features import style_key
from melva_core.extract.tables.roles.pairs import cells_of
from melva_core.extract.tables.roles.sample import Sample
from melva_core.extract.tables.roles.structures import ScoredStructure
from melva_core.extract.text_features import describe_text


@dataclass(frozen=True, slots=True)
class Roles:
    """A table's layout and label cells, from which its records are made."""

    layout: TableLayout
    header_rows: frozenset[int]  # At the top, and wherever labels come again.
    label_cols: int
    pairs: bool
    labels: frozenset[int]  # Positions of cells.
    spanning_rows: dict[int, int]
    confidence: float


def assign_roles(grid: Grid, sample: Sample, candidate: ScoredStructure, confidence: float) -> Roles:
    label_rows, label_cols, pairs = candidate.structure
    labels = set(sample.positions[candidate.labels].tolist())
    top, rest = sample.body[:label_rows], sample.body[label_rows:]
    again = _later_headers(grid, top, rest, label_cols) if top else []
    data_rows = sorted(set(rest).difference(again))
    if pairs:
        labels |= _unsampled_pair_labels(grid, sample)
    else:
        labels = _line_labels(grid, top + again, data_rows, label_cols)
    layout: TableLayout = "horizontal"
    if label_cols:
        layout = "matrix" if top and _holds_one_measure(grid, data_rows, label_cols) else "vertical"
    return Roles(
        layout, frozenset(top + again), label_cols, pairs, frozenset(labels), sample.spanning_rows, confidence
    )


def is_matrix_but_for_remarks(grid: Grid, sample: Sample, roles: Roles) -> bool:
    """Whether only rows that are one wide cell, such as "Did not start", keep it from being a matrix."""
    first = roles.label_cols
    rows = [r for r in sample.body if r not in roles.header_rows and len(cells_of(grid.rows[r][first:])) > 1]
    return bool(sample.declared_rows and rows) and not roles.pairs and _holds_one_measure(grid, rows, first)


def has_named_records(grid: Grid, sample: Sample, roles: Roles) -> bool:
    """Whether the first column has a label, and columns of words stand beside those of figures."""
    rows = [grid.rows[row] for row in sample.body[:30] if row not in roles.header_rows]
    wordy = []
    for column in list(zip(*rows, strict=True))[roles.label_cols :]:
        texts = [describe_text(grid.texts[p])[0] for p in column if grid.texts[p]]
        wordy.append(2 * sum(text.letters > 0.5 and not text.digits for text in texts) > len(rows))
    lowest = grid.rows[sample.body[max(sample.declared_rows, 1) - 1]]
    return bool(grid.texts[lowest[0]]) and any(wordy) and not all(wordy)


def _line_labels(grid: Grid, header_rows: list[int], data_rows: list[int], label_cols: int) -> set[int]:
    labels = {position for row in header_rows for position in grid.rows[row]}
    if header_rows and data_rows:
        # A cell that starts under the top row and reaches into the data is data.
        labels -= set(grid.rows[data_rows[0]]).difference(grid.rows[header_rows[0]])
    for row in data_rows if label_cols else ():
        line = grid.rows[row]
        labels.update(position for position in line[:label_cols] if position != line[label_cols])
        if line[0] != line[-1]:
            labels.add(line[0])
    return labels


def _unsampled_pair_labels(grid: Grid, sample: Sample) -> set[int]:
    sampled = set(sample.features.slots.ravel().tolist())
    return {position for row in sample.body for position in cells_of(grid.rows[row])[:-1:2]} - sampled


def _later_headers(grid: Grid, top: list[int], rest: list[int], label_cols: int) -> list[int]:
    """Returns the rows that repeat the header, or that are styled like it and open a new block of data."""
    texts = grid.texts
    repeats = {tuple(texts[position] for position in grid.rows[row]) for row in top}
    last_labels = {line[-1] for line in repeats}

    def styles(row: int) -> set[tuple[object, ...]]:
        return {style_key(grid.cells[p]) for p in grid.rows[row][label_cols:] if texts[p]}

    def has_digits(row: int) -> bool:
        cells = [p for p in cells_of(grid.rows[row][label_cols:]) if texts[p]]
        return any(describe_text(texts[p])[0].digits > 0.4 for p in cells)

    header_styles = set().union(*map(styles, top))
    last_cells = {row: grid.cells[p] for row in rest[1:-1] if texts[p := grid.rows[row][-1]]}
    alike = {row for row, cell in last_cells.items() if style_key(cell) in header_styles}
    usual = Counter(kind for row in rest[:12] for kind in styles(row)) if alike else {}
    header_styles -= {kind for kind, count in usual.items() if 2 * count > len(rest[:12])}
    corner = texts[grid.rows[top[-1]][0]]

    def repeats_header(row: int) -> bool:
        line = grid.rows[row]
        if texts[line[-1]] in last_labels and tuple(texts[position] for position in line) in repeats:
            return True
        if len(line) < 3 or (texts[line[-1]] not in last_labels and texts[line[0]] != corner):
            return False
        # With one label changed it is the header still. Empty cells agree by chance, so they do not count.
        lowest = grid.rows[top[-1]]
        same = {p for p, above in zip(line, lowest, strict=True) if texts[p] and texts[p] == texts[above]}
        marked = all(grid.cells[position].header for position in cells_of(line))
        return marked and row != rest[-1] and len(same) >= max(2, len(cells_of(line)) - 1)

    def opens_block(row: int) -> bool:
        line = grid.rows[row]
        if style_key(last_cells[row]) not in header_styles:
            return False
        cells = cells_of(line)
        styled = (
            len(cells) > 1 and all(texts[position] for position in cells[1:]) and styles(row) <= header_styles
        )
        # A row of totals is often styled as the header is. It differs in its numbers, or its corner.
        return styled and (not has_digits(row) or (texts[line[0]] == corner and any(map(has_digits, top))))

    found = [row for row in rest if repeats_header(row) or (row in alike and opens_block(row))]
    return found if len(found) < len(rest) else []


def _holds_one_measure(grid: Grid, data_rows: list[int], label_cols: int) -> bool:
    """Whether all values are of one kind, as in a matrix. Rows of different kinds are attributes."""
    if grid.slots.shape[1] - label_cols < 2:
        return False
    numeric = []
    for row in data_rows[:30]:
        texts = [describe_text(grid.texts[p])[0] for p in grid.rows[row][label_cols:] if grid.texts[p]]
        if written := [text.digits > 0.3 for text in texts if not text.placeholder]:
            numeric.append(2 * sum(written) >= len(written))
    return sum(numeric) >= 0.8 * len(numeric) or not any(numeric)
