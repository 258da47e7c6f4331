"""Finds the slots that are variants of one field, as when a class tells a card's state."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from melva_core.errors import PageError
from melva_core.extract.lists.cards.pieces import OLD_PRICE, SALE_PRICE, Piece
from melva_core.extract.lists.cards.slots import are_named_apart, parse_slot, slot_similarity
from melva_core.limits import MAX_LIST_FIELDS

_ALIKE = 0.58
_ALIKE_IF_TYPED = 0.4  # Two prices or two dates need less, as their kind already agrees.
_MARGIN = 0.01


def group_slots(cards: Sequence[Sequence[Piece]], known: Sequence[Sequence[str]]) -> list[list[str]]:
    """The known sets of slots with those that join them, and then the new sets.

    A slot joins the set that it is most like, if that is clearly so and no card has both.
    """
    holders: defaultdict[str, set[int]] = defaultdict(set)
    pieces: defaultdict[str, list[Piece]] = defaultdict(list)
    for n, card in enumerate(cards):
        for piece in card:
            pieces[piece.slot].append(piece)
            holders[piece.slot].add(n)
    kinds = {slot: Counter[str]([piece.kind for piece in own]) for slot, own in pieces.items()}
    sets = [list(slots) for slots in known]
    held = [set[int]().union(*(holders.get(slot, ()) for slot in slots)) for slots in sets]
    taken = {slot for slots in sets for slot in slots} | {SALE_PRICE, OLD_PRICE}
    for slot in sorted((slot for slot in kinds if slot not in taken), key=lambda slot: -len(holders[slot])):
        best = None
        if any(each.isdisjoint(holders[slot]) for each in held):
            best = _most_alike(slot, sets, kinds, [each.isdisjoint(holders[slot]) for each in held])
        if best is not None and kinds[slot]["text"] and _are_two_fields(slot, sets[best][0], pieces):
            best = None
        if best is None:
            best = len(sets)
            check_field_count(best + 1)
            sets.append([])
            held.append(set())
        sets[best].append(slot)
        held[best] |= holders[slot]
    return sets


def _are_two_fields(slot: str, other: str, pieces: dict[str, list[Piece]]) -> bool:
    """Whether their names tell two facts, as `company` and `town`, and not two states with a text each."""
    one, two = parse_slot(slot), parse_slot(other)
    if one.label or not are_named_apart(one, two):
        return False
    varied = [len({piece.text for piece in pieces[each]}) > 1 for each in (slot, other)]
    return any(varied) if set(one.steps[0].names).isdisjoint(two.steps[0].names) else all(varied)


def _most_alike(
    slot: str, sets: list[list[str]], kinds: dict[str, Counter[str]], free: list[bool]
) -> int | None:
    def similarity(n: int) -> float:
        return max((slot_similarity(slot, other) for other in sets[n][:8]), default=0.0)

    score, best = max((similarity(n), -n) for n in range(len(sets)) if free[n])
    best = -best
    kind = kinds[slot].most_common(1)[0][0]
    others = {each for other in sets[best] for each in kinds.get(other, ())}
    if others and kind not in others:
        needed = (1 + _ALIKE) / 2
    else:
        needed = _ALIKE_IF_TYPED if others and kind not in ("text", "link") else _ALIKE
    if score < needed or any(similarity(n) > score - _MARGIN for n in range(len(sets)) if n != best):
        return None
    return best


def check_field_count(count: int) -> None:
    if count > MAX_LIST_FIELDS:
        raise PageError(f"the cards of a list have more than {MAX_LIST_FIELDS:,} fields")
