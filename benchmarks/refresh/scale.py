"""Prefect on Dask over loopback HTTP: beside the bare core, at two sizes, and with one page changed.

Start-up is the same command on a site of one page. Fetching is what it takes only to download the pages.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.refresh.measures import FlowMeasure, fetching_cpu, measure_core, measure_flow
from benchmarks.refresh.pages import serving

_PROCESSES = ("flow", "workers", "scheduler", "Prefect server")
_COLUMNS = ("Run", "Wall, s", "CPU, s", *_PROCESSES, "Peak, MB", "Flow's peak, MB", "Database, MB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.refresh.scale", description=__doc__)
    parser.add_argument("--pages", type=int, nargs=2, default=(2000, 20000), metavar=("FEW", "MANY"))
    parser.add_argument("--workers", type=int, default=2, help="processes, for the flow and the core alike")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="melva-scale-") as folder:
        _compare(Path(folder), *args.pages, args.workers)


def _compare(folder: Path, few_pages: int, many_pages: int, workers: int) -> None:
    def run(title: str, urls: list[str], database: str) -> FlowMeasure:
        flow = measure_flow(urls, folder / f"{database}.duckdb", workers)
        seconds = (flow.seconds, flow.cpu.total(), *(flow.cpu[kind] for kind in _PROCESSES))
        sizes = (flow.peak_bytes, flow.flow_bytes, flow.database_bytes)
        _print_row(title, *(f"{each:.1f}" for each in seconds), *(f"{each / 1e6:,.0f}" for each in sizes))
        return flow

    _print_row(*_COLUMNS)
    _print_row(*["---"] * len(_COLUMNS))
    with serving(1) as site:  # The quicker of two, as the first may have caches to fill.
        start = min(run("1 page", site.urls, name) for name in ("one", "one-again"))
    with serving(few_pages) as site:
        few, core = run(f"{few_pages:,} pages", site.urls, "few"), measure_core(site.urls, workers)
    _print_row(f"{few_pages:,} pages, bare core", f"{core.seconds:.1f}", f"{core.cpu_seconds:.1f}")
    if few.records != core.records or not core.records:
        raise SystemExit(f"the flow landed {few.records:,} records, and the core read {core.records:,}")
    with serving(many_pages) as site:
        many = run(f"{many_pages:,} pages", site.urls, "many")
        site.change_a_cell()
        again, fetching = (
            run(f"{many_pages:,} pages, one changed", site.urls, "many"),
            fetching_cpu(site.urls),
        )
    _print_row(f"{many_pages:,} pages, only fetched", "", f"{fetching:.1f}")
    if (many.extracted, again.extracted, again.changes) != (many_pages, 1, 1):
        raise SystemExit(f"the runs did not read every page, and then one with one change:\n{many}\n{again}")

    def wall(flow: FlowMeasure) -> float:
        return flow.seconds - start.seconds

    def cpu(flow: FlowMeasure) -> float:
        return flow.cpu.total() - start.cpu.total()

    print(
        f"\nThroughput at {few_pages:,} pages, start-up aside, as a share of the bare core's:"
        f" {core.seconds / wall(few):.0%} ({core.cpu_seconds / cpu(few):.0%} by CPU time)\n"
        f"{many_pages / few_pages:.1f} times the pages take {many.seconds / few.seconds:.1f} times as long"
        f" ({wall(many) / wall(few):.1f} start-up aside, and then {cpu(many) / cpu(few):.1f} by CPU time)"
        f" and {many.peak_bytes / few.peak_bytes:.2f} times the memory\n"
        f"A refresh with one page changed, fetching aside, as a share of the first run's CPU time:"
        f" {(again.cpu.total() - fetching) / (many.cpu.total() - fetching):.1%}"
        f" ({(cpu(again) - fetching) / (cpu(many) - fetching):.1%} start-up aside)"
    )


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
