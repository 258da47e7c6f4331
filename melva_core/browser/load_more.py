"""Presses a listing's "load more" control, or scrolls it, until nothing new comes."""

import json
import time
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import CDPSession

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.devtools import QUIET_POLLS, evaluate, settle
from melva_core.browser.offers import has_sentinel, more_control
from melva_core.browser.router import Router
from melva_core.document.document import Document
from melva_core.document.snapshot import read_snapshot
from melva_core.pagination.next_page import next_page
from melva_core.pagination.runs import run_before, runs

_POSITION = "data-melva-position"  # Among the elements of a snapshot. It is only set on our copy.
_NOTICE_TEXTS = 2  # So many new texts may be a message of failure, and no records.


class Loaded(NamedTuple):
    snapshot: str
    cut_short: str | None = None  # Why, as a clause.


class _Sight(NamedTuple):
    """What a snapshot shows of the listing. Elements are given by their positions in it."""

    snapshot: str
    control: int | None
    last_record: int | None
    record_texts: set[str]
    has_sentinel: bool


class GrowingList:
    """The listing of a page that has come to rest in a tab."""

    def __init__(self, session: CDPSession, world: int, router: Router, url: str) -> None:
        self._session, self._world, self._router, self._url = session, world, router, url

    async def load(self, snapshot: str, most: int) -> Loaded:
        """Lengthens it at most so many times. `snapshot` is the last one that was taken in this world."""
        document = self._document(snapshot)
        first = _sight(snapshot, document)
        if first.last_record is None or next_page(document):
            return Loaded(snapshot)
        await self._watch(first)
        deadline = time.monotonic() + limits.MAX_LOAD_MORE_SECONDS
        texts = at_first = await self._texts()
        records = first.record_texts & texts.keys()
        for done in range(most):
            known, started = len(self._router.failed_requests), self._router.started
            was_pressed = await self._press(may_look=done > 0)
            await (self._settle() if was_pressed else self._scroll(texts))
            before, texts = texts, await self._texts()
            if 4 * len(records - texts.keys()) > len(records) and texts.keys() - before.keys():
                is_longer = texts.total() > 2 * at_first.total()
                kept = await self._call(scripts.SNAPSHOT) if is_longer else snapshot
                return Loaded(kept, "it drops its earlier records as it loads more")
            gained = (texts - before).total() if texts.total() > before.total() else 0
            is_offered = was_pressed or done > 0 or first.has_sentinel
            if gained <= _NOTICE_TEXTS and (failed := self._failure_since(known, is_offered)):
                return await self._ended(f"a request for more of it failed ({failed[:200]})")
            if gained:
                if time.monotonic() > deadline:
                    seconds = limits.MAX_LOAD_MORE_SECONDS
                    return await self._ended(f"it was still growing after {seconds:g} seconds")
            elif is_offered and self._router.pending:
                return await self._ended("a request for more of it was not answered in time")
            elif done:
                return await self._ended(None)
            else:
                is_dead = was_pressed and self._router.started == started
                return Loaded(snapshot, "pressing its control brought nothing" if is_dead else None)
        last = await self._look()
        had_mark = first.control is not None or first.has_sentinel
        if had_mark and last.control is None and not last.has_sentinel:
            return Loaded(last.snapshot)
        return Loaded(last.snapshot, f"it was still growing at the limit of {most:,} presses or scrolls")

    async def _press(self, may_look: bool) -> bool:
        """Whether there was a control. Pages replace theirs, or show one only after some scrolling."""
        if await self._call(scripts.PRESS) == "pressed":
            return True
        if may_look:
            await self._watch(await self._look())
        return may_look and await self._call(scripts.PRESS) == "pressed"

    async def _scroll(self, texts: Counter[str]) -> None:
        # A tall footer takes the end of the list out of sight, so the end of the page comes second.
        for place in ("list", "page"):
            await self._call(f"{scripts.SCROLL}({json.dumps(place)})")
            await self._settle()
            if (await self._texts()).total() > texts.total():
                return

    async def _settle(self) -> None:
        await settle(self._session, self._router, QUIET_POLLS)

    def _failure_since(self, known: int, is_offered: bool) -> str | None:
        """A request that has newly failed. One that failed before without harm is a tracker's."""
        failed = self._router.failed_requests
        harmless = {urlsplit(url)[:3] for url in failed[:known]}
        for url in failed[known:]:
            parts = urlsplit(url)
            if parts[:3] not in harmless and (is_offered or parts.netloc == urlsplit(self._url).netloc):
                return parts._replace(query="", fragment="").geturl()  # A query may hold a secret.
        return None

    async def _ended(self, cut_short: str | None) -> Loaded:
        return Loaded(await self._call(scripts.SNAPSHOT), cut_short)

    async def _look(self) -> _Sight:
        snapshot = await self._call(scripts.SNAPSHOT)
        return _sight(snapshot, self._document(snapshot))

    async def _watch(self, sight: _Sight) -> None:
        await self._call(f"{scripts.WATCH}({json.dumps(sight.control)}, {json.dumps(sight.last_record)})")

    async def _texts(self) -> Counter[str]:
        return Counter(json.loads(await self._call(scripts.TEXTS)))

    async def _call(self, script: str) -> str:
        return await evaluate(self._session, script, contextId=self._world, awaitPromise=True)

    def _document(self, snapshot: str) -> Document:
        root, declared = read_snapshot(snapshot)
        for position, element in enumerate(root.iter()):
            element.set(_POSITION, str(position))
        return Document(self._url, root, declared.__getitem__)


def _sight(snapshot: str, document: Document) -> _Sight:
    doc = document.text_index

    def position(node: int | None) -> int | None:
        return None if node is None else int(doc.nodes[node].attributes[_POSITION])

    control = more_control(doc)
    run = next(iter(runs(doc)), None) if control is None else run_before(doc, control)
    if run is None:
        return _Sight(snapshot, None, None, set(), has_sentinel=False)
    texts = {each.text for each in doc.text_nodes[run.start : run.end]}
    return _Sight(snapshot, position(control), position(run.members[-1]), texts, has_sentinel(doc))
