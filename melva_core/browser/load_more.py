"""Presses a listing's "load more" control, or scrolls it, until nothing new comes."""

import json
import time
from collections import Counter
from typing import NamedTuple

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.offers import has_sentinel, more_control
from melva_core.browser.open_page import OpenPage
from melva_core.browser.state import State
from melva_core.document.snapshot import Snapshot
from melva_core.pagination.next_page import next_page
from melva_core.pagination.runs import run_before, runs

_NOTICE_TEXTS = 2  # So many new texts may be a message of failure, and no records.
_START_TEXTS = 10  # By which the start of a list is known.
DROPS = "it drops its earlier records as it loads more"


class Loaded(NamedTuple):
    snapshot: str
    cut_short: str | None = None  # Why, as a clause.
    has_failed: bool = False  # The site, and no limit, has cut it short.
    must_scroll: bool = False  # It has come to hold only the records in sight, and is at its start again.


class _Sight(NamedTuple):
    """What a snapshot shows of the listing. Elements are given by their positions in it."""

    snapshot: str
    control: int | None
    last_record: int | None
    record_texts: set[str]
    has_sentinel: bool


class GrowingList:
    """The listing of a page that has come to rest in a tab."""

    def __init__(self, page: OpenPage) -> None:
        self._page, self._router, self._url = page, page.router, page.url
        self._call, self._settle = page.call, page.settle

    async def load(self, state: State, snapshot: str, most: int) -> Loaded:
        """Lengthens it at most so many times. `snapshot` is the last one that was taken, of this state."""
        first = _sight(snapshot, state)
        if first.last_record is None or next_page(state.document):
            return Loaded(snapshot)
        await self._watch(first)
        deadline = time.monotonic() + limits.MAX_LOAD_MORE_SECONDS
        texts = at_first = await self._texts()
        records = first.record_texts & texts.keys()
        start = set([each for each in texts if each in records][:_START_TEXTS])
        for done in range(most):
            known, started = len(self._router.failed_requests), self._router.started
            was_pressed = await self._press(may_look=done > 0)
            await (self._settle() if was_pressed else self._scroll(texts))
            before, texts = texts, await self._texts()
            if 4 * len(records - texts.keys()) > len(records) and texts.keys() - before.keys():
                is_longer = texts.total() > 2 * at_first.total()
                kept = await self._page.snapshot() if is_longer else snapshot
                failed = self._router.failure_since(known)
                return Loaded(kept, DROPS, must_scroll=not failed and await self._starts_with(start))
            gained = (texts - before).total() if texts.total() > before.total() else 0
            is_offered = was_pressed or done > 0 or first.has_sentinel
            if gained <= _NOTICE_TEXTS and (
                failed := self._router.failure_since(known, is_harmless=not is_offered)
            ):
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

    async def _starts_with(self, records: set[str]) -> bool:
        """Whether its first records come back when it is scrolled to its start."""
        await self._call(f"{scripts.SCROLL}('start')")
        await self._settle()
        return records <= (await self._texts()).keys()

    async def _ended(self, cut_short: str | None) -> Loaded:
        return Loaded(await self._page.snapshot(), cut_short)

    async def _look(self) -> _Sight:
        snapshot = await self._page.snapshot()
        return _sight(snapshot, State(Snapshot.load(snapshot), self._url))

    async def _watch(self, sight: _Sight) -> None:
        await self._call(f"{scripts.WATCH}({json.dumps(sight.control)}, {json.dumps(sight.last_record)})")

    async def _texts(self) -> Counter[str]:
        return Counter(json.loads(await self._call(scripts.TEXTS)))


def _sight(snapshot: str, state: State) -> _Sight:
    doc, position = state.doc, state.position
    control = more_control(doc)
    run = next(iter(runs(doc)), None) if control is None else run_before(doc, control)
    if run is None:
        return _Sight(snapshot, None, None, set(), has_sentinel=False)
    texts = {each.text for each in doc.text_nodes[run.start : run.end]}
    return _Sight(snapshot, position(control), position(run.members[-1]), texts, has_sentinel(doc))
