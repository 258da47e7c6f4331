"""Chooses a product's price among those that are shown and those that its metadata states."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from melva_core.document.text_index import Node
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.products.offers import Offer
from melva_core.extract.items.products.price_tags import PriceTag
from melva_core.extract.items.products.stock import SOLD_OUT
from melva_core.values.currencies import code_of, has_own_sign, may_stand_for
from melva_core.values.lexicon import Phrases
from melva_core.values.money import amount_of
from melva_core.values.numbers import readings, scaled

# What speaks for a shown amount being the price. Being twice as far from the heading costs about a third.
_ROLES = {"current": 0.5, "plain": 0.0, "regular": -0.25, "net": -1.0}
_NAMED = 1.0
_BEFORE_HEADING = -0.75
_WORDY = -0.5
_BARE = -0.5  # It has no currency.
_LEAST = -1.25  # To be taken where nothing else states a price.
_PLAINLY = -0.5  # To be taken against the metadata.
_LEAD = 0.75  # Over a shown amount that the metadata agrees with.
_ON_REQUEST = Phrases("price.on_request")
_LONGEST_NOTICE = 40  # Characters.
_BESIDE = 5  # Texts between a price and the one that it replaces.


def choose_price(
    area: Area | None,
    tags: Sequence[PriceTag],
    offers: Sequence[Offer],
    currency: Fact | None,
    language: str | None,
) -> Facts:
    """`price`, `currency`, and where they apply `high_price` and `old_price`."""
    priced = [offer for offer in offers if offer.price]
    if area is None:
        return stated_price(priced, currency)
    weights = {tag: _weight(area, tag) for tag in tags if tag.role in _ROLES and _value(tag)}
    best = _best(area, weights)
    agreed = [(tag, offer) for tag in weights for offer in priced if _shows(tag, offer)]
    code = str(currency.value) if currency else None
    if agreed:
        tag, offer = max(agreed, key=lambda pair: weights[pair[0]])
        if (
            best is None
            or _shows(best, offer)
            or not (
                _replaces(best, tag)
                or (tag.role == "net" and best.role != "net")
                or weights[best] > weights[tag] + _LEAD + (not best.is_named)
            )
        ):
            facts = stated_price([offer], currency)
            facts["price"] = facts["price"]._replace(node=tag.node)
            shown = _shown(tag, tags, code, language, str(offer.price))
            if "currency" in shown and _belies(tag, shown["currency"], offer, weights):
                del facts["currency"]
            return shown | facts
    roles = {offer: {tag.role for tag in tags if _shows(tag, offer)} for offer in priced}
    current = [offer for offer in priced if roles[offer] != {"old"}]
    if best is not None:
        is_plain = weights[best] >= _PLAINLY and best.role != "net" and bool(best.money.sign)
        # The stated amount may be on the page, and mistaken for another kind.
        is_sure = best.is_named or not any("other" in each for each in roles.values())
        if (not current or (is_plain and is_sure)) and (amount := amount_of(best.money, language, code)):
            return _shown(best, tags, code, language, amount, currency)
    return stated_price(current, currency)


def _belies(tag: PriceTag, shown: Fact, offer: Offer, others: Iterable[PriceTag]) -> bool:
    """Whether the page has the offer's amount in another currency only. Templates come with "USD"."""
    if not has_own_sign(offer.currency) or offer.currency == shown.value:
        return False  # One with no sign of its own may borrow another's, as Egypt's pound does.
    return all(each.money.sign == tag.money.sign for each in others if _shows(each, offer))


def _weight(area: Area, tag: PriceTag) -> float:
    distance = area.distance.get(tag.text, 0)
    size = area.doc.nodes[tag.node].style.size or 16
    return (
        _ROLES[tag.role]
        + _NAMED * tag.is_named
        + _BEFORE_HEADING * area.is_before_heading(tag.text)
        + _WORDY * tag.is_wordy
        + _BARE * (not tag.money.sign)
        + max(-0.5, min(math.log2(size / 16), 1))
        - math.log1p(distance / 4) / 2
    )


def _best(area: Area, weights: dict[PriceTag, float]) -> PriceTag | None:
    """The likeliest, unless another amount is shown just like it."""
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or weights[best] < _LEAST or (best.is_wordy and _is_on_request(area, best)):
        return None
    best = next((tag for tag in weights if _replaces(tag, best)), best)
    rivals = (tag for tag in weights if _value(tag) != _value(best) and tag.money.sign == best.money.sign)
    return (
        None
        if any(_look(area, tag) == _look(area, best) or _may_replace(tag, best) for tag in rivals)
        else best
    )


def _is_on_request(area: Area, tag: PriceTag) -> bool:
    """Whether words such as "Price on request" stand between the heading and the amount."""
    between = (at for at in area.near if at < tag.text and not area.is_before_heading(at))
    texts = (area.doc.text_nodes[at].text for at in between)
    return any(_ON_REQUEST.search(text) for text in texts if len(text) <= _LONGEST_NOTICE)


def _may_replace(tag: PriceTag, other: PriceTag) -> bool:
    """Whether it is a lower price right after the other, which a style sheet that we lack may strike out."""
    is_alike = tag.role == other.role == "plain" and tag.is_named >= other.is_named and not tag.is_wordy
    return is_alike and tag.text == other.text + 1 and _value(other) / 2 <= _value(tag) < _value(other)


def _look(area: Area, tag: PriceTag) -> object:
    branch = (area.doc.nodes[at] for at in area.branch(tag.node))
    return (
        tag.role,
        tag.is_named,
        [(node.tag, _kind(node, is_own=not place)) for place, node in enumerate(branch)],
    )


def _kind(node: Node, is_own: bool) -> tuple[str, ...]:
    """Of what holds an amount, only the first class counts: others say which variant is chosen."""
    classes = node.attributes.get("class", "").split()
    return *classes[: None if is_own else 1], re.sub(r"\d", "", node.attributes.get("id", ""))


def _replaces(tag: PriceTag, other: PriceTag) -> bool:
    """Whether it is a reduced price beside a regular one that is not struck out."""
    is_marked = (tag.role, other.role) in {("current", "plain"), ("current", "regular"), ("plain", "regular")}
    return (
        is_marked
        and not tag.is_wordy
        and abs(tag.text - other.text) <= _BESIDE
        and _value(other) / 5 < _value(tag) < _value(other)
    )


def _value(tag: PriceTag) -> Decimal:
    return tag.money.value


def _shows(tag: PriceTag, offer: Offer) -> bool:
    possible = [
        scaled(each, tag.money.exponent) for each in dict.fromkeys(readings(tag.money.figure).values())
    ]
    if offer.price is None or (len(possible) == 2 and offer.price == possible[1]):
        return False  # The metadata may have copied "1.299" from what is shown, and so settles nothing.
    return Decimal(offer.price) in map(Decimal, possible)


def stated_price(offers: Sequence[Offer], currency: Fact | None) -> Facts:
    """The lowest price that can be had in the first offer's currency, and the highest if they differ."""
    if not offers:
        return {}
    alike = [
        each for each in offers if (each.currency, each.origin) == (offers[0].currency, offers[0].origin)
    ]
    alike = [each for each in alike if each.availability not in SOLD_OUT] or alike
    lowest = min(alike, key=lambda each: Decimal(each.price or 0))
    highest = max((each.high_price or each.price or "0" for each in alike), key=Decimal)
    facts = {"price": Fact(str(lowest.price), lowest.origin)}
    if currency := Fact(lowest.currency, lowest.origin) if lowest.currency else currency:
        facts["currency"] = currency
    if Decimal(highest) > Decimal(lowest.price or 0):
        facts["high_price"] = Fact(highest, lowest.origin)
    return facts


def _shown(
    tag: PriceTag,
    tags: Sequence[PriceTag],
    code: str | None,
    language: str | None,
    amount: str,
    stated: Fact | None = None,
) -> Facts:
    facts = {"price": Fact(amount, "shown", tag.node)}
    if own := code_of(tag.money.sign, language):
        facts["currency"] = Fact(own, "shown", tag.node)
    elif stated and code and may_stand_for(tag.money.sign, code):
        facts["currency"] = stated
    if tag.highest and (highest := amount_of(tag.highest, language, own or code)):
        return facts | {"high_price": Fact(highest, "shown", tag.node)}  # An old price may be of either end.
    for old in sorted(tags, key=lambda each: abs(each.text - tag.text)):
        is_old = old.role == "old" or _replaces(tag, old)
        if is_old and abs(old.text - tag.text) <= _BESIDE + 2:
            was = amount_of(old.money, language, own or code)
            if was and Decimal(was) > Decimal(amount):
                return facts | {"old_price": Fact(was, "shown", old.node)}
    return facts
