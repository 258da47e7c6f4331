"""Reads a CSV file or a workbook into rows of texts."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import NamedTuple

from melva_core import limits
from melva_core.errors import PageError
from melva_core.values.words import collapse

Slot = tuple[int, int]  # A row and a column, from 0.

_SEPARATORS = ",;\t|"
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\r?\n')  # As Excel writes it.
_SAMPLE_CHARS = 2**14
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')


class Sheet(NamedTuple):
    name: str | None
    rows: list[list[str]]
    numbers: frozenset[Slot] = frozenset()  # The cells that hold a number, and not the text of one.
    merged: tuple[tuple[Slot, Slot], ...] = ()  # The first and the last cell of each range.
    is_hidden: bool = False


def read_csv(text: str) -> Sheet:
    """Raises `PageError` if a quote is left open, or past the limit."""
    stated = _STATED_SEPARATOR.match(text)
    text = text[stated.end() if stated else 0 :]
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_PAGE_BYTES))
    separator = stated[1] if stated else _separator(text[:_SAMPLE_CHARS])
    ended: list[bool] = []

    def lines() -> Iterator[str]:
        yield from io.StringIO(text, newline="")
        ended.append(True)

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    width = line = 0
    for row in reader:
        if ended:  # The reader has asked for a further line, to finish this row.
            raise PageError(
                f"not valid CSV: a quote in the row that starts on line {line + 1} is never closed"
            )
        width, line = max(width, len(row), 1), reader.line_num
        _check_size(len(rows) + 1, width)
        rows.append(list(map(collapse, row)))
    return Sheet(None, rows)


def read_workbook(body: bytes) -> list[Sheet]:
    """Raises `PageError` if it is damaged, locked or past a limit."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        if body.startswith(b"PK"):
            _check_members(body)
        sheets, is_open_document = [], b"opendocument" in body[:100]  # Its merged cells cannot be asked for.
        with CalamineWorkbook.from_filelike(io.BytesIO(body)) as book:
            for about in book.sheets_metadata:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_open_document)
                _check_size(*(last + 1 for last in sheet.end or (0, 0)))
                rows = sheet.to_python(skip_empty_area=False)
                numbers = frozenset(
                    (r, c) for r, row in enumerate(rows) for c, each in enumerate(row) if type(each) is float
                )
                texts, is_hidden = _texts(rows), about.visible != SheetVisibleEnum.Visible
                merged = () if is_open_document else tuple(sheet.merged_cell_ranges or ())
                sheets.append(Sheet(about.name, texts, numbers, merged, is_hidden))
        return sheets
    except PasswordError:
        raise PageError("the workbook is locked with a password") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise PageError(f"not a workbook that can be read: {error}") from None


def _separator(sample: str) -> str:
    from clevercsv import Detector

    present = [each for each in _SEPARATORS if each in sample]
    if len(present) < 2:
        return present[0] if present else ","
    whole = sample.rpartition("\n")[0] if len(sample) == _SAMPLE_CHARS else sample
    dialect = Detector().detect(whole or sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else max(present, key=sample.count)


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_GRID_SLOTS:
        raise PageError(f"a sheet is over the limit of {limits.MAX_GRID_SLOTS:,} cells, rows times columns")


def _check_members(body: bytes) -> None:
    """Before the library unpacks a sheet, and makes room for all the cells up to its furthest one."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        if sum(each.file_size for each in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise PageError(f"the workbook unpacks to more than {limits.MAX_WORKBOOK_BYTES // 2**20} MiB")
        for name in (each for each in archive.namelist() if "worksheets/" in each):
            height = width = 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(cell[1])))
                height, width = max(height, int(cell[2])), max(width, column)
                _check_size(height, width)


def _texts(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    """The library gives a date for any midnight, also in a column of times."""
    timed = {c for row in rows for c, each in enumerate(row) if type(each) is datetime}
    return [[_text(each, c in timed) for c, each in enumerate(row)] for row in rows]


def _text(value: object, has_time: bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):  # Excel keeps 15 digits. Any further ones are noise.
        return format(Decimal(f"{value:.15g}"), "f") if value % 1 else f"{value:.0f}"
    if has_time and type(value) is date:
        value = datetime.combine(value, time())
    return collapse(str(value))
