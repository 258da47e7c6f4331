"""Turns a view's name, or a query, into the query to export."""

import re
from difflib import get_close_matches

from duckdb import DuckDBPyConnection

from melva_core.datasets.names import quoted
from melva_core.errors import UsageError

_VIEWS = """
SELECT schema_name, view_name FROM duckdb_views()
WHERE NOT internal AND schema_name IN ('main', 'data') ORDER BY schema_name, view_name
"""
_NAME = re.compile(r"[\w.-]+")  # No query is one word.


def query_for(connection: DuckDBPyConnection, view_or_query: str) -> str:
    views = {
        (name if schema == "main" else f"{schema}.{name}"): f"{schema}.{quoted(name)}"
        for schema, name in connection.execute(_VIEWS).fetchall()
    }
    # A typed view may go without its schema, unless a main view has that name.
    spellings = {name.lower().removeprefix("data."): name for name in views}
    spellings |= {name.lower(): name for name in views}
    wanted = view_or_query.strip().replace('"', "").lower().removeprefix("main.")
    if wanted in spellings:
        return f"SELECT * FROM {views[spellings[wanted]]}"
    if not _NAME.fullmatch(wanted):
        return view_or_query
    nearest = get_close_matches(wanted, spellings, n=1)
    hint = f"Did you mean {spellings[nearest[0]]}?" if nearest else "`melva status` lists the typed views"
    raise UsageError(f"there is no view {view_or_query.strip()}. {hint}")
