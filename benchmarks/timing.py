"""CPU time, which other work on the machine disturbs less than it does the clock."""

from collections.abc import Callable
from time import process_time


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)
