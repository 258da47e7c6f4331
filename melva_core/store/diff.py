"""Pairs new rows with the old ones that they continue: by content or by key, and in linear time."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
StoredRow = dict[str, Any]  # With the columns of `_melva.rows`, and its `caption`.
StoredField = dict[str, Any]  # One of a row's `fields`.
RowPair = tuple[StoredRow | None, StoredRow | None]  # Before and after.

_DENSE_LAYOUTS = ("horizontal", "vertical")


def pair_in_page(
    old: Sequence[StoredRow], new: Sequence[StoredRow], captions: Iterable[str | None] = ()
) -> Iterator[RowPair]:
    """Pairs the rows of one page. No view is known yet, so a row's first field stands in for its key.

    `captions` are those of its rows that have been paired already.
    """
    lasting = {*captions, *{row["caption"] for row in old} & {row["caption"] for row in new}}

    def place(row: StoredRow) -> Hashable:
        """A caption that came or went may only have been reworded."""
        return row["layout"], row["caption"] in lasting and row["caption"]

    def key(row: StoredRow) -> Hashable:
        if row["layout"] == "entity":
            return ()
        first = row["fields"][0] if row["fields"] else {"name": None, "text": None}
        return row["key"] or (first["name"], row["layout"] == "vertical" or first["text"])

    return _successions(
        old,
        new,
        equal=[lambda row: (row["caption"], content(row)), lambda row: (place(row), content(row))],
        edited=[lambda row: (place(row), key(row)), lambda row: (place(row), row["set_index"], key(row))],
    )


def stated(row: StoredRow | None) -> list[StoredField]:
    """The fields that count. An empty cell of a matrix is no record, nor is what a card lacks."""
    if row is None:
        return []
    return [each for each in row["fields"] if each["text"] is not None or row["layout"] in _DENSE_LAYOUTS]


def content(row: StoredRow) -> Hashable:
    """Equal for rows that say the same. An entity's key is only the address of its page."""
    fields = frozenset((field["name"], field["text"]) for field in stated(row))
    return row["layout"], row["label"], row["layout"] != "entity" and row["key"], fields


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


def pair_unique(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """Like `pair_equal`, but a key that either side has twice pairs nothing."""
    uses = Counter(map(key, old)) | Counter(map(key, new))
    return pair_equal(old, new, lambda item: own if uses[own := key(item)] == 1 else id(item))


def _successions(
    old: Sequence[StoredRow],
    new: Sequence[StoredRow],
    equal: Iterable[Callable[[StoredRow], Hashable]],
    edited: Iterable[Callable[[StoredRow], Hashable]],
) -> Iterator[RowPair]:
    """Each new row after the old one that it continues, if any; then the old rows that are gone."""
    predecessors: dict[int, StoredRow] = {}
    lost, won = list(old), list(new)
    for pair, keys in ((pair_equal, equal), (pair_unique, edited)):
        for key in keys:
            pairs, lost, won = pair(lost, won, key)
            predecessors |= {id(after): before for before, after in pairs}
    yield from ((predecessors.get(id(row)), row) for row in new)
    yield from ((row, None) for row in lost)
