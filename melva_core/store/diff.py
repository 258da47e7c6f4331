"""Which of a page's new records are which of its old ones. They are matched by content, not by place."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from typing import NamedTuple

Fields = frozenset[tuple[str, str | None]]
_MOST_COMPARISONS = 250_000  # Beyond this, edited records are paired by their key alone.


class StoredRecord(NamedTuple):
    identity: int
    table: int
    data: str  # JSON.


class Match(NamedTuple):
    old: int
    new: int
    same: bool


class _Record(NamedTuple):
    identity: int
    fields: Fields
    key: Hashable  # The first field; in a matrix, the row and the column.
    is_measurement: bool


def match_records(old: list[StoredRecord], new: list[StoredRecord]) -> Iterator[Match]:
    """Records in no match were removed, or added."""
    for before, after in _paired_tables(_tables(old), _tables(new)):
        same, before, after = _pair_equal(before, after, lambda record: record.fields)
        yield from (Match(one.identity, other.identity, True) for one, other in same)
        yield from (
            Match(one.identity, other.identity, False) for one, other in _edited(before, after, not same)
        )


def _tables(records: list[StoredRecord]) -> list[list[_Record]]:
    tables: dict[int, list[_Record]] = defaultdict(list)
    for identity, table, data in records:
        fields = json.loads(data)
        items, in_matrix = tuple(fields.items()), list(fields) == ["row", "column", "value"]
        tables[table].append(_Record(identity, frozenset(items), items[: 1 + in_matrix], in_matrix))
    return list(tables.values())


def _paired_tables(
    old: list[list[_Record]], new: list[list[_Record]]
) -> Iterator[tuple[list[_Record], list[_Record]]]:
    """By the share of fields in common, then by labels, then by nearness of place."""
    old_fields, new_fields = (
        [{f for record in t for f in record.fields} for t in tables] for tables in (old, new)
    )
    old_labels, new_labels = (
        [{key for key, _ in each} for each in fields] for fields in (old_fields, new_fields)
    )
    offers = [
        (-_overlap(old_fields[i], new_fields[j]), -labels, abs(i - j), i, j)
        for i in range(len(old))
        for j in range(len(new))
        if (labels := _overlap(old_labels[i], new_labels[j])) >= 0.3
    ]
    return ((old[i], new[j]) for i, j in _greedily(offers))


def _edited(old: list[_Record], new: list[_Record], whole_table: bool) -> list[tuple[_Record, _Record]]:
    if whole_table and len(old) == len(new) == 1 and not old[0].is_measurement:
        return [(old[0], new[0])]
    if len(old) * len(new) > _MOST_COMPARISONS or any(record.is_measurement for record in new[:1]):
        return _pair_equal(old, new, lambda record: record.key)[0]
    offers = [
        (-shared, one.key != other.key, abs(i - j), i, j)
        for i, one in enumerate(old)
        for j, other in enumerate(new)
        if 2 * (shared := len(one.fields & other.fields)) >= len(other.fields) or one.key == other.key
    ]
    return [(old[i], new[j]) for i, j in _greedily(offers)]


def _pair_equal(
    old: list[_Record], new: list[_Record], key: Callable[[_Record], Hashable]
) -> tuple[list[tuple[_Record, _Record]], list[_Record], list[_Record]]:
    """The pairs, and what is left of each side."""
    unpaired: dict[Hashable, deque[_Record]] = defaultdict(deque)
    for record in old:
        unpaired[key(record)].append(record)
    pairs = [(equal.popleft(), record) for record in new if (equal := unpaired.get(key(record)))]
    used_old, used_new = {one.identity for one, _ in pairs}, {other.identity for _, other in pairs}
    return (
        pairs,
        [r for r in old if r.identity not in used_old],
        [r for r in new if r.identity not in used_new],
    )


def _greedily(offers: Sequence[tuple[float, float, int, int, int]]) -> Iterator[tuple[int, int]]:
    used_old, used_new = set(), set()
    for *_, i, j in sorted(offers):
        if i not in used_old and j not in used_new:
            used_old.add(i)
            used_new.add(j)
            yield i, j


def _overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / len(one | other)
