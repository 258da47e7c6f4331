"""The CPU time of `melva run` on one small file, against that of `melva tables` on it."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).parents[2] / "data" / "leaf-and-kettle" / "index.html"
_REPEATS = 5


def cpu_seconds(command: str) -> float:
    """Of the whole process, in a new folder."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        call = [sys.executable, "-m", "melva_cli", command, str(PAGE)]
        subprocess.run(call, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    times = [(cpu_seconds("run"), cpu_seconds("tables")) for _ in range(_REPEATS)]
    run, tables = map(min, zip(*times, strict=True))
    print(f"One small file: `melva run` takes {run / tables:.1f} times the CPU time of `melva tables`")
