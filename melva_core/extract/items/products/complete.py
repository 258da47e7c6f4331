"""Puts a product together from its metadata, what its page shows, and the JSON that the page embeds."""

import re
from collections.abc import Sequence

from melva_core.analysis.title import find_title, likeliest_title, stated_titles, title_text
from melva_core.document.document import Document
from melva_core.document.structured_data import Thing
from melva_core.extract.facts import Fact, Facts, Origin
from melva_core.extract.items.products.area import Area, area_around
from melva_core.extract.items.products.codes import Code, code_in_address, shown_codes
from melva_core.extract.items.products.embedded import embedded_product
from melva_core.extract.items.products.offers import Offer, first_text, open_graph_offer, read_offers
from melva_core.extract.items.products.price import choose_price
from melva_core.extract.items.products.price_tags import find_price_tags
from melva_core.extract.items.products.stock import SOLD_OUT, WORDS, shown_availability

_OWN_KEYS = ("title", "price", "high_price", "old_price", "currency", "sku", "availability")
_BARCODE = re.compile(r"\d{8}|\d{12,14}")
_FEW_TEXTS = 30  # Of a page that its scripts have yet to fill.


def complete_product(document: Document, stated: Facts, node: Thing | None) -> Facts | None:
    """The page's product, or None if it shows none. `stated` and `node` are its metadata, if it has any."""
    doc = document.text_index
    name = str(stated["title"].value) if "title" in stated else None
    heading = find_title(doc, name)
    # Where a page is known to be a product's, a doubtful heading still shows where to look.
    doubtful = likeliest_title(doc, name) if heading is None and node is not None else None
    area = area_around(doc, doubtful.candidate if doubtful else heading)
    tags = find_price_tags(area) if area else []
    origin: Origin = next((fact.origin for fact in stated.values()), "json-ld")
    offers = [*(read_offers(document, node, origin) if node else ()), open_graph_offer(document)]
    is_declared = (node is not None and origin != "opengraph") or any(each.price for each in offers)

    facts = choose_price(area, tags, offers, document.locale)
    if not (is_declared or (area and _shows_product(area, bool(facts)))):
        if stated or len(doc.text_nodes) <= _FEW_TEXTS or (area and not tags and area.has_buy_control):
            return _from_scripts_alone(document, area, stated)
        return None

    shown = None if heading is None else Fact(title_text(doc, heading), "shown", heading)
    if title := stated.get("title") or shown:
        facts["title"] = title
    facts |= _codes(area, node, offers) | _availability(area, offers)
    is_whole = {"price", "sku"} <= facts.keys()
    names = [str(each.value) for each in (title, shown) if each]
    if names and not is_whole and (found := embedded_product(document, names)):
        facts = _of_offer(found[1], with_price="price" not in facts) | facts
    if "sku" not in facts and area and (code := code_in_address(area)):
        facts["sku"] = Fact(code.text, "shown")
    return _in_order(stated, facts)


def _shows_product(area: Area, is_priced: bool) -> bool:
    """Whether it has a price and a button that buys, or two of a price, a word on stock and a code."""
    if is_priced and area.has_buy_control:
        return True
    is_stocked = bool(shown_availability(area))
    if is_priced == is_stocked:
        return is_priced
    return any(code.kind != "code" for code in shown_codes(area))


def _from_scripts_alone(document: Document, area: Area | None, stated: Facts) -> Facts | None:
    doc = document.text_index
    found = embedded_product(document, [*stated_titles(doc), *([doc.text_of(area.heading)] if area else [])])
    if not found:
        return None
    return _in_order(stated, {"title": Fact(found[0], "embedded"), **_of_offer(found[1], with_price=True)})


def _of_offer(offer: Offer, with_price: bool) -> Facts:
    values = {"sku": offer.sku, "availability": offer.availability}
    if with_price and offer.price:
        values |= {"price": offer.price, "currency": offer.currency}
    return {key: Fact(value, offer.origin) for key, value in values.items() if value}


def _codes(area: Area | None, node: Thing | None, offers: Sequence[Offer]) -> Facts:
    """The SKU that is shown as such wins over the metadata's, which is often a key of the shop's database."""
    shown = shown_codes(area) if area else []
    barcodes = [code for code in shown if code.kind == "barcode" and _BARCODE.fullmatch(code.text)]
    facts = {"gtin": Fact(barcodes[0].text, "shown", barcodes[0].node)} if barcodes and not node else {}
    stated = _stated_sku(node, offers)
    labelled = [code for code in shown if code.kind == "sku"]
    same = next((code for code in shown if stated and code.text == stated.value), None)
    if stated and (same or not _is_single(labelled)):
        return facts | {"sku": stated._replace(node=same.node if same else None)}
    codes = labelled or [code for code in shown if code not in barcodes]
    if area and codes and not labelled and (in_address := code_in_address(area)):
        codes = [in_address]  # A mere "reference" may be the maker's.
    return facts | {"sku": Fact(codes[0].text, "shown", codes[0].node)} if codes else facts


def _is_single(codes: Sequence[Code]) -> bool:
    return len({code.text for code in codes}) == 1


def _stated_sku(node: Thing | None, offers: Sequence[Offer]) -> Fact | None:
    """The product's own, or the one that all its offers have."""
    own = [each for each in offers if each.origin == offers[0].origin]
    skus = {each.sku for each in own if each.sku}
    # Where a page has a product for each size, the SKU of the first is not that of them all.
    sku = node and first_text(node, "sku")
    if sku in skus and len(skus) > 1:
        return None
    sku = (
        sku
        or (skus.pop() if len(skus) == 1 else None)
        or (node and first_text(node, "productGroupID", "productID"))
    )
    if sku:
        return Fact(str(sku).removeprefix("sku:"), offers[0].origin)
    return Fact(offers[-1].sku, offers[-1].origin) if offers[-1].sku else None


def _availability(area: Area | None, offers: Sequence[Offer]) -> Facts:
    """A product is as available as the most available of its offers."""
    shown = shown_availability(area) if area else None
    said = [Fact(each.availability, each.origin) for each in offers if each.availability]
    if not said:
        return {"availability": shown} if shown else {}
    own = [each for each in said if each.origin == said[0].origin]
    best = min(own, key=lambda each: WORDS.index(str(each.value)))
    # Templates print "InStock" for everything. But among several offers, the words may be about one.
    is_sold_out = area and shown and shown.value in SOLD_OUT and not area.has_buy_control
    if shown and is_sold_out and best.value == "InStock" and len(own) == 1:
        return {"availability": shown}
    return {"availability": best._replace(node=shown.node) if shown and shown.value == best.value else best}


def _in_order(stated: Facts, facts: Facts) -> Facts:
    kind = stated.get("type") or Fact("Product", facts["title"].origin if "title" in facts else "opengraph")
    own = {key: facts[key] for key in _OWN_KEYS if key in facts}
    return (
        {"type": kind} | own | {key: fact for key, fact in (facts | stated).items() if key not in _OWN_KEYS}
    )
