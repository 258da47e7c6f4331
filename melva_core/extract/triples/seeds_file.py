"""Reads the CSV file of seeds, however a spreadsheet saved it or a person typed it."""

import codecs
import csv
import io
import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from charset_normalizer import from_bytes

from melva_core.document.urls import without_session
from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.model import Seed
from melva_core.sources.sites import STDIN, is_url, storable
from melva_core.values.words import collapse

_REQUIRED = ("relation", "value")
_COLUMNS = ("page", *_REQUIRED)
_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab"}
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls.
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Among all code pages, a few short values are too little to choose by: "£5" would be Japanese.
_NARROW_ENCODINGS = ["utf_8", "cp1252", "latin_1"]


class SeedLine(NamedTuple):
    line: int  # Where it starts, from 1.
    cells: list[str]  # With white space collapsed.
    written: str


class SeedSheet(NamedTuple):
    delimiter: str
    header: SeedLine  # Its cells are in lower case.
    rows: list[SeedLine]  # Those below the header that are not blank.
    width: int  # The number of cells that most of them have.


def page_key(address: str) -> str:
    """A key that is equal for a seed's page and a `Page.url`, however each is spelt."""
    if address == STDIN:
        return address
    if is_url(address):
        from melva_core.crawl.urls import page_url  # httpx is slow to import.

        return without_session(page_url(address))
    return storable(os.path.realpath(address))


def read_seeds(path: str | os.PathLike[str], report: Callable[[Problem], None] | None = None) -> list[Seed]:
    """The seeds of a file. An unusable row is a notice for `report`; with no `report`, it is an error.

    Raises `UsageError` for a malformed file, and for one with no usable row.
    """
    name = storable(os.fspath(path))
    sheet = _read_sheet(Path(path), name)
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
            relation = spellings.setdefault(normalize("NFC", relation).casefold(), normalize("NFC", relation))
            seeds.append(Seed(name, row.line, _page_of(page, Path(path).parent), relation, value))
    if not seeds:
        raise UsageError("\n".join([f"{name}: there is no usable seed below the header", *faults]))
    for fault in faults:
        if report is None:
            raise UsageError(f"{name}, {fault}")
        report(Problem("", name, "seeds", f"{fault}. The row is left out", failure=False))
    return seeds


def _fault(sheet: SeedSheet, row: SeedLine, relation: str, value: str) -> str | None:
    if not relation or not value:
        return f"there is no {'value' if relation else 'relation'} in {row.written.strip()[:80]!r}"
    if _has_split_cell(sheet, row):
        delimiter = _DELIMITER_NAMES.get(sheet.delimiter, sheet.delimiter)
        return (
            f"an unquoted {delimiter} splits a cell of {row.written.strip()[:80]!r}. Put the cell in quotes"
        )
    return None


def _has_split_cell(sheet: SeedSheet, row: SeedLine) -> bool:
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


def _read_sheet(path: Path, name: str) -> SeedSheet:
    """Reads the rows from the first line with the required columns on. Errors call the file `name`."""
    lines = io.StringIO(_decode(path, name), newline="").readlines()
    start, delimiter = _find_header(lines, name)
    header, *rows = _rows(lines, start, delimiter, name)
    header = header._replace(cells=[cell.casefold() for cell in header.cells])
    # Files that were joined end to end repeat their header.
    rows = [row for row in rows if any(row.cells) and [c.casefold() for c in row.cells] != header.cells]
    [(width, _)] = Counter(len(row.cells) for row in (header, *rows)).most_common(1)
    return SeedSheet(delimiter, header, rows, width)


def _decode(path: Path, name: str) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from error
    if content.startswith(_WORKBOOKS):
        raise UsageError(f"{name}: this is a workbook or an archive. Save the sheet as CSV")
    encodings = _WIDE_ENCODINGS if b"\0" in content else _NARROW_ENCODINGS
    if content.startswith(codecs.BOM_UTF8):
        encodings = ["utf_8"]
    # Values may be all symbols, so no text is too odd. Of the narrow encodings, the first that fits is right.
    matches = from_bytes(content, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    fitting = (each for codec in _NARROW_ENCODINGS for each in matches if codec in each.could_be_from_charset)
    best = next(fitting, matches.best())
    if best is None or "\0" in (text := str(best)):
        raise UsageError(f"{name}: the text is damaged, or this is not a text file. Save it as CSV in UTF-8")
    return text.removesuffix("\x1a")  # DOS ended files so.


def _find_header(lines: list[str], name: str) -> tuple[int, str]:
    written = [(number, line) for number, line in enumerate(lines) if line.strip()]
    if not written:
        raise UsageError(f"{name}: the file is empty")
    declared = re.match(r'"?sep=([^"\r\n])', written[0][1], re.IGNORECASE)
    nearest, missing = written[0][0], set(_REQUIRED)
    for number, line in written:
        for delimiter in (declared[1] if declared else "") + _DELIMITERS:
            names = {collapse(cell.replace('"', "")).casefold() for cell in line.split(delimiter)}
            if not (lacking := set(_REQUIRED) - names):
                return number, delimiter
            if len(lacking) < len(missing):
                nearest, missing = number, lacking
    wanted = " and ".join(repr(column) for column in _REQUIRED if column in missing)
    raise UsageError(
        f"{name}, line {nearest + 1}: the header lacks {wanted}: {lines[nearest].strip()[:80]!r}"
    )


def _rows(lines: list[str], start: int, delimiter: str, name: str) -> Iterator[SeedLine]:
    after_quote = re.compile(f'(?<=") +(?={re.escape(delimiter)}|\r|$)')
    tidied = (after_quote.sub("", line) for line in lines[start:])
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    first = start
    try:
        for cells in reader:
            end = start + reader.line_num
            yield SeedLine(first + 1, [collapse(cell) for cell in cells], "".join(lines[first:end]))
            first = end
    except csv.Error as error:
        raise UsageError(
            f"{name}, line {first + 1}: a quotation mark is not closed at the end of its cell ({error})."
            " Put the whole value in quotation marks, and double those inside it"
        ) from error
