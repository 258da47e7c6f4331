"""One pass over a site's files. The flow reads them, since workers may not see its folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.errors import Problem
from melva_core.extract.tables.stages import extractor_name
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site, storable
from melva_core.store.memory import Memory, url_table
from melva_core.store.parcel import content_hash
from melva_core.store.runs import Run
from melva_flows.batching import batches
from melva_flows.cluster import worker_threads
from melva_flows.pipeline import deliver, harvests
from melva_tasks.batch import Harvest, Job, Order


def sweep_files(run: Run, site: Site, job: Job, memory: Memory) -> None:
    extractor = extractor_name(job.settings)
    current = {url: page.content_hash for url, page in memory.pages.items() if page.extractor == extractor}
    unchanged: list[str] = []
    met: set[str] = set()

    def due() -> Iterator[Page | Problem]:
        for item in read_local(site, absolute=True):
            met.add(item.url)
            if isinstance(item, Page) and item.url in current and current[item.url] == content_hash(item):
                unchanged.append(item.url)
            else:
                yield item

    orders = (
        Order(job, batch, {item.url: current[item.url] for item in batch if item.url in current})
        for batch in batches(due(), worker_threads())
    )
    for _, harvest in harvests(orders):
        deliver(run, job.site, harvest)
    roots = [
        path for path in map(_absolute, site.paths) if path.is_dir() or (path.suffix and path.parent.is_dir())
    ]
    gone = [url for url in memory.pages if _was_deleted(url, roots, met)]
    if unchanged or gone:
        deliver(
            run, job.site, Harvest({}, (), unchanged=tuple(unchanged)), {"gone": url_table(job.site, gone)}
        )


def _absolute(source: str) -> Path:
    path = Path(source)
    return Path(
        storable(
            os.path.realpath(path) if path.is_dir() else str(Path(os.path.realpath(path.parent), path.name))
        )
    )


def _was_deleted(url: str, roots: list[Path], met: set[str]) -> bool:
    """A file that cannot be read is not deleted, and nor are those of a folder that is missing as a whole."""
    if not is_path(url) or (url in met and Path(url) not in roots):
        return False
    try:
        Path(url).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return any(Path(url).is_relative_to(root) for root in roots)
    except OSError:
        return False
    return False
