"""Steps whose classes tell a value and not a field, as a class for each maker does, and wildcards for them.

`span.brand-*` stands for `span.brand-acme` and `span.brand-zenith`, and `div.tile.*` for a `div.tile` with
any other classes. So such a field has one slot, however many makers there are.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from melva_core.extract.lists.cards.pieces import ADDRESSES, CardPieces
from melva_core.values.words import words

Steps = tuple[str, ...]  # From the card inwards.

# So many variants of a step, of which no card has two, are one field:
_FEW = 3  # if nearly every card has one, and each has one text;
_SEVERAL = 6  # if nearly every card has one, or they share a name;
_MANY = 12  # in any case.
_NEARLY_ALL = 0.8
_PATH = re.compile(r"[^~@=]*")
_STEM_END = re.compile(r"(?<=[^-_])[-_]+")


@dataclass
class _Use:
    """Where a step occurs, and the first text within it on each of those cards."""

    texts: dict[int, str] = field(default_factory=dict)
    cards: set[int] = field(default_factory=set)


def _joined(uses: Iterable[_Use]) -> _Use:
    joined = _Use()
    for use in uses:
        joined.cards |= use.cards
        joined.texts = use.texts | joined.texts
    return joined


class Wildcards:
    """Rewrites slots with the wildcards of some known ones. A step that is known as it is stays so."""

    def __init__(self, slots: Iterable[str]) -> None:
        self._known: defaultdict[Steps, dict[str, None]] = defaultdict(dict)  # The steps after each path.
        self._wild: defaultdict[Steps, list[str]] = defaultdict(list)
        self._rewritten: dict[str, str] = {}
        for path in map(_path, slots):
            for depth, step in enumerate(path):
                self._add(path[:depth], step)

    def learn(self, cards: Sequence[CardPieces]) -> None:
        """Adds the wildcards that the cards call for, and keeps other fields out of all."""
        uses: defaultdict[str, _Use] = defaultdict(_Use)
        for number, card in enumerate(cards):
            for piece in card:
                uses[piece.slot].cards.add(number)
                if piece.kind not in ADDRESSES:
                    uses[piece.slot].texts.setdefault(number, piece.text)
        paths = {slot: _path(slot) for slot in uses}
        depth = 0
        while paths := {slot: path for slot, path in paths.items() if len(path) > depth}:
            rivals: defaultdict[tuple[Steps, str], dict[str, list[_Use]]] = defaultdict(dict)
            for slot, path in paths.items():
                rivals[path[:depth], path[depth].partition(".")[0]].setdefault(path[depth], []).append(
                    uses[slot]
                )
            for (outer, _), steps in rivals.items():
                if len(steps) >= _FEW or self._wild[outer]:
                    self._settle(outer, {step: _joined(own) for step, own in steps.items()}, len(cards))
            if any(self._wild.values()):
                paths = {
                    slot: (*path[:depth], self._step(path[:depth], path[depth]), *path[depth + 1 :])
                    for slot, path in paths.items()
                }
            depth += 1
        self._rewritten.clear()

    def apply(self, card: CardPieces) -> CardPieces:
        if not any(self._wild.values()):
            return card
        # A piece's look has those classes too, and would tell like siblings apart by their values.
        return tuple(
            piece if (slot := self._slot(piece.slot)) == piece.slot else piece._replace(slot=slot, look="")
            for piece in card
        )

    def _slot(self, slot: str) -> str:
        if slot not in self._rewritten:
            steps, path = _path(slot), Steps()
            for step in steps:
                path = (*path, self._step(path, step))
            self._rewritten[slot] = ">".join(path) + slot[len(">".join(steps)) :]
        return self._rewritten[slot]

    def _step(self, outer: Steps, step: str) -> str:
        if step in self._known[outer]:
            return step
        return next((wildcard for wildcard in self._wild[outer] if _matches(wildcard, step)), step)

    def _add(self, outer: Steps, step: str) -> None:
        if "*" in step and step not in self._known[outer]:
            self._wild[outer].append(step)
            self._wild[outer].sort(key=lambda each: (-len(each), each))  # The narrowest first.
        self._known[outer][step] = None

    def _settle(self, outer: Steps, steps: Mapping[str, _Use], count: int) -> None:
        """Decides which of the steps that have one place and one tag a wildcard stands for."""
        if len(steps) >= _FEW:
            unmatched = {step: use for step, use in steps.items() if self._step(outer, step) == step}
            for wildcard, family in _families(unmatched, count):
                if any(step not in self._known[outer] for step in family):
                    self._add(outer, wildcard)
        for wildcard in self._wild[outer]:
            matched = {step: use for step, use in steps.items() if self._step(outer, step) == wildcard}
            for step in matched.keys() - _one_field(matched, is_named=wildcard.partition(".")[2] != "*"):
                self._add(outer, step)


def _families(steps: Mapping[str, _Use], count: int) -> Iterator[tuple[str, set[str]]]:
    """The sets of steps that are one field, each with its wildcard. Those that share a name come first."""
    free = dict(steps)
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for step in steps:
        for key in _keys(step):
            holders[key].append(step)
    for key, held in (
        *sorted(holders.items(), key=lambda each: (-len(each[1]), -len(each[0]))),
        ("", [*steps]),
    ):
        if len(alike := {step: free[step] for step in held if step in free}) < _FEW:
            continue
        family = {step: alike[step] for step in _one_field(alike, is_named=bool(key))}
        # Optional fields that happen never to meet are no family, as the many that do meet show.
        rare = sum(step not in family and 2 * len(use.cards) <= count for step, use in alike.items())
        if 2 * rare <= len(family) and _are_enough(family.values(), count, is_named=bool(key)):
            names = set.intersection(*(set(step.split(".")[1:]) for step in family))
            tag = next(iter(family)).partition(".")[0]
            yield ".".join((tag, *sorted(names), key if key.endswith("*") else "*")), set(family)
            free = {step: use for step, use in free.items() if step not in family}


def _are_enough(uses: Collection[_Use], count: int, *, is_named: bool) -> bool:
    if len(uses) < _FEW:
        return False
    is_usual = len(set[int]().union(*(use.cards for use in uses))) >= _NEARLY_ALL * count
    if is_usual and all(len(set(use.texts.values())) == 1 for use in uses):
        return True
    return len(uses) >= (_SEVERAL if is_usual or is_named else _MANY)


def _one_field(steps: Mapping[str, _Use], *, is_named: bool) -> set[str]:
    """The steps without those that stand beside others on a card, and so are other fields.

    Tags stand side by side and are one field. They share a name, and the class of each repeats its text.
    """
    tags = {step for step, use in steps.items() if is_named and _echoes(step, use)}
    on_card: defaultdict[int, set[str]] = defaultdict(set)
    for step, use in steps.items():
        for number in use.cards:
            on_card[number].add(step)
    beside = {
        step: set[str]().union(*(on_card[n] for n in use.cards)) - (tags if step in tags else {step})
        for step, use in steps.items()
    }
    # Of two that meet, the stranger meets more others, or is less often alone. In a tie, both are strangers.
    doubt = {
        step: (len(beside[step]), sum(len(on_card[n]) > 1 for n in use.cards) / len(use.cards))
        for step, use in steps.items()
    }
    return {step for step in steps if all(doubt[step] < doubt[other] for other in beside[step])}


def _echoes(step: str, use: _Use) -> bool:
    texts = set(use.texts.values())
    return len(texts) == 1 and set(words(step)).issuperset(words(texts.pop()) or ("",))


def _keys(step: str) -> list[str]:
    """What it may share with others: its names, and their stems as wildcards."""
    names = step.split(".")[1:]
    stems = (f"{name[: end.end()]}*" for name in names for end in _STEM_END.finditer(name))
    return list(dict.fromkeys((*names, *stems)))


def _matches(wildcard: str, step: str) -> bool:
    """A step with just the shared names matches too, as a class with a digit counts as generated."""
    tag, *shared, stem = wildcard.removesuffix("*").split(".")
    own, *names = step.split(".")
    others = [name for name in names if name not in shared]
    has_shared = own == tag and len(names) - len(others) == len(shared)
    return has_shared and (not others or any(name.startswith(stem) for name in others))


def _path(slot: str) -> Steps:
    return tuple(_PATH.findall(slot)[0].split(">"))
