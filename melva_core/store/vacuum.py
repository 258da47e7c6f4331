"""When DuckDB may merge what earlier transactions wrote, and free the space of deleted rows.

Left to itself, it rewrites a site's earlier batches again and again: by 3,000 pages, that doubled the time
and the memory of a write. With no vacuum at all, each write would leave a part-filled block in every table.
"""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from melva_core.store.package import Tables

_SLACK_BYTES = 4 * 2**20  # About the most that one write leaves unfilled.


class Vacuum:
    """Waits for as long as a run's writes have filled more space than they have wasted."""

    def __init__(self) -> None:
        self._credit = 0

    def before_writing(self, connection: DuckDBPyConnection, packages: Iterable[Tables]) -> None:
        """What it sets holds until the run's next write."""
        size = sum(table.nbytes for tables in packages for table in tables.values())
        self._credit = max(self._credit + size - _SLACK_BYTES, 0)
        connection.execute("SET max_vacuum_tasks = 0" if self._credit else "RESET max_vacuum_tasks")
