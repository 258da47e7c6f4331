"""Follows listings one page at a time in this process: for `melva read`, and among saved files."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from melva_core.errors import Problem
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item
from melva_core.pipeline.following.chain import Visit
from melva_core.pipeline.following.listings import Listings
from melva_core.sources.local import STAGE, read_linked_file

Load = Callable[[Sequence[str]], Iterable[Item]]  # Gives each address's page.


def load_files(site: str, paths: Sequence[str]) -> Iterator[Item]:
    """A link to a file that was not saved is a dead link, and no failure."""
    for path in paths:
        missing = Problem(
            site, path, STAGE, "a listing links to this file, which is not there", failure=False
        )
        yield Item.of(read_linked_file(site, path) if os.path.lexists(path) else missing)


class SerialWalk:
    """Gives its pages rendered. `batch` has the job, and what is stored of them."""

    def __init__(self, listings: Listings, batch: Batch, load: Load, room: int) -> None:
        self._listings, self._batch, self._load, self._room = listings, batch, load, max(room, 0)
        self.followed: dict[str, tuple[str, int | None, str | None]] = {}  # By page, as `Followed` has it.

    def pages(self, sources: Iterable[tuple[str, Item]] = ()) -> Iterator[Item]:
        """Each source, with the rest of its listing straight after it. Then the pages of the records."""
        listings = self._listings
        while True:
            kept = self._room - listings.share(self._room)
            with stages.rendering(self._batch) as render:
                for address, source in sources:
                    item = stages.with_leads(render(source), self._batch.job, None)
                    listings.add({address: Visit.of(item)})
                    yield item
                    yield from self._next_pages(render, kept)
                yield from self._next_pages(render, kept)
            yield from self._items()
            if not (self._room and listings.waiting()):
                return
            sources = ()

    def probe(self) -> None:
        with stages.rendering(self._batch) as render:
            for chain in self._listings.chains:
                urls = self._listings.to_probe(chain)
                for url, source in zip(urls, self._load(urls), strict=True):
                    item = stages.with_leads(render(source), self._batch.job, chain.template)
                    self._listings.probes[url] = self._visit(item)

    def _next_pages(self, render: Callable[[Item], Item], kept: int) -> Iterator[Item]:
        """Until only so much room is left."""
        for chain in self._listings.waiting():
            while self._room > kept and self._listings.is_waiting(chain):
                self._room -= 1
                [source] = self._load([chain.at])
                item = stages.with_leads(render(source), self._batch.job, chain.template)
                if (number := self._listings.take(chain, self._visit(item))) is not None:
                    self.followed[item.url] = chain.start, number, None
                    yield _as_linked(item)

    def _items(self) -> Iterator[Item]:
        addresses = self._listings.unread_items()[: self._room]
        self._room -= len(addresses)
        with stages.rendering(replace(self._batch, job=replace(self._batch.job, load_more=0))) as render:
            for address, item in zip(addresses, map(render, self._load(addresses)), strict=True):
                self._listings.note(address, self._visit(item))
                place = self._listings.items[address].start, None, self._listings.item_names[address]
                self.followed.setdefault(item.url, place)
                yield _as_linked(item)

    @staticmethod
    def _visit(item: Item) -> Visit:
        is_missing = item.page is None and item.response is None and not os.path.lexists(item.url)
        return Visit("gone", item.url) if is_missing else Visit.of(item)


def _as_linked(item: Item) -> Item:
    """Only a page that the user has named must be there."""
    response = item.response
    if response is None or response.problem is None or response.kind not in ("gone", "skipped"):
        return item
    return replace(item, response=None, problems=(replace(response.problem, failure=False),))
