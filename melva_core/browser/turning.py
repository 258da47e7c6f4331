"""Turns the pages of a listing that only a script or a form can turn, until no new record comes."""

import asyncio
import json
import time

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.gathering import Gathering
from melva_core.browser.load_more import GrowingList, Loaded
from melva_core.browser.open_page import OpenPage
from melva_core.browser.scrolling import OutOfTime, scrolled_through
from melva_core.browser.state import State
from melva_core.browser.subrequests import only_reads
from melva_core.document.snapshot import PAGE_SIZE, WHOLE, Snapshot
from melva_core.pagination.next_page import next_page
from melva_core.pagination.scripted import Turn, next_turn, numbered_turn

_LATE_SECONDS = 1.0  # For records that a slow timer brings, after a page has come to rest.


class ScriptedListing:
    """The listing of a page that has come to rest in a tab."""

    def __init__(self, page: OpenPage) -> None:
        self._page, self._router = page, page.router
        self._deadline = time.monotonic() + limits.MAX_LOAD_MORE_SECONDS

    async def load(self, snapshot: str, most: int) -> Loaded:
        """All its records, in at most so many turns or presses. `snapshot` is the last one that was taken."""
        known = len(self._router.failed_requests)
        try:
            scrolled = await scrolled_through(self._page, snapshot, self._deadline)
        except OutOfTime:
            return Loaded(snapshot, _out_of_time(), has_failed=True)
        if scrolled and (failed := self._router.failure_since(known)):
            return Loaded(scrolled.dump(), _failed(failed), has_failed=True)
        snapshot = await self._page.snapshot() if scrolled else snapshot
        state = State(Snapshot.load(snapshot), self._page.url)
        if next_page(state.document) is None and next_turn(state.document):
            gathering = Gathering(State(scrolled, self._page.url) if scrolled else state)
            try:
                cut_short, has_failed = await self._turn(state, gathering, most, must_scroll=bool(scrolled))
            except OutOfTime:
                cut_short, has_failed = _out_of_time(), False
            whole = gathering.whole.snapshot
            whole.root.set(PAGE_SIZE, str(gathering.page_size))
            if not cut_short:
                whole.root.set(WHOLE, "")
            return Loaded(whole.dump(), cut_short, has_failed)
        return (
            Loaded(scrolled.dump()) if scrolled else await GrowingList(self._page).load(state, snapshot, most)
        )

    async def _turn(
        self, state: State, gathering: Gathering, most: int, *, must_scroll: bool
    ) -> tuple[str | None, bool]:
        """Why it was cut short, if it was, and whether that is a failure."""
        number = 1
        while turn := next_turn(state.document, number):
            if number > most:
                return f"it still had a next page at the limit of {most:,} turns", False
            if time.monotonic() > self._deadline:
                raise OutOfTime
            known, was_numbered = len(self._router.failed_requests), numbered_turn(state.document, number)
            before, state = state, await self._press(state, turn)
            if self._router.refused:
                return 'its "Next" would have sent something, and so is no pager', False
            shown = state
            if must_scroll:
                scrolled = await scrolled_through(self._page, state.snapshot.dump(), self._deadline)
                shown, state = State(scrolled, self._page.url) if scrolled else state, await self._look()
            has_new = gathering.add(shown)
            if failed := self._router.failure_since(known, is_harmless=has_new):
                return _failed(failed), True
            if self._router.pending and not has_new:
                return "a request for more of it was not answered in time", True
            if not has_new:  # Many a pager offers "Next" on its last page too, but no further number.
                is_stuck = was_numbered and not before.not_in(state)
                return (f"its pager did not turn to page {number + 1:,}", True) if is_stuck else (None, False)
            number += 1
        return None, False

    async def _press(self, state: State, turn: Turn) -> State:
        """The state that follows."""
        async with self._page.acting(admits=None if turn.is_plain else only_reads):
            started = self._router.started
            places = [state.position(turn.control), turn.option, state.position(turn.confirm)]
            await self._page.call(f"{scripts.TURN}(...{json.dumps(places)})")
            await self._page.settle()
            if not (after := await self._look()).not_in(state) and self._router.started == started:
                await asyncio.sleep(_LATE_SECONDS)
                await self._page.settle()
                after = await self._look()
        return after

    async def _look(self) -> State:
        return State(Snapshot.load(await self._page.snapshot()), self._page.url)


def _failed(url: str) -> str:
    return f"a request for more of it failed ({url[:200]})"


def _out_of_time() -> str:
    return f"it had not ended after {limits.MAX_LOAD_MORE_SECONDS:g} seconds"
