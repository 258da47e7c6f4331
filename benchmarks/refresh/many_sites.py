"""The CPU time of refreshing 60 sites of 20 cards, each with one new price, against one such site."""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import least_cpu_seconds

_SITES, _CARDS, _REPEATS = 60, 20, 3


def write_shops(folder: Path, count: int, cut: int) -> None:
    for site in range(count):
        cards = "".join(
            f'<li class="product"><img src="/{n}.jpg"><h3><a href="/mug/{n}">Mug number {n}</a></h3>'
            f'<span class="price">£{(900 + 35 * n - (cut if n == site % _CARDS else 0)) / 100:.2f}</span>'
            for n in range(_CARDS)
        )
        (folder / f"{site}.html").write_text(f"<!doctype html><main><h1>Mugs</h1><ul>{cards}</ul></main>")
    sites = (f'[sites.shop{site}]\nstart = "{site}.html"\n' for site in range(count))
    (folder / "melva.toml").write_text("".join(sites))


def refresh(count: int) -> tuple[float, int]:
    """The least CPU time of the whole command, and the bytes of the file after all its runs."""
    with tempfile.TemporaryDirectory() as name:
        folder, times = Path(name), []
        run = [
            sys.executable,
            "-m",
            "melva_cli",
            "run",
            "--config",
            folder / "melva.toml",
            "--engine",
            "inline",
        ]
        for cut in range(1 + _REPEATS):
            write_shops(folder, count, cut)
            times += least_cpu_seconds(run, repeats=1)
        return min(times[1:]), (folder / "melva.duckdb").stat().st_size


if __name__ == "__main__":
    (one, _), (many, size) = refresh(1), refresh(_SITES)
    print(f"{_SITES} small sites: {many / one:.1f} times the CPU time of one, in {size / 1e6:.0f} MB")
