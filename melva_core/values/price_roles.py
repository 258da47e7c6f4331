"""What the words beside an amount, or the names in its markup, make of it: a price, old or neither."""

import re
from collections.abc import Iterable
from typing import Literal

from melva_core.values.lexicon import Phrases, listed
from melva_core.values.periods import mentions_rate, opens_with_rate
from melva_core.values.words import words

# An `other` amount is no price of the thing: a saving, postage, a rate. A `net` one is without tax.
# A `struck` one is drawn with a line through it.
PriceRole = Literal["current", "plain", "regular", "net", "old", "struck", "other"]

PRICE, TAX, TAX_INCLUDED = Phrases("price.name"), Phrases("price.tax"), Phrases("price.with_tax")
OLD_PRICE, WITHOUT_TAX = Phrases("price.old"), Phrases("price.without_tax")
_CURRENT, _REDUCED, _FREE = Phrases("price.current"), Phrases("price.reduced"), Phrases("price.free")
_FROM, _FROM_AFTER = Phrases("price.least_before"), Phrases("price.least_after")
_OTHER, _OTHER_AFTER = Phrases("price.other_before"), Phrases("price.other_after")
# What makes an amount part of a sum, as do "3 x", "3 for", "1万", "1 kg =" and "-".
_SUM = re.compile(r"(?:\d ?(?:[x×](?: de)?|for|für|pour|voor|[万萬만])|[+=]|^\(?[-−–])\s*$", re.I)
_CENTS = frozenset(listed("markup.cents"))
_NAMES = frozenset(listed("markup.price"))
# The first role that has one of an element's words decides.
_NAMED_ROLES: dict[PriceRole, frozenset[str]] = {
    "other": frozenset(listed("markup.other_amount")),
    "old": frozenset(listed("markup.old_price")),
    "current": frozenset(listed("markup.current_price")),
    "regular": frozenset(listed("markup.regular_price")),
}


def role_of(before: str, after: str) -> PriceRole:
    """What the words on either side of an amount make of it.

    >>> said = ("Was", ""), ("", "excl. VAT"), ("Save", ""), ("", "/ month"), ("Now", "")
    >>> [role_of(*each) for each in said]
    ['old', 'net', 'other', 'other', 'current']
    """
    follows = _OTHER_AFTER.search(after)
    is_threshold = _FROM.search(before) and _FREE.search(f"{before} {after}")
    if _SUM.search(before) or (follows and follows.start() < 2) or is_threshold:
        return "other"
    if opens_with_rate(after) or mentions_rate(before):
        return "other"
    if OLD_PRICE.search(before):
        return "old"
    if any(WITHOUT_TAX.search(each) for each in (before, after)) and not TAX_INCLUDED.search(after):
        return "net"
    if _REDUCED.search(before):
        return "current"
    if _OTHER.search(before) and not TAX_INCLUDED.search(before):
        return "other"
    if _CURRENT.search(before):
        return "current"
    return "regular" if role_named(words(before)) == "regular" else "plain"


def role_named(*names: Iterable[str]) -> PriceRole:
    """What the words of a class name, or of a short label, make of an amount. The first that tells decides.

    >>> role_named(words("price--was")), role_named(words("unitPrice")), role_named(words("price-alt"))
    ('old', 'other', 'plain')
    """
    for said in map(set, names):
        if "preis" in said and not said.isdisjoint(("alt", "alter")):  # In English, `alt` is an alternative.
            said.add("old")
        if role := next((role for role, named in _NAMED_ROLES.items() if not said.isdisjoint(named)), None):
            return role
    return "plain"


def names_price(names: Iterable[str]) -> bool:
    """
    >>> names_price(words("productPreis"))
    True
    """
    return not _NAMES.isdisjoint(names)


def names_cents(names: Iterable[str]) -> bool:
    """
    >>> names_cents(words("price-fraction"))
    True
    """
    return not _CENTS.isdisjoint(names)


def is_free(text: str) -> bool:
    """
    >>> is_free("Gratis!"), is_free("Free delivery")
    (True, False)
    """
    return _FREE.is_all_of(text.rstrip(".!*"))


def is_wordy(before: str, after: str) -> bool:
    """Whether an amount stands with words that are not known to go with a price.

    >>> is_wordy("Our price", "incl. VAT"), is_wordy("Gift box for", "")
    (False, True)
    """
    labels = (PRICE, _CURRENT, TAX_INCLUDED)
    return any(
        sum(map(str.isalpha, each)) > 1 and not any(label.search(each) for label in labels)
        for each in (before, after)
    )


def split_from(text: str) -> tuple[str, str, str]:
    """What says "from" before an amount, the amount, and what says so after it. They add up to the text.

    >>> split_from("Price from: €12"), split_from("12円〜")
    (('Price from: ', '€12', ''), ('', '12円', '〜'))
    """
    start, end = 0, len(text)
    if lead := _FROM.search(text):
        label = text[: lead.start()].strip(" :")
        if not label or ((price := PRICE.search(label)) and len(price[0]) >= len(label) - 1):
            start = end - len(text[lead.end() :].lstrip(" :：."))
    if (trail := _FROM_AFTER.search(text)) and trail.end() == end:
        end = max(start, len(text[: trail.start()].removesuffix("-").rstrip()))
    return text[:start], text[start:end], text[end:]
