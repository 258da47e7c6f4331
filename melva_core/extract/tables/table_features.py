"""The table features, by which data tables are told from framing, menus and forms."""

import math
from collections import Counter
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple

from melva_core.document.content import Content
from melva_core.extract.tables.grid import Grid
from melva_core.extract.text_features import describe_text

_ROWS = 24
_COLUMNS = 10


class TableFeatures(NamedTuple):
    rows: float
    cols: float
    full_rows: float  # Rows with two texts or more.
    full_row_share: float
    filled: float
    linked: float  # Mean share of a cell's text that is in links.
    linked_text: float  # The same, weighted by length.
    least_linked_column: float
    link_kinds: float  # Each column links to its own kind of page, as the fields of a record do.
    link_lists: float
    nested: float
    controls: float
    fields: float  # Share of the rows that are an input field with at most a prompt beside it.
    images: float
    headings: float
    breaks: float
    mean_length: float
    longest: float
    shortest_column: float
    digits: float
    inner_colons: float
    uniform_columns: float
    top_marked: float  # Share of the first full row that is marked as labels are.
    left_marked: float
    rest_marked: float
    captioned: float
    sided: float  # Header cells stand to the left of plain cells that are not lists of links.
    headed: float  # A row of unlinked header cells stands over rows of plain cells.


class Glance(NamedTuple):
    """What is quick to see of a table. For most data tables it is enough."""

    lines: list[list[int]]  # The cells with text, in each of the top rows.
    full: list[list[int]]  # Those of the rows with two texts or more.
    fields: float
    sided: bool
    headed: bool


def _is_only_control(content: Content) -> bool:
    """A record's link may have a button beside it."""
    return bool(content.controls) and content.link_share < 0.5


def glance_at(grid: Grid) -> Glance:
    texts, cells = grid.texts, grid.cells
    lines = [[p for p in dict.fromkeys(line[:_COLUMNS]) if texts[p]] for line in grid.rows[:_ROWS]]
    full = [line for line in lines if len(line) > 1] or [line for line in lines if line]
    with_controls = {c.box.row for c in cells[: _ROWS * _COLUMNS] if c.content.controls and not c.header}
    written = set(chain.from_iterable(lines)) if with_controls else ()
    prompts = Counter(
        cells[p].box.row for p in written if len(texts[p]) > 1 and not _is_only_control(cells[p].content)
    )
    return Glance(
        lines,
        full,
        fields=sum(prompts[row] <= 1 for row in with_controls) / len(lines),
        sided=len(full) > 2
        and all(cells[line[0]].header and not cells[line[-1]].header for line in full)
        and _mean([cells[line[-1]].content.link_share for line in full]) < 0.5,
        headed=len(full) > 1
        and all(cells[p].header and cells[p].content.link_share < 0.9 for p in full[0])
        and not cells[full[1][-1]].header
        and not any(cells[p].content.tables for line in full for p in line),
    )


def describe_table(grid: Grid, glance: Glance) -> TableFeatures:
    texts = grid.texts
    lines, full, fields, sided, headed = glance
    every = list(dict.fromkeys(p for line in lines for p in line))
    inner = {p: grid.cells[p].content for line in full for p in line}
    contents = list(inner.values())
    described = {p: describe_text(texts[p]) for p in inner}
    lexical = [each[0] for each in described.values()]
    columns = [
        column
        for slots in zip(*(line[:_COLUMNS] for line in grid.rows[:_ROWS]), strict=True)
        if (column := [p for p in dict.fromkeys(slots) if p in inner])
    ]

    def marked(positions: list[int]) -> float:
        return _mean(
            [grid.cells[p].header or inner[p].bold_share > 0.9 or described[p][0].colon for p in positions]
        )

    def uniformity(column: list[int]) -> float:
        shapes = [described[p][1] for p in column]
        return (max(map(shapes.count, shapes)) - 1) / max(len(column) - 1, 1)

    own = [cell.content for cell in grid.cells[: _ROWS * _COLUMNS]]
    lengths = [len(texts[p]) for p in every]
    return TableFeatures(
        rows=min(len(grid.rows), 8),
        cols=min(grid.slots.shape[1], 5),
        full_rows=min(len(full), 8),
        full_row_share=len(full) / len(lines),
        filled=_mean([len(line) / min(grid.slots.shape[1], _COLUMNS) for line in full]),
        linked=_mean([content.link_share for content in contents]),
        linked_text=sum(grid.cells[p].content.link_share * len(texts[p]) for p in every) / sum(lengths),
        least_linked_column=min(_mean([inner[p].link_share for p in column]) for column in columns),
        link_kinds=len(full) > 3
        and _has_kinds([[link for p in column for link in inner[p].links[:1]] for column in columns]),
        link_lists=_mean(
            [any(len(inner[p].links) > 2 and inner[p].link_share > 0.5 for p in line) for line in full]
        ),
        nested=sum(len(texts[p]) for p in every if grid.cells[p].content.tables) / sum(lengths),
        controls=min(sum(content.controls > 0 for content in own) / len(lines), 1),
        fields=fields,
        images=_mean([content.images > 0 for content in own]),
        headings=_mean([content.headings > 0 for content in contents]),
        breaks=_mean([math.log1p(content.breaks) for content in contents]),
        mean_length=_mean([features.length for features in lexical]),
        longest=math.log(max(lengths)),
        shortest_column=min(_mean([described[p][0].length for p in column]) for column in columns),
        digits=_mean([features.digits > 0.3 for features in lexical]),
        inner_colons=_mean([features.inner_colon for features in lexical]),
        uniform_columns=_mean([uniformity(column) for column in columns]),
        top_marked=marked(full[0]),
        left_marked=marked([line[0] for line in full]),
        rest_marked=marked([p for line in full[1:] for p in line[1:]]),
        captioned=grid.caption is not None or grid.cells[0].box.group == "thead",
        sided=sided,
        headed=headed,
    )


def _has_kinds(links: list[list[str]]) -> bool:
    """Whether the links of each column share a longer prefix than those of the whole table."""
    linking = [column for column in links if len(column) > 3]
    common = _shared_start([link for column in linking for link in column])
    return len(linking) > 1 and all(_shared_start(column) > common + 2 for column in linking)


def _shared_start(texts: list[str]) -> int:
    return len(commonprefix(texts))  # noqa: RUF071


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
