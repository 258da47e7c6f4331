"""What a product's metadata says that it is offered for."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from melva_core.document.document import Document
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Number, PropertyValue, Thing, term
from melva_core.extract.facts import Fact, Facts, Origin, is_placeholder
from melva_core.extract.items.products.stock import SOLD_OUT, stated_availability
from melva_core.values.currencies import code_of
from melva_core.values.dates import stated_date
from melva_core.values.money import find_money, stated_amount
from melva_core.values.numbers import is_figure, without_float_noise

_NOT_THE_PRICE = (
    "listprice",
    "strikethroughprice",
    "msrp",
    "srp",
    "installment",
    "downpayment",
    "invoiceprice",
    "minimumadvertisedprice",
)
# UN/CEFACT's codes for one piece, and for the periods of a rent or a subscription.
_WHOLE_UNITS = (None, "C62", "H87", "EA", "HUR", "DAY", "WEE", "MON", "ANN")
_STARTS, _ENDS = ("validFrom", "availabilityStarts"), ("validThrough", "availabilityEnds", "priceValidUntil")


class Offer(NamedTuple):
    origin: Origin
    price: str | None = None
    high_price: str | None = None
    currency: str | None = None
    availability: str | None = None
    sku: str | None = None
    url: str | None = None
    is_free: bool = False  # It states a price of 0, which for a product is a placeholder.


def make_offer(
    origin: Origin,
    language: str | None,
    price: str | None,
    currency: str | None,
    availability: str | None,
    sku: str | None,
    high_price: str | None = None,
    url: str | None = None,
) -> Offer:
    """An offer from its values as they are written."""
    signs = [currency or "", *(each.sign for each in find_money((price or "")[:64]))]
    code = next(filter(None, (code_of(sign, language) for sign in signs)), None)
    low, high = (_amount(each, language, code) if each else None for each in (price, high_price))
    stock = stated_availability(availability) if availability else None
    is_free = low is not None and not Decimal(low)
    return Offer(origin, None if is_free else low, high, code, stock, str(sku) if sku else None, url, is_free)


def _amount(text: str, language: str | None, currency: str | None) -> str | None:
    if isinstance(text, Number):
        return without_float_noise(text) if is_figure(text) else None
    return stated_amount(text, language, currency)


def read_offers(document: Document, product: Thing, origin: Origin) -> list[Offer]:
    """Those of the product and of its variants. If the page's address names some of them, only those."""
    offers, today = [], (document.served_at or date.today()).isoformat()[:10]
    for thing in (product, *_nodes(product, "hasVariant"), *_namesakes(document, product)):
        own = [inner for outer in _nodes(thing, "offers") for inner in _within(outer)]
        offers += [
            _offer(each, thing, origin, document.locale, today) for each in _ordinary(own, today) or [thing]
        ]
    chosen = [each for each in offers if each.url and document.resolve(each.url) == document.url]
    return chosen if any(each.price for each in chosen) else offers


def _namesakes(document: Document, product: Thing) -> list[Thing]:
    """Some shops describe each size as a product of the same name."""
    name = first_text(product, "name")
    alike = [
        node
        for node, _ in document.json_ld_nodes
        if node.types == product.types and first_text(node, "name") == name and node.nodes("offers")
    ]
    return [node for node in alike if node is not product] if product in alike else []


def open_graph_offer(document: Document) -> Offer:
    return read_offers(document, read_opengraph(document.text_index), "opengraph")[0]


def stated_price(offers: Sequence[Offer]) -> Facts:
    """The lowest price that can be had in the first offer's currency, and the highest if they differ."""
    if not (priced := [each for each in offers if each.price]):
        return {}
    alike = [
        each for each in priced if (each.currency, each.origin) == (priced[0].currency, priced[0].origin)
    ]
    alike = [each for each in alike if each.availability not in SOLD_OUT] or alike
    lowest = min(alike, key=lambda each: Decimal(each.price or 0))
    highest = max((each.high_price or each.price or "0" for each in alike), key=Decimal)
    facts = {"price": Fact(str(lowest.price), lowest.origin)}
    if named := next((each for each in (lowest, *offers) if each.currency), None):
        facts["currency"] = Fact(str(named.currency), named.origin)
    if Decimal(highest) > Decimal(lowest.price or 0):
        facts["high_price"] = Fact(highest, lowest.origin)
    return facts


def first_text(node: Thing, *names: str) -> str | None:
    texts = (each for name in names for each in _values(node, name) if isinstance(each, str))
    return next((each for each in texts if not is_placeholder(each)), None)


def _within(offer: Thing) -> list[Thing]:
    """The offers of an AggregateOffer, with what it says of them all, or else the offer itself."""
    inner = [each for each in _nodes(offer, "offers") if first_text(each, "price")]
    shared = {
        name: values for name, values in offer.properties.items() if name in ("priceCurrency", "availability")
    }
    listed = [Thing(each.id, each.types, {**shared, **each.properties}) for each in inner]
    lowest = _figure(offer, "lowPrice")  # It also counts the offers that are not listed.
    return (
        listed
        if listed and not 0 < lowest < min(_figure(each, "price") for each in inner)
        else [offer, *listed]
    )


def _figure(node: Thing, name: str) -> Decimal:
    return Decimal(_amount(first_text(node, name) or "", None, None) or 0)


def _ordinary(offers: list[Thing], today: str) -> list[Thing]:
    """The offers or prices that anyone can have today for one piece, with tax, as far as any can."""
    tests = (
        lambda node: all(_figure(each, "minValue") <= 1 for each in _nodes(node, "eligibleQuantity")),
        lambda node: not any(_values(node, "validForMemberTier")),
        lambda node: term(first_text(node, "eligibleCustomerType") or "") not in ("Business", "Reseller"),
        lambda node: term(first_text(node, "itemCondition") or "NewCondition") == "NewCondition",
        lambda node: not _has_ended(node, today),
        lambda node: all(day[:10] <= today for day in _days(node, _STARTS)),
        lambda node: all(str(each).lower() != "false" for each in _values(node, "valueAddedTaxIncluded")),
    )
    for test in tests if len(offers) > 1 else ():
        kept = list(filter(test, offers))
        if kept and (all(map(_is_sold_out, offers)) or not all(map(_is_sold_out, kept))):
            offers = kept
    return offers


def _is_sold_out(offer: Thing) -> bool:
    return stated_availability(first_text(offer, "availability") or "") in SOLD_OUT


def _has_ended(node: Thing, today: str) -> bool:
    return any(day[:10] < today[: len(day)] for day in _days(node, _ENDS))


def _price_type(specification: Thing) -> str:
    return term(first_text(specification, "priceType") or "")


def _days(node: Thing, names: tuple[str, ...]) -> list[str]:
    return [day for name in names if (day := stated_date(first_text(node, name) or "", None))]


def _offer(offer: Thing, product: Thing, origin: Origin, language: str | None, today: str) -> Offer:
    stated = _nodes(offer, "priceSpecification")
    specified = _ordinary(list(filter(_is_the_price, stated)), today)
    specified.sort(key=lambda each: _price_type(each) != "SalePrice")
    if specified and _price_type(specified[0]) == "SalePrice" and _has_ended(specified[0], today):
        specified = [
            each for each in stated if _price_type(each) in ("ListPrice", "StrikethroughPrice")
        ] or specified
    priced = next(
        (each for each in (offer, *specified) if first_text(each, "price", "lowPrice", "minPrice")), offer
    )
    return make_offer(
        origin,
        language,
        price=first_text(priced, "price", "lowPrice", "minPrice"),
        high_price=None if first_text(priced, "price") else first_text(priced, "highPrice", "maxPrice"),
        currency=first_text(priced, "priceCurrency") or first_text(offer, "priceCurrency"),
        availability=first_text(offer, "availability"),
        sku=first_text(offer, "sku") or first_text(product, "sku"),
        url=first_text(offer, "url") or first_text(product, "url"),
    )


def _is_the_price(specification: Thing) -> bool:
    """Whether it is no list price, member's price, instalment, postage or price of a kilogram."""
    kinds = (first_text(specification, name) or "" for name in ("priceType", "priceComponentType"))
    # With a `valueReference`, the quantity is what is sold, and only that reference is the base.
    bases = [
        each for each in _nodes(specification, "referenceQuantity") if not _nodes(each, "valueReference")
    ]
    return not (
        any(kind.rpartition("/")[2].lower() in _NOT_THE_PRICE for kind in kinds)
        or any(first_text(each, "unitCode") not in _WHOLE_UNITS for each in (specification, *bases))
        or any(_values(specification, "validForMemberTier"))
        or any("Charge" in each for each in specification.types)
    )


def _values(node: Thing, name: str) -> Iterator[PropertyValue]:
    """Sites write property names in any case."""
    return (
        value for key, values in node.properties.items() if key.lower() == name.lower() for value in values
    )


def _nodes(node: Thing, name: str) -> list[Thing]:
    return [each for each in _values(node, name) if isinstance(each, Thing)]
