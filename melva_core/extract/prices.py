"""Recognises prices, joins one that is split over elements, and tells an old one from the current one."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from melva_core.document.text import words

Standing = Literal["struck", "old", "regular", "sale", "aside", ""]

_CURRENCY = (
    r"(?:(?:[A-Z]{1,3} ?)?[$¢£¥֏৳฿₠-⃀﷼＄￡￥￦]|[円元원]|S/"
    r"|(?<![^\W\d])(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|INR|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|RUB|UAH"
    r"|TRY|BRL|MXN|ARS|CLP|COP|ZAR|AED|SAR|ILS|KRW|HKD|SGD|TWD|THB|IDR|MYR|VND|NGN|KES|EGP|PKR|RSD|TL|RM|Ft|KSh"
    r"|(?i:kr|zł|kč|lei|лв|руб|р(?=\.)|грн|rs|fr|rp|đ|euros?|تومان|ريال|ر\.س|د\.إ))(?![^\W\d])\.?)"
)
_AMOUNT = r"(?:\d{1,3}(?:[ .,'’]\d{2,3}){1,5}|\d{1,12})(?:[.,]\d{1,3}|[.,:][-–])?"
_MONEY = (
    rf"(?:{_CURRENCY} ?{_AMOUNT}(?: ?{_CURRENCY})?|{_AMOUNT} ?[万萬만]?{_CURRENCY}|\d[\d .]{{0,12}}[,:][-–])"
)
_ANY = re.compile(_MONEY)
_DASH = re.compile(r"[-–—~]|to")
# Compiled on first use, as that takes longer than reading most pages.
_RANGE = rf"(?:{_MONEY}|{_AMOUNT}) ?(?:{_DASH.pattern}) ?(?:{_MONEY}|{_AMOUNT})"
_DIGIT = re.compile(r"\d")
_PART = re.compile(rf"(?:{_CURRENCY}|[\d .,'’–-]){{1,32}}")
_SIGN = re.compile(_CURRENCY)
_FIGURE = re.compile(_AMOUNT)
_TWO_FIGURES = re.compile(r"\d[^\d.,]\D*\d|\d[.,] \D*\d")
_DECIMALS = re.compile(r"[.,](\d{1,2})$")
_WHOLE = re.compile(r"(\D*)(\d+(?:([ .,])\d{3})*)(\D*)")
_RAISED_CENTS = re.compile(r"(?<=\d)[.,]?([⁰¹²³⁴-⁹]{2})")
SIGN_AS_POINT = re.compile(r"(\d[\d .]{0,9}?) ?€(?:,| (?=\d\d$))?(\d\d)(?![.,]?\d)")  # As in 24€90.
_NAMED_CENTS = re.compile(r"(?<=\d) ?(zł|руб\.?|р\.|грн\.?) ?(\d\d) ?(?:gr|коп|к)\b\.?")
_COLON_AS_POINT = re.compile(r"(?<=\d):(?=\d\d ?(?:kr|SEK))")
_LONGEST = 48
_MOST_WORDS = 3  # Around an amount, as in "from $5 per month".

# The words of class names and labels. The first kind that has one of them decides.
_STANDINGS: dict[Standing, str] = {
    "aside": """save saving savings saved off shipping delivery postage unit ppu installment installments
        deposit fee fees coupon cashback vip member members club sparen versand grundpreis livraison
        économisez envío ahorra""",
    "old": """old was comp compare compared original orig previous before former strike strikethrough struck
        crossed through rrp msrp mrp oldprice listprice uvp statt vorher streichpreis ancien avant barre barré
        antes anterior antigo vecchio oud oude stara stary eski gammel""",
    "sale": "sale sales special now current final new discounted reduced offer promo actual jetzt ahora",
    "regular": "regular list retail normal standard base full",
}
_STANDING_OF = {word: standing for standing, said in _STANDINGS.items() for word in said.split()}
_NAMES = frozenset({"price", "prices", "preis", "prix", "precio", "prezzo", "prijs", "pris", "preço", "cena"})
_FREE = re.compile(r"(?:free|gratis|gratuit|kostenlos)\W?", re.I)


def names_price(names: Iterable[str]) -> bool:
    return not _NAMES.isdisjoint(names)


def is_free(text: str) -> bool:
    return _FREE.fullmatch(text) is not None


def without_label(text: str) -> str:
    """A price without words such as "Sale price" or "Was" before it. "From" says more, and stays."""
    money = _ANY.search(text)
    lead = words(text[: money.start()]) if money else ()
    if (
        money
        and lead
        and "from" not in lead
        and (names_price(lead) or standing_of(lead) not in ("", "aside"))
    ):
        text = text[money.start() :]
    return text[:-1] if text.endswith(".") and text[-2:-1].isdecimal() else text


def with_plain_cents(text: str) -> str:
    """As `24,90 €` for `24€90`, and likewise for `24 zł 90 gr`, `24:90 kr` and `$24⁹⁰`."""
    text = _NAMED_CENTS.sub(r",\2 \1", SIGN_AS_POINT.sub(r"\1,\2 €", text))
    return _RAISED_CENTS.sub(lambda cents: f".{normalize('NFKC', cents[1])}", _COLON_AS_POINT.sub(",", text))


def is_price(text: str) -> bool:
    """Whether a text is an amount of money or a range of them, with at most a few words around it."""
    if len(text) > _LONGEST or not _ANY.search(text):
        return False
    rest, count = _ANY.subn(" ", re.sub(_RANGE, "$1", text) if _DASH.search(text) else text)
    return count == 1 and sum(any(map(str.isalnum, word)) for word in rest.split()) <= _MOST_WORDS


@lru_cache(maxsize=2**12)
def split_sale(text: str) -> tuple[str, str] | None:
    """The two prices of a text such as "Was £9, now £7" or "£7 (was £9)", each with its words."""
    if (
        len(text) > _LONGEST
        or not _TWO_FIGURES.search(text)
        or len(amounts := list(_ANY.finditer(text))) != 2
    ):
        return None
    first, second = (part.strip(" ,;/()") for part in (text[: amounts[0].end()], text[amounts[0].end() :]))
    is_sale = [standing_of(words(part)) for part in (first, second)].count("old") == 1
    return (first, second) if is_sale and is_price(first) and is_price(second) else None


def mentions_money(text: str) -> bool:
    """Whether a text has an amount with its currency, or is a currency that markup has set apart."""
    return bool(_SIGN.search(text) and _ANY.search(text) if _DIGIT.search(text) else _SIGN.fullmatch(text))


def is_bare_price(text: str) -> bool:
    """Whether a text is one amount with its currency, and nothing else."""
    unstarred = text[:-1].removesuffix(" ") if text.endswith("*") else text
    return len(text) <= _LONGEST and _ANY.fullmatch(unstarred) is not None


@lru_cache(maxsize=2**12)
def is_price_part(text: str) -> bool:
    """Whether a text has only digits, their marks and a currency."""
    return len(text) <= _LONGEST and _PART.fullmatch(text) is not None


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def words_beside(text: str) -> tuple[str, str]:
    """What a price's text has before its amount, and after it."""
    money = _ANY.search(text)
    return (text[: money.start()].strip(), text[money.end() :].strip()) if money else ("", "")


def currency_of(text: str) -> str:
    """The first currency in a text, as written. Empty if there is none."""
    sign = _SIGN.search(text)
    return sign[0] if sign else ""


def without_currency(text: str) -> str:
    return _SIGN.sub("", text).strip()


@lru_cache(maxsize=2**12)
def amount_of(text: str) -> float | None:
    """The first amount in a text. It serves to compare prices; typed views read numbers by their locale."""
    money = _ANY.search(text)
    if not (figure := _FIGURE.search(money[0] if money else text)):
        return None
    decimals = _DECIMALS.search(figure[0])
    whole = figure[0][: decimals.start()] if decimals else figure[0]
    return float("".join(filter(str.isdecimal, whole)) + "." + (decimals[1] if decimals else "0"))


def joined_price(parts: Sequence[tuple[str, str]]) -> str | None:
    """The one price that these (joint, text) pairs spell, if they do. `$`, `29`, `95` gives `$29.95`."""
    text = parts[0][1]
    for joint, part in parts[1:]:
        is_cents = len(part) == 2 and part.isdecimal() and joint not in (".", ",")
        if is_cents and (whole := _WHOLE.fullmatch(text)) and not whole[4].startswith((".", ",")):
            lead, units, thousands, trail = whole.groups()
            point = {".": ",", ",": "."}.get(thousands) or ("." if lead else ",")
            text = f"{lead}{units}{point}{part}{trail}"
        elif text[-1].isdecimal() and part[0].isdecimal() and joint not in (".", ","):
            return None
        elif _SIGN.fullmatch(part) and not part.isalpha() and is_bare_price(text):
            return None  # The sign of the next price.
        elif part[0] in ".," or (text[-1] in ".," and text[-2:-1].isdecimal()):
            text += part
        else:
            text += joint + part
    return text if is_bare_price(text) else None


def standing_of(names: Iterable[str]) -> Standing:
    """What a price's class names or label say of it. An `aside` is no price of the thing, as a saving."""
    said = set(names)
    found = set(map(_STANDING_OF.get, said))
    if "preis" in said and not said.isdisjoint(("alt", "alter")):  # In English, `alt` is an alternative.
        found.add("old")
    return next((standing for standing in _STANDINGS if standing in found), "")
