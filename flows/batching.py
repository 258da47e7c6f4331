"""How many pages go into each batch."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from melva_core import limits
from melva_core.crawl.request import Request
from melva_core.document.page import Page
from melva_tasks.batch import Source

_FIRST_BATCH_PAGES = 32

S = TypeVar("S", bound=Source)


def batches(
    sources: Iterable[S], workers: int, most: int = limits.MAX_BATCH_PAGES
) -> Iterator[tuple[S, ...]]:
    """Start small, so that a small site uses every worker, and grow with each round."""
    batch: list[S] = []
    size = made = 0
    most_pages = min(_FIRST_BATCH_PAGES, most)
    for source in sources:
        batch.append(source)
        size += _size_of(source)
        if len(batch) >= most_pages or size >= limits.MAX_BATCH_BYTES:
            yield tuple(batch)
            batch, size, made = [], 0, made + 1
            if made % workers == 0:
                most_pages = min(12 * most_pages, most)
    if batch:
        yield tuple(batch)


def _size_of(source: Source) -> int:
    if isinstance(source, Page):
        return len(source.body) + len(source.snapshot or "")
    # A page that is yet to be fetched is taken to be a large one.
    return 200_000 if isinstance(source, Request) else 0
