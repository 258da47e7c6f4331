"""Finds a page's product in the JSON that its scripts carry."""

from collections.abc import Sequence
from typing import Any

from melva_core.analysis.script_data import script_objects
from melva_core.analysis.title import SEPARATOR
from melva_core.document.document import Document
from melva_core.extract.items.products import vocabulary
from melva_core.extract.items.products.offers import Offer, make_offer
from melva_core.values.words import collapse, words

_MOST_FOR_WHOLE = 2  # Digits. A longer whole number may well be in cents.


def embedded_product(document: Document, titles: Sequence[str]) -> tuple[str, Offer] | None:
    """The name and offer of the object that has one of these titles, and a price or an SKU.

    Where several have, only what they agree on is kept.
    """
    wanted = {words(part) for title in titles for part in (title, SEPARATOR.split(title)[0])} - {()}
    found = []
    for key, thing in script_objects(document.text_index):
        for name in (each for name in vocabulary.NAME_KEYS if isinstance(each := thing.get(name), str)):
            if words(name) in wanted if wanted else key == "product":
                found.append((collapse(name), _offer(_by_plain_key(thing), document.locale)))
    offers = [offer for _, offer in found if offer.price or offer.sku]
    if not offers:
        return None
    stated = [set(values) - {None} for values in zip(*offers, strict=True)]
    return found[0][0], Offer._make(values.pop() if len(values) == 1 else None for values in stated)


def _by_plain_key(thing: dict[str, Any]) -> dict[str, Any]:
    return {"".join(words(key)): value for key, value in thing.items() if value not in (None, "")}


def _first(thing: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((thing[key] for key in keys if key in thing), None)


def _offer(thing: dict[str, Any], language: str | None) -> Offer:
    variants = thing.get("variants")
    if isinstance(variants, list) and len(variants) == 1 and isinstance(variants[0], dict):
        thing = _by_plain_key(variants[0]) | thing
    price, currency = _first(thing, vocabulary.PRICE_KEYS), _first(thing, vocabulary.CURRENCY_KEYS)
    while isinstance(price, dict):
        inner = _by_plain_key(price)
        price, currency = (
            _first(inner, vocabulary.AMOUNT_KEYS),
            _first(inner, vocabulary.CURRENCY_KEYS) or currency,
        )
    if isinstance(price, str) and price.isdecimal() and len(price) > _MOST_FOR_WHOLE:
        price = None
    stock = _first(thing, vocabulary.STOCK_KEYS)
    if isinstance(stock, bool):
        stock = "InStock" if stock else "OutOfStock"
    values = (price, currency, stock, _first(thing, vocabulary.SKU_KEYS))
    price, currency, stock, sku = (each if isinstance(each, str) else None for each in values)
    return make_offer("embedded", language, price, currency, stock, sku)
