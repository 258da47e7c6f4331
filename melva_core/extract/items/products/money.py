"""Reads an amount as plain digits with a point, and its currency as an ISO code."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_precision, get_decimal_symbol, is_currency

from melva_core.document.document import Document
from melva_core.document.structured_data import Number
from melva_core.extract import prices
from melva_core.extract.items.products.vocabulary import CURRENCIES, LOCAL_CURRENCIES, THOUSANDS_MARKS

_FIGURE = re.compile(r"(?:(?<![\w.])\.)?\d+(?:[.,'’٫٬．，]\d+| \d{3}(?!\d))*(?:[.,:][-–—]{1,2})?")
_GROUPED = re.compile(r"(\d+|\d{1,3}([ .,'])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_PLAIN = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,20})?")
_MARKS = str.maketrans("’٫٬．，", "'.,.,")
_SIGNS = frozenset(" ".join(CURRENCIES.values()).split())
_CODE_OF = {sign.casefold().rstrip("."): code for code, signs in CURRENCIES.items() for sign in signs.split()}
_COUNTRY = re.compile(r"https?://[^/]+\.([a-z]{2})(?:[:/]|$)")
_LONGEST_SIGN = 6


class Money(NamedTuple):
    """A figure in a text, with the currency sign beside it."""

    figure: str
    sign: str  # Empty for a bare figure.
    start: int
    end: int
    sign_follows: bool


def locale_of(document: Document) -> str | None:
    """The page's language, or else the country of its domain."""
    country = _COUNTRY.match(document.url)
    return document.language or (f"und-{country[1].upper()}" if country else None)


def find_money(text: str) -> list[Money]:
    """The figures of a text. Of the signs on both sides of one, as in "$5 USD", the code is kept."""
    found: list[Money] = []
    for figure in _FIGURE.finditer(text):
        start, end = figure.span()
        lead = text[max(found[-1].end if found else 0, start - _LONGEST_SIGN) : start]
        before = next(
            (lead[at:] for at in range(len(lead)) if _is_sign(text, start - len(lead) + at, start)), ""
        )
        ends = range(min(end + _LONGEST_SIGN, len(text)), end, -1)
        after = next((text[end:at] for at in ends if _is_sign(text, end, at)), "")
        if (before or after[:1] == " " != after[-1:]) and text[end + len(after) :][:1].isdecimal():
            after = ""  # It is the next figure's.
        sign = after if not before or after.strip().isupper() else before
        found.append(
            Money(figure[0], sign.replace(" ", ""), start - len(before), end + len(after), not before)
        )
    return found


def _is_sign(text: str, start: int, end: int) -> bool:
    cuts_word = any(
        at
        and text[at - 1 : at + 1].isalpha()
        and text[at : at + 1].isalpha()
        and text[at - 1 : at + 1].isascii()
        for at in (start, end)
    )
    return not cuts_word and is_currency_sign(text[start:end].strip())


@lru_cache(maxsize=2**12)
def is_currency_sign(text: str) -> bool:
    """Case matters: "Ft" is a currency, and "ft" a length."""
    return text in _SIGNS or (
        bool(text) and not prices.without_currency(text) and prices.is_bare_price(f"1 {text}")
    )


def currency_of(sign: str, language: str | None) -> str | None:
    """The ISO code, where it is certain. Many countries write `$`, whatever language a page declares."""
    sign = sign.strip().rstrip(".").casefold()
    if code := _CODE_OF.get(sign):
        return code
    if local := LOCAL_CURRENCIES.get(sign):
        tag = (language or "").lower().replace("_", "-")
        return local.get(tag) or local.get(tag.partition("-")[0])
    code = sign.rstrip("$").upper()
    return code if len(code) == 3 and _is_code(code) else None


@lru_cache(maxsize=2**8)
def _is_code(code: str) -> bool:
    return is_currency(code)


def readings(figure: str) -> tuple[str, ...]:
    """What a figure may mean: nothing, one amount, or for "1,234" the whole number and then the fraction."""
    figure = "".join(str(unicodedata.decimal(each, each)) for each in figure.translate(_MARKS))
    figure = figure.rstrip("-–—").rstrip(".,:")
    if mark := _AMBIGUOUS.fullmatch(figure):
        return figure.replace(mark[1], ""), figure.replace(",", ".")
    if fraction := re.fullmatch(r"0?[.,](\d+)", figure):
        return (f"0.{fraction[1]}",)
    if not (parts := _GROUPED.fullmatch(figure)):
        return ()
    whole = re.sub(r"\D", "", parts[1]).lstrip("0") or "0"
    return (f"{whole}.{parts[3]}" if parts[3] else whole,)


def amount_of(money: Money, language: str | None, currency: str | None = None) -> str | None:
    """The amount, if it is certain. Prices seldom have three decimals, so "1.234" is never taken for that
    on the language's word alone."""
    possible = readings(money.figure)
    if len(possible) < 2:
        return possible[0] if possible else None
    whole, fraction = possible
    mark = "," if "," in money.figure.translate(_MARKS) else "."
    currency = currency_of(money.sign, language) or currency
    decimals = get_currency_precision(currency) if currency else 2
    point = _decimal_mark(language) if language else None
    if decimals == 3:
        return None if point is None else fraction if mark == point else whole
    if decimals == 0 or not money.figure[-1].isdecimal() or (point and mark != point):
        return whole
    # Templates often declare the wrong language, and "$1,234" and "1.234 €" are plain without it.
    is_usual = not point or money.sign_follows == (mark == ".")
    return whole if is_usual and (currency or money.sign) in THOUSANDS_MARKS[mark].split() else None


def stated_amount(text: str, language: str | None, currency: str | None) -> str | None:
    """The amount of a price in metadata. It should have a decimal point, but is often written as shown."""
    if isinstance(text, Number):
        return str(text) if _PLAIN.fullmatch(text) else None
    found = find_money(text) if len(text) <= 64 and not text.startswith("-") else []
    if len({each.figure for each in found}) != 1:
        return None
    if _PLAIN.fullmatch(text) and _AMBIGUOUS.fullmatch(text):
        decimals = get_currency_precision(currency) if currency else 2
        if decimals == 2 and language and _decimal_mark(language) == ",":
            return None  # The point may be the page's mark for thousands.
        return text if decimals else text.replace(".", "")
    return amount_of(found[0], language, currency)


@cache
def _decimal_mark(language: str) -> str | None:
    try:
        return get_decimal_symbol(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        general = re.split("[-_]", language)[0]
        return _decimal_mark(general) if general not in ("", "und", language) else None


def may_stand_for(sign: str, currency: str) -> bool:
    """Whether a sign that several currencies share, such as `$`, can be this one's."""
    if local := LOCAL_CURRENCIES.get(sign.rstrip(".").casefold()):
        return currency in local.values()
    if "$" in sign and any(currency in each.values() for each in LOCAL_CURRENCIES.values()):
        return "$" in CURRENCIES.get(currency, "")
    return not sign or currency not in CURRENCIES or ("$" in sign) == ("$" in CURRENCIES[currency])
