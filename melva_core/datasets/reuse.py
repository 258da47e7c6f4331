"""Spares a large view the typing of its unchanged pages, whose typed rows its history has already."""

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.catalogue import PublishedView
from melva_core.datasets.diff import LINEAGE
from melva_core.datasets.names import quoted
from melva_core.datasets.staging import CURRENT, placed, rows_of
from melva_core.datasets.types.profile import literal
from melva_core.datasets.versions import shown_rows


def rows_to_type(connection: DuckDBPyConnection, view: PublishedView) -> str | None:
    """A query for the current rows on the pages that have changed. None if those are too many.

    A whole page is typed, as a total is known by the rows around it.
    """
    current = rows_of(view, CURRENT)
    [(changed, rows)] = connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE changed_pages AS
                SELECT url FROM _melva.extractions
                    WHERE site = {literal(view.site)} AND changed_in > {view.shown_run}
                UNION SELECT url FROM ({current}) WHERE row_id NOT IN ({shown_rows(view)});
            SELECT count(*) FILTER (url IN (FROM changed_pages)), count(*) FROM ({current})"""
    ).fetchall()
    is_few = changed <= limits.RETYPED_SHARE * rows
    return f"FROM ({current}) WHERE url IN (FROM changed_pages)" if is_few else None


def add_kept_rows(connection: DuckDBPyConnection, view: PublishedView, width: int) -> bool:
    """Adds the rows of the other pages to `built`, and fills `past`. `width` is the number of columns.

    It does nothing, and returns False, if a row that was typed before has now come out otherwise.
    """
    values = ", ".join(f"t{n}" for n in range(width))
    kept = f"""SELECT {quoted(LINEAGE["row_id"])} AS row_id, valid_to AS ended, {values}
               FROM {view.history_table} history({values})"""
    if connection.execute(
        f"""SELECT row_id, {values} FROM built WHERE row_id IN ({shown_rows(view)})
            EXCEPT SELECT * EXCLUDE (ended) FROM ({kept})
                WHERE ended IS NULL AND row_id IN (SELECT row_id FROM built) LIMIT 1"""
    ).fetchall():
        return False
    names = connection.sql(f"FROM {view.table}").columns
    # The labels of the kept totals are among the view's already.
    total = f"if(t{names.index('is_total')}, $label, NULL)" if view.has_totals else "NULL"
    current, past = rows_of(view, CURRENT), rows_of(view, f"NOT ({CURRENT})")
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE past AS
                SELECT member, record_index, url, caption, row_id, {values}
                FROM ({placed(view, past)}) JOIN (SELECT DISTINCT ON (row_id) * FROM ({kept})
                    WHERE row_id IN (SELECT row_id FROM ({past}))) USING (row_id);
            CREATE OR REPLACE TEMP TABLE built AS
                SELECT member, record_index, url, caption, row_id, total, {values}
                FROM ({placed(view, current)}) JOIN (
                    SELECT row_id, total, {values} FROM built
                    UNION ALL SELECT row_id, {total}, {values} FROM ({kept})
                    WHERE ended IS NULL AND row_id NOT IN (SELECT row_id FROM built)) USING (row_id)
                ORDER BY member, record_index""",
        {"label": min(view.total_labels or [""])} if view.has_totals else {},
    )
    connection.execute(
        f"""DELETE FROM _melva.misfits WHERE view_id = {view.view_id}
                AND (url IN (FROM changed_pages) OR url NOT IN (SELECT url FROM ({current})))"""
    )
    return True
