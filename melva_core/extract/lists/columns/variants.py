"""Finds the slots that are variants of one field, as when a class tells a card's state."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from melva_core.errors import PageError
from melva_core.extract.lists.cards.pieces import OLD_PRICE, SALE_PRICE, Piece, wording_of
from melva_core.extract.lists.cards.slots import are_named_apart, parse_slot, slot_similarity
from melva_core.limits import MAX_LIST_FIELDS

_ALIKE = 0.58
_ALIKE_IF_TYPED = 0.4  # Two prices or two dates need less, as their kind already agrees.
_MARGIN = 0.01
_NEARLY_ALL = 0.9


def group_slots(cards: Sequence[Sequence[Piece]], known: Sequence[Sequence[str]]) -> list[list[str]]:
    """The known sets of slots with those that join them, and then the new sets.

    A slot joins a set if no card has both, and it is one of those slots in a further wrapper, or clearly most
    like them, or has their values on the cards that lack them.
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
    new = [slot for slot in kinds if slot not in taken]
    unwrapped = _unwrapped(new, taken | kinds.keys(), holders)
    for slot in sorted(new, key=lambda slot: (slot in unwrapped, -len(holders[slot]))):
        free = [each.isdisjoint(holders[slot]) for each in held]
        inner = unwrapped.get(slot)
        best = next((n for n, slots in enumerate(sets) if free[n] and inner in slots), None)
        if best is None and any(free):
            best = _most_alike(slot, sets, kinds, free)
            if best is not None and kinds[slot]["text"] and _are_two_fields(slot, sets[best][0], pieces):
                best = None
        if best is None:
            needed = _NEARLY_ALL * len(cards) - len(holders[slot])
            rest = {n: sets[n] for n in range(len(sets)) if free[n] and len(held[n]) >= needed}
            best = _with_same_values(slot, rest, pieces)
        if best is None:
            best = len(sets)
            check_field_count(best + 1)
            sets.append([])
            held.append(set())
        sets[best].append(slot)
        held[best] |= holders[slot]
    return sets


def _unwrapped(new: Sequence[str], slots: set[str], holders: Mapping[str, set[int]]) -> dict[str, str]:
    """For each new slot in a wrapper that holds several of the fields of other cards, its slot on those."""
    wrapped: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for slot in new:
        steps = slot.split(">")
        for depth in range(1, len(steps)):
            inner = ">".join(steps[depth:])
            if inner in slots and holders[slot].isdisjoint(holders.get(inner, ())):
                wrapped[tuple(steps[:depth])][slot] = inner
    fullest_last = sorted(wrapped.values(), key=len)
    return {slot: inner for each in fullest_last if len(each) > 2 for slot, inner in each.items()}


def _with_same_values(slot: str, sets: Mapping[int, list[str]], pieces: dict[str, list[Piece]]) -> int | None:
    """The only set that has most of the slot's words among its values."""
    label = parse_slot(slot).label
    own = [wording_of(piece.text) for piece in pieces[slot] if piece.kind == "text"]
    found = []
    for n, slots in sets.items() if own else ():
        theirs = {wording_of(piece.text) for other in slots for piece in pieces.get(other, ())} - {""}
        if 2 * sum(each in theirs for each in own) > len(own) and parse_slot(slots[0]).label == label:
            found.append(n)
    return found[0] if len(found) == 1 else None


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
