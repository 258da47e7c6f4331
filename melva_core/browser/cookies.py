"""Keeps the cookies that a page's scripts see in step with the crawler's jar."""

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext, Error

from melva_core.browser.subrequests import Jar, ScriptCookie

_Cookies = dict[tuple[str, str, str], ScriptCookie]  # By name, domain and path.


class PageCookies:
    """Chromium never holds an HttpOnly cookie: the crawler adds those to each request."""

    def __init__(self, context: BrowserContext, jar: Jar | None, url: str) -> None:
        self._context, self._jar, self._url = context, jar, url
        self._in_browser: _Cookies = {}
        self._in_jar: _Cookies = {}
        self._lock = asyncio.Lock()

    async def synchronise(self) -> None:
        """Hands the jar what scripts have changed since the last call, and the browser what the jar has."""
        async with self._lock:
            if self._jar is None:
                return
            now = await self._read_browser()
            if changes := _changes(self._in_browser, now):
                await asyncio.to_thread(self._jar.set_by, self._url, changes)
            shown = {_key(each): each for each in await asyncio.to_thread(self._jar.shown_to, self._url)}
            for cookie in _changes(self._in_jar, shown):
                with suppress(Error):  # Chromium refuses it, as it would from the server.
                    await self._write_browser(cookie, now)
            self._in_browser, self._in_jar = now, shown

    async def close(self) -> None:
        """Synchronises for the last time. Requests that are still under way then change nothing here."""
        await self.synchronise()
        async with self._lock:
            self._jar = None

    async def _read_browser(self) -> _Cookies:
        cookies = (
            ScriptCookie(each["name"], each["value"], each["domain"], each["path"], each["secure"])
            for each in await self._context.cookies()
        )
        return {_key(cookie): cookie for cookie in cookies}

    async def _write_browser(self, cookie: ScriptCookie, held: _Cookies) -> None:
        name, value, domain, path, secure = cookie
        if value is None:
            await self._context.clear_cookies(name=name, domain=domain, path=path)
            held.pop(_key(cookie), None)
        elif held.get(_key(cookie)) != cookie:
            await self._context.add_cookies(
                [{"name": name, "value": value, "domain": domain, "path": path, "secure": secure}]
            )
            held[_key(cookie)] = cookie


def _key(cookie: ScriptCookie) -> tuple[str, str, str]:
    return cookie.name, cookie.domain, cookie.path


def _changes(before: _Cookies, after: _Cookies) -> list[ScriptCookie]:
    deleted = [cookie._replace(value=None) for key, cookie in before.items() if key not in after]
    return deleted + [cookie for key, cookie in after.items() if before.get(key) != cookie]
