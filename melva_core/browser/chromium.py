"""One Chromium process, shared by the pages of a batch and cut off from the network."""

import asyncio
import logging
import os
import re
import shutil
import sys
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser, Error, Playwright, async_playwright

from melva_core import limits
from melva_core.browser.login import Credentials, Landing
from melva_core.browser.step_order import Steps
from melva_core.browser.steps import longest_seconds
from melva_core.browser.subrequests import Fetch, Jar
from melva_core.browser.tab import Rendering, Tab
from melva_core.document.page import Page
from melva_core.errors import PageError, UsageError

T = TypeVar("T")

HOW_TO_INSTALL = "install it with `python -m playwright install chromium`, or set MELVA_CHROMIUM to its path"
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # They have no window or toolbar to start.
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_PAGES_FOR_EACH_BROWSER = 60  # A tab grows with every page that it has shown, and slows down.
_ARGUMENTS = (
    # Routing misses sockets, preconnects and the like. They go to a proxy whose name never resolves.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://proxy.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--blink-settings=imagesEnabled=false",
)
_NO_SANDBOX = re.compile(r"sandboxing failed|no usable sandbox|sandbox helper|move to new namespace", re.I)
_log = logging.getLogger(__name__)


class _Crash(PageError):
    """The browser or its tab died."""


class Chromium:
    """A browser, driven from a thread of its own since the caller's may have an event loop already."""

    def __init__(self, setting: str | None, jar: Jar | None = None) -> None:
        self._path, self._jar = installed_chromium(setting), jar
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="melva-chromium")
        self._runner = asyncio.Runner()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._tab: Tab | None = None
        self._rendered = 0
        self._give_up: Callable[[], object] | None = None  # On the page at hand. Any thread may call it.

    def start(self) -> None:
        """Starts the browser. Raises `UsageError` if there is no browser that runs."""
        self._run(self._started())

    def render(self, page: Page, html: str, fetch: Fetch, steps: Steps, load_more: int = 0) -> Rendering:
        """Renders a page. If it hangs or crashes twice, raises `PageError` and replaces the browser."""
        seconds = limits.MAX_RENDER_SECONDS + longest_seconds(steps)

        def render(tab: Tab) -> Awaitable[Rendering]:
            return tab.render(page, html, fetch, steps, load_more)

        with suppress(_Crash):  # The page may not be to blame: the system kills browsers for their memory.
            return self._run(self._in_tab(render, seconds))
        return self._run(self._in_tab(render, seconds))

    def sign_in(self, page: Page, fetch: Fetch, credentials: Credentials) -> Landing:
        """Sends the page's login form, and not again after a crash. Raises `PageError`."""
        seconds = limits.MAX_SIGN_IN_SECONDS - limits.MAX_RENDER_SECONDS
        return self._run(self._in_tab(lambda tab: tab.sign_in(page, fetch, credentials), seconds))

    def close(self) -> None:
        with self._thread:
            try:
                if self._give_up:  # After Ctrl-C, a page may still be loading.
                    self._give_up()
                self._run(self._stop())
            finally:
                self._thread.submit(self._runner.close).result()

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return self._thread.submit(self._runner.run, work).result()

    async def _started(self) -> Browser:
        if self._playwright is None:
            self._playwright = await async_playwright().start()
        if self._browser is None:
            self._browser = await _launch(self._playwright, self._path)
        return self._browser

    async def _in_tab(self, use: Callable[[Tab], Awaitable[T]], seconds: float) -> T:
        self._rendered += 1
        if self._rendered % _PAGES_FOR_EACH_BROWSER == 0:
            await self._drop_browser()
        browser = await self._started()
        died = asyncio.Event()
        self._give_up = partial(asyncio.get_running_loop().call_soon_threadsafe, died.set)

        async def render() -> T:
            self._tab = self._tab or await Tab.open(browser, self._jar)
            with self._tab.on_crash(died.set):
                return await use(self._tab)

        # A call that is under way when the browser dies may never return.
        work, death = asyncio.create_task(render()), asyncio.create_task(died.wait())
        await asyncio.wait((work, death), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if self._tab and self._tab.is_loading_more:  # It stops by itself in time, after one more round.
            longer = limits.MAX_LOAD_MORE_SECONDS + 2 * limits.MAX_RENDER_SECONDS
            await asyncio.wait((work, death), timeout=longer, return_when=asyncio.FIRST_COMPLETED)
            seconds += longer
        death.cancel()
        if not work.done():
            work.cancel()
            await self._drop_browser()
            if died.is_set():
                raise _Crash("the browser crashed")
            raise PageError(f"it did not finish within {seconds:g} seconds")
        try:
            return work.result()
        except (Error, PageError) as error:
            await self._drop_browser()
            raise (_Crash if isinstance(error, Error) else PageError)(_first_line(error)) from error

    async def _drop_browser(self) -> None:
        browser, self._browser, self._tab = self._browser, None, None
        if browser is not None:
            with suppress(Error):  # It has crashed already.
                await browser.close()

    async def _stop(self) -> None:
        await self._drop_browser()
        if self._playwright is not None:
            await self._playwright.stop()


async def _launch(playwright: Playwright, path: str | None) -> Browser:
    path = path or playwright.chromium.executable_path
    if not Path(path).exists():
        raise UsageError(f"Chromium was not found; {HOW_TO_INSTALL}")
    launch = partial(playwright.chromium.launch, executable_path=path, args=_ARGUMENTS)
    is_root = sys.platform == "linux" and os.geteuid() == 0  # Chromium has no sandbox for root.
    try:
        try:
            return await launch(chromium_sandbox=not is_root)
        except Error as error:
            if is_root or not _NO_SANDBOX.search(error.message):
                raise
        _warn_of_no_sandbox()
        return await launch(chromium_sandbox=False)
    except Error as error:
        raise UsageError(
            f"Chromium at {path} did not start ({_first_line(error)}); {HOW_TO_INSTALL}"
        ) from error


@cache
def _warn_of_no_sandbox() -> None:
    _log.warning("Chromium's sandbox cannot start on this system, so pages' scripts run without it")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def installed_chromium(setting: str | None) -> str | None:
    """The browser that the setting, the environment or PATH names. None leaves Playwright's own."""
    for origin, named in (
        ("the setting `chromium`", setting),
        ("MELVA_CHROMIUM", os.getenv("MELVA_CHROMIUM")),
    ):
        if named:
            if found := shutil.which(Path(named).expanduser()):
                return found
            raise UsageError(f"{origin} names {named}, which is not a program; {HOW_TO_INSTALL}")
    return next(filter(None, map(shutil.which, (*_SHELLS, *_NAMES))), None)
