"""Reads the rows of a CSV file, however a spreadsheet saved it or a person typed it."""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from melva_core.document.text import collapse
from melva_core.errors import UsageError

_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls.
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Among all code pages, a few short values are too little to choose by: "£5" would be Japanese.
_NARROW_ENCODINGS = ["utf_8", "cp1252", "latin_1"]


class Row(NamedTuple):
    line: int  # Where it starts, from 1.
    cells: list[str]  # With white space collapsed.
    written: str


class Sheet(NamedTuple):
    delimiter: str
    header: Row  # Its cells are in lower case.
    rows: list[Row]  # Those below the header that are not blank.
    width: int  # The number of cells that most of them have.


def read_sheet(path: Path, name: str, required: Collection[str]) -> Sheet:
    """Reads the rows from the first line with the `required` columns on. Errors call the file `name`."""
    lines = io.StringIO(_decode(path, name), newline="").readlines()
    start, delimiter = _find_header(lines, name, required)
    header, *rows = _rows(lines, start, delimiter, name)
    header = header._replace(cells=[cell.casefold() for cell in header.cells])
    # Files that were joined end to end repeat their header.
    rows = [row for row in rows if any(row.cells) and [c.casefold() for c in row.cells] != header.cells]
    [(width, _)] = Counter(len(row.cells) for row in (header, *rows)).most_common(1)
    return Sheet(delimiter, header, rows, width)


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


def _find_header(lines: list[str], name: str, required: Collection[str]) -> tuple[int, str]:
    written = [(number, line) for number, line in enumerate(lines) if line.strip()]
    if not written:
        raise UsageError(f"{name}: the file is empty")
    declared = re.match(r'"?sep=([^"\r\n])', written[0][1], re.IGNORECASE)
    nearest, missing = written[0][0], set(required)
    for number, line in written:
        for delimiter in (declared[1] if declared else "") + _DELIMITERS:
            names = {collapse(cell.replace('"', "")).casefold() for cell in line.split(delimiter)}
            if not (lacking := set(required) - names):
                return number, delimiter
            if len(lacking) < len(missing):
                nearest, missing = number, lacking
    wanted = " and ".join(repr(column) for column in required if column in missing)
    raise UsageError(
        f"{name}, line {nearest + 1}: the header lacks {wanted}: {lines[nearest].strip()[:80]!r}"
    )


def _rows(lines: list[str], start: int, delimiter: str, name: str) -> Iterator[Row]:
    after_quote = re.compile(f'(?<=") +(?={re.escape(delimiter)}|\r|$)')
    tidied = (after_quote.sub("", line) for line in lines[start:])
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    first = start
    try:
        for cells in reader:
            end = start + reader.line_num
            yield Row(first + 1, [collapse(cell) for cell in cells], "".join(lines[first:end]))
            first = end
    except csv.Error as error:
        raise UsageError(
            f"{name}, line {first + 1}: a quotation mark is not closed at the end of its cell ({error})."
            " Put the whole value in quotation marks, and double those inside it"
        ) from error
