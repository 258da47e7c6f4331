"""`history.NAME`: the typed versions of a view's rows. It is derived, so it always has the view's types."""

from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import Column, View
from melva_core.datasets.grouping import Shape, TableGroup, folded
from melva_core.datasets.moves import HOMES
from melva_core.datasets.names import free_name, quoted
from melva_core.store.diff import Identity

_TIMES = ("valid_from", "valid_to")


def note_past_shapes(connection: DuckDBPyConnection, site: str, datasets: Sequence[TableGroup]) -> None:
    """Stores the view of each shape that rows have newly ended with."""
    keys = connection.execute(
        """SELECT DISTINCT shape FROM _melva.rows ANTI JOIN _melva.past_shapes USING (site, shape)
           WHERE site = ? AND shape IS NOT NULL AND extractor <> 'triples'""",
        [site],
    ).fetchall()
    if not keys:
        return
    known = {shape.key: dataset.view_id for dataset in datasets for shape in dataset.shapes}
    views = [known.get(key) or _likeliest_view(Shape.parse(key), datasets) for (key,) in keys]
    connection.execute(
        "INSERT INTO _melva.past_shapes SELECT ?, unnest(?::INTEGER[]), unnest(?)",
        [site, views, [key for (key,) in keys]],
    )


def past_labels(connection: DuckDBPyConnection, view: View) -> set[str]:
    query = "SELECT shape FROM _melva.past_shapes WHERE view_id = ?"
    shapes = connection.execute(query, [view.view_id]).fetchall()
    return {label for (key,) in shapes for label in Shape.parse(key).labels}


def write_history(
    connection: DuckDBPyConnection, view: View, columns: Sequence[Column], identity: Identity | None
) -> None:
    """Replaces the view's history by the rows in `built`, and with an `identity` by those in `past` too."""
    taken = {*_TIMES, *(column.name for column in columns)}
    names = (free_name([c.name], taken) if c.name in _TIMES else c.name for c in columns)
    selected = ", ".join(f"t{n} AS {quoted(name)}" for n, name in enumerate(names))
    shown = _as_published(view, "SELECT *, NULL::TIMESTAMP AS valid_to FROM built")
    if identity:
        shown = _with_past(view, columns, identity)
    connection.execute(
        f"""CREATE OR REPLACE TABLE {view.history_table} AS
            SELECT {selected}, since AS valid_from, until AS valid_to
            FROM ({shown})
            ORDER BY since, url, member, record_index""",
        {"site": view.site},
    )


def _with_past(view: View, columns: Sequence[Column], identity: Identity) -> str:
    """Joining versions takes several sorts, so it is spared the rows whose values no past row has."""
    values = ", ".join(["0", *(f"t{n}" for n, column in enumerate(columns) if _is_value(column))])
    has_past = f"hash({values}) IN (SELECT hash({values}) FROM past)"
    related = f"FROM shown WHERE {has_past}"
    joined = _merged(related, columns) if view.kind == "list" else _joined_up(related, columns, identity)
    return f"""WITH shown AS ({_as_published(view, "FROM built UNION ALL BY NAME FROM past")})
               FROM shown WHERE NOT {has_past} UNION ALL BY NAME FROM ({joined})"""


def _as_published(view: View, versions: str) -> str:
    """Moves each time to the start of the run whose view first showed it, and drops what none showed."""
    return f"""
        WITH runs AS (
            SELECT started_at, min(started_at) FILTER (is_shown) OVER (ORDER BY run_id DESC) AS moment
            FROM (SELECT *, run_id = max(run_id) OVER () OR status <> 'interrupted' AND run_id NOT IN (
                         SELECT run_id FROM _melva.holds WHERE view_id = {view.view_id}) AS is_shown
                  FROM _melva.runs WHERE list_contains(sites, $site))
        ), versions AS NOT MATERIALIZED ({versions}), times AS (
            SELECT time, moment FROM (SELECT DISTINCT unnest([valid_from, valid_to]) AS time FROM versions)
            ASOF JOIN runs ON time >= started_at)
        SELECT v.*, coalesce(first.moment, valid_from) AS since, last.moment AS until FROM versions v
        LEFT JOIN times first ON first.time = valid_from LEFT JOIN times last ON last.time = valid_to
        WHERE since IS DISTINCT FROM until"""


def _joined_up(versions: str, columns: Sequence[Column], identity: Identity) -> str:
    """Makes one version of those that have the same values and follow each other, as a moved row's do."""
    values = [f"t{n}" for n, column in enumerate(columns) if _is_value(column)]
    values.append(r"regexp_replace(caption, '\d', '', 'g')" if identity.is_paginated else "caption")
    if not identity.spans_pages:
        values.append("coalesce(home, url)")
    return f"""
        WITH alike AS (
            SELECT *, dense_rank() OVER (ORDER BY {", ".join(values)}) AS same
            FROM ({versions}) LEFT JOIN ({HOMES}) USING (url)
        ), starts AS (
            SELECT same, since AS moment, row_number() OVER (PARTITION BY same, since) AS twin FROM alike
        ), ends AS (
            SELECT * EXCLUDE (since), until AS moment, row_number() OVER (PARTITION BY same, until) AS twin
            FROM alike
        )
        SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY same ORDER BY moment NULLS LAST) AS turn
                       FROM ends ANTI JOIN starts USING (same, moment, twin))
        JOIN (SELECT same, moment AS since, row_number() OVER (PARTITION BY same ORDER BY moment) AS turn
              FROM starts ANTI JOIN ends USING (same, moment, twin)) USING (same, turn)"""


def _merged(versions: str, columns: Sequence[Column]) -> str:
    """Likewise for cards, whose versions may also overlap, as a record may stand on several pages."""
    values = ", ".join(f"t{n}" for n, column in enumerate(columns) if _is_value(column))
    return f"""
        WITH twins AS (
            SELECT *, coalesce(until, 'infinity') AS ends,
                   row_number() OVER (PARTITION BY {values}, url, since, until) AS twin FROM ({versions})
        ), alike AS (
            SELECT *, dense_rank() OVER (ORDER BY {values}, twin) AS same FROM twins
        ), gaps AS (
            SELECT *, since > max(ends) OVER (PARTITION BY same ORDER BY since, ends
                                              ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS has_gap
            FROM alike
        ), spans AS (
            SELECT *, count(*) FILTER (has_gap) OVER (PARTITION BY same ORDER BY since) AS span FROM gaps
        )
        SELECT * REPLACE (min(since) OVER (PARTITION BY same, span) AS since) FROM spans
        QUALIFY row_number() OVER (PARTITION BY same, span ORDER BY ends DESC, member) = 1"""


def _is_value(column: Column) -> bool:
    """A link that changes under the same text is kept up to date, but makes no new version."""
    return column.name == "subject" if column.field is None else not column.is_link


def _likeliest_view(shape: Shape, datasets: Iterable[TableGroup]) -> int | None:
    """The view with most of the labels of a shape that no build has seen, as in a migrated database."""
    if shape.template:
        return next((d.view_id for d in datasets if d.shapes[0].template == shape.template), None)
    labels = set(map(folded, shape.labels))

    def match(other: Shape) -> tuple[int, bool, int]:
        shared = len(labels.intersection(map(folded, other.labels)))
        return shared, other.caption == shape.caption, shared - len(other.labels)

    offers = [(match(other), d.view_id) for d in datasets if d.layout == shape.layout for other in d.shapes]
    (shared, *_), view_id = max(offers, key=lambda offer: offer[0], default=((0, False, 0), None))
    return view_id if 2 * shared > len(labels) else None
