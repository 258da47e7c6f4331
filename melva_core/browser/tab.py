"""Loads a page in a tab, takes the user's steps, waits for it to settle and takes the snapshot."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from playwright.async_api import Browser, CDPSession, Error, Locator, Route, TimeoutError
from playwright.async_api import Page as PlaywrightPage

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.cookies import PageCookies
from melva_core.browser.load_more import Loaded
from melva_core.browser.open_page import OpenPage
from melva_core.browser.router import Router, browser_url
from melva_core.browser.subrequests import Exchange, Fetch, Jar
from melva_core.browser.turning import ScriptedListing
from melva_core.document.css.values import VIEWPORT_HEIGHT, VIEWPORT_WIDTH
from melva_core.document.page import Page
from melva_core.settings import BrowserStep

Steps = Sequence[BrowserStep]

_STORAGE = "local_storage,indexeddb,cache_storage"


class Rendering(NamedTuple):
    snapshot: str
    is_settled: bool
    failed_requests: tuple[str, ...]
    failure: str | None  # Of a step, or of the listing's pager. The page's stored rows then stay.
    cut_short: str | None  # Why a listing was not loaded to its end.
    exchanges: tuple[Exchange, ...]


class Tab:
    """Shows one page after another: opening a tab costs several times as much as loading a page."""

    def __init__(self, tab: PlaywrightPage, session: CDPSession, jar: Jar | None) -> None:
        self._tab, self._session, self._jar = tab, session, jar
        self._router: Router | None = None
        self.is_loading_more = False

    @classmethod
    async def open(cls, browser: Browser, jar: Jar | None) -> Self:
        context = await browser.new_context(
            viewport={"width": VIEWPORT_WIDTH, "height": VIEWPORT_HEIGHT},
            service_workers="block",
            accept_downloads=False,
        )
        await context.add_init_script(scripts.PREPARE)
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page), jar)
        await context.route("**/*", tab._route)
        return tab

    @contextmanager
    def on_crash(self, notify: Callable[[], None]) -> Iterator[None]:
        def listener(_: PlaywrightPage) -> None:
            notify()

        self._tab.on("crash", listener)
        self._tab.on("close", listener)
        try:
            yield
        finally:
            self._tab.remove_listener("crash", listener)
            self._tab.remove_listener("close", listener)

    async def render(self, page: Page, html: str, fetch: Fetch, steps: Steps, load_more: int) -> Rendering:
        url = page.location or browser_url(page.url)
        has_scripts = "<script" in html.lower()
        cookies = PageCookies(self._tab.context, self._jar if page.live else None, url)
        router = self._router = Router(page, html, fetch, cookies)
        await cookies.synchronise()
        await self._tab.goto(url, wait_until="commit", timeout=0)
        shown = OpenPage(self._session, router, url)
        is_settled = await (shown.settle() if has_scripts else shown.settle(quiet_polls=0))
        failed_step = None
        for number, step in enumerate(steps, 1):
            async with shown.acting():
                if cause := await take_step(self._tab, step):
                    failed_step = f"step {number} failed, so content may be missing: {cause}"
                    break
                is_settled = await shown.settle()
        loaded = Loaded(await shown.snapshot())
        if load_more:
            self.is_loading_more = True
            loaded = await ScriptedListing(shown).load(loaded.snapshot, load_more)
            self.is_loading_more = False
        origin = await shown.call("location.origin")
        self._router = None
        await cookies.close()
        await self._reset(origin)
        failure, cut_short = failed_step, loaded.cut_short
        if loaded.has_failed:
            failure, cut_short = failure or f"the listing breaks off: {cut_short}", None
        failed, exchanges = tuple(router.failed_requests), tuple(router.exchanges)
        return Rendering(loaded.snapshot, is_settled, failed, failure, cut_short, exchanges)

    async def _reset(self, origin: str) -> None:
        """Stops scripts and clears storage, so that no page changes the next one's result."""
        await self._tab.goto("about:blank", wait_until="commit", timeout=0)
        await self._session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _STORAGE})
        await self._tab.context.clear_cookies()

    async def _route(self, route: Route) -> None:
        with suppress(Error):  # The page was closed, or gave up the request.
            await (self._router.handle(route) if self._router else route.abort())


def longest_seconds(steps: Steps) -> float:
    pauses = sum(step.wait for step in steps if isinstance(step.wait, float | int))
    return pauses + len(steps) * (limits.MAX_STEP_SECONDS + limits.MAX_PENDING_SECONDS)


async def take_step(tab: PlaywrightPage, step: BrowserStep) -> str | None:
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


def _first_visible(tab: PlaywrightPage, selector: str) -> Locator:
    return tab.locator(f"css={selector}").filter(visible=True).first
