"""The waits and clicks that a user configures for each page."""

import asyncio
from collections.abc import Sequence

from playwright.async_api import Error, Locator, Page, TimeoutError

from melva_core import limits
from melva_core.settings import BrowserStep

Steps = Sequence[BrowserStep]


def longest_seconds(steps: Steps) -> float:
    pauses = sum(step.wait for step in steps if isinstance(step.wait, float | int))
    return pauses + len(steps) * (limits.MAX_STEP_SECONDS + limits.MAX_PENDING_SECONDS)


async def take_step(tab: Page, step: BrowserStep) -> str | None:
    """Takes a step, and returns why it failed or None. Raises `Error` if the browser failed."""
    milliseconds = 1000 * limits.MAX_STEP_SECONDS
    selector = None
    try:
        if isinstance(step.wait, str):
            await _first_visible(tab, selector := step.wait).wait_for(timeout=milliseconds)
        elif step.wait is not None:
            await asyncio.sleep(step.wait)
        if step.click is not None:
            await _first_visible(tab, selector := step.click).click(timeout=milliseconds)
    except TimeoutError:
        return f"nothing that matches `{selector}` was visible and ready within {limits.MAX_STEP_SECONDS:g} s"
    except Error as error:
        if "selector" not in error.message.partition("\n")[0]:
            raise
        return f"`{selector}` is not a valid CSS selector"
    return None


def _first_visible(tab: Page, selector: str) -> Locator:
    return tab.locator(f"css={selector}").filter(visible=True).first
