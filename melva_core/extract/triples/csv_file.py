"""The rows of a CSV file, however a spreadsheet saved it or a person typed it."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from melva_core.document.text import collapse
from melva_core.errors import UsageError

_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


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
    """The header is the first line with the `required` columns. Errors call the file `name`."""
    lines = io.StringIO(_text_of(path, name), newline="").readlines()
    start, delimiter = _find_header(lines, name, required)
    header, *rows = _rows(lines, start, delimiter, name)
    header = header._replace(cells=[cell.casefold() for cell in header.cells])
    # Files that were joined end to end repeat their header.
    rows = [row for row in rows if any(row.cells) and [c.casefold() for c in row.cells] != header.cells]
    [(width, _)] = Counter(len(row.cells) for row in (header, *rows)).most_common(1)
    return Sheet(delimiter, header, rows, width)


def _text_of(path: Path, name: str) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from error
    if content.startswith(_WORKBOOKS):
        raise UsageError(f"{name}: this is a workbook or an archive. Save the sheet as CSV")
    encoding = _declared_encoding(content)
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            line = content[: error.start].decode(encoding, "replace").count("\n") + 1
            raise UsageError(f"{name}, line {line}: the text is damaged. Save it again as UTF-8") from error
        text = content.decode("cp1252", "replace")
    if "\0" in text:
        raise UsageError(f"{name}: this is not a text file. Save it as CSV")
    return text.removesuffix("\x1a")  # DOS ended files so.


def _declared_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero byte beside each ASCII character.
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if 10 * max(even, odd) > len(content) and max(even, odd) > 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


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
