"""Pairs a page's new rows with its old ones: by key where they have one, else by content, never by place."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_MOST_COMPARISONS = 250_000  # Beyond this, edited rows are paired by their first field alone.


class Comparable(NamedTuple):
    """What pairing needs to know of a row."""

    position: int  # Among the page's old rows, or its new ones.
    set_index: int
    key: str | None
    fields: frozenset[tuple[str, str | None]]
    first: Hashable


Rows = list[Comparable]


def pair_rows(old: Rows, new: Rows) -> Iterator[tuple[int, int]]:
    """The positions of each old row and its successor. Rows in no pair were removed, or added."""
    for before, after in _pair_sets(_by_set(old), _by_set(new)):
        same, before, after = pair_equal(before, after, lambda row: (row.key, row.fields))
        keyed = pair_equal([row for row in before if row.key is not None], after, lambda row: row.key)[0]
        before, after = ([row for row in rows if row.key is None] for rows in (before, after))
        for one, other in (*same, *keyed, *_pair_edited(before, after, whole_set=not same)):
            yield one.position, other.position


def pair_equal(
    old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """The pairs with equal keys, and what is left of each side, in order."""
    left = dict(enumerate(old))
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for position, item in left.items():
        waiting[key(item)].append(position)
    pairs, unpaired = [], []
    for item in new:
        if equal := waiting.get(key(item)):
            pairs.append((left.pop(equal.popleft()), item))
        else:
            unpaired.append(item)
    return pairs, list(left.values()), unpaired


def _by_set(rows: Rows) -> list[Rows]:
    sets: dict[int, Rows] = defaultdict(list)
    for row in rows:
        sets[row.set_index].append(row)
    return list(sets.values())


def _pair_sets(old: list[Rows], new: list[Rows]) -> list[tuple[Rows, Rows]]:
    """Equal ones first; then by the share of fields in common, by columns, and by nearness of place."""
    same, old, new = pair_equal(old, new, lambda rows: tuple((row.key, row.fields) for row in rows))
    old_sets, new_sets = (list(map(_contents, sets)) for sets in (old, new))
    offers = [
        (-_overlap(old_fields, new_fields), -columns, abs(i - j), i, j)
        for i, (old_fields, old_columns, old_keys) in enumerate(old_sets)
        for j, (new_fields, new_columns, new_keys) in enumerate(new_sets)
        if (columns := _overlap(old_columns, new_columns)) >= 0.3 or old_keys & new_keys
    ]
    return same + [(old[i], new[j]) for i, j in _greedily(offers)]


def _contents(rows: Rows) -> tuple[set[object], set[str], set[str]]:
    """The fields, the columns and the keys of a record set."""
    fields = {field for row in rows for field in row.fields}
    keys = {row.key for row in rows if row.key is not None}
    return {*fields, *keys}, {column for column, _ in fields}, keys


def _pair_edited(old: Rows, new: Rows, *, whole_set: bool) -> list[tuple[Comparable, Comparable]]:
    if whole_set and len(old) == len(new) == 1:
        return [(old[0], new[0])]
    if len(old) * len(new) > _MOST_COMPARISONS:
        return pair_equal(old, new, lambda row: row.first)[0]
    offers = [
        (-shared, one.first != other.first, abs(i - j), i, j)
        for i, one in enumerate(old)
        for j, other in enumerate(new)
        if 2 * (shared := len(one.fields & other.fields)) >= len(other.fields) or one.first == other.first
    ]
    return [(old[i], new[j]) for i, j in _greedily(offers)]


def _greedily(offers: Sequence[tuple[float, float, int, int, int]]) -> Iterator[tuple[int, int]]:
    used_old, used_new = set(), set()
    for *_, i, j in sorted(offers):
        if i not in used_old and j not in used_new:
            used_old.add(i)
            used_new.add(j)
            yield i, j


def _overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / (len(one | other) or 1)
