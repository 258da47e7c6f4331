"""What the views of some sites are built from: the schema `_melva` of a database in memory."""

from collections.abc import Collection
from typing import NamedTuple, Self

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.store.lookup import Lookup


class Copy(NamedTuple):
    """Its lookups are for what no view's build changes before it asks."""

    connection: DuckDBPyConnection
    by_site: Lookup[str]
    by_view: Lookup[int]

    @classmethod
    def of(cls, connection: DuckDBPyConnection, views: Collection[PublishedView]) -> Self:
        sites = dict.fromkeys(view.site for view in views)
        return cls(
            connection, Lookup.on(connection, sites), Lookup.on(connection, [view.view_id for view in views])
        )
