"""Turns the pages of a listing that only a script or a form can turn, until no new record comes."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable, Iterator

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.answers import shortfall_of
from melva_core.browser.gathering import GatheredList, Gathering
from melva_core.browser.load_more import UNANSWERED, GrowingList, Loaded, failed_request
from melva_core.browser.offers import offers_more
from melva_core.browser.open_page import OpenPage
from melva_core.browser.scrolling import AtLimit, check_time, scrolled_through
from melva_core.browser.state import PageState
from melva_core.browser.subrequests import only_reads
from melva_core.document.snapshot import PAGE_SIZE, WHOLE, Snapshot
from melva_core.pagination.next_page import is_about_one_thing, next_page
from melva_core.pagination.runs import runs
from melva_core.pagination.scripted import Turn, next_turn, numbered_turns, turns

_LATE_SECONDS = 1.0  # For records that a slow timer brings, after a page has come to rest.
_PAGER_SECONDS = 1.5  # For a pager that such a timer may draw,
_OWED_PAGER_SECONDS = 5.0  # and for one that the page's data call for.
_POLL_SECONDS = 0.3
_NEAR = 4  # Texts.


class _Pagers:
    """Keeps to the pager of one list until that has ended. Another list on the page may have its own."""

    def __init__(self) -> None:
        self.number = 1  # Of the present page of that list.
        self._list: GatheredList | None = None
        self._reaches: dict[GatheredList, int] = {}  # How far from each list its pagers may stand.

    def next_turn(self, state: PageState) -> Turn | None:
        found = self.own_turn(state)
        return self.next_turn(state) if found is None and self.leave() else found

    def own_turn(self, state: PageState) -> Turn | None:
        return next(self._own(state, turns(state.document, self.number)), None)

    def has_number(self, state: PageState) -> bool:
        return any(self._own(state, numbered_turns(state.document, self.number)))

    def turned(self, turned: GatheredList | None, before: PageState, turn: Turn) -> None:
        self.number, self._list = self.number + 1, turned
        if turned:
            self._reaches.setdefault(turned, turned.gap_to(before, turn.control) + _NEAR)

    def leave(self) -> bool:
        """Ends the present list. False if there was none."""
        had_list, self._list, self.number = self._list is not None, None, 1
        return had_list

    def _own(self, state: PageState, found: Iterable[Turn]) -> Iterator[Turn]:
        for turn in found:
            near = [
                each for each, reach in self._reaches.items() if each.gap_to(state, turn.control) <= reach
            ]
            if self._list in near if self._list else not near and (turn.is_plain or not self._reaches):
                yield turn


class ScriptedListing:
    """The listing of a page that has come to rest in a tab."""

    _latest: PageState  # The tab's scripts know the elements by their positions in it.

    def __init__(self, page: OpenPage) -> None:
        self._page, self._router = page, page.router
        self._deadline = time.monotonic() + limits.MAX_LOAD_MORE_SECONDS

    async def load(self, snapshot: str, most: int, grown: Loaded | None = None) -> Loaded:
        """All its records, in at most so many turns or presses. `snapshot` is the last one that was taken.

        `grown` is what lengthening gave of a list that then had to be scrolled through.
        """
        known = len(self._router.failed_requests)
        try:
            scrolled = await scrolled_through(self._page, snapshot, self._deadline, most)
        except AtLimit as limit:
            return Loaded(limit.gathered.dump() if limit.gathered else snapshot, str(limit))
        if scrolled and (failed := self._router.failure_since(known)):
            return Loaded(scrolled.dump(), failed_request(failed), has_failed=True)
        if grown and not scrolled:
            return grown
        snapshot = await self._page.snapshot() if scrolled else snapshot
        state = PageState(Snapshot.load(snapshot), self._page.url)
        if next_page(state.document):
            return Loaded(scrolled.dump() if scrolled else snapshot)
        if not next_turn(state.document):
            if scrolled:
                loaded = Loaded(scrolled.dump())
            elif (loaded := await GrowingList(self._page).load(state, snapshot, most)).must_scroll:
                return await self.load(await self._page.snapshot(), most, loaded)
            is_list = bool(runs(state.doc)) and not is_about_one_thing(state.doc)
            if loaded.cut_short or not is_list:
                return loaded
            # A pager that has just been drawn lengthens the page too, but not its list.
            if not scrolled and loaded.snapshot is not snapshot:
                after = PageState(Snapshot.load(loaded.snapshot), self._page.url)
                if _list_size(after) != _list_size(state):
                    return loaded
            late = await self._awaited(_leads_on, scrolled or state.snapshot)
            if late is None or (scrolled and not next_turn(late.document)):
                return loaded
            state = late
            if next_page(state.document) or not next_turn(state.document):
                return await GrowingList(self._page).load(state, state.snapshot.dump(), most)
        gathering = Gathering(first := PageState(scrolled, self._page.url) if scrolled else state)
        try:
            cut_short, has_failed = await self._turn(state, gathering, most, must_scroll=bool(scrolled))
        except AtLimit as limit:
            cut_short, has_failed = str(limit), False
        whole = gathering.whole.snapshot
        whole.root.set(PAGE_SIZE, str(gathering.page_size))
        has_gathered = gathering.turned is not None or gathering.whole is not first
        if has_gathered and not cut_short:
            whole.root.set(WHOLE, "")
        return Loaded(whole.dump(), cut_short, has_failed)

    async def _awaited(self, has_pager: Callable[[PageState], object], read: Snapshot) -> PageState | None:
        """The state with a pager that comes late, if anything suggests one. `read` has the records so far."""
        is_owed = shortfall_of(read.root, self._router.exchanges) is not None
        deadline = time.monotonic() + (_OWED_PAGER_SECONDS if is_owed else _PAGER_SECONDS)
        while True:
            # Asked before the look, or the last timer could draw the pager in between.
            may_come = time.monotonic() < deadline and (is_owed or await self._page.may_change())
            if has_pager(state := await self._look()):
                return state
            if not may_come:
                return None
            await asyncio.sleep(_POLL_SECONDS)
            await self._page.settle(quiet_polls=0)

    async def _turn(
        self, state: PageState, gathering: Gathering, most: int, *, must_scroll: bool
    ) -> tuple[str | None, bool]:
        """Why it was cut short, if it was, and whether that is a failure."""
        pagers, pressed = _Pagers(), 0
        following: Turn | None = None
        while turn := following or pagers.next_turn(state):
            if (pressed := pressed + 1) > most:
                return f"it still had a next page at the limit of {most:,} turns", False
            check_time(self._deadline)
            known, before, following = len(self._router.failed_requests), state, None
            async with self._page.acting(admits=None if turn.is_plain else only_reads):
                places = [state.position(turn.control), turn.option, state.position(turn.confirm)]
                await self._page.call(f"{scripts.TURN}(...{json.dumps(places)})")
                for pause in (0, _LATE_SECONDS):
                    await asyncio.sleep(pause)
                    await self._page.settle()
                    if self._router.refused:
                        return 'its "Next" would have sent something, and so is no pager', False
                    shown, state = await self._shown(most, must_scroll=must_scroll)
                    if (has_new := gathering.add(shown)) or self._router.pending:
                        break
            if failed := self._router.failure_since(known, is_harmless=has_new):
                return failed_request(failed), True
            if has_new:
                pagers.turned(gathering.turned, before, turn)
                if not (following := pagers.own_turn(state)):  # It may be drawn anew for each page.
                    state = await self._awaited(pagers.own_turn, gathering.whole.snapshot) or self._latest
                continue
            if self._router.pending:
                return UNANSWERED, True
            # Many a pager offers "Next" on its last page too, but no further number.
            has_stayed = not state.not_in(before) and 2 * len(before.not_in(state)) < len(before.shown())
            if has_stayed and pagers.has_number(before):
                return f"its pager did not turn to page {pagers.number + 1:,}", True
            if not pagers.leave():
                break
        return None, False

    async def _shown(self, most: int, *, must_scroll: bool) -> tuple[PageState, PageState]:
        """All that the present page of the listing holds, and the state that the tab is left in."""
        state = await self._look()
        if not must_scroll:
            return state, state
        scrolled = await scrolled_through(self._page, state.snapshot.dump(), self._deadline, most)
        return PageState(scrolled, self._page.url) if scrolled else state, await self._look()

    async def _look(self) -> PageState:
        self._latest = PageState(Snapshot.load(await self._page.snapshot()), self._page.url)
        return self._latest


def _leads_on(state: PageState) -> bool:
    return bool(next_turn(state.document) or next_page(state.document) or offers_more(state.document))


def _list_size(state: PageState) -> int:
    """The number of texts in its largest run of records."""
    return next((run.end - run.start for run in runs(state.doc)), 0)
