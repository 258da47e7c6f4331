"""The CPU time of a refresh in which one cell has changed, on a page of 1,500 tables against one of 150."""

import tempfile
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from benchmarks.timing import cpu_seconds
from melva_cli.main import main


def page(tables: int, edition: int) -> str:
    def table(number: int) -> str:
        rows = "".join(f"<tr><td>Stop {number}-{n}<td>{number + n}" for n in range(2))
        rows += f"<tr><td>Depot<td>{0 if number else edition}"
        return f"<table><thead><tr><th>Stop<th>Riders<tbody>{rows}</table>"

    return "<!doctype html><h1>Stops</h1>" + "".join(map(table, range(tables)))


def refresh_seconds(tables: int) -> float:
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        file, editions = Path(folder, "stops.html"), iter(range(99))

        def refresh() -> None:
            file.write_text(page(tables, next(editions)))
            if main(["run", str(file), "--db", f"{folder}/melva.duckdb", "--engine", "inline"]):
                raise RuntimeError("the refresh failed")

        refresh()
        return cpu_seconds(refresh)


if __name__ == "__main__":
    small, large = refresh_seconds(150), refresh_seconds(1500)
    print(f"One changed cell: a page of 1,500 tables takes {large / small:.1f} times the CPU time of 150")
