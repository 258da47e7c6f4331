"""One pass over a site's files. They are read here, since workers may not see its folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.pipeline.batch import Batch, Item, chunks, content_hash
from melva_core.pipeline.dispatch import Result, results
from melva_core.pipeline.updater import SiteUpdater
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site, storable


def read_files(site: Site, updater: SiteUpdater) -> None:
    job, stored, versions = updater.job, updater.state.pages, updater.job.versions()
    unchanged: list[str] = []
    met: set[str] = set()
    unreadable: dict[Path, str] = {}  # Files and folders, each with the cause.

    def due() -> Iterator[Item]:
        for source in read_local(site, absolute=True):
            met.add(source.url)
            if isinstance(source, Page) and not updater.executor.is_inline:
                source.release()
            if not isinstance(source, Page) and source.failure:
                unreadable[Path(source.url)] = source.message
            known = stored.get(source.url)
            if isinstance(source, Page) and known and known.is_current(content_hash(source), versions):
                unchanged.append(source.url)
            else:
                yield Item.of(source)

    batches = (
        Batch(job, chunk, known=updater.known(item.url for item in chunk))
        for chunk in chunks(due(), updater.executor.workers)
    )
    for result in results(updater.executor, batches):
        updater.write(result)
    paths = map(_absolute, site.paths)
    roots = [path for path in paths if path.is_dir() or (path.suffix and path.parent.is_dir())]
    gone = [url for url in stored if _was_deleted(url, roots, met)]
    updater.write(Result(unchanged=tuple(unchanged)), gone=gone)
    if unreadable:
        missed = (
            stored.keys() - met - set(gone) - {each.page_url for each in updater.state.addresses.values()}
        )
        updater.mark_stale({url: cause for url in missed if (cause := _why_missed(url, unreadable))})


def _why_missed(url: str, unreadable: dict[Path, str]) -> str | None:
    """A file was in a folder that cannot be read. Any other page may have been in any archive that cannot."""
    holders = Path(url).parents if is_path(url) else unreadable
    return next((f"{path}: {unreadable[path]}" for path in holders if path in unreadable), None)


def _absolute(source: str) -> Path:
    path = Path(source)
    real = os.path.realpath(path) if path.is_dir() else str(Path(os.path.realpath(path.parent), path.name))
    return Path(storable(real))


def _was_deleted(url: str, roots: list[Path], met: set[str]) -> bool:
    """Whether a file is gone. One that cannot be read is not, nor are those of a folder that is missing."""
    if not is_path(url) or (url in met and Path(url) not in roots):
        return False
    try:
        Path(url).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return any(Path(url).is_relative_to(root) for root in roots)
    except OSError:
        return False
    return False
