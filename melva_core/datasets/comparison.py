"""Compares a view's rows with those that it showed before: which go on, and which have changed."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from babel import Locale

from melva_core.datasets.addresses import Sighting, is_address, is_nearly_all, noise_in, steady, untracked
from melva_core.datasets.identity import Identity
from melva_core.store.diff import pair_equal, pair_unique
from melva_core.values.ages import age_in, has_counted_down, has_only_aged

SEPARATOR = "\x1f"  # Between the items of a list.
URL = 0  # The first column of every view.


@dataclass(slots=True, eq=False)
class ComparedRow:
    """A row of a view, as it is compared."""

    row_id: int
    set_index: int
    row_index: int
    caption: str | None
    label: str | None
    key: str | None  # What its extractor knows it by.
    values: list[
        str | None
    ]  # For each column, the typed value as text. Where there is none, what was written.
    page: str = ""  # Its `url` as written, while the addresses among its values are made steady.


class Succession(NamedTuple):
    before: ComparedRow | None
    after: ComparedRow | None
    differing: frozenset[int] = frozenset()  # The columns in which a record that goes on has changed.

    @property
    def is_change(self) -> bool:
        return self.before is None or self.after is None or bool(self.differing)


Pairs = list[tuple[ComparedRow, ComparedRow]]
Key = Callable[[ComparedRow], Hashable]


class ViewComparison:
    """Pairs the stored rows that a view has lost with those that it has won.

    `staying` gives the rows that are in both states and bear on these: it is called only when needed.
    `homes` has the address that each of some others redirects to, or names as canonical.
    """

    def __init__(
        self,
        lost: Sequence[ComparedRow],
        won: Sequence[ComparedRow],
        staying: Callable[[], list[ComparedRow]],
        identity: Identity,
        homes: Mapping[str, str],
        locale: Locale | None,
    ) -> None:
        self._lost, self._won, self._staying = lost, won, cache(staying)
        self._identity, self._homes, self._locale = identity, homes, locale
        self._addresses = [n for n in identity.texts if self._holds_addresses(n)]
        self._wordy = set(identity.texts).intersection(identity.values).difference(self._addresses)
        self._lasting_captions = {row.caption for row in lost} & {row.caption for row in won}
        self._noise: dict[int, set[Hashable]] = {}
        self._countdowns: set[int] = set()

    def successions(self, unchanged: Container[str] = ()) -> list[Succession]:
        """Each won row after the one that it continues, if any; then the rows that are gone.

        The `unchanged` pages were only read another way, as after an upgrade, so a row is known by its place.
        """
        self._learn()
        pairs, lost, won = _paired(self._lost, self._won, pair_equal, self._keys_of_equals())
        if lost and won:
            pairs += self._edited(lost, won, [after for _, after in pairs])
        taken = {row for pair in pairs for row in pair}
        lost, won = (
            [row for row in rows if row.page in unchanged and row not in taken] for rows in (lost, won)
        )
        pairs += pair_unique(lost, won, lambda row: (row.page, row.set_index, row.row_index))[0]
        earlier = {after: before for before, after in pairs}
        continued = set(earlier.values())
        return [
            *(self._succession(earlier.get(after), after) for after in self._won),
            *(Succession(before, None) for before in self._lost if before not in continued),
        ]

    def _holds_addresses(self, n: int) -> bool:
        texts = [text for each in (*self._lost, *self._won) if (text := each.values[n])]
        return n == URL or (bool(texts) and all(map(is_address, texts)))

    def _learn(self) -> None:
        """Finds what changes although the records stay the same, by those that are plainly the same."""
        said = [n for n in self._identity.values if n not in self._addresses]
        keys = [_values_in(said), *([_values_in([n]) for n in self._identity.names[:1]])]
        alike, _, _ = _paired(self._lost, self._won, pair_unique, keys)
        for n in self._addresses:
            self._make_steady(n, alike)
        for n in self._wordy:
            texts = [(old.values[n], new.values[n]) for old, new in alike if old.values[n] != new.values[n]]
            count = sum(has_counted_down(old or "", new or "", self._locale) for old, new in texts)
            if count > 1:
                rows = (*(new for _, new in alike), *self._staying())
                if is_nearly_all(count, sum(bool(age_in(r.values[n] or "", self._locale)) for r in rows)):
                    self._countdowns.add(n)

    def _make_steady(self, n: int, alike: Pairs) -> None:
        """Rewrites the addresses of a column, so that they are equal where they mean the same."""
        rows = (*self._lost, *self._won)
        _rewrite(rows, n, untracked)
        had, has = ({text for each in side if (text := each.values[n])} for side in (self._lost, self._won))
        moves, _, _ = pair_unique(sorted(had - has), sorted(has - had), self._home)
        moved = dict(moves)
        if n == URL:  # Several pages may have merged into one.
            moved = {old: self._homes[old] for old in had - has if self._homes.get(old) in has} | moved

        def sighting(old: str, record: ComparedRow) -> Sighting:
            # A view with a row for each page learns from all its pages together.
            page = "" if self._identity.is_row_per_page else record.page
            new = untracked((record.values[n] or "").partition(SEPARATOR)[0])
            return Sighting(
                page, (record.set_index, record.row_index), old.partition(SEPARATOR)[0] or new, new
            )

        # Two records that have swapped their addresses have really changed.
        seen = [
            sighting(text, new)
            for old, new in alike
            if (text := old.values[n]) and new.values[n] and (text == new.values[n] or text not in has)
        ]
        noise = noise_in(seen, lambda: (sighting("", each) for each in self._staying() if each.values[n]))
        if n == URL and not self._identity.is_row_per_page and self._identity.is_paginated:
            noise = set()
        self._noise[n] = noise
        _rewrite(self._lost, n, lambda address: moved.get(address, address))
        _rewrite(rows, n, lambda address: steady(address, noise))

    def _home(self, address: str) -> str:
        return self._homes.get(address, address)

    def _keys_of_equals(self) -> Iterator[Key]:
        identity, content = self._identity, _values_in(self._identity.values)

        def ageless(record: ComparedRow) -> Hashable:
            return tuple(self._without_age(n, record) for n in identity.values)

        for said in (content, ageless):
            yield lambda row, said=said: (row.values[URL], row.caption, said(row))  # type: ignore[misc]
            yield lambda row, said=said: (self._place(row), said(row))  # type: ignore[misc]
        yield lambda row: (self._table(row), content(row))

    def _without_age(self, n: int, row: ComparedRow) -> Hashable:
        text = row.values[n]
        if self._written(n, row):
            return ("",)
        age = age_in(text, self._locale) if text and n in self._wordy else None
        return (age.rest,) if age and (age.is_past or n in self._countdowns) else text

    def _written(self, n: int, row: ComparedRow) -> str | None:
        """The relative date from which a typed value was worked out."""
        return row.values[self._identity.written[n]] if n in self._identity.written else None

    def _table(self, row: ComparedRow) -> Hashable:
        """Its table's place on the page. A caption that came or went may only have been reworded."""
        return row.values[URL], row.set_index, row.caption in self._lasting_captions and row.caption

    def _place(self, row: ComparedRow) -> Hashable:
        """What two rows must share to be one."""
        return self._identity.place_of(row.values[URL], row.caption)

    def _edited(self, lost: list[ComparedRow], won: list[ComparedRow], same: list[ComparedRow]) -> Pairs:
        """The pairs among the rows that say something new. `same` are those that only moved."""
        identity = self._identity
        if identity.is_of_cards:
            pairs, lost, won = _paired(lost, won, pair_unique, self._keys_of_cards(same))
        else:
            pairs, lost, won = _paired(lost, won, pair_unique, self._keys_of_rows())
        if identity.link is None or not identity.names:
            return pairs
        # What is sold out often loses its link.
        link, name = identity.link, _values_in(identity.names[:1])
        named, _, _ = pair_unique(lost, won, lambda row: (self._place(row), name(row)))
        return pairs + [(old, new) for old, new in named if not (old.values[link] and new.values[link])]

    def _keys_of_cards(self, same: list[ComparedRow]) -> Iterator[Key]:
        """A card's key is the first of these that no other card has, on any page."""
        staying = self._staying()
        for n, noise in self._noise.items():
            _rewrite(staying, n, lambda address, noise=noise: steady(untracked(address), noise))  # type: ignore[misc]
        link = () if self._identity.link is None else (self._identity.link,)
        names = [n for n in self._identity.names if n not in self._addresses]
        for columns in (link, (*link, *names[:1]), *((*link, names[0], n) for n in names[1:])):
            key = _values_in(columns)
            uses = Counter(map(key, (*staying, *same)))
            yield lambda row, key=key, uses=uses: _if_free(row, key(row), uses)  # type: ignore[misc]

    def _keys_of_rows(self) -> Iterator[Key]:
        columns = self._identity.key

        def keyed(place: Key, *, across: bool = False) -> Key:
            def key(row: ComparedRow) -> Hashable:
                own = (row.key,) if columns is None else tuple(row.values[n] for n in columns)
                return (place(row), own) if any(own) or not (own or across) else id(row)

            return key

        yield keyed(lambda row: (row.values[URL], row.caption))
        yield keyed(self._table)
        yield keyed(self._place, across=True)

    def _succession(self, before: ComparedRow | None, after: ComparedRow) -> Succession:
        if before is None:
            return Succession(None, after)
        differing = (n for n in self._identity.values if self._differ(n, before, after))
        return Succession(before, after, frozenset(differing))

    def _differ(self, n: int, before: ComparedRow, after: ComparedRow) -> bool:
        old, new = before.values[n], after.values[n]
        if new and old != new and (written := self._written(n, before)):
            new = self._written(n, after) or new
            return written != new and not has_only_aged(written, new, self._locale)
        if old == new or n not in self._wordy or old is None or new is None:
            return old != new
        is_countdown = n in self._countdowns and has_counted_down(old, new, self._locale)
        return not (is_countdown or has_only_aged(old, new, self._locale))


def _paired(
    lost: Sequence[ComparedRow],
    won: Sequence[ComparedRow],
    pair: Callable[
        [Sequence[ComparedRow], Sequence[ComparedRow], Key],
        tuple[Pairs, list[ComparedRow], list[ComparedRow]],
    ],
    keys: Iterable[Key],
) -> tuple[Pairs, list[ComparedRow], list[ComparedRow]]:
    """The pairs by one key after another, and what is left of each side."""
    pairs: Pairs = []
    for key in keys:
        found, lost, won = pair(lost, won, key)
        pairs += found
    return pairs, list(lost), list(won)


def _values_in(columns: Sequence[int]) -> Callable[[ComparedRow], tuple[str | None, ...]]:
    return lambda row: tuple(row.values[n] for n in columns)


def _if_free(
    row: ComparedRow, key: tuple[str | None, ...], uses: Counter[tuple[str | None, ...]]
) -> Hashable:
    return key if any(key) and not uses[key] else id(row)


def _rewrite(rows: Iterable[ComparedRow], n: int, change: Callable[[str], str]) -> None:
    for row in rows:
        if text := row.values[n]:
            row.values[n] = SEPARATOR.join(map(change, text.split(SEPARATOR)))
