"""A page in a tab, over the DevTools protocol: runs scripts in it, and waits for it to come to rest."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from playwright.async_api import CDPSession, Error

from melva_core import limits
from melva_core.browser import scripts
from melva_core.browser.router import Router
from melva_core.browser.subrequests import Subrequest
from melva_core.document.snapshot import Snapshot
from melva_core.document.urls import is_web
from melva_core.errors import PageError

_POLL_SECONDS = 0.05
_QUIET_POLLS = 2


class OpenPage:
    """It stays the same page when a step or a pager leads the tab to another document."""

    def __init__(self, session: CDPSession, router: Router, url: str) -> None:
        self._session, self.router, self.url = session, router, url
        self._worlds: dict[int, int] = {}  # By the number of the document.

    async def settle(self, quiet_polls: int = _QUIET_POLLS) -> bool:
        """Whether requests, short timers and the number of elements all came to rest in time."""
        start, router = time.monotonic(), self.router
        quiet, before = 0, ("", 0)
        while True:
            now = (await self._progress(), router.started)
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

    async def may_change(self) -> bool:
        """Whether it has a timer that `settle` does not wait for."""
        return bool(await self._evaluate(scripts.HAS_LATE_TIMERS))

    @asynccontextmanager
    async def acting(self, admits: Callable[[Subrequest], bool] | None = None) -> AsyncIterator[None]:
        """While Melva acts as its user, a live page may lead to another of its site, as by a form.

        With `admits`, the page makes only such requests.
        """
        self.router.may_leave, self.router.admits = self.router.is_live, admits
        try:
            await self._progress()
            yield
        finally:
            self.router.may_leave, self.router.admits = False, None

    async def call(self, script: str) -> str:
        """Runs a script in a world of its own, where the page's changes to built-in objects do not show."""
        if (number := self.router.documents) not in self._worlds:
            frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]
            if not is_web(frame["url"]):
                raise PageError("its scripts left the page")
            created = await self._session.send("Page.createIsolatedWorld", {"frameId": frame["id"]})
            self._worlds[number] = created["executionContextId"]
        return await self._evaluate(script, contextId=self._worlds[number], awaitPromise=True)

    async def snapshot(self) -> str:
        text = await self.call(scripts.SNAPSHOT)
        if self.router.documents == 1:
            return text
        snapshot = Snapshot.load(text)
        snapshot.set_base(await self.call("document.baseURI"))
        return snapshot.dump()

    async def texts(self) -> Counter[str]:
        """Those that are shown. It is far quicker than a snapshot."""
        return Counter(json.loads(await self.call(scripts.TEXTS)))

    async def _progress(self) -> str:
        documents = self.router.documents
        leave = f"{scripts.MAY_LEAVE} = true;" * self.router.may_leave  # Each new document must be told.
        try:
            return await self._evaluate(leave + scripts.PROGRESS)
        except Error:
            if self.router.pending or self.router.documents > documents:  # The next document has come.
                return "loading"
            raise

    async def _evaluate(self, expression: str, **options: object) -> str:
        response = await self._session.send("Runtime.evaluate", {"expression": expression, **options})
        result = response["result"]
        if "exceptionDetails" in response:
            raise PageError(str(result.get("value") or result.get("description")).partition("\n")[0])
        return str(result.get("value", ""))
