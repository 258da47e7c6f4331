"""One pass over a site's files. They are read here, since workers may not see its folders."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from melva_core.config.model import Plan
from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.extract.leads import Leads
from melva_core.pipeline.batch import Batch, Item, chunks
from melva_core.pipeline.dispatch import Result, results
from melva_core.pipeline.extractors import versions_of
from melva_core.pipeline.following.chain import Visit
from melva_core.pipeline.following.listings import Listings
from melva_core.pipeline.following.reach import SavedReach
from melva_core.pipeline.following.serial import SerialWalk, load_files
from melva_core.pipeline.updater import SiteUpdater
from melva_core.sources.local import read_local
from melva_core.sources.sites import storable
from melva_core.store.crawl_state import KnownListings
from melva_core.store.packing import Packer


def read_files(plan: Plan, updater: SiteUpdater, known_listings: KnownListings) -> Listings:
    site, stored, versions = plan.site, updater.state.pages, versions_of(updater.job)
    unchanged: list[str] = []
    met: dict[str, Visit] = {}
    unreadable: dict[Path, str] = {}  # Files and folders, each with the cause.

    def due() -> Iterator[Item]:
        held = (page.changed(site=site.name) for page in plan.held)  # The database may have renamed it.
        for source in chain(held, read_local(site, absolute=True)):
            met[source.url] = Visit("failed", source.url)
            if isinstance(source, Page) and not updater.executor.is_inline:
                source.release()
            if not isinstance(source, Page) and source.failure:
                unreadable[Path(source.url)] = source.message
            known = stored.get(source.url)
            if isinstance(source, Page) and known and known.is_current(content_hash(source), versions):
                unchanged.append(source.url)
                met[source.url] = Visit("page", source.url, known_listings.leads.get(source.url, Leads()))
            else:
                yield Item.of(source)

    for result in _results(updater, due()):
        leads = result.leads | {url: known_listings.leads.get(url, Leads()) for url in result.unchanged}
        for url, own in leads.items():
            visit = Visit("page", url, own)
            met[url] = visit if plan.crawl.follow else visit.without_items()
        updater.write(result)
    paths = map(_absolute, site.paths)
    roots = [path for path in paths if path.is_dir() or (path.suffix and path.parent.is_dir())]
    gone = [url for url in stored if _was_deleted(url, roots, met)]
    room = plan.crawl.max_pages - len(met)
    met |= {url: Visit("gone", url) for url in gone}
    listings = Listings(site.name, plan.crawl, SavedReach(site), known_listings)
    listings.add(dict(zip(listings.reach.addresses(list(met)), met.values(), strict=True)))
    if plan.crawl.follow:
        _follow(listings, updater, room)
        linked = {visit.url for visit in listings.visits.values() if visit.kind == "gone"}
        gone += (url for url in stored if url in linked and url not in met)
    updater.write(Result(unchanged=tuple(unchanged)), gone=gone)
    if unreadable:
        missed = (
            stored.keys()
            - met.keys()
            - set(gone)
            - {each.page_url for each in updater.state.addresses.values()}
        )
        updater.mark_stale({url: cause for url in missed if (cause := _why_missed(url, unreadable))})
    return listings


def _results(updater: SiteUpdater, items: Iterable[Item]) -> Iterator[Result]:
    batches = (
        Batch(updater.job, chunk, known=updater.known(item.url for item in chunk))
        for chunk in chunks(items, updater.executor.workers)
    )
    return results(updater.executor, batches)


def _follow(listings: Listings, updater: SiteUpdater, room: int) -> None:
    """Reads the files that the listings lead to, beyond those that were named."""
    job = updater.job
    walk = SerialWalk(listings, Batch(job, known=updater.state.pages), partial(load_files, job.site), room)
    for result in _results(updater, walk.pages()):
        packer = Packer()
        packer.add(
            "followed", ((job.site, url, *walk.followed[url]) for url in {*result.leads, *result.unchanged})
        )
        updater.write(replace(result, tables=result.tables | packer.tables()))
    walk.probe()


def _why_missed(url: str, unreadable: dict[Path, str]) -> str | None:
    """A file was in a folder that cannot be read. Any other page may have been in any archive that cannot."""
    holders = Path(url).parents if is_path(url) else unreadable
    return next((f"{path}: {unreadable[path]}" for path in holders if path in unreadable), None)


def _absolute(source: str) -> Path:
    path = Path(source)
    real = os.path.realpath(path) if path.is_dir() else str(Path(os.path.realpath(path.parent), path.name))
    return Path(storable(real))


def _was_deleted(url: str, roots: list[Path], met: Container[str]) -> bool:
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
