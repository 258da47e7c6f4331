"""Scrolls through a list or a grid that holds only the records that are in sight, and gathers them all."""

import json
import time

from melva_core.browser import scripts
from melva_core.browser.gathering import Gathering
from melva_core.browser.grid_cells import GridCells, indexed_grid, lacks_cells
from melva_core.browser.open_page import OpenPage
from melva_core.browser.state import State
from melva_core.document.snapshot import Snapshot

_IDLE_STEPS = 4  # Beyond its records with nothing new, after which a pane has held everything.


class OutOfTime(Exception):
    """The time for the whole listing has run out."""


async def scrolled_through(page: OpenPage, snapshot: str, deadline: float) -> Snapshot | None:
    """The page with all that its pane holds, or None if it has no such pane.

    `snapshot` is the last one that was taken. The pane is left at its start.
    """
    first = Snapshot.load(snapshot)
    grid = indexed_grid(first.root)
    position = list(first.root.iter()).index(grid) if grid is not None and lacks_cells(grid) else None
    pane, steps = json.loads(await page.call(f"{scripts.FIND_PANE}({json.dumps(position)})"))
    if position is not None:
        cells = GridCells(first)
        while await _step(page, deadline):
            cells.add(Snapshot.load(await page.snapshot()))
        return cells.joined()
    if pane is None:
        return None
    gathering, idle, has_grown = Gathering(state := State(first, page.url)), 0, False
    if not (texts := state.shown(state.node_at(pane))):
        return None
    gathering.watch(state.holder_of(texts))
    while (has_grown or idle < steps + _IDLE_STEPS) and await _step(page, deadline):
        has_grown |= gathering.add(State(Snapshot.load(await page.snapshot()), page.url))
        idle += 1
    return gathering.whole.snapshot if has_grown else None


async def _step(page: OpenPage, deadline: float) -> bool:
    """Goes on by almost the pane's size. False at its end."""
    if time.monotonic() > deadline:
        raise OutOfTime
    has_moved = await page.call(scripts.STEP) == "moved"
    await page.settle(quiet_polls=1)
    return has_moved
