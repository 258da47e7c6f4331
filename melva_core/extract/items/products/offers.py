"""What a product's metadata says that it is offered for."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from melva_core.document.document import Document
from melva_core.document.structured_data import Node, Number, Value
from melva_core.extract.items.model import Origin, is_placeholder
from melva_core.extract.items.products.heading import meta_content
from melva_core.extract.items.products.stock import stated_availability
from melva_core.values.currencies import code_of
from melva_core.values.money import find_money, stated_amount
from melva_core.values.numbers import is_figure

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


class Offer(NamedTuple):
    origin: Origin
    price: str | None = None
    high_price: str | None = None
    currency: str | None = None
    availability: str | None = None
    sku: str | None = None
    url: str | None = None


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
    """An offer from its values as they are written. A price of 0 is a placeholder."""
    signs = [currency or "", *(each.sign for each in find_money((price or "")[:64]))]
    code = next(filter(None, (code_of(sign, language) for sign in signs)), None)
    low, high = (_amount(each, language, code) if each else None for each in (price, high_price))
    stock = stated_availability(availability) if availability else None
    return Offer(
        origin, low if low and Decimal(low) else None, high, code, stock, str(sku) if sku else None, url
    )


def _amount(text: str, language: str | None, currency: str | None) -> str | None:
    if isinstance(text, Number):
        return str(text) if is_figure(text) else None
    return stated_amount(text, language, currency)


def read_offers(document: Document, product: Node, origin: Origin) -> list[Offer]:
    """Those of the product and of its variants. If the page's address names some of them, only those."""
    offers = []
    for thing in (product, *_nodes(product, "hasVariant"), *_namesakes(document, product)):
        own = [inner for outer in _nodes(thing, "offers") for inner in _within(outer)]
        offers += [_offer(each, thing, origin, document.locale) for each in own or [thing]]
    chosen = [each for each in offers if each.url and document.resolve(each.url) == document.url]
    return chosen if any(each.price for each in chosen) else offers


def _namesakes(document: Document, product: Node) -> list[Node]:
    """Some shops describe each size as a product of the same name."""
    name = first_text(product, "name")
    alike = [
        node
        for node, _ in document.json_ld_nodes
        if node.types == product.types and first_text(node, "name") == name and node.nodes("offers")
    ]
    return [node for node in alike if node is not product] if product in alike else []


def open_graph_offer(document: Document) -> Offer:
    def tag(*names: str) -> str | None:
        return meta_content(
            document.text_index,
            *(f"{space}:{name}" for name in names for space in ("product", "og", "og:product")),
        )

    price, currency = tag("price:amount"), tag("price:currency")
    if not tag("sale_price_dates:end"):  # A sale with dates may be over, and then the shown price decides.
        price = tag("sale_price:amount") or price
    return make_offer(
        "opengraph", document.locale, price, currency, tag("availability"), tag("retailer_item_id", "sku")
    )


def first_text(node: Node, *names: str) -> str | None:
    texts = (each for name in names for each in _values(node, name) if isinstance(each, str))
    return next((each for each in texts if not is_placeholder(each)), None)


def _within(offer: Node) -> list[Node]:
    """The offers of an AggregateOffer, with what it says of them all, or else the offer itself."""
    inner = [each for each in _nodes(offer, "offers") if first_text(each, "price")]
    shared = {
        name: values for name, values in offer.properties.items() if name in ("priceCurrency", "availability")
    }
    return [Node(each.id, each.types, {**shared, **each.properties}) for each in inner] or [offer]


def _offer(offer: Node, product: Node, origin: Origin, language: str | None) -> Offer:
    specified = (each for each in _nodes(offer, "priceSpecification") if _is_the_price(each))
    priced = next(
        (each for each in (offer, *specified) if first_text(each, "price", "lowPrice", "minPrice")), offer
    )
    return make_offer(
        origin,
        language,
        price=first_text(priced, "price", "lowPrice", "minPrice"),
        high_price=None if first_text(priced, "price") else first_text(priced, "highPrice", "maxPrice"),
        currency=first_text(priced, "priceCurrency") or first_text(offer, "priceCurrency"),
        availability=first_text(offer, "availability")
        or next((each.id for each in _nodes(offer, "availability")), None),
        sku=first_text(offer, "sku") or first_text(product, "sku"),
        url=first_text(offer, "url") or first_text(product, "url"),
    )


def _is_the_price(specification: Node) -> bool:
    """Whether it is no list price, member's price, instalment, postage or price of a kilogram."""
    kinds = (first_text(specification, name) or "" for name in ("priceType", "priceComponentType"))
    units = [first_text(each, "unitCode") for each in _nodes(specification, "referenceQuantity")]
    return not (
        any(kind.rpartition("/")[2].lower() in _NOT_THE_PRICE for kind in kinds)
        or any(unit not in (None, "C62", "H87", "EA") for unit in units)  # UN/CEFACT's codes for one piece.
        or any(_values(specification, "validForMemberTier"))
        or any("Charge" in each for each in specification.types)
    )


def _values(node: Node, name: str) -> Iterator[Value]:
    """Sites write property names in any case."""
    return (
        value for key, values in node.properties.items() if key.lower() == name.lower() for value in values
    )


def _nodes(node: Node, name: str) -> list[Node]:
    return [each for each in _values(node, name) if isinstance(each, Node)]
