"""Scrolls through a list or a grid that holds only the records that are in sight, and gathers them all."""

import json
import time
from collections.abc import AsyncIterator

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.gathering import Gathering
from melva_core.browser.grid_cells import GridCells, indexed_grid, lacks_cells
from melva_core.browser.load_more import NOTICE_TEXTS, UNANSWERED, at_limit
from melva_core.browser.offers import more_control
from melva_core.browser.open_page import OpenPage
from melva_core.browser.state import PageState
from melva_core.document.snapshot import Snapshot
from melva_core.pagination.next_page import next_page

_IDLE_STEPS = 4  # Beyond its records with nothing new, after which a pane has held everything.


class AtLimit(Exception):
    """A limit has ended the listing. Its text says which, as a clause."""

    gathered: Snapshot | None = None


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise AtLimit(f"it had not ended after {limits.MAX_LOAD_MORE_SECONDS:g} seconds")


async def scrolled_through(page: OpenPage, snapshot: str, deadline: float, most: int) -> Snapshot | None:
    """The page with all that its pane holds, or None if it has no such pane.

    `snapshot` is the last one that was taken. The pane may grow `most` times, and is left at its start.
    """
    first = Snapshot.load(snapshot)
    grid = indexed_grid(first.root)
    position = list(first.root.iter()).index(grid) if grid is not None and lacks_cells(grid) else None
    pane, steps = json.loads(await page.call(f"{scripts.FIND_PANE}({json.dumps(position)})"))
    if position is not None:
        cells = GridCells(first)
        try:
            async for shown in _steps(page, deadline, most):
                cells.add(shown)
        except AtLimit as limit:
            limit.gathered = cells.joined()
            raise
        return cells.joined()
    if pane is None:
        return None
    gathering, idle, has_grown = Gathering(state := PageState(first, page.url)), 0, False
    if not (texts := state.shown(state.node_at(pane))):
        return None
    gathering.watch(state.holder_of(texts))
    try:
        async for shown in _steps(page, deadline, most):
            has_grown |= gathering.add(PageState(shown, page.url))
            if (idle := idle + 1) >= steps + _IDLE_STEPS and not has_grown:
                return None
    except AtLimit as limit:
        limit.gathered = gathering.whole.snapshot
        raise
    return gathering.whole.snapshot if has_grown else None


async def _steps(page: OpenPage, deadline: float, most: int) -> AsyncIterator[Snapshot]:
    """What is shown after each step of almost the pane's size. At its end, "load more" is pressed."""
    loads, has_asked, may_press = 0, False, True
    while True:
        check_time(deadline)
        started = page.router.started
        step = await page.call(scripts.STEP)
        await page.settle(quiet_polls=1)
        if not step and not (may_press and await _watch_more(page)):
            break
        if (loads := loads + (not step or (step == "grown" and has_asked))) > most:
            raise AtLimit(at_limit(most))
        has_asked = page.router.started > started
        may_press = bool(step) or await _press_more(page)
        yield Snapshot.load(await page.snapshot())
    await page.call(scripts.REWIND)
    await page.settle(quiet_polls=1)


async def _watch_more(page: OpenPage) -> bool:
    """Whether there is a control that lengthens the list."""
    state = PageState(Snapshot.load(await page.snapshot()), page.url)
    if (control := more_control(state.doc)) is None or next_page(state.document):
        return False
    await page.call(f"{scripts.WATCH}({state.position(control)}, null)")
    return True


async def _press_more(page: OpenPage) -> bool:
    """Whether that has brought new records into sight."""
    before = await page.texts()
    await page.call(scripts.PRESS)
    await page.settle()
    if page.router.pending:
        raise AtLimit(UNANSWERED)
    after = await page.texts()
    if len(before.keys() - after.keys()) > NOTICE_TEXTS:  # Its records have moved, so some may be above.
        await page.call(scripts.REWIND)
        await page.settle(quiet_polls=1)
    return len(after.keys() - before.keys()) > NOTICE_TEXTS
