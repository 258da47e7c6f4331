"""Decides which of a card's prices a buyer pays now, and which was the price before."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import permutations

from melva_core.analysis.amounts import marked_role, wrappers_of
from melva_core.analysis.class_names import names_of
from melva_core.document.text_index import Node
from melva_core.extract.lists.cards.card_tree import CardTree, TextRun
from melva_core.extract.lists.cards.pieces import OLD_PRICE, SALE_PRICE, Piece
from melva_core.values.currencies import first_sign
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import PriceRole, names_price, role_named
from melva_core.values.prices import first_amount, mentions_money, words_beside
from melva_core.values.words import words

_LONGEST_LABEL = 30
_NEAR = 3  # Pieces from one price of a sale to the other.
_SALES = (("current", "regular"), ("current", "plain"), ("plain", "regular"))


def role_in(tree: CardTree, run: TextRun, before: Piece | None) -> PriceRole:
    """What the markup says of a price, or else the words beside it."""
    if run.struck:
        return "struck"
    if run.text.startswith(("-", "−", "+")) or role_named(words(run.text)) == "other":
        return "other"
    wrappers = wrappers_of(tree.doc, run.start, run.end, tree.card[0])
    marked = marked_role(wrappers)
    if marked == "other" and _is_price_of_block(wrappers[0]) and _is_only_amount(tree, run):
        marked = "plain"
    found = [role_named(words(run.text)), marked]
    if (
        before
        and before.kind == "text"
        and len(before.text) <= _LONGEST_LABEL
        and (before.wording or is_price_label(before.text))
    ):
        found.append(role_named(words(before.text)))
    if "old" in found:
        return "old"
    return next((role for role in found if role != "plain"), "plain")


def _is_price_of_block(node: Node) -> bool:
    """Whether it is named as `price-shipping__price` is, and not as `shipping-price`."""
    names = names_of(node)
    return names_price(names[-1:]) and names_price(names[:-1])


def _is_only_amount(tree: CardTree, run: TextRun) -> bool:
    others = (tree.doc.text_nodes[at].text for at in tree.texts if not run.start <= at < run.end)
    return not any(map(mentions_money, others))


def is_price_label(text: str) -> bool:
    """Whether a label says no more than that a price follows, or which of a sale's two it is."""
    said = words(text)
    is_plain = all(names_price([word]) or role_named([word]) not in ("plain", "other") for word in said)
    return is_plain and (names_price(said) or role_named(said) == "old" or said == ("now",))


def with_sale(pieces: Sequence[Piece], roles: Mapping[int, PriceRole]) -> list[Piece | None]:
    """Puts a sale's two prices in their own slots. A copy of either, as for screen readers, becomes None.

    `roles` has the positions of the prices among the pieces.
    """
    amounts = {n: first_amount(pieces[n].text) or Decimal(0) for n, each in roles.items() if each != "other"}
    ranked = sorted(amounts, key=lambda n: (pieces[n].wording, is_figure(pieces[n].text), n))
    old = [n for n in ranked if roles[n] in ("struck", "old")]
    current = [n for n in ranked if n not in old]
    found: list[Piece | None] = list(pieces)
    if pair := _sale(pieces, old, current, amounts, roles):
        now, was = pair
        for n, amount in amounts.items():
            if amount in (amounts[now], amounts[was]):
                found[n] = None
        found[now], found[was] = _moved(pieces[now], SALE_PRICE), _moved(pieces[was], OLD_PRICE)
        old = [n for n in old if n != was and roles[n] == "struck"]
    elif not current:
        # Alone, a price that is only named as the original one is what a buyer pays.
        old = [n for n in old if roles[n] == "struck"]
        if old and amounts[old[0]]:
            was = old.pop(0)
            found[was] = _moved(pieces[was], OLD_PRICE)
    for n in old:  # Shops print the template of a sale on every card, with the same price or none.
        found[n] = None
    return found


def _sale(
    pieces: Sequence[Piece],
    old: list[int],
    current: list[int],
    amounts: Mapping[int, Decimal],
    roles: Mapping[int, PriceRole],
) -> tuple[int, int] | None:
    """The positions of the price now and of the higher one before."""
    if old:
        lower = [
            n for n in current if amounts[n] < amounts[old[0]] and _share_currency(pieces[n], pieces[old[0]])
        ]
        return (
            (min(lower, key=lambda n: (abs(n - old[0]) > _NEAR, roles[n] != "current")), old[0])
            if lower
            else None
        )
    for low, high in permutations(current[:4], 2):
        if (
            amounts[low] < amounts[high]
            and abs(low - high) <= _NEAR
            and (roles[low], roles[high]) in _SALES
            and _share_currency(pieces[low], pieces[high])
            and words_beside(pieces[high].text)[1] in words_beside(pieces[low].text)[1]  # Not "inc. VAT".
        ):
            return low, high
    return None


def _share_currency(one: Piece, other: Piece) -> bool:
    first, second = first_sign(one.text), first_sign(other.text)
    return first in second or second in first


def _moved(piece: Piece, slot: str) -> Piece:
    return Piece(slot, piece.text[piece.cut :].lstrip(), "price")
