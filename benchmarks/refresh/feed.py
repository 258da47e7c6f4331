"""The CPU time of refreshing a grid from the data behind it, against turning its pages in Chromium."""

import sys
import tempfile
import threading
from pathlib import Path

import duckdb

from benchmarks.processes import tree_cpu_seconds
from tests.refresh.origin import Origin
from tests.scripted.sites import Fleet

_ROWS = 5000


def compare(page_size: int) -> str:
    """The grid is DataTables, paged by its server. One row changes before the refresh."""
    fleet = Fleet(_ROWS)
    pages = fleet.pages("datatables_by_its_server") | fleet.datatables_by_its_server(page_size)
    with tempfile.TemporaryDirectory() as folder, Origin(pages) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        database = Path(folder, "melva.duckdb")
        command = [sys.executable, "-m", "melva_cli", "run", site.url, "--follow", "pages", "--db", database]
        command += ["--engine", "inline", "--rate", "1000"]
        turning = tree_cpu_seconds(command)
        fleet.boats[_ROWS // 2]["crew"] += 1
        feeding = tree_cpu_seconds(command)
        site.shutdown()
        with duckdb.connect(database, read_only=True) as connection:
            query = "SELECT count(*), (SELECT count(*) FROM changes WHERE kind = 'changed') FROM data.boats"
            if connection.execute(query).fetchall() != [(_ROWS, 1)]:
                raise RuntimeError("the runs did not read every row, and one change")
    return f"{_ROWS:,} rows, {page_size} to a page: {feeding / turning:.2f} times the {turning:.0f} s"


if __name__ == "__main__":
    for size in (10, 25, 100):
        print(compare(size), flush=True)
