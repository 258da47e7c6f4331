"""Loads a page in a tab, takes the user's steps, waits for it to settle and takes the snapshot."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from playwright.async_api import Browser, CDPSession, Error, Route
from playwright.async_api import Page as PlaywrightPage

from melva_core.browser import field_scripts, scripts
from melva_core.browser.cookies import PageCookies
from melva_core.browser.load_more import Loaded
from melva_core.browser.login import Credentials, Landing, sign_in
from melva_core.browser.open_page import OpenPage
from melva_core.browser.router import Router, browser_url
from melva_core.browser.step_order import Steps, fills_form, steps_for
from melva_core.browser.steps import Stepper, keep_charset
from melva_core.browser.subrequests import Exchange, Fetch, Jar
from melva_core.browser.turning import ScriptedListing
from melva_core.document.css.values import VIEWPORT_HEIGHT, VIEWPORT_WIDTH
from melva_core.document.page import Page
from melva_core.errors import SignedOut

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
        await tab._session.send("Page.enable")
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
        shown, cookies, is_settled = await self._load(page, html, fetch)
        router, failed_step = shown.router, None
        stepper = Stepper(self._tab, shown, self._jar, is_settled=is_settled)
        if self._jar and page.live and self._jar.is_login_page(await self._left_for()):
            await self._leave(shown, cookies)
            raise SignedOut("its script turns to the login page")
        if page.is_start or not fills_form(steps):
            failed_step = await stepper.take(steps)
        else:
            await stepper.take_where_they_apply(steps_for(page, steps), is_listing=load_more > 0)
        loaded = Loaded(await shown.snapshot())
        if load_more and not (failed_step and fills_form(steps)):
            await keep_charset(self._tab, shown)
            self.is_loading_more = True
            loaded = await ScriptedListing(shown).load(loaded.snapshot, load_more)
            self.is_loading_more = False
        await self._leave(shown, cookies)
        failure, cut_short = failed_step, loaded.cut_short
        if loaded.has_failed:
            failure, cut_short = failure or f"the listing breaks off: {cut_short}", None
        failed, exchanges = tuple(router.failed_requests), tuple(router.exchanges)
        return Rendering(loaded.snapshot, stepper.is_settled, failed, failure, cut_short, exchanges)

    async def sign_in(self, page: Page, fetch: Fetch, credentials: Credentials) -> Landing:
        shown, cookies, _ = await self._load(page, page.html, fetch)
        if target := await self._left_for():
            async with shown.acting():
                await self._tab.evaluate("url => { location.href = url; }", target)
                await shown.settle()
        landing = await sign_in(self._tab, shown, credentials)
        await self._leave(shown, cookies)
        return landing

    async def _load(self, page: Page, html: str, fetch: Fetch) -> tuple[OpenPage, PageCookies, bool]:
        """Also gives whether it came to rest."""
        url, jar = page.location or browser_url(page.url), self._jar if page.live else None
        cookies = PageCookies(self._tab.context, jar, url)
        self._router = Router(page, html, fetch, cookies)
        shown = OpenPage(self._session, self._router, url)
        await cookies.synchronise()
        source = f"{field_scripts.RESTORE_STORAGE}({json.dumps(jar.storage() if jar else ())})"
        script = await self._session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        await self._tab.goto(url, wait_until="commit", timeout=0)
        is_settled = await (shown.settle() if "<script" in html.lower() else shown.settle(quiet_polls=0))
        await self._session.send("Page.removeScriptToEvaluateOnNewDocument", script)
        return shown, cookies, is_settled

    async def _left_for(self) -> str:
        """Where a script of the first document has tried to lead the tab, if anywhere."""
        return str(await self._tab.evaluate(field_scripts.LEFT_FOR) or "")

    async def _leave(self, shown: OpenPage, cookies: PageCookies) -> None:
        """Stops scripts and clears storage, so that no page changes the next one's result."""
        origin = await shown.call("location.origin")
        self._router = None
        await cookies.close()
        await self._tab.goto("about:blank", wait_until="commit", timeout=0)
        await self._session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _STORAGE})
        await self._tab.context.clear_cookies()

    async def _route(self, route: Route) -> None:
        with suppress(Error):  # The page was closed, or gave up the request.
            await (self._router.handle(route) if self._router else route.abort())
