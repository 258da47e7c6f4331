"""The cost of `melva read` as a whole process, as a page grows."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.lists.speed import PAGES
from benchmarks.processes import READ, least_cpu_seconds


def print_reading() -> None:
    with TemporaryDirectory() as folder:
        commands = []
        for count in (3, 1_000, 10_000):
            (page := Path(folder, f"{count}.html")).write_text(PAGES["one list"](count), encoding="utf-8")
            commands.append([*READ, page])
        start, small, large = least_cpu_seconds(*commands)
        aside = (large - start) / (small - start)
        print(f"10,000 cards against 1,000: {large / small:.1f} times the time, {aside:.1f} start-up aside")


if __name__ == "__main__":
    print_reading()
