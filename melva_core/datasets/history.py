"""`history.NAME`: the typed versions of a view's rows. It always has the view's present columns."""

from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, ViewColumn
from melva_core.datasets.diff import LINEAGE
from melva_core.datasets.grouping import TableGroup, TableShape, folded
from melva_core.datasets.names import free_name, quoted
from melva_core.store.lookup import Lookup

_TIMES = ("valid_from", "valid_to")


def note_past_shapes(lookup: Lookup[str], site: str, datasets: Sequence[TableGroup]) -> None:
    """Stores the view of each shape that rows have newly ended with."""
    keys = lookup.rows(
        site,
        """SELECT DISTINCT site, shape FROM _melva.rows ANTI JOIN _melva.past_shapes USING (site, shape)
           WHERE site IN $keys AND shape IS NOT NULL AND extractor <> 'triples'""",
    )
    if not keys:
        return
    known = {shape.key: dataset.view_id for dataset in datasets for shape in dataset.shapes}
    views = [known.get(key) or _likeliest_view(TableShape.parse(key), datasets) for (key,) in keys]
    lookup.connect().execute(
        "INSERT INTO _melva.past_shapes SELECT ?, unnest(?::INTEGER[]), unnest(?)",
        [site, views, [key for (key,) in keys]],
    )


def past_labels(by_view: Lookup[int], view: PublishedView) -> set[str]:
    shapes = by_view.rows(
        view.view_id, "SELECT view_id, shape FROM _melva.past_shapes WHERE view_id IN $keys"
    )
    return {label for (key,) in shapes for label in TableShape.parse(key).labels}


def write_history(
    connection: DuckDBPyConnection, view: PublishedView, columns: Sequence[ViewColumn], typed: str
) -> None:
    """Replaces the view's history by its versions, with the values that the query `typed` has."""
    taken = {*_TIMES, *(column.name for column in columns)}
    names = (free_name([c.name], taken) if c.name in _TIMES else c.name for c in columns)
    selected = ", ".join(f"t{n} AS {quoted(name)}" for n, name in enumerate(names))
    lineage = ", ".join(f"{name} AS {quoted(hidden)}" for name, hidden in LINEAGE.items())
    connection.execute(
        f"""CREATE OR REPLACE TABLE {view.history_table} AS
            SELECT {selected}, valid_from, valid_to, {lineage}
            FROM ({typed}) JOIN (FROM _melva.versions WHERE view_id = {view.view_id}) USING (row_id)
            ORDER BY valid_from, url, member, record_index"""
    )


def _likeliest_view(shape: TableShape, datasets: Iterable[TableGroup]) -> int | None:
    """The view with most of the labels of a shape that no build has seen, as in a migrated database."""
    if shape.template:
        return next((d.view_id for d in datasets if d.shapes[0].template == shape.template), None)
    labels = set(map(folded, shape.labels))

    def match(other: TableShape) -> tuple[int, bool, bool, int]:
        shared = len(labels.intersection(map(folded, other.labels)))
        return (
            shared,
            other.layout == shape.layout,
            other.caption == shape.caption,
            shared - len(other.labels),
        )

    # The first format did not keep whether an ended record had stood in a row or in a column.
    layouts = (shape.layout,) if shape.layout in ("matrix", "records") else ("horizontal", "vertical")
    offers = [(match(other), d.view_id) for d in datasets if d.layout in layouts for other in d.shapes]
    (shared, *_), view_id = max(offers, key=lambda offer: offer[0], default=((0,), None))
    return view_id if 2 * shared > len(labels) else None
