"""Page text in a CSV file, such that a spreadsheet shows it and never runs it."""

import re
from collections.abc import Iterable

# The full-width forms count too: spreadsheets in East Asian locales read them as the plain ones.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# A signed number, perhaps with a currency or a unit, or a bare dash: none can call or refer to anything.
_HARMLESS = re.compile(r"[+-] ?[$€£¥]?[.,]?\d[\d., ]*(?:[eE][+-]?\d+)?(?: ?(?:[%‰°$€£¥]|[^\W\d_])+)?|[+-]+")
_SPLITS = re.compile(r'[",;\t\r\n]')


def spreadsheet_safe(text: str) -> str:
    """The text, behind an apostrophe if it would be read as a formula. Negative numbers stay numbers."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def csv_line(fields: Iterable[str]) -> str:
    """One record of RFC 4180. Semicolons and tabs are quoted too, since spreadsheets also split at them."""
    quoted = ('"' + field.replace('"', '""') + '"' if _SPLITS.search(field) else field for field in fields)
    return (",".join(quoted) or '""') + "\r\n"  # Readers skip a blank line.
