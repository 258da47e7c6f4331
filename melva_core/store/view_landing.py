"""Rebuilding a site's typed views, as a delivery asks."""

from typing import Any

from duckdb import DuckDBPyConnection

from melva_core.datasets.refresh import refresh_views
from melva_core.store.counts import Counts
from melva_core.store.stamp import Stamp


def land_views(connection: DuckDBPyConnection, stamp: Stamp, details: dict[str, Any]) -> Counts:
    notices = refresh_views(connection, details["site"], details["settings"])
    if notices:
        connection.executemany(
            f"INSERT INTO _melva.problems VALUES ({stamp.run}, ?, ?, ?, ?, false)",
            [(notice.site, notice.url, notice.stage, notice.message) for notice in notices],
        )
    return Counts(notices=len(notices))
