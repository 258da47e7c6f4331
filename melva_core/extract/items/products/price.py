"""Chooses a product's price among those that are shown and the one that its metadata states."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import log1p, log2

from melva_core.analysis.class_names import names_of
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.products.currency import currency_of
from melva_core.extract.items.products.offers import Offer, stated_price
from melva_core.extract.items.products.price_tags import PriceTag
from melva_core.scoring.scorer import Features, word_features
from melva_core.scoring.shipped import scorer_of
from melva_core.values.currencies import has_own_sign
from melva_core.values.lexicon import Phrases
from melva_core.values.money import amount_of, find_money
from melva_core.values.numbers import readings, scaled

_ON_REQUEST = Phrases("price.on_request")
_LONGEST = 40  # Characters of such a notice, or of a price.
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_CLOSE = 12  # Texts from the heading.
_BESIDE = 5  # Texts between a price and the one that it replaces.


def choose_price(
    area: Area | None, tags: Sequence[PriceTag], offers: Sequence[Offer], language: str | None
) -> Facts:
    """`price`, `currency`, and where they apply `high_price` and `old_price`."""
    if area is None:
        return stated_price(offers)
    best = scorer_of("items.price").choose(price_candidates(area, tags, offers, language))
    return best.candidate if best else {}


def price_candidates(
    area: Area, tags: Sequence[PriceTag], offers: Sequence[Offer], language: str | None
) -> Iterator[tuple[Facts, Features]]:
    """Each shown amount that may be what is paid now, and the stated one if it is not among them."""
    possible = [tag for tag in tags if tag.role not in ("old", "other") and tag.money.value]
    agreed = {tag: offer for offer in reversed(offers) for tag in possible if _shows(tag, offer)}
    current = [offer for offer in offers if {tag.role for tag in tags if _shows(tag, offer)} != {"old"}]
    stated = stated_price(current)
    is_elsewhere = bool(stated) and not agreed and _is_on_page(area, Decimal(str(stated["price"].value)))
    reduced = {tag: old for tag in possible if (old := _old_price(tag, tags))}
    is_misread = any(_shows(tag, offer) for tag in tags for offer in current if tag.role == "other")
    looks = {tag: _look(area, tag) for tag in possible}
    start, is_open, has_rival = area.doc.nodes[area.heading].end, False, False
    for tag in possible:
        rivals = [each for each in possible if each.money.value != tag.money.value]
        has_twin = any(looks[e] == looks[tag] or _may_replace(e, tag) or _may_replace(tag, e) for e in rivals)
        # Where the prices of several sizes leave the choice open, a further amount does not settle it.
        is_open = has_twin or (is_open and not tag.is_named)
        if tag not in agreed and (is_open or (tag.is_wordy and _is_on_request(area, tag))):
            continue
        is_plain = _is_plain(area, tag) and (tag.is_named or not is_misread)
        may_agree = bool(stated) and stated["price"].value in readings(tag.money.figure).values()
        has_rival |= is_plain and not may_agree
        node, is_denied = area.doc.nodes[tag.node], bool(stated) and tag not in agreed
        names = (word for at in area.branch(tag.node)[:3] for word in names_of(area.doc.nodes[at]))
        features = {
            f"is_{tag.role}": 1,
            "is_named": tag.is_named,
            "is_wordy": tag.is_wordy,
            "is_bare": not tag.money.sign,
            "steps": log1p(area.distance.get(tag.text, 0)) / 5,
            "before_heading": area.is_before_heading(tag.text),
            "size": max(-0.5, min(log2((node.style.size or 16) / 16), 1)),
            "rivals_before": log1p(sum(each.text < tag.text for each in rivals)),
            "rival_is_named": not tag.is_named and any(each.is_named for each in rivals),
            "is_replaced": any(_replaces(each, tag) for each in rivals),
            "has_old": tag in reduced,
            "rival_has_old": tag not in reduced and any(each in reduced for each in rivals),
            "lacks_tax": tag.role == "net" and any(each.role != "net" for each in rivals),
            "is_stated": tag in agreed,
            "other_is_stated": is_denied,
            "other_is_borne_out": is_denied and (bool(agreed) or is_elsewhere),
            "weak_against_stated": is_denied and not is_plain,
            "in_later_section": any(area.doc.holder(at).tag in _HEADINGS for at in range(start, tag.text)),
            **word_features("own", filter(str.isalpha, names)),
        }
        currency = _currency(area, tag, tags, offers, language)
        if facts := _facts(tag, reduced.get(tag), agreed.get(tag), currency, language):
            yield facts, features
    if stated and not agreed:
        yield stated, {"only_stated": 1, "shown_elsewhere": is_elsewhere, "has_rival": has_rival}


def _is_plain(area: Area, tag: PriceTag) -> bool:
    """Whether it stands close to the heading, has its currency, and has strange words only if it is named."""
    is_close = area.distance.get(tag.text, 0) <= _CLOSE
    return is_close and bool(tag.money.sign) and tag.is_named >= tag.is_wordy and tag.role != "net"


def _is_on_page(area: Area, amount: Decimal) -> bool:
    """Whether a short text anywhere has it, or has it without the cents that markup sets apart."""
    digits = str(int(amount))[-3:]
    texts = (each.text for each in area.doc.text_nodes if digits in each.text and len(each.text) <= _LONGEST)
    return any(money.value in (amount, int(amount)) for text in texts for money in find_money(text))


def _is_on_request(area: Area, tag: PriceTag) -> bool:
    """Whether words such as "Price on request" stand between the heading and the amount."""
    texts = (each.text for each in area.doc.text_nodes[area.doc.nodes[area.heading].end : tag.text])
    return any(_ON_REQUEST.search(text) for text in texts if len(text) <= _LONGEST)


def _may_replace(tag: PriceTag, other: PriceTag) -> bool:
    """Whether it is a lower price right after the other, which a style sheet that we lack may strike out."""
    is_alike = tag.role == other.role == "plain" and tag.is_named >= other.is_named and not tag.is_wordy
    is_next = tag.text == other.text + 1 and tag.money.sign == other.money.sign
    return is_alike and is_next and other.money.value / 2 <= tag.money.value < other.money.value


def _look(area: Area, tag: PriceTag) -> list[object]:
    """Of the elements above its own, only the first class counts: others say which variant is chosen."""
    look: list[object] = [tag.role, tag.is_named, tag.money.sign]
    for place, node in enumerate(area.doc.nodes[at] for at in area.branch(tag.node)):
        classes, identifier = (node.attributes.get(name, "") for name in ("class", "id"))
        look += node.tag, classes.split()[: 1 if place else None], re.sub(r"\d", "", identifier)
    return look


def _replaces(tag: PriceTag, other: PriceTag) -> bool:
    """Whether it is a reduced price beside a regular one that is not struck out."""
    is_marked = (tag.role, other.role) in {("current", "plain"), ("current", "regular"), ("plain", "regular")}
    return (
        is_marked
        and not tag.is_wordy
        and abs(tag.text - other.text) <= _BESIDE
        and other.money.value / 5 < tag.money.value < other.money.value
    )


def _shows(tag: PriceTag, offer: Offer) -> bool:
    possible = [
        scaled(each, tag.money.exponent) for each in dict.fromkeys(readings(tag.money.figure).values())
    ]
    if offer.price is None or (len(possible) == 2 and offer.price == possible[1]):
        return False  # The metadata may have copied "1.299" from what is shown, and so settles nothing.
    return Decimal(offer.price) in map(Decimal, possible)


def _currency(
    area: Area, tag: PriceTag, tags: Sequence[PriceTag], offers: Sequence[Offer], language: str | None
) -> Fact | None:
    """That of the offer with the same amount, unless the page has the amount in another currency only."""
    own = [each for each in offers if _shows(tag, each)]
    stated = next((Fact(each.currency, each.origin) for each in (*own, *offers) if each.currency), None)
    shown = currency_of(area.doc, tag, stated, language)
    if not (own and stated):
        return shown
    # Templates come with "USD". But a currency with no sign of its own may borrow another's.
    signs = {each.money.sign for each in tags if _shows(each, own[0])}
    is_belied = shown and shown.value != stated.value and has_own_sign(str(stated.value)) and len(signs) == 1
    return shown if is_belied else stated


def _facts(
    tag: PriceTag, old: PriceTag | None, offer: Offer | None, currency: Fact | None, language: str | None
) -> Facts:
    """Those of a shown price, with the offer that states the same amount. Empty if it reads two ways."""
    code = str(currency.value) if currency else None
    if not (amount := offer.price if offer else amount_of(tag.money, language, code)):
        return {}
    facts = stated_price([offer] if offer else []) | ({"currency": currency} if currency else {})
    facts["price"] = Fact(amount, offer.origin if offer else "shown", tag.node)
    if tag.highest and (highest := amount_of(tag.highest, language, code)):
        return {"high_price": Fact(highest, "shown", tag.node)} | facts  # An old price may be of either end.
    if old and (was := amount_of(old.money, language, code)) and Decimal(was) > Decimal(amount):
        facts["old_price"] = Fact(was, "shown", old.node)
    return facts


def _old_price(tag: PriceTag, tags: Sequence[PriceTag]) -> PriceTag | None:
    """The nearest higher amount beside it that is called old, or that it replaces."""
    beside = (each for each in tags if abs(each.text - tag.text) <= _BESIDE + 2)
    older = (e for e in beside if (e.role == "old" and e.money.value > tag.money.value) or _replaces(tag, e))
    return min(older, key=lambda each: abs(each.text - tag.text), default=None)
