"""Joins the cells of an ARIA grid that holds only the rows and columns that are in sight."""

from collections import defaultdict
from collections.abc import Iterator

from melva_core.document.snapshot import Snapshot
from melva_core.document.tree import Element

_GRIDS = "//*[@role='grid' or @role='treegrid' or @role='table' or self::table][.//*[@aria-rowindex]]"
_HEADERS = ("columnheader", "th")
_CELLS = (*_HEADERS, "rowheader", "gridcell", "cell", "td")


def indexed_grid(root: Element) -> Element | None:
    """The grid with the most rows that state their places."""
    return max(root.xpath(_GRIDS), key=lambda grid: sum(1 for _ in _rows(grid)), default=None)


def lacks_cells(grid: Element) -> bool:
    """Whether it states more rows or columns than it has, or that it does not know how many."""
    rows = list(_rows(grid))
    places = {"row": {index for index, _ in rows}, "col": {at for _, row in rows for at, _ in _cells(row)}}
    stated = {name: grid.get(f"aria-{name}count", "") for name in places}
    return any(
        not count.isdecimal() or int(count) > len(places[name]) for name, count in stated.items() if count
    )


class GridCells:
    def __init__(self, first: Snapshot) -> None:
        self._whole = first
        self._rows: dict[int, Element] = {}
        self._cells: defaultdict[int, dict[int, Element]] = defaultdict(dict)
        self.add(first)

    def add(self, state: Snapshot) -> bool:
        """Whether it had a new cell. One that was blank may have been waiting for its value."""
        grid, has_new = indexed_grid(state.root), False
        for index, row in _rows(grid) if grid is not None else ():
            if ("visibility", "hidden") in state.styles[row]:  # It only keeps room for its fixed copy.
                continue
            for column, cell in _cells(row):
                known = self._cells[index].get(column)
                if known is None or (_is_blank(known) and not _is_blank(cell)):
                    self._cells[index][column], has_new = self._whole.copy_of(cell, state), True
                    if index not in self._rows:
                        self._rows[index] = self._whole.copy_of(row, state)
        return has_new

    def joined(self) -> Snapshot:
        """The first state, with each row once and whole, in order. Call it last."""
        grid = indexed_grid(self._whole.root)
        shown = [] if grid is None else sorted((row for _, row in _rows(grid)), key=len, reverse=True)
        # Pinned columns have rows of their own, and a fixed header may be a copy after the records.
        # So the first of the widest rows shows where all belong.
        holders = {_is_header(row): row.getparent() for row in reversed(shown)}
        for row in shown:
            if (holder := row.getparent()) is not None:
                holder.remove(row)
        for index, row in sorted(self._rows.items()):
            row[:] = [cell for _, cell in sorted(self._cells[index].items())]
            del row.attrib["aria-rowindex"]  # On another page of the grid it may begin anew.
            if not _is_blank(row) and (holder := holders.get(_is_header(row), grid)) is not None:
                holder.append(row)
        return self._whole


def _rows(grid: Element) -> Iterator[tuple[int, Element]]:
    for row in grid.iterfind(".//*[@aria-rowindex]"):
        if row.get("role", row.tag) in ("row", "tr") and (index := row.get("aria-rowindex", "")).isdecimal():
            yield int(index), row


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column, pending = 0, list(reversed(row))
    while pending:
        if (element := pending.pop()).get("role", element.tag) in _CELLS:
            stated = element.get("aria-colindex", "")
            yield (column := int(stated) if stated.isdecimal() else column + 1), element
        else:
            pending += reversed(element)


def _is_header(row: Element) -> bool:
    return any(cell.get("role", cell.tag) == "columnheader" for _, cell in _cells(row)) or all(
        cell.get("role", cell.tag) in _HEADERS for _, cell in _cells(row)
    )


def _is_blank(element: Element) -> bool:
    return not any(text.strip() for text in element.itertext()) and element.find(".//input") is None
