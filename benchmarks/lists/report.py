"""Prints the figures of finding lists: `python -m benchmarks.lists.report CORPUS`."""

import sys
from pathlib import Path

from benchmarks.lists.accuracy import print_accuracy
from benchmarks.lists.corpus import load
from benchmarks.lists.fitting import INVENTED_PAGES
from benchmarks.lists.invented import invented_examples
from benchmarks.lists.reading import print_reading
from benchmarks.lists.speed import print_cost, print_growth

if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    print_growth()
    print_cost(corpus)
    print_reading(corpus)
    print_accuracy([*load(corpus), *invented_examples(INVENTED_PAGES)])
