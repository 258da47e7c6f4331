"""Recognises a text that is a price, and joins or parts the texts that spell prices."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from melva_core.values import currencies
from melva_core.values.lexicon import Phrases
from melva_core.values.money import Money, find_money, with_plain_cents
from melva_core.values.numbers import readings
from melva_core.values.price_roles import names_price, role_named, split_from
from melva_core.values.words import words

TO = Phrases("number.to")
_DIGIT = re.compile(r"\d")
_DASHED = re.compile(r"\d[,:][-–]")
_PART = re.compile(rf"(?:{currencies.SIGN}|[\d .,'’–-]){{1,32}}")
_WHOLE = re.compile(r"(\D*)(\d+(?:([ .,])\d{3})*)(\D*)")
_WITH_CENTS = re.compile(r"\d+(?:[ .,]\d{3})*[.,]\d\d")
_SIGN_TWICE = re.compile(r"([^\d\s]{1,3}) \1|([^\w\s])\2(?! \d)")  # "$$ 4.5" is a class of price.
_LONGEST = 48
_MOST_WORDS = 3  # Around an amount, as in "from $5 per month".


@lru_cache(maxsize=2**12)
def _marked(text: str) -> list[Money]:
    if not (_DIGIT.search(text) and (currencies.first_sign(text) or _DASHED.search(text))):
        return []  # Most texts, at a fraction of the cost.
    return [each for each in find_money(text) if each.is_marked and readings(each.figure)]


def range_in(text: str) -> tuple[Money, Money] | None:
    """The two ends, if the text's only figures are a range of money.

    >>> [each.figure for each in range_in("£10 to 15 a day")], range_in("£10 or £15")
    (['10', '15'], None)
    """
    if len(found := find_money(text)) != 2 or not any(each.is_marked for each in found):
        return None
    low, high = found
    return (low, high) if TO.is_all_of(text[low.end : high.start].strip()) else None


@lru_cache(maxsize=2**12)
def mentions_money(text: str) -> bool:
    """Whether a text has an amount with its currency, or is a currency that markup has set apart.

    >>> mentions_money("Tickets at 150 KWD"), mentions_money("€"), mentions_money("150 km")
    (True, True, False)
    """
    return any(each.sign for each in _marked(text)) if _DIGIT.search(text) else currencies.is_sign(text)


def is_price(text: str) -> bool:
    """Whether a text is an amount of money or a range of them, with at most a few words around it.

    >>> is_price("from $5 per month"), is_price("$5 - $9"), is_price("We raised $5 for a good cause")
    (True, True, False)
    """
    if len(text) > _LONGEST or not (found := _marked(text)):
        return False
    if not (ends := range_in(text)) and len(found) > 1:
        return False
    first, last = ends or (found[0], found[0])
    rest = f"{text[: first.start]} {text[last.end :]}"
    return sum(any(map(str.isalnum, word)) for word in rest.split()) <= _MOST_WORDS


def is_bare_price(text: str) -> bool:
    """Whether a text is one amount with its currency, and nothing else.

    >>> is_bare_price("9,50 € *"), is_bare_price("only 9,50 €")
    (True, False)
    """
    found = _marked(text) if len(text) <= _LONGEST else []
    return len(found) == 1 and found[0].start == 0 and text[found[0].end :] in ("", "*", " *")


@lru_cache(maxsize=2**12)
def is_price_part(text: str) -> bool:
    """Whether a text has only digits, their marks and a currency.

    >>> is_price_part(",95 €"), is_price_part("95 kg")
    (True, False)
    """
    return len(text) <= _LONGEST and _PART.fullmatch(text) is not None


def first_amount(text: str) -> Decimal | None:
    """The first sum of money in a text, or else its first figure. It serves to compare.

    >>> first_amount("2 for €1.299"), first_amount("4.5 stars"), first_amount("free")
    (Decimal('1299'), Decimal('4.5'), None)
    """
    return next((each.value for each in _marked(text) or find_money(text)), None)


def words_beside(text: str) -> tuple[str, str]:
    """What a price's text has before its amount, and after it.

    >>> words_beside("Now £7 each")
    ('Now', 'each')
    """
    return next(((text[: each.start].strip(), text[each.end :].strip()) for each in _marked(text)), ("", ""))


def without_label(text: str) -> str:
    """A price without words such as "Sale price" or "Was" before it. "From" says more, and stays.

    >>> without_label("Sale price £7."), without_label("Price from £7")
    ('£7', 'Price from £7')
    """
    found = _marked(text)
    lead = words(text[: found[0].start]) if found else ()
    is_label = names_price(lead) or role_named(lead) not in ("plain", "other")
    if is_label and "from" not in lead and not split_from(text)[0]:
        text = text[found[0].start :]
    return text[:-1] if text.endswith(".") and text[-2:-1].isdecimal() else text


@lru_cache(maxsize=2**12)
def split_sale(text: str) -> tuple[str, str] | None:
    """The old and the new price of one text, in its order, each with its words.

    >>> split_sale("£7 (was £9)"), split_sale("£7 or £9")
    (('£7', 'was £9'), None)
    """
    if len(text) > _LONGEST or len(amounts := _marked(text)) != 2:
        return None
    first, second = (part.strip(" ,;/()") for part in (text[: amounts[0].end], text[amounts[0].end :]))
    is_sale = [role_named(words(part)) for part in (first, second)].count("old") == 1
    return (first, second) if is_sale and is_price(first) and is_price(second) else None


def joined_price(parts: Sequence[tuple[str, str]], *, ends_in_cents: bool = False) -> str | None:
    """The one price that some texts spell, if they do. Each comes with what stands between it and the last.

    It needs a sign, unless it is known to end in cents.

    >>> joined_price([("", "$"), ("", "29"), ("^", "95")])
    '$29.95'
    >>> joined_price([("", "29"), (" ", "95")], ends_in_cents=True)
    '29,95'
    """
    text = parts[0][1]
    for joint, part in parts[1:]:
        is_cents = len(part) == 2 and part.isdecimal() and joint not in (".", ",")
        if is_cents and (whole := _WHOLE.fullmatch(text)) and not whole[4].startswith((".", ",")):
            lead, units, thousands, trail = whole.groups()
            point = {".": ",", ",": "."}.get(thousands) or ("." if lead else ",")
            text = f"{lead}{units}{point}{part}{trail}"
        elif text[-1].isdecimal() and part[0].isdecimal() and joint not in (".", ","):
            return None
        elif currencies.is_sign(part) and (part in text or not part.isalpha()) and is_bare_price(text):
            return None  # The sign of the next price. Only a code may add to a sign, as in "$5 CAD".
        elif part[0] in ".," or (text[-1] in ".," and text[-2:-1].isdecimal()):
            text += part
        else:
            text += joint + part
    is_split = ends_in_cents and len(parts) == 2 and _WITH_CENTS.fullmatch(text)
    return text if is_split or is_bare_price(text) else None


def plain_price(text: str) -> str:
    """A price with its sign once, and a decimal mark before its cents. Any other text as it is.

    >>> [plain_price(text) for text in ("24€90", "27,00€ €", "12:30", "$$ 4.5", "Hall 12 A A")]
    ['24,90 €', '27,00€', '12:30', '$$ 4.5', 'Hall 12 A A']
    """
    twice = len(text) < 20 and _DIGIT.search(text) and _SIGN_TWICE.search(text)
    if twice and currencies.is_sign(sign := twice[1] or twice[2]):
        once = text.replace(twice[0], sign, 1)
        return once if is_bare_price(once) else text
    is_figures = len(text) < 20 and any(map(str.isdecimal, text[:2]))
    return (
        plain if is_figures and (plain := with_plain_cents(text)) != text and is_bare_price(plain) else text
    )
