"""Writes the lines of `changes` for the successions that the comparison has found."""

from collections.abc import Collection, Mapping
from datetime import datetime

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.store.schema import RECORD

_CARD = """concat('{', array_to_string([
    concat(to_json(coalesce(($new_names::VARCHAR[])[list_position($labels::VARCHAR[], f.name)], f.name)),
        ': ', if(f.cell IS NULL OR f.text IS NULL, coalesce(to_json(f.text)::VARCHAR, 'null'),
        '[' || array_to_string([to_json(g.text)::VARCHAR FOR g IN fields IF g.name = f.name], ', ') || ']'))
    FOR f IN fields IF coalesce(f.cell, 0) = 0], ', '), '}')::JSON"""
_TRIPLE = "json_object('subject', label, 'object', v.text)"

# The values of both sides of each succession are paired: equal ones first, then a name's only ones.
_LINKED = """
    WITH numbered AS (
        SELECT *, row_number() OVER (PARTITION BY position, is_after, slot, text ORDER BY place) AS twin
        FROM facts WHERE is_pair
    ), marked AS (
        SELECT *, count(*) OVER (PARTITION BY position, slot, text, twin) = 2 AS stays FROM numbered
    ), counted AS (
        SELECT *, count(*) OVER (PARTITION BY position, name, stays, is_after) AS rivals FROM marked
    )
    SELECT * EXCLUDE (twin, stays, rivals), CASE
        WHEN stays THEN [slot, text, twin::VARCHAR]
        WHEN max(rivals) OVER (PARTITION BY position, name, stays) = 1 THEN [name]
        ELSE [is_after::VARCHAR, place::VARCHAR] END AS link
    FROM counted"""


def log_changes(
    connection: DuckDBPyConnection,
    view: PublishedView,
    run_id: int,
    at: datetime,
    names: Mapping[str, str],
    upgraded: Collection[str],
) -> None:
    """Logs the changes in the table `successions`. `names` has those that seeds give to some labels.

    A record or a card is one line. A row of a matrix and an entity have a line for each value that differs.
    What only comes or goes on the `upgraded` pages has none, as the site has neither added nor removed it.
    """
    is_melted = view.layout in ("matrix", None)
    entity, fact = {"tables": ("record", RECORD), "list": ("card", _CARD), "entities": ("triple", _TRIPLE)}[
        view.kind
    ]
    values = (
        "unnest(fields) AS v, generate_subscripts(fields, 1) AS place"
        if is_melted
        else "fields[1] AS v, 1 AS place"
    )
    facts = f"""
        SELECT position, is_after, is_pair, place, url, set_index, {fact} AS fact,
               v.name AS name, coalesce(v.heading, v.name) AS slot, v.text AS text
        FROM (SELECT *, {values} FROM (
                  SELECT position, same, before IS NOT NULL AND after IS NOT NULL AS is_pair,
                         unnest([before, after]) AS row_id, unnest([false, true]) AS is_after
                  FROM successions WHERE is_change)
              JOIN (FROM _melva.view_rows WHERE view_id = {view.view_id}) USING (row_id))
        {"WHERE v.text IS NOT NULL AND list_contains(same, v.name) IS NOT TRUE" if is_melted else ""}"""
    linked = _LINKED if is_melted else "SELECT *, 0 AS link FROM facts WHERE is_pair"
    connection.execute(
        f"""INSERT INTO _melva.changes BY NAME
            WITH facts AS NOT MATERIALIZED ({facts}), lines AS (
                SELECT position, place, url, set_index, name,
                       if(is_after, NULL, fact) AS before, if(is_after, fact, NULL) AS after
                FROM facts WHERE NOT is_pair
                UNION ALL
                SELECT position, arg_max(place, is_after), arg_max(url, is_after),
                       arg_max(set_index, is_after), arg_max(name, is_after),
                       any_value(fact) FILTER (NOT is_after) AS before,
                       any_value(fact) FILTER (is_after) AS after
                FROM ({linked}) GROUP BY position, link
                {"HAVING before::VARCHAR IS DISTINCT FROM after::VARCHAR" if is_melted else ""})
            SELECT {view.view_id} AS view_id, $run AS run_id, $at AS changed_at, $site AS site, url,
                   '{entity}' AS entity,
                   {"set_index" if view.kind == "tables" else "NULL"} AS table_index,
                   {"name" if view.kind == "entities" else "NULL"} AS relation,
                   CASE WHEN before IS NULL THEN 'added' WHEN after IS NULL THEN 'removed' ELSE 'changed' END
                       AS kind, before, after
            FROM lines
            WHERE kind = 'changed' OR url NOT IN (SELECT unnest($upgraded::VARCHAR[]))
            ORDER BY position, after IS NULL, place""",
        {"run": run_id, "at": at, "site": view.site, "upgraded": list(upgraded)}
        | ({"labels": list(names), "new_names": list(names.values())} if view.kind == "list" else {}),
    )
