"""Writes the lines of `changes` for the successions that the comparison has found."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.store.packing import to_arrow
from melva_core.store.schema import RECORD

_TURNS = {"turn": pa.int32(), "site": pa.string(), "view_id": pa.int32(), "run_id": pa.int64()}
_TURNS |= {"changed_at": pa.timestamp("us")}
_CARD = """concat('{', array_to_string([
    concat(to_json(coalesce(($new_names::VARCHAR[])[list_position($labels::VARCHAR[], f.name)], f.name)),
        ': ', if(f.cell IS NULL OR f.text IS NULL, coalesce(to_json(f.text)::VARCHAR, 'null'),
        '[' || array_to_string([to_json(g.text)::VARCHAR FOR g IN fields IF g.name = f.name], ', ') || ']'))
    FOR f IN fields IF coalesce(f.cell, 0) = 0], ', '), '}')::JSON"""
_TRIPLE = "json_object('subject', label, 'object', v.text)"

# The values of both sides of each succession are paired: equal ones first, then a name's only ones.
_LINKED = """
    WITH numbered AS (
        SELECT *,
            row_number() OVER (PARTITION BY turn, position, is_after, slot, text ORDER BY place) AS twin
        FROM facts WHERE is_pair
    ), marked AS (
        SELECT *, count(*) OVER (PARTITION BY turn, position, slot, text, twin) = 2 AS stays FROM numbered
    ), counted AS (
        SELECT *, count(*) OVER (PARTITION BY turn, position, name, stays, is_after) AS rivals FROM marked
    )
    SELECT * EXCLUDE (twin, stays, rivals), CASE
        WHEN stays THEN [slot, text, twin::VARCHAR]
        WHEN max(rivals) OVER (PARTITION BY turn, position, name, stays) = 1 THEN [name]
        ELSE [is_after::VARCHAR, place::VARCHAR] END AS link
    FROM counted"""


class _Terms(NamedTuple):
    """How the lines of a view are written."""

    kind: str
    is_melted: bool
    names: tuple[tuple[str, str], ...]
    upgraded: frozenset[str]


class ChangeLog:
    """Gathers the successions of many views, as those with the same terms take one statement together.

    Each view's comparison for one run is a turn. Their lines go to the copy's table `changes`.
    """

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self._turns: list[tuple[PublishedView, int, datetime, _Terms]] = []
        connection.execute(
            """CREATE TABLE _melva.successions (
                   turn INTEGER, position BIGINT, before BIGINT, after BIGINT, same VARCHAR[])"""
        )

    def add(
        self,
        view: PublishedView,
        run_id: int,
        at: datetime,
        names: Mapping[str, str],
        upgraded: Collection[str],
    ) -> None:
        """Takes the changes in the table `successions`. `names` has those that seeds give to some labels.

        What only comes or goes on the `upgraded` pages has no line, as the site has not added or removed it.
        """
        self._connection.execute(
            f"""INSERT INTO _melva.successions
                SELECT {len(self._turns)}, position, before, after, same FROM successions WHERE is_change"""
        )
        terms = _Terms(view.kind, view.layout in ("matrix", None), tuple(names.items()), frozenset(upgraded))
        self._turns.append((view, run_id, at, terms))

    def write(self, shown: Container[int]) -> None:
        """Only for these views."""
        alike = defaultdict(list)
        for turn, (view, run_id, at, terms) in enumerate(self._turns):
            if view.view_id in shown:
                alike[terms].append((turn, view.site, view.view_id, run_id, at))
        for terms, turns in alike.items():
            self._connection.register("turns", to_arrow(turns, _TURNS))
            _write_lines(self._connection, terms)


def _write_lines(connection: DuckDBPyConnection, terms: _Terms) -> None:
    """A record or a card is one line. A matrix's row and an entity have one for each differing value."""
    kind, is_melted, names = terms.kind, terms.is_melted, dict(terms.names)
    entity, fact = {"tables": ("record", RECORD), "list": ("card", _CARD), "entities": ("triple", _TRIPLE)}[
        kind
    ]
    values = (
        "unnest(fields) AS v, generate_subscripts(fields, 1) AS place"
        if is_melted
        else "fields[1] AS v, 1 AS place"
    )
    facts = f"""
        SELECT turn, position, is_after, is_pair, place, url, set_index, {fact} AS fact,
               v.name AS name, coalesce(v.heading, v.name) AS slot, v.text AS text
        FROM (SELECT *, {values} FROM (
                  SELECT turn, view_id, position, same, before IS NOT NULL AND after IS NOT NULL AS is_pair,
                         unnest([before, after]) AS row_id, unnest([false, true]) AS is_after
                  FROM _melva.successions JOIN turns USING (turn))
              JOIN (FROM _melva.view_rows WHERE row_id IN (  -- Which spares reading the others' fields.
                  SELECT unnest([before, after]) FROM _melva.successions)) USING (view_id, row_id))
        {"WHERE v.text IS NOT NULL AND list_contains(same, v.name) IS NOT TRUE" if is_melted else ""}"""
    linked = _LINKED if is_melted else "SELECT *, 0 AS link FROM facts WHERE is_pair"
    connection.execute(
        f"""INSERT INTO _melva.changes BY NAME
            WITH facts AS NOT MATERIALIZED ({facts}), lines AS (
                SELECT turn, position, place, url, set_index, name,
                       if(is_after, NULL, fact) AS before, if(is_after, fact, NULL) AS after
                FROM facts WHERE NOT is_pair
                UNION ALL
                SELECT turn, position, arg_max(place, is_after), arg_max(url, is_after),
                       arg_max(set_index, is_after), arg_max(name, is_after),
                       any_value(fact) FILTER (NOT is_after) AS before,
                       any_value(fact) FILTER (is_after) AS after
                FROM ({linked}) GROUP BY turn, position, link
                {"HAVING before::VARCHAR IS DISTINCT FROM after::VARCHAR" if is_melted else ""})
            SELECT turn, run_id, changed_at, site, url,
                   '{entity}' AS entity,
                   {"set_index" if kind == "tables" else "NULL"} AS table_index,
                   {"name" if kind == "entities" else "NULL"} AS relation,
                   CASE WHEN before IS NULL THEN 'added' WHEN after IS NULL THEN 'removed' ELSE 'changed' END
                       AS kind, before, after
            FROM lines JOIN turns USING (turn)
            WHERE kind = 'changed' OR url NOT IN (SELECT unnest($upgraded::VARCHAR[]))
            ORDER BY turn, position, after IS NULL, place""",
        {"upgraded": list(terms.upgraded)}
        | ({"labels": list(names), "new_names": list(names.values())} if kind == "list" else {}),
    )
