"""The CPU time of `melva run` on a JSON file of 200,000 records, against that on one of 20,000."""

import json
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.processes import least_cpu_seconds

SIZES = (20_000, 200_000)
MOST = 12


def record(n: int) -> dict[str, object]:
    return {
        "id": n,
        "name": f"Kettle {n:x}",
        "code": f"{n * 7:09}",
        "price": n % 9973 / 100,
        "in_stock": n % 3 > 0,
        "added": f"2026-{n % 12 + 1:02}-{n % 28 + 1:02}",
        "maker": {"town": ("Ely", "Rye", None)[n % 3]},
        "tags": ["steel", "glass"][: n % 3],
    }


def cpu_seconds(size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, database = Path(folder, "kettles.json"), Path(folder, "melva.duckdb")
        source.write_text(json.dumps({"results": list(map(record, range(size)))}))
        command = [sys.executable, "-m", "melva_cli", "run", str(source), "--db", str(database)]
        [seconds] = least_cpu_seconds(command, repeats=1)  # A second run would find nothing to do.
        with duckdb.connect(database, read_only=True) as connection:
            assert connection.execute("SELECT count(*) FROM data.kettles").fetchall() == [(size,)]
    return seconds


if __name__ == "__main__":
    small, large = map(cpu_seconds, SIZES)
    print(f"{SIZES[0]:,} records: {small:.1f} s. {SIZES[1]:,}: {large:.1f} s, or {large / small:.1f} times")
    sys.exit(large > MOST * small)
