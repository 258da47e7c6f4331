"""Matches the columns of two designs of one listing that have no record in common."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from melva_core.analysis.groups.link_places import place_of_link
from melva_core.extract.lists.cards.passages import PROSE_CHARS
from melva_core.extract.lists.cards.pieces import CardPieces, wording_of
from melva_core.extract.lists.cards.slots import parse_slot
from melva_core.extract.lists.columns.choose import choose_columns, to_rows
from melva_core.extract.lists.columns.known_values import KnownRecord, under_old_names
from melva_core.extract.lists.columns.naming import is_made_up
from melva_core.extract.lists.columns.rows import Column
from melva_core.extract.records import card_record

# Two columns are one field if they have so many values in common, or this share of the values of either.
_TELLING, _SHARED = 2, 0.5


@dataclass(eq=False)
class _Values:
    """A named column, with what some records have in it."""

    name: str
    column: Column
    texts: list[str]
    has_siblings: bool  # It is told from another only by its place, so its name says little.

    @cached_property
    def label(self) -> str:
        return parse_slot(self.column.slots[0]).label.casefold() if self.column.slots else ""

    @cached_property
    def is_address(self) -> bool:
        return bool(self.column.slots) and parse_slot(self.column.slots[0]).attribute.startswith(
            ("href", "src")
        )

    @cached_property
    def wordings(self) -> Counter[str]:
        return Counter(map(place_of_link if self.is_address else wording_of, self.texts))

    @cached_property
    def sort(self) -> str:
        if self.is_address:
            return "address"
        if fmean(map(len, self.texts)) >= PROSE_CHARS:
            return "prose"
        return "figures" if fmean(any(map(str.isdecimal, text)) for text in self.texts) > 0.5 else "words"


def match_columns(
    cards: Sequence[CardPieces], known_columns: Sequence[Column], known_records: Sequence[KnownRecord]
) -> tuple[Column, ...] | None:
    """Columns for new markup under the old names, or None if these cards are another kind of record.

    Columns are matched by role, by name, and by the words of their values. One in doubt gets a new name.
    """
    fresh = choose_columns(cards)
    old = list(_values(known_columns, known_records))
    new = list(_values(fresh, [card_record(row) for row in to_rows(cards, fresh)]))
    if not _are_one_kind(old, new):
        return None
    pairs: dict[_Values, _Values] = {}
    tests: tuple[Callable[[_Values, _Values], bool], ...] = (_have_role, _have_name, _have_words, _are_prose)
    for test in tests:
        fitting = [
            (one, other)
            for one in old
            for other in new
            if one not in pairs
            and other not in pairs.values()
            and _may_match(one, other)
            and test(one, other)
        ]
        uses = Counter(each for pair in fitting for each in pair)
        pairs.update((one, other) for one, other in fitting if uses[one] == uses[other] == 1)
    if len(pairs) < 2 or 2 * len(pairs) < min(len(old), len(new)):
        return None
    found = {one.name: fresh.index(other.column) for one, other in pairs.items()}
    roles = {column.role: n for n, column in enumerate(fresh) if column.role and n not in found.values()}
    for column in known_columns:  # A role that none of the known records has, as when no sale is on.
        if column.name and column.role in roles and all(each.name != column.name for each in old):
            found[column.name] = roles[column.role]
    return under_old_names(fresh, {column.name: column for column in known_columns if column.name}, found)


def _values(columns: Sequence[Column], records: Sequence[KnownRecord]) -> Iterator[_Values]:
    sharers = Counter(column.slots for column in columns)
    for column in columns:
        held = [value for record in records if (value := record.get(column.name or ""))]
        if column.name and held:
            texts = [text for value in held for text in ([value] if isinstance(value, str) else value)]
            yield _Values(column.name, column, texts, sharers[column.slots] > 1)


def _are_one_kind(old: Sequence[_Values], new: Sequence[_Values]) -> bool:
    """Whether their links lead to one place, unless they lead all over, as those of a news digest do."""
    places = [
        next((each.wordings for each in side if each.column.role == "link"), None) for side in (old, new)
    ]
    one, other = places
    if one is None or other is None:
        return one is other
    return not one.keys().isdisjoint(other) or all(
        2 * max(each.values()) <= each.total() for each in (one, other)
    )


def _may_match(one: _Values, other: _Values) -> bool:
    """Different labels tell different facts, as "Opens" and "Closes" do."""
    is_plain = one.column.role in (None, "date") or other.column.role in (None, "date")
    return not (is_plain and one.label and other.label and one.label != other.label)


def _have_role(one: _Values, other: _Values) -> bool:
    return one.column.role is not None and one.column.role == other.column.role


def _are_alike(one: _Values, other: _Values) -> bool:
    return one.column.role is None and other.column.role is None and one.sort == other.sort


def _have_name(one: _Values, other: _Values) -> bool:
    is_telling = not is_made_up(one.name) and (
        bool(one.label) or not (one.has_siblings or other.has_siblings)
    )
    return one.name == other.name and is_telling and _are_alike(one, other)


def _have_words(one: _Values, other: _Values) -> bool:
    """Whether they share values, or the words around their figures. Bare figures tell nothing."""
    shared = (one.wordings.keys() & other.wordings.keys()) - {""}
    shares = (sum(each.wordings[key] for key in shared) / len(each.texts) for each in (one, other))
    return _are_alike(one, other) and (len(shared) >= _TELLING or max(shares) >= _SHARED)


def _are_prose(one: _Values, other: _Values) -> bool:
    return _are_alike(one, other) and one.sort == "prose"
