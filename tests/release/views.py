"""Every row of every public view, in a form that can be stored and compared."""

import json


def public_views(connection, widths=None):
    """For each view, its columns with their types, and its rows as sorted lines of JSON.

    `widths` chooses some views, and how many of their columns.
    """
    names = connection.execute(
        "select schema_name || '.' || view_name from duckdb_views()"
        " where not internal and schema_name in ('main', 'data', 'history') order by 1"
    ).fetchall()
    views = {}
    for (name,) in names:
        if widths is None or name in widths:
            width = widths and widths[name]
            rows = connection.execute(f"from {name}").fetchall()
            views[name] = {
                "columns": [[column, str(kind)] for column, kind, *_ in connection.description][:width],
                "rows": sorted(json.dumps(row[:width], default=str, ensure_ascii=False) for row in rows),
            }
    return views
