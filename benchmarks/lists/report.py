"""Prints the figures of finding lists: `python -m benchmarks.lists.report CORPUS`."""

import sys
from pathlib import Path

from benchmarks.lists.reading import print_reading
from benchmarks.lists.speed import print_cost, print_growth

if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    print_growth()
    print_cost(corpus)
    print_reading()
