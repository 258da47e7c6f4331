"""Small invented tables of the plain kinds. The corpus has few, and they must never be misread."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from benchmarks.tables.nonsense import Nonsense, Writer
from melva_core.document.page import Page
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.locate import candidates
from melva_core.settings import Settings


class Written(NamedTuple):
    text: str
    role: str
    marked: bool = False  # Set off as labels are, whatever its role.
    spans: str = ""


Rows = list[list[Written]]


def invented_tables(count: int) -> Iterator[tuple[Grid, str]]:
    random = Random(0)
    kinds: list[Callable[[Nonsense], Rows]] = [
        _listing,
        _unlabelled,
        _facts,
        _grouped_facts,
        _matrix,
        _comparison,
        _reference,
    ]
    for kind in random.choices(kinds, [9, 2, 6, 1, 3, 1, 3], k=count):
        rows = kind(Nonsense(random))
        page = Page("", "", _html(rows, random).encode(), "text/html; charset=utf-8")
        for _, grid, _ in candidates(page.document, Settings()):
            if grid and min(grid.slots.shape) > 1:
                yield grid, "".join(cell.role if cell.text else "-" for row in rows for cell in row)


def _label(text: str, spans: str = "") -> Written:
    return Written(text, "L", True, spans)


def _body(text: Nonsense, columns: list[Writer], height: int, marked_key: bool = False) -> Rows:
    gaps = text.random.choice([0, 0, 0.15])
    return [
        [
            Written("" if col and text.random.random() < gaps else write(), "V", marked_key and not col)
            for col, write in enumerate(columns)
        ]
        for _ in range(height)
    ]


def _listing(text: Nonsense) -> Rows:
    pick = text.random
    width = pick.choice([2, 2, 3, 3, 3, 4, 5, 7])
    key = pick.choices([text.names(), text.series(), text.values()], [6, 2, 1])[0]
    columns = [key, *(text.values() for _ in range(width - 1))]
    label = text.series() if pick.random() < 0.06 else text.label
    header = [[_label(text.label()), *(_label(label()) for _ in columns[1:])]]
    body = _body(text, columns, pick.choice([1, 2, 2, 3, 3, 4, 6, 10]), width > 2 and pick.random() < 0.15)
    twist = pick.random()
    if twist < 0.14 and width > 2:
        header = _two_levels(text, width)
    elif twist < 0.22:
        again = header[0] if twist < 0.17 else [_label(text.label()) for _ in columns]
        body += [again, *_body(text, columns, pick.randint(1, 3))]
    elif twist < 0.32 and len(body) > 1:
        body[-1] = [cell._replace(marked=True) for cell in body[-1]]
    elif twist < 0.38 and len(body) > 1:
        row = pick.choice(body)
        row[-1] = row[-1]._replace(marked=True)
    return header + body


def _two_levels(text: Nonsense, width: int) -> Rows:
    pick = text.random
    split = pick.randint(2, min(width - 1, 3))
    part = pick.choice([text.label, text.label, text.series()])
    spanning = pick.random() < 0.7  # Or else, an empty cell under each label that is not split.
    top = [_label(text.label(), "rowspan=2" if spanning else "") for _ in range(width - split)]
    lower = [_label("") for _ in top if not spanning]
    place = pick.randint(1, len(top))
    top.insert(place, _label(text.label(), f"colspan={split}"))
    lower[place:place] = [_label(part()) for _ in range(split)]
    return [top, lower]


def _reference(text: Nonsense) -> Rows:
    """A table of a manual: names from code, perhaps their types, and what they are for."""
    between = [
        text.random.choice([text.code(), text.values()]) for _ in range(text.random.choice([0, 0, 1, 2]))
    ]
    columns = [text.code(), *between, text.sentence]
    return [
        [_label(text.label()) for _ in columns],
        *_body(text, columns, text.random.choice([1, 2, 3, 5, 10])),
    ]


def _unlabelled(text: Nonsense) -> Rows:
    key = text.random.choice([text.names(), text.names(), text.series()])
    columns = [key, *(text.values() for _ in range(text.random.randint(2, 4)))]
    return _body(text, columns, text.random.choice([2, 3, 4, 6, 10]))


def _facts(text: Nonsense) -> Rows:
    alike = text.values() if text.random.random() < 0.15 else None
    across = text.random.choice([1, 1, 1, 1, 2, 2, 3])
    return [
        [
            cell
            for _ in range(across)
            for cell in (_label(text.label()), Written((alike or text.values())(), "V"))
        ]
        for _ in range(text.random.choice([2, 2, 3, 3, 4, 6, 10]))
    ]


def _grouped_facts(text: Nonsense) -> Rows:
    """Labels of two levels, the outer one spanning the rows of its group."""
    across, groups, size = text.random.choice([1, 1, 2]), text.random.randint(2, 4), text.random.randint(2, 3)

    def fact(opens_group: bool) -> list[Written]:
        outer, inner = _label(text.label(), f"rowspan={size}"), _label(text.label())
        pair = [inner, Written(text.values()(), "V")]
        return [outer, *pair] if opens_group else pair

    return [[cell for _ in range(across) for cell in fact(not row % size)] for row in range(groups * size)]


def _matrix(text: Nonsense) -> Rows:
    pick = text.random
    width, measure = (
        pick.choice([2, 2, 3, 4, 6]),
        pick.choice([text.numbers(), text.numbers(), text.values()]),
    )
    top, side = pick.choice([text.label, text.series()]), pick.choice([text.label, text.label, text.series()])
    corner = _label(f"{text.label()} \\ {text.label()}" if pick.random() < 0.12 else "")
    rows = [[_label(side()), *row] for row in _body(text, [measure] * width, pick.choice([1, 2, 2, 3, 5, 9]))]
    return [[corner, *(_label(top()) for _ in range(width))], *rows]


def _comparison(text: Nonsense) -> Rows:
    width = text.random.randint(2, 4)
    rows = [
        [_label(text.label()), *_body(text, [text.values()] * width, 1)[0]]
        for _ in range(text.random.randint(3, 7))
    ]
    return [[_label(""), *(_label(text.names()()) for _ in range(width))], *rows][text.random.randint(0, 1) :]


def _html(rows: Rows, random: Random) -> str:
    labels_on_top = all(cell.role == "L" for cell in rows[0])
    forms = ["<th {}>{}", "<th align=left {}>{}", "<td {}><b>{}</b>", "<td bgcolor=#ddd {}>{}", "<td {}>{}"]
    marked = random.choices([*forms, "<td {}>{}:"], [8, 2, 3, 1, 5, 0 if labels_on_top else 4])[0]
    # A matrix often marks its top row alone.
    side = marked if not labels_on_top or rows[0][0].text or random.random() < 0.6 else forms[-1]
    plain = random.choices([forms[-1], "<td {}><a href=x>{}</a>", "<td align=right {}>{}"], [12, 1, 1])[0]
    head = "<thead>" if labels_on_top and "rowspan" not in rows[0][0].spans and random.random() < 0.3 else ""
    lines = [
        "<tr>"
        + "".join(
            ((side if number and not col else marked) if cell.marked else plain).format(cell.spans, cell.text)
            for col, cell in enumerate(row)
        )
        for number, row in enumerate(rows)
    ]
    return f"<!doctype html><table>{head}{lines[0]}{head and '<tbody>'}{''.join(lines[1:])}</table>"
