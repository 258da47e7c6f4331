"""The CSV file of examples, and the keys by which its pages are known."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.csv_file import Row, Sheet, read_sheet
from melva_core.extract.triples.model import Seed
from melva_core.sources.sites import STDIN, is_url, storable

_COLUMNS = ("page", "relation", "value")
_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab"}


def page_key(address: str) -> str:
    """A key that is equal for a seed's page and a `Page.url`, however each is spelt."""
    if address == STDIN:
        return address
    if is_url(address):
        from melva_core.crawl.urls import page_url  # httpx is slow to import.

        return page_url(address)
    return storable(os.path.realpath(address))


def read_seeds(path: str | os.PathLike[str], report: Callable[[Problem], None] | None = None) -> list[Seed]:
    """The seeds of a file. An unusable row is a notice for `report`; with no `report`, it is an error.

    Raises `UsageError` for a malformed file, and for one with no usable row.
    """
    name = storable(os.fspath(path))
    sheet = read_sheet(Path(path), name, _COLUMNS[1:])
    for column in _COLUMNS:
        if sheet.header.cells.count(column) > 1:
            raise UsageError(f"{name}, line {sheet.header.line}: the header has {column!r} twice")
    seeds, faults = [], []
    spellings: dict[str, str] = {}  # `Author` and `author` are one relation.
    for row in sheet.rows:
        cells = dict(zip(sheet.header.cells, row.cells, strict=False))
        page, relation, value = (cells.get(column, "") for column in _COLUMNS)
        if fault := _fault(sheet, row, relation, value):
            faults.append(f"line {row.line}: {fault}")
        else:
            relation = spellings.setdefault(relation.casefold(), relation)
            seeds.append(Seed(name, row.line, _page_of(page, Path(path).parent), relation, value))
    if not seeds:
        raise UsageError("\n".join([f"{name}: there is no usable seed below the header", *faults]))
    for fault in faults:
        if report is None:
            raise UsageError(f"{name}, {fault}")
        report(Problem("", name, "seeds", f"{fault}. The row is left out", failure=False))
    return seeds


def _fault(sheet: Sheet, row: Row, relation: str, value: str) -> str | None:
    if not relation or not value:
        return f"there is no {'value' if relation else 'relation'} in {row.written.strip()[:80]!r}"
    if _has_split_cell(sheet, row):
        delimiter = _DELIMITER_NAMES.get(sheet.delimiter, sheet.delimiter)
        return (
            f"an unquoted {delimiter} splits a cell of {row.written.strip()[:80]!r}. Put the cell in quotes"
        )
    return None


def _has_split_cell(sheet: Sheet, row: Row) -> bool:
    columns = len(sheet.header.cells)
    at = sheet.header.cells.index("value")
    if any(row.cells[columns:]):
        return True
    if not any(row.cells[at + 1 : at + 2]):
        return False
    if len(row.cells) > max(columns, sheet.width):
        return True
    # The rest may have slipped into a column of notes: `Marsh, A.` and `1,240` give themselves away.
    value, rest, spaced = row.cells[at], row.cells[at + 1], sheet.delimiter + " "
    if sheet.header.cells[at + 1] in _COLUMNS:
        return False
    if f"{value}{spaced}{rest}" in row.written and spaced not in sheet.header.written:
        return f"{spaced}{value}" not in row.written
    is_short = any(len(other.cells) < len(row.cells) for other in sheet.rows)  # Typed, then, not saved.
    return is_short and f"{value},{rest}" in row.written and re.match(r"\d\d", value[-1] + rest) is not None


def _page_of(written: str, folder: Path) -> str | None:
    if not written:
        return None
    if written == STDIN or is_url(written):
        return page_key(written)
    if written.lower().startswith("file:///"):  # As a browser's address bar has it.
        written = unquote(urlsplit(written).path)
    if not os.path.lexists(folder / written):
        written = written.replace("\\", "/")
    return page_key(str(folder / written))
