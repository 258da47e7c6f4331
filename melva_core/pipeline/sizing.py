"""Whether a job is large enough to gain by a Dask cluster on this machine."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from melva_core import limits
from melva_core.config.model import Plan
from melva_core.document.formats import is_named_as_data
from melva_core.pipeline.expand import Expansion
from melva_core.pipeline.refresh import Refresh
from melva_core.sources.local import page_files
from melva_core.store.pages import stored_sites, stored_urls

# Work is counted in ordinary static pages, of which one process reads some 40 a second.
_PAGE_BYTES = 70_000
_PAGES_A_SECOND = 40
_RENDERED_PAGE = 20
_START_UP = 800  # Of Prefect and Dask.
_EFFICIENCY = 0.7  # A worker's throughput, over that of a process on its own.


def gains_by_cluster(work: Refresh | Expansion) -> bool:
    workers = min(os.cpu_count() or 1, limits.MAX_DEFAULT_WORKERS)
    saved = 1 - 1 / (_EFFICIENCY * workers)  # The share of the work.
    if saved <= 0:
        return False
    enough = _START_UP / saved
    if isinstance(work, Expansion):
        sites = {site for topic in work.topics for site in topic.sites} or stored_sites(work.database)
        return sum(len(stored_urls(work.database, site)) for site in sites) > enough
    return sum(_pages(plan, int(enough) + 1) for plan in work.plans) > enough


def _pages(plan: Plan, most: int) -> float:
    """Looks at no more than `most` files."""
    weight = _RENDERED_PAGE if plan.settings.render == "always" or plan.settings.steps else 1
    pages = sum(max(1.0, size / _PAGE_BYTES) for size in islice(_file_sizes(plan), most))
    if plan.site.urls and plan.crawl.rate * weight > _PAGES_A_SECOND:  # Otherwise the rate sets the pace.
        # `follow` does not count: a chain is read one page at a time, and most end far below the limit.
        pages += plan.crawl.max_pages if plan.crawl.depth else len(plan.site.urls)
    return pages * weight


def _file_sizes(plan: Plan) -> Iterator[int]:
    for source in plan.site.paths:
        for path in page_files(source) if os.path.isdir(source) else [source]:  # noqa: PTH112
            if isinstance(path, str) and os.path.isfile(path):  # noqa: PTH113  # Unlike Path's, they never raise.
                yield 0 if is_named_as_data(path) else Path(path).stat().st_size  # One worker reads it all.
