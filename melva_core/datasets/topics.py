"""`topics.TOPIC`: the records of several sites as one view, with the columns that they share by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import (
    PublishedView,
    ViewColumn,
    columns_by_view,
    in_database,
    published_views,
)
from melva_core.datasets.names import identifier, quoted
from melva_core.datasets.types.profile import literal

_OWN_NAMES = ("site", "match_id")
_IDENTIFIER = re.compile(r"(gtin|isbn|ean|upc)_?\d*")  # All of these are GTINs.
_FAMILIES = {"integer": "number", "decimal": "number", "money": "number", "quantity": "number"}
_FAMILIES |= {"timestamp": "date"}


class TopicPart(NamedTuple):
    """A view whose rows belong to a topic."""

    view: PublishedView
    columns: Mapping[str, ViewColumn]


class TopicView:
    def __init__(self, name: str, views: Sequence[Sequence[TopicPart]]) -> None:
        """`views` has for each site its main view, and then the lists that may hold more of the same."""
        self.name = name
        mains = [main for main, *_ in views]
        shared = _shared_names(mains)
        # A list that lacks a shared column is about something else, as a shop's news are.
        self.parts = [
            part
            for main, *others in views
            for part in (main, *others)
            if all(name in part.columns for name in shared if name in main.columns)
        ]
        self._families = {name: _common_family(name, mains) for name in shared}

    def query(self) -> str:
        """A record that two lists of a site link to comes from the first of them."""
        queries = []
        for n, part in enumerate(self.parts):
            conditions = ["NOT r.is_total"] if part.view.has_totals and "is_total" in part.columns else []
            conditions += (
                f"NOT EXISTS (FROM {earlier.view.table} e WHERE e.link = r.link)"
                for earlier in self.parts[:n]
                if earlier.view.site == part.view.site and "link" in earlier.columns.keys() & part.columns
            )
            values = ", ".join(f"{sql} AS {quoted(name)}" for name, sql in self.values(part, "r").items())
            queries.append(
                f"SELECT {values} FROM {part.view.table} r WHERE {' AND '.join(conditions) or 'true'}"
            )
        return " UNION ALL ".join(queries)

    def values(self, part: TopicPart, row: str) -> dict[str, str]:
        """SQL for each of the topic's columns, from a `row` of the part."""
        values = {"site": literal(part.view.site)}
        for name, family in self._families.items():
            value = f"{row}.{quoted(name)}"
            if name not in part.columns or self._is_left_out(part, name):
                value = "NULL"
            values[name] = f"{value}::VARCHAR" if family == "text" else value
        codes = [
            _gtin(f"{row}.{name}[1]" if column.type.endswith("[]") else f"{row}.{name}")
            for name, column in sorted(part.columns.items())
            if _IDENTIFIER.fullmatch(name)
        ]
        return values | {"match_id": f"coalesce({', '.join([*codes, 'NULL::VARCHAR'])})"}

    def gaps(self, site: str) -> Iterator[str]:
        """Tells of the site's columns that the topic cannot take."""
        for part in (part for part in self.parts if part.view.site == site):
            for name in (name for name in self._families if name in part.columns):
                if self._is_left_out(part, name):
                    yield (
                        f"topics.{self.name} has no {name} for data.{part.view.name}, where it is"
                        f" {part.columns[name].type}, unlike on the other sites. A contract can set its type"
                    )

    def _is_left_out(self, part: TopicPart, name: str) -> bool:
        column, family = part.columns[name], self._families[name]
        return _family(column) != family and not (family == "text" and _family(column) == "number")


def topic_views(connection: DuckDBPyConnection) -> dict[str, TopicView]:
    """Those of the topics that have a view, by their names in SQL."""
    named = connection.execute(
        """SELECT site, settings->>'topic' AS topic FROM _melva.view_settings
           WHERE topic IS NOT NULL ORDER BY site"""
    ).fetchall()
    if not named:
        return {}
    rows = dict(connection.execute("SELECT view_id, row_count FROM _melva.views").fetchall())
    views = sorted(published_views(connection), key=lambda view: -rows[view.view_id])
    topics: dict[str, list[list[TopicPart]]] = defaultdict(list)
    chosen = {site: _chosen([view for view in views if view.site == site], rows) for site, _ in named}
    columns = columns_by_view(connection, chain(*chosen.values()))
    for site, topic in named:
        parts = [TopicPart(view, {c.name: c for c in columns[view.view_id]}) for view in chosen[site]]
        if parts := [part for part in parts if part.columns]:
            topics[topic_name(topic)].append(parts)
    return {name: TopicView(name, sites) for name, sites in topics.items()}


def topic_name(topic: str) -> str:
    return identifier(topic, "topic")


def publish_topics(connection: DuckDBPyConnection) -> list[TopicView]:
    """Replaces them all, as they are only queries."""
    topics = list(topic_views(connection).values())
    schema = in_database(connection, "topics")
    old = """SELECT view_name FROM duckdb_views()
             WHERE database_name = current_database() AND schema_name = 'topics'"""
    for (name,) in connection.execute(old).fetchall():
        connection.execute(f"DROP VIEW {schema}.{quoted(name)}")
    for topic in topics:
        connection.execute(f"CREATE VIEW {schema}.{quoted(topic.name)} AS {topic.query()}")
    return topics


def _chosen(views: Sequence[PublishedView], rows: Mapping[int, int]) -> list[PublishedView]:
    """A site's entities, unless its lists have far more rows; else its lists or its largest table."""
    entities, lists, tables = (
        [v for v in views if v.kind == kind] for kind in ("entities", "list", "tables")
    )
    if entities and not (lists and rows[lists[0].view_id] > 2 * rows[entities[0].view_id]):
        return entities
    # A size chart does not outdo a shop's cards, but a price list outdoes its few teasers.
    is_tabular = tables and not (lists and rows[tables[0].view_id] <= 4 * rows[lists[0].view_id])
    return tables[:1] if is_tabular else lists


def _shared_names(mains: Sequence[TopicPart]) -> list[str]:
    """Those of two sites or more, so that a further site takes none away, with their units and currencies."""
    uses = Counter(name for part in mains for name in part.columns if name not in (*_OWN_NAMES, "is_total"))
    shared = {name for name, count in uses.items() if count >= min(2, len(mains))}
    for part in mains:
        fields = {c.field for c in part.columns.values() if c.is_main and c.name in shared}
        shared |= {
            c.name for c in part.columns.values() if c.field in fields and c.suffix in ("_currency", "_unit")
        }
    shared |= {"currency"} if "price" in shared else set()
    return [name for name in uses if name in shared]


def _family(column: ViewColumn) -> str:
    """The columns of one family go into one with no value changed."""
    return _FAMILIES.get(column.kind, column.kind) + ("[]" if column.type.endswith("[]") else "")


def _common_family(name: str, mains: Sequence[TopicPart]) -> str:
    """Left to itself, a union makes text of prices beside text, and "10" then sorts before "9"."""
    columns = [part.columns[name] for part in mains if name in part.columns]
    if {column.kind for column in columns} == {"text", "integer"}:  # Codes, all digits on some sites.
        return "text"
    uses = Counter(map(_family, columns))
    return max(uses, key=lambda family: (not family.startswith("text"), uses[family], "[]" not in family))


def _gtin(value: str) -> str:
    """SQL for a GTIN or an ISBN in thirteen digits, or fourteen if it has them. NULL for anything else."""
    code = f"regexp_replace(upper({value}::VARCHAR), '[\\s\\p{{Pd}}\\p{{Cf}}]', '', 'g')"
    # An ISBN of ten is that of thirteen without its 978, and with another check digit.
    weighted = " + ".join(f"{3 - 2 * (n % 2)} * substr({code}, {n + 1}, 1)::INTEGER" for n in range(9))
    return f"""CASE
        WHEN regexp_full_match({code}, '(0+|1+|9+)') THEN NULL
        WHEN regexp_full_match({code}, '[0-9]{{9}}[0-9X]')
            THEN '978' || substr({code}, 1, 9) || ((10 - (38 + {weighted}) % 10) % 10)::VARCHAR
        WHEN regexp_full_match({code}, '[1-9][0-9]{{13}}') THEN {code}
        WHEN regexp_full_match({code}, '[0-9]{{8}}|[0-9]{{11,14}}')
            THEN lpad(ltrim({code}, '0'), 13, '0') END"""
