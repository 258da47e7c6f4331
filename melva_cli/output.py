"""Printing: data to standard output, all else to standard error. A page's text stays text in both."""

import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

from melva_core.errors import Problem, log_problem
from melva_core.export.text import as_text, csv_lines, json_lines
from melva_core.export.text import inert as inert

Format = Literal["table", "jsonl", "csv"]


def say(text: str) -> None:
    """Tell the user. The text may have several lines."""
    sys.stdout.flush()  # Keeps the order where both streams go to one place.
    print(*map(inert, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def say_lines(lines: Iterable[str]) -> None:
    """Each stays one line, whatever a page put in it."""
    say("\n".join(map(inert, lines)))


def report(problem: Problem) -> None:
    log_problem(problem)
    kind = "error" if problem.failure else "note"
    # A note on seeds may end with lines to paste into their file.
    first, *lines = problem.message.split("\n") if problem.stage == "seeds" else [problem.message]
    say_lines([f"{kind}: {problem.url}: {' '.join(first.split())}", *lines])


class Reporter:
    """Reports problems, and remembers whether one was a failure."""

    failed = False

    def __call__(self, problem: Problem) -> None:
        self.failed |= problem.failure
        report(problem)


def print_json(value: object) -> None:
    """One line, from plain JSON types."""
    print(inert(json.dumps(value, ensure_ascii=False)))  # JSON reads the spelt-out form as the original.


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], format: Format) -> None:
    """`jsonl` and `csv` print each row as it comes; `table` needs them all to line them up."""
    if format == "jsonl":
        sys.stdout.writelines(json_lines(columns, rows))
    elif format == "csv":
        sys.stdout.writelines(csv_lines(columns, rows, for_terminal=sys.stdout.isatty()))
    else:
        from melva_cli.alignment import aligned_lines

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        texts = [[inert(as_text(value)) for value in row] for row in chain([columns], rows)]
        for line in aligned_lines(texts, width):
            print(line)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"
