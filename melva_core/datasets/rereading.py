"""The pages that did not change, so that their rows can differ only by being read another way."""

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView

_EXTRACTORS = {"tables": "tables", "list": "lists", "entities": "triples"}


def unchanged_pages(connection: DuckDBPyConnection, view: PublishedView) -> set[str]:
    """Those whose content is what it was when the view was last published."""
    return _unchanged_since(connection, _EXTRACTORS[view.kind], _shown_run(connection, view))


def upgraded_pages(connection: DuckDBPyConnection, view: PublishedView) -> set[str]:
    """Those that are as an earlier Melva read them, if the view is now taking over what this one reads.

    It does so on its first build since the upgrade, and in the expansion that follows the first refresh.
    """
    [(last_old, refreshes)] = connection.execute(
        """SELECT last_old,
                  count(*) FILTER (run_id > last_old AND flow = 'site-refresh' AND status <> 'interrupted')
           FROM _melva.runs, (
               SELECT max(run_id) AS last_old FROM _melva.runs
               WHERE reader IS DISTINCT FROM (SELECT reader FROM _melva.runs ORDER BY run_id DESC LIMIT 1))
           GROUP BY last_old"""
    ).fetchall()
    shown = _shown_run(connection, view)
    if last_old is None or not (refreshes <= 1 or 0 < shown <= last_old):
        return set()
    # Every page has been read for tables, also one that only now gives an item.
    return _unchanged_since(connection, "tables", min(shown or last_old, last_old))


def _shown_run(connection: DuckDBPyConnection, view: PublishedView) -> int:
    if view.shown_run is not None:
        return view.shown_run
    [(logged,)] = connection.execute("SELECT coalesce(logged_run, 0) FROM _melva.sites").fetchall()
    return int(logged)


def _unchanged_since(connection: DuckDBPyConnection, extractor: str, run_id: int) -> set[str]:
    query = f"SELECT url FROM _melva.extractions WHERE extractor = ? AND coalesce(content_in, 0) <= {run_id}"
    return {url for (url,) in connection.execute(query, [extractor]).fetchall()}
