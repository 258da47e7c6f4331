"""One statement for many small sites or views, as planning it costs far more than their few rows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from duckdb import DuckDBPyConnection

Key = TypeVar("Key", str, int)  # A site's name, or a view's id.
Row = Any  # A tuple of whatever its query selects.
Answers = dict[str, dict[Hashable, list[Row]]]  # By query, and then by its other parameters.

_GROUP_ROWS = 20_000  # This bounds both how long a group holds the file, and how much of it is in memory.
_VIEW_ROWS = 100  # A view costs about as much as so many rows.
_MOST_VARIANTS = 5  # Parameters that differ more often are each site's own, and of no use to the others.


def execute_for(
    connection: DuckDBPyConnection, keys: Collection[Key], query: str, **parameters: object
) -> DuckDBPyConnection:
    """Runs one statement in which `$keys` is a list of these, as in `site IN $keys`."""
    named: dict[str, object] = {f"key{n}": key for n, key in enumerate(keys)}
    listed = ", ".join(f"${name}" for name in named) or "NULL"
    return connection.execute(query.replace("$keys", f"({listed})"), named | parameters)


def insert_rows(connection: DuckDBPyConnection, table: str, rows: Iterable[Sequence[object]]) -> None:
    """In one statement, where `executemany` takes one for each row."""
    if columns := list(map(list, zip(*rows, strict=True))):
        connection.execute(f"INSERT INTO {table} SELECT {', '.join('unnest(?)' for _ in columns)}", columns)


def small_groups(connection: DuckDBPyConnection, sites: Sequence[str]) -> list[list[str]]:
    """The sites in their order. A large one is alone in its group."""
    if len(sites) < 2:
        return [[site] for site in sites]
    query = f"""SELECT site, sum(size) FROM (
                    SELECT site, 1 AS size FROM _melva.rows UNION ALL SELECT site, 1 FROM _melva.addresses
                    UNION ALL SELECT site, {_VIEW_ROWS} FROM _melva.views)
                WHERE site IN $keys GROUP BY site"""
    sizes = dict(execute_for(connection, sites, query).fetchall())
    groups: list[list[str]] = []
    room = 0
    for site in sites:
        size = sizes.get(site, 0) + _VIEW_ROWS
        if size > room:
            groups.append([])
            room = _GROUP_ROWS
        groups[-1].append(site)
        room -= size
    return groups


@dataclass(frozen=True, slots=True)
class Lookup(Generic[Key]):
    """Answers a query about one key, and keeps the answers for those that will be asked about next.

    The query has `$keys`, and gives the key in its first column, which the answer leaves out.
    """

    connect: Callable[[], DuckDBPyConnection]
    company: Callable[[Key], Iterable[Key]]
    answers: dict[Key, Answers] = field(default_factory=dict)

    @classmethod
    def on(cls, connection: DuckDBPyConnection, keys: Collection[Key] = ()) -> Self:
        """What a query reads of these keys must not change once it has been asked."""
        return cls(lambda: connection, lambda _: keys)

    def rows(self, key: Key, query: str, **parameters: Hashable) -> list[Row]:
        return list(self.stream(key, query, **parameters))

    def stream(self, key: Key, query: str, **parameters: Hashable) -> Iterator[Row]:
        """Ask nothing else until it has ended."""
        variant = tuple(parameters.items())

        def known(each: Key) -> dict[Hashable, list[Row]]:
            return self.answers.setdefault(each, {}).setdefault(query, {})

        if variant not in known(key):
            connection = self.connect()
            keys: list[Key] = [key]
            for other in self.company(key):
                if other != key and variant not in known(other) and len(known(other)) < _MOST_VARIANTS:
                    keys.append(other)
            execute_for(connection, keys, query, **parameters)
            if len(keys) == 1:
                while chunk := connection.fetchmany(2048):
                    yield from (row[1:] for row in chunk)
                return
            found = defaultdict(list)
            for row in connection.fetchall():
                found[row[0]].append(row[1:])
            for each in keys:
                known(each)[variant] = found[each]
        yield from known(key)[variant]
