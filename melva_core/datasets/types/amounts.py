"""The grammar of one number, with its sign and its currency or unit."""

import re
from dataclasses import dataclass

from babel import Locale

from melva_core.datasets.types.model import Kind
from melva_core.datasets.types.units import is_currency, is_unit

# Python matches this against shapes and DuckDB against values, so it keeps to what both engines share.
PATTERN = (
    r"^([-+(△▲]?) ?([A-Za-z]+\.|[^-+(△▲0-9 .,]+)? ?([-+(△▲]?) ?"
    r"([0-9]+(?:[., '][0-9]+)*|[.,][0-9]+)(?:[.,]--?)?(\)?) ?([^0-9() ][^()]*)?(\)?)$"
)
BEFORE, DIGITS, AFTER = 2, 4, 6
_AMOUNT = re.compile(PATTERN)


def _digits_with(mark: str, group: str) -> re.Pattern[str]:
    western = r"9{1,3}(?P<group>[GROUP '])999(?:(?P=group)999)*".replace("GROUP", group)
    indian = r"|99?(?:,99)+,999" if group == "," else ""
    return re.compile(rf"(?:0|9*|{western}{indian})(?:[{mark}][09]+)?")


_DIGITS = {".": _digits_with(".", ","), ",": _digits_with(",", ".")}


@dataclass(frozen=True)
class Amount:
    kind: Kind  # "decimal" for any bare number.
    sign: str
    digits: str
    marks: frozenset[str]  # The decimal marks with which the digits are a number.


def parse_amount(form: str, locale: Locale | None) -> Amount | None:
    match = _AMOUNT.fullmatch(form)
    if not match:
        return None
    outer, before, inner, digits, closed, after, closed_late = match.groups("")
    sign = outer + inner
    if len(sign) > 1 or closed + closed_late != (")" if sign == "(" else ""):
        return None
    if sign == "▲" and (locale is None or locale.language != "ja"):  # Elsewhere it marks a rise.
        return None
    kind = _kind(before, after, locale)
    marks = frozenset(mark for mark, grammar in _DIGITS.items() if grammar.fullmatch(digits))
    if kind is None or not marks or _is_a_name(form):
        return None
    return Amount(kind, sign, digits, marks)


def _kind(before: str, after: str, locale: Locale | None) -> Kind | None:
    if before and after:
        return None
    beside = before or after
    if not beside:
        return "decimal"
    if beside == "%":
        return "percent"
    if is_currency(beside, locale):
        return "money"
    return "quantity" if after and is_unit(after, locale) else None


def _is_a_name(form: str) -> bool:
    """A seat 12A, the 1990s, a model CAD100 or RS-232."""
    return re.fullmatch(r"9+[AJN]|9999s|[A-Z]{2,3}-?9+", form) is not None
