"""Runs scripts in a page over the DevTools protocol, and waits for the page to come to rest."""

import asyncio
import time

from playwright.async_api import CDPSession

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.router import Router
from melva_core.errors import PageError

_POLL_SECONDS = 0.05
QUIET_POLLS = 2


async def settle(session: CDPSession, router: Router, quiet_polls: int) -> bool:
    """Whether requests, short timers and the number of elements all came to rest in time."""
    start = time.monotonic()
    quiet, before = 0, ("", 0)
    while True:
        now = (await evaluate(session, scripts.PROGRESS), router.started)
        is_idle = now[0].startswith("complete 0 ") and not router.pending
        quiet = quiet + 1 if is_idle and now == before else 0
        if is_idle and quiet >= quiet_polls:
            return True
        # Requests queue for the host's rate, so they get longer.
        timeout = limits.MAX_PENDING_SECONDS if router.pending else limits.MAX_SETTLE_SECONDS
        # Half a page must not pass for the whole, so loading gets all the time that there is.
        if time.monotonic() - start > timeout and not now[0].startswith("loading"):
            return False
        before = now
        await asyncio.sleep(_POLL_SECONDS)


async def evaluate(session: CDPSession, expression: str, **options: object) -> str:
    response = await session.send("Runtime.evaluate", {"expression": expression, **options})
    result = response["result"]
    if "exceptionDetails" in response:
        raise PageError(str(result.get("value") or result.get("description")).partition("\n")[0])
    return str(result["value"])
