"""One page's stay in the browser: load it, let it come to rest, take the snapshot."""

import asyncio
import time
from typing import NamedTuple

from playwright.async_api import BrowserContext, CDPSession

from melva_core import limits
from melva_core.errors import PageError
from melva_core.page.browser import scripts
from melva_core.page.browser.router import Router
from melva_core.page.browser.saved import browser_url
from melva_core.page.browser.subrequests import Fetch
from melva_core.page.model import Page

_POLL_SECONDS = 0.05
_QUIET_POLLS = 2


class Rendering(NamedTuple):
    snapshot: str
    at_rest: bool
    unanswered: tuple[str, ...]


async def visit(context: BrowserContext, page: Page, html: str, fetch: Fetch) -> Rendering:
    router = Router(page, html, fetch)
    await context.route("**/*", router.handle)
    await context.add_init_script(scripts.PREPARE)
    tab = await context.new_page()
    session = await context.new_cdp_session(tab)
    await tab.goto(browser_url(page.url), wait_until="commit", timeout=0)
    at_rest = await _settle(session, router, _QUIET_POLLS if "<script" in html.lower() else 0)
    if tab.url.startswith(("about:", "chrome-error:")):
        raise PageError("its scripts left the page")
    frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame})
    snapshot = await _evaluate(session, scripts.SNAPSHOT, contextId=world["executionContextId"])
    return Rendering(snapshot, at_rest, tuple(router.unanswered))


async def _settle(session: CDPSession, router: Router, quiet_polls: int) -> bool:
    """Whether requests, short timers and the number of elements all came to rest in time."""
    deadline = time.monotonic() + limits.MAX_SETTLE_SECONDS
    quiet, before = 0, ("", 0)
    while True:
        now = (await _evaluate(session, scripts.PROGRESS), router.started)
        is_idle = now[0].startswith("complete 0 ") and not router.pending
        quiet = quiet + 1 if is_idle and now == before else 0
        if is_idle and quiet >= quiet_polls:
            return True
        # Half a page must not pass for the whole, so loading gets all the time that there is.
        if time.monotonic() > deadline and not now[0].startswith("loading"):
            return False
        before = now
        await asyncio.sleep(_POLL_SECONDS)


async def _evaluate(session: CDPSession, expression: str, **options: object) -> str:
    answer = await session.send("Runtime.evaluate", {"expression": expression, **options})
    result = answer["result"]
    if "exceptionDetails" in answer:
        raise PageError(str(result.get("value") or result.get("description")).partition("\n")[0])
    return str(result["value"])
