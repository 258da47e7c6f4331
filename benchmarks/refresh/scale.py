"""Time and memory of a refresh at two sizes, and its throughput beside the bare core's.

Start-up is the time of the same command on a site of one page.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.refresh.measures import Measure, measure_core, measure_flow
from benchmarks.refresh.pages import write_site


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.refresh.scale", description=__doc__)
    parser.add_argument("--pages", type=int, nargs=2, default=(2000, 20000), metavar=("FEW", "MANY"))
    parser.add_argument("--workers", type=int, default=2, help="processes, for the flow and the core alike")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="melva-scale-") as folder:
        write_site(Path(folder, "one"), 1)
        start_up = measure_flow(Path(folder, "one"), 1, args.workers).seconds
    print(f"Start-up: {start_up:.1f} s, with {args.workers} workers\n")
    print("| Pages | KB a page | Flow, s | Core, s | Share of the core | Peak, MB | Flow alone, MB |")
    print("|---|---|---|---|---|---|---|")
    few, many = (_measure_size(pages, args.workers, start_up) for pages in args.pages)

    print(f"\n{args.pages[1] / args.pages[0]:.1f} times the pages take")
    print(f"  {many.seconds / few.seconds:.2f} times as long")
    if few.seconds > start_up:
        print(f"  {(many.seconds - start_up) / (few.seconds - start_up):.2f} times as long, start-up aside")
    print(f"  {many.peak_bytes / few.peak_bytes:.2f} times the peak memory, of the flow and the cluster")


def _measure_size(pages: int, workers: int, start_up: float) -> Measure:
    with tempfile.TemporaryDirectory(prefix="melva-scale-") as folder:
        files = write_site(site := Path(folder, "site"), pages)
        kilobytes = sum(file.stat().st_size for file in files) / pages / 1000
        flow, core = measure_flow(site, pages, workers), measure_core(files, workers)
    if flow.records != core.records or not core.records:
        raise SystemExit(f"the flow landed {flow.records:,} records, and the core read {core.records:,}")
    share = f"{core.seconds / (flow.seconds - start_up):.0%}" if flow.seconds > start_up else "too few pages"
    print(
        f"| {pages:,} | {kilobytes:.0f} | {flow.seconds:.1f} | {core.seconds:.1f} | {share}"
        f" | {flow.peak_bytes / 1e6:,.0f} | {flow.flow_bytes / 1e6:,.0f} |",
        flush=True,
    )
    return flow


if __name__ == "__main__":
    main()
