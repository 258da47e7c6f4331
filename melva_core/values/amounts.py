"""Reads a text that is one amount: a number, a percentage, money or a quantity, or a range of them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from babel import Locale

from melva_core.values.currencies import is_sign_in
from melva_core.values.lexicon import listed
from melva_core.values.money import Money
from melva_core.values.numbers import FIGURE, is_scale_in, readings, scale_at
from melva_core.values.periods import period_of
from melva_core.values.price_roles import TAX, TAX_INCLUDED, WITHOUT_TAX, split_from
from melva_core.values.prices import TO
from melva_core.values.ratings import rating_in
from melva_core.values.units import is_unit

AmountKind = Literal["decimal", "percent", "money", "quantity"]
TRAILING_MINUS = "9-"
# The languages in which a triangle is a minus. Elsewhere it marks a rise.
TRIANGLES = {"△": ("ja", "ko"), "▲": ("ja",)}

_ONE = re.compile(
    rf"(?P<outer>[-+(△▲]?) ?(?P<before>[^\W\d]+\.|[^-+(△▲\d.,]+?)? ?(?P<inner>[-+(△▲]?) ?(?P<figure>{FIGURE})"
    r"(?P<closed>[)-]?) ?(?P<after>[^\d() ][^()]*)?(?P<closed_late>\)?)"
)
_FIGURE = re.compile(FIGURE)
_NAME = re.compile(r"\d+[AJN]|\d{4}s|[A-Z]{2,3}-?\d+")  # A seat 12A, the 1990s, a model CAD100 or RS-232.
_NOUGHT = re.compile(r"-[.,]\d")  # In "Fr. -.50" and "-,99 €" the dash is one.
_WORD_START = re.compile(r"(?<=[^\w])(?=\S)|(?=[/(])|(?<=\d)(?=[^\W\d])")


@dataclass(frozen=True, slots=True)
class Amount:
    kind: AmountKind
    figure: str
    start: int  # Of the figure, in the text.
    sign: str = ""  # Its plus or minus, as written.
    beside: str = ""  # Its currency or unit, as written.
    is_beside_after: bool = False
    exponent: int = 0  # Of its scale: 3 in "1.2K".
    scale: str = ""  # As written.
    high: "Amount | None" = None  # The upper end of a range, or the best rating.
    period: str | None = None

    @property
    def marks(self) -> set[str]:
        """The decimal marks with which it is a number."""
        own = set(readings(self.figure))
        return own & self.high.marks if self.high else own

    @property
    def money(self) -> Money:
        return Money(self.figure, self.beside, 0, 0, self.is_beside_after, self.exponent)


def read_amount(text: str, locale: Locale | None) -> Amount | None:
    """The amount that the whole text is. Its figure stays as written: a column may know its marks.

    >>> [(a.kind, a.figure, a.beside) for a in map(read_amount, ["(45)", "9,50 €*", "205 lbs."], [None] * 3)]
    [('decimal', '45', ''), ('money', '9,50', '€'), ('quantity', '205', 'lbs.')]
    >>> pay = read_amount("from £30-35k a year", None)
    >>> pay.figure, pay.high.figure, pay.exponent, pay.period
    ('30', '35', 3, 'year')
    >>> read_amount("12 Main Street", None)
    """
    if amount := _one(text, 0, locale):
        return amount
    if not (figures := list(_FIGURE.finditer(text))) or len(figures) > 2:
        return None
    if rating := rating_in(text):
        score, best = (Amount("decimal", text[slice(*span)], span[0]) if span else None for span in rating)
        return score and replace(score, high=best)
    lead, rest, _ = split_from(text)
    amount = _one_or_range(rest, len(lead), locale)
    if amount and len(rest) < len(text) and (amount.kind != "money" or amount.sign):
        return None
    return amount or _with_sequel(rest, len(lead), figures[-1].end() - len(lead), locale)


def read_review_count(text: str, locale: Locale | None) -> Amount | None:
    """The number of a text that is known to count reviews, so that its brackets are no minus.

    >>> [read_review_count(text, None).figure for text in ("(45)", "1 review", "(2.7K ratings)")]
    ['45', '1', '2.7']
    """
    body = text.removeprefix("(").removesuffix(")")
    number, _, word = body.rpartition(" ")
    is_named = len(word) > 2 and any(each.startswith(word.lower()) for each in listed("field.review_count"))
    return _one(number if is_named else body, text.startswith("("), locale)


def _with_sequel(text: str, offset: int, figure_end: int, locale: Locale | None) -> Amount | None:
    """A price with its period after it, or with a word on tax."""
    for cut in (found.start() for found in _WORD_START.finditer(text, figure_end)):
        period = period_of(text[cut:])
        if period or _is_on_tax(text[cut:].strip(" ().")):
            amount = _one_or_range(text[:cut].rstrip(), offset, locale)
            if amount and amount.kind == "money" and not amount.sign:
                return replace(amount, period=period)
    return None


def _is_on_tax(text: str) -> bool:
    """A price without tax stays text, as it would pass for one with tax."""
    found = TAX_INCLUDED.match(text)
    rest = text[found.end() :].strip(" .") if found else ""
    return found is not None and not WITHOUT_TAX.search(text) and (not rest or TAX.is_all_of(rest))


def _one_or_range(text: str, offset: int, locale: Locale | None) -> Amount | None:
    if len(figures := list(_FIGURE.finditer(text))) != 2:
        return _one(text, offset, locale)
    gap = figures[0].end()
    if not (to := TO.search(text[gap : figures[1].start()])):
        return None
    rest = text[gap + to.end() :].lstrip()
    low, high = (
        _one(text[: gap + to.start()].rstrip(), offset, locale),
        _one(rest, offset + len(text) - len(rest), locale),
    )
    if not (low and high) or low.sign or high.sign or (low.beside and high.beside not in ("", low.beside)):
        return None
    named = low if low.beside else high
    if named.kind not in ("money", "quantity") or (low.kind == "quantity" and not high.beside):
        return None
    if high.exponent and not low.exponent and _whole_digits(low) <= _whole_digits(high):
        if low.beside and high.beside:
            return None  # "$80 - $100K" may begin at 80, or at 80,000.
        low = replace(low, exponent=high.exponent, scale=high.scale)  # As in "£30-35k".
    return replace(
        low, kind=named.kind, beside=named.beside, is_beside_after=named.is_beside_after, high=high
    )


def _whole_digits(amount: Amount) -> int:
    return len(re.sub(r"[.,]\d\d?$|\D", "", amount.figure))


def _one(text: str, offset: int, locale: Locale | None) -> Amount | None:
    if not (found := _ONE.fullmatch(text)) or not readings(figure := found["figure"]):
        return None
    sign, closed, before, after = (
        found["outer"] + found["inner"],
        found["closed"],
        found["before"] or "",
        found["after"] or "",
    )
    # Without decimals it may be an open range, as in 2010-, or close a price, as in ¥1,000-.
    if closed == "-" and not sign and re.search(r"[.,]\d\d$", figure):
        sign, closed = TRAILING_MINUS, ""
    elif len(sign) > 1:
        return None
    if closed + found["closed_late"] != (")" if sign == "(" else "") or _NAME.fullmatch(text):
        return None
    if sign in TRIANGLES and (locale is None or locale.language not in TRIANGLES[sign]):
        return None
    if after.endswith("*") and is_sign_in(unstarred := after.rstrip(" *"), locale):
        after = unstarred  # Beyond the currency, a star cannot be part of the number.
    exponent, end = scale_at(after, 0) if before or not is_unit(after, locale) else (0, 0)
    scale, after = after[:end], after[end:].lstrip(" ")
    if exponent and not is_scale_in(scale, locale.language if locale else None):
        return None
    if before and after.isupper() and is_sign_in(before, locale) and is_sign_in(after, locale):
        before = ""  # As in "$5 USD".
    kind = _kind(before, after, locale)
    if (
        kind is None
        or (kind == "money" and _NOUGHT.search(text))
        or (exponent and kind in ("percent", "quantity"))
    ):
        return None
    return Amount(
        kind, figure, offset + found.start("figure"), sign, before or after, not before, exponent, scale
    )


def _kind(before: str, after: str, locale: Locale | None) -> AmountKind | None:
    if before and after:
        return None
    if not (beside := before or after):
        return "decimal"
    if beside == "%":
        return "percent"
    if is_sign_in(beside, locale):
        return "money"
    return "quantity" if after and is_unit(after, locale) else None
