"""Presses a listing's "load more" control, or scrolls it, until nothing new comes."""

import json
import time
from collections import Counter
from typing import NamedTuple

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.gathering import Gathering
from melva_core.browser.offers import has_sentinel, more_control
from melva_core.browser.open_page import OpenPage
from melva_core.browser.state import PageState
from melva_core.document.snapshot import Snapshot
from melva_core.document.text_index import TextIndex
from melva_core.pagination.next_page import next_page
from melva_core.pagination.runs import RecordRun, run_before, runs

NOTICE_TEXTS = 2  # So many new texts may be a message of failure, and no records.
_START_TEXTS = 10  # By which the start of a list is known.
_DROPS = "it drops its earlier records as it loads more"
UNANSWERED = "a request for more of it was not answered in time"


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
        self._call, self._settle, self._texts = page.call, page.settle, page.texts

    async def load(self, state: PageState, snapshot: str, most: int) -> Loaded:
        """Lengthens it at most so many times. `snapshot` is the last one that was taken, of this state."""
        first = _sight(snapshot, state)
        if first.last_record is None or next_page(state.document):
            return Loaded(snapshot)
        await self._watch(first)
        deadline = time.monotonic() + limits.MAX_LOAD_MORE_SECONDS
        texts = at_first = await self._texts()
        records = first.record_texts & texts.keys()
        start = set([each for each in texts if each in records][:_START_TEXTS])
        # Should it drop its oldest records, these still have them. A snapshot for each press would be slow.
        kept, kept_texts, kept_size = [snapshot], set(texts), texts.total()
        for done in range(most):
            known, started = len(self._router.failed_requests), self._router.started
            if 2 * texts.total() > 3 * kept_size and first.control is not None:
                kept.append(await self._page.snapshot())
                kept_texts, kept_size = kept_texts | texts.keys(), texts.total()
            was_pressed = await self._press(may_look=done > 0)
            await (self._settle() if was_pressed else self._scroll(texts))
            before, texts = texts, await self._texts()
            gone, has_new = records - texts.keys(), bool(texts.keys() - before.keys())
            if has_new and 4 * len(gone) > len(records):
                is_longer = texts.total() > 2 * at_first.total()
                shown = await self._page.snapshot() if is_longer else snapshot
                if self._router.failure_since(known):
                    return Loaded(shown, _DROPS)
                if await self._starts_with(start):
                    return Loaded(shown, _DROPS, must_scroll=True)
                if not was_pressed or len(before.keys() - texts.keys() - kept_texts) > NOTICE_TEXTS:
                    return Loaded(shown, _DROPS)
                return await self._gather(kept, most, done + 1, deadline)
            gained = (texts - before).total() if texts.total() > before.total() else 0
            is_offered = was_pressed or done > 0 or first.has_sentinel
            if gained <= NOTICE_TEXTS and (
                failed := self._router.failure_since(known, is_harmless=not is_offered)
            ):
                return await self._ended(failed_request(failed))
            if gained:
                if time.monotonic() > deadline:
                    return await self._ended(_out_of_time())
            elif is_offered and self._router.pending:
                return await self._ended(UNANSWERED)
            else:
                is_dead = was_pressed and self._router.started == started
                unchanged = Loaded(snapshot, "pressing its control brought nothing" if is_dead else None)
                loaded = await self._ended(None) if done else unchanged
                # What it has brought may lie out of sight, in a pane that holds only the records in sight.
                return loaded._replace(must_scroll=was_pressed and await self._starts_with(start))
        last = await self._look()
        had_mark = first.control is not None or first.has_sentinel
        if had_mark and last.control is None and not last.has_sentinel:
            return Loaded(last.snapshot)
        return Loaded(last.snapshot, at_limit(most))

    async def _gather(self, kept: list[str], most: int, pressed: int, deadline: float) -> Loaded:
        """Goes on with a list that drops its earlier records for good, and joins what each press shows."""
        first, *later = (PageState(Snapshot.load(each), self._url) for each in kept)
        run = _run_of(first.doc, more_control(first.doc))
        assert run is not None
        gathering = Gathering(first)
        gathering.watch(first.doc.nodes[run.members[0]].parent)
        for state in later:
            gathering.add(state)
        has_new, cut_short = gathering.add(await self._state()), None
        if not has_new:
            cut_short = _DROPS
        while has_new and not cut_short:
            known = len(self._router.failed_requests)
            if pressed >= most:
                cut_short = None if (await self._look()).control is None else at_limit(most)
                break
            if not await self._press(may_look=True):
                break
            await self._settle()
            has_new, pressed = gathering.add(await self._state()), pressed + 1
            if failed := self._router.failure_since(known, is_harmless=has_new):
                cut_short = failed_request(failed)
            elif not has_new and self._router.pending:
                cut_short = UNANSWERED
            elif has_new and time.monotonic() > deadline:
                cut_short = _out_of_time()
        return Loaded(gathering.whole.snapshot.dump(), cut_short)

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
        return _sight(snapshot, PageState(Snapshot.load(snapshot), self._url))

    async def _watch(self, sight: _Sight) -> None:
        await self._call(f"{scripts.WATCH}({json.dumps(sight.control)}, {json.dumps(sight.last_record)})")

    async def _state(self) -> PageState:
        return PageState(Snapshot.load(await self._page.snapshot()), self._url)


def failed_request(url: str) -> str:
    return f"a request for more of it failed ({url[:200]})"


def at_limit(most: int) -> str:
    return f"it was still growing at the limit of {most:,} presses or scrolls"


def _out_of_time() -> str:
    return f"it was still growing after {limits.MAX_LOAD_MORE_SECONDS:g} seconds"


def _run_of(doc: TextIndex, control: int | None) -> RecordRun | None:
    return next(iter(runs(doc)), None) if control is None else run_before(doc, control)


def _sight(snapshot: str, state: PageState) -> _Sight:
    doc, position = state.doc, state.position
    control = more_control(doc)
    if (run := _run_of(doc, control)) is None:
        return _Sight(snapshot, None, None, set(), has_sentinel=False)
    texts = {each.text for each in doc.text_nodes[run.start : run.end]}
    return _Sight(snapshot, position(control), position(run.members[-1]), texts, has_sentinel(doc))
