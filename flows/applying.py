"""Brings the triples of stored pages up to date with their site's stored patterns. Both flows end so."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from prefect.futures import PrefectFuture

from melva_core.errors import Problem
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import stored_rules
from melva_core.store.triples import TripleParcel, due_pages
from melva_flows.batching import batches
from melva_flows.cluster import cause_in_words, outcome, worker_threads
from melva_tasks.batch import Sealed
from melva_tasks.extraction import STAGE, DuePages, extract_triples

Extracted = tuple[TripleParcel | None, Sequence[Problem]]


def extractions(database: Path, sites: Sequence[str]) -> Iterator[Extracted]:
    """What is due is read from the database, so a run completes whatever an earlier one left undone."""
    workers = worker_threads()
    in_flight: deque[tuple[DuePages, PrefectFuture[Any]]] = deque()
    for due in _due(database, sites, workers):
        in_flight.append((due, extract_triples.submit(Sealed(due))))
        if len(in_flight) > 2 * workers:
            yield _collect(*in_flight.popleft())
    while in_flight:
        yield _collect(*in_flight.popleft())


def _due(database: Path, sites: Sequence[str], workers: int) -> Iterator[DuePages]:
    for site, rules in stored_rules(database).items():
        if site in sites:
            fingerprints = due_pages(database, rules)
            for pages in batches(stored_pages(database, site, list(fingerprints)), workers):
                yield DuePages(rules, pages, tuple(fingerprints[page.url] for page in pages))


def _collect(due: DuePages, future: PrefectFuture[Any]) -> Extracted:
    result = outcome(future)
    if isinstance(result, Sealed):
        extracted: Extracted = result.value
        return extracted
    return None, [Problem(page.site, page.url, STAGE, cause_in_words(result)) for page in due.pages]
