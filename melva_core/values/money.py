"""Finds the amounts in a text with their currencies, and reads each as plain digits with a point."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from melva_core.values import currencies
from melva_core.values.lexicon import any_of
from melva_core.values.locales import decimal_symbol
from melva_core.values.numbers import FIGURE, is_scale_in, readings, scale_at, scaled, without_float_noise

_FIGURE = re.compile(FIGURE)
_BEFORE = re.compile(rf"{currencies.SIGN} ?$")
_AFTER = re.compile(rf" ?{currencies.SIGN}")
_PLAIN = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,20})?")
_RAISED_CENTS = re.compile(r"(?<=\d)[.,]?([⁰¹²³⁴-⁹]{2})")
SIGN_AS_POINT = re.compile(r"(\d[\d .]{0,9}?) ?€(?:,| (?=\d\d$))?(\d\d)(?![.,]?\d)")  # As in 24€90.
_NAMED_CENTS = re.compile(rf"(?<=\d) ?({currencies.SIGN}) ?(\d\d) ?{any_of('price.cents')}\.?")
_COLON_AS_POINT = re.compile(r"(?<=\d):(?=\d\d ?(?:kr|SEK))")
_DASH_AS_ZERO = re.compile(r"(?<![\d.,-])[-–—]{1,2}(?=[.,]\d\d(?!\d))")
_LONGEST_SIGN = 9


class Money(NamedTuple):
    """A figure in a text, with the currency beside it."""

    figure: str
    sign: str  # Empty for a bare figure.
    start: int
    end: int
    sign_follows: bool
    exponent: int = 0  # Of its scale: 6 in "$3 million".
    scale: str = ""  # That word.

    @property
    def value(self) -> Decimal:
        """An amount that serves to compare. A figure that can be read two ways is the whole number."""
        return Decimal(next(iter(readings(self.figure).values()), 0)).scaleb(self.exponent)

    @property
    def is_marked(self) -> bool:
        """Whether it is plainly money: by its currency, or by a dash in place of its cents."""
        return bool(self.sign) or not self.figure[-1].isdecimal()


@lru_cache(maxsize=2**13)
def find_money(text: str) -> tuple[Money, ...]:
    """The figures of a text. Of the signs on both sides of one, the code is kept.

    >>> [(each.figure, each.sign) for each in find_money("2 for $5 USD, or 4,50 €")]
    [('2', ''), ('5', 'USD'), ('4,50', '€')]
    """
    found: list[Money] = []
    for figure in _FIGURE.finditer(text):
        start, end = figure.span()
        lead = _BEFORE.search(text, max(found[-1].end if found else 0, start - _LONGEST_SIGN), start)
        exponent, scale_end = scale_at(text, end + (text[end : end + 1] == " "))
        if not (exponent and (lead or _AFTER.match(text, scale_end))):
            exponent, scale_end = 0, end
        trail = _AFTER.match(text, scale_end)
        before, after = lead[0] if lead else "", trail[0] if trail else ""
        if trail and (before or after[0] == " ") and text[trail.end() :][:1].isdecimal():
            after = ""  # It is the next figure's.
        sign = (after if not before or after.strip().isupper() else before).replace(" ", "")
        found.append(
            Money(
                figure[0],
                sign,
                start - len(before),
                scale_end + len(after),
                not before,
                exponent,
                text[end:scale_end].strip(),
            )
        )
    return tuple(found)


def decimal_mark_of(money: Money, language: str | None, currency: str | None = None) -> str | None:
    """The decimal mark by which a figure such as "1.234" is to be read, if that is certain.

    Prices seldom have three decimals, so one is never given them on the word of its page's language alone.

    >>> [decimal_mark_of(find_money(text)[0], "en") for text in ("$1,234", "1.234 €", "€1.234", "KWD 1.234")]
    ['.', ',', None, '.']
    """
    as_whole, as_fraction = readings(money.figure)
    currency = currencies.code_of(money.sign, language) or currency
    decimals, point = currencies.decimals_of(currency), decimal_symbol(language)
    if decimals == 3 or money.exponent:
        return point if point in (as_whole, as_fraction) else None
    if decimals == 0 or (point and point != as_fraction):
        return as_whole
    # Templates often declare the wrong language, and "$1,234" and "1.234 €" are plain without it.
    is_usual = not point or money.sign_follows == (as_fraction == ".")
    return (
        as_whole
        if is_usual and currencies.usual_thousands_mark(currency or money.sign) == as_fraction
        else None
    )


def amount_of(money: Money, language: str | None, currency: str | None = None) -> str | None:
    """The amount in plain digits, if it is certain.

    >>> [amount_of(find_money(text)[0], "de") for text in ("1.299,00 €", "1.299 €", "1,2 Mio. €", "1,299 €")]
    ['1299.00', '1299', '1200000', None]
    """
    possible = readings(money.figure) if is_scale_in(money.scale, language) else {}
    is_open = len(set(possible.values())) > 1
    mark = decimal_mark_of(money, language, currency) if is_open else next(iter(possible), None)
    return scaled(possible[mark], money.exponent) if mark else None


def stated_amount(text: str, language: str | None, currency: str | None) -> str | None:
    """The amount of a price in metadata, which should have a decimal point but is often written as shown.

    >>> stated_amount("980.000", "ja", "JPY"), stated_amount("1.299", "de", "EUR")
    ('980.000', None)
    """
    text = without_float_noise(text)
    found = find_money(text) if len(text) <= 64 and not text.startswith("-") else ()
    if len({each.figure for each in found}) != 1:
        return None
    if not found[0].exponent and scale_at(text[found[0].end :].lstrip(), 0)[0]:
        return None  # "450K" is no 450.
    if not _PLAIN.fullmatch(text) or len(set(readings(text).values())) < 2:
        return amount_of(found[0], language, currency)
    decimals, point = currencies.decimals_of(currency), decimal_symbol(language)
    if decimals == 0 and not (point == "." and text.endswith(".000")):
        return text.replace(".", "")
    return None if decimals == 2 and point == "," else text  # The point may be the page's mark for thousands.


@lru_cache(maxsize=2**12)
def with_plain_cents(text: str) -> str:
    """The text with a decimal mark before cents that are set apart in another way.

    >>> [with_plain_cents(text) for text in ("24€90", "24 zł 90 gr", "24:90 kr", "$24⁹⁰", "-,90 €")]
    ['24,90 €', '24,90 zł', '24,90 kr', '$24.90', '0,90 €']
    """
    text = _DASH_AS_ZERO.sub("0", text)
    text = _NAMED_CENTS.sub(r",\2 \1", SIGN_AS_POINT.sub(r"\1,\2 €", text))
    return _RAISED_CENTS.sub(lambda cents: f".{normalize('NFKC', cents[1])}", _COLON_AS_POINT.sub(",", text))
