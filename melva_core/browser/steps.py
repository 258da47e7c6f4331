"""Takes a site's steps in a tab: waits, clicks, and fills in fields."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from playwright.async_api import ElementHandle, Error, JSHandle, Locator, TimeoutError
from playwright.async_api import Page as PlaywrightPage

from melva_core import limits
from melva_core.browser import field_scripts
from melva_core.browser.open_page import OpenPage
from melva_core.browser.step_order import Steps, fills_form
from melva_core.browser.subrequests import Jar
from melva_core.settings import BrowserStep
from melva_core.values.lexicon import Phrases

BLOCKED = "a block page or a CAPTCHA came, which Melva does not work around"
POLL_SECONDS = 0.2
_GLANCE_SECONDS = 1.0  # For the element of a step that need not apply to this page.
_MOST_NAMED = 12
_FILLED = ":not(select, [type=radio])"
_SELECTED = "select, [type=radio], [role=combobox]"
_YES, _NO = Phrases("boolean.yes"), Phrases("boolean.no")
# Python's names for codecs that a browser knows by another.
_CHARSETS = {"cp932": "shift_jis", "cp949": "euc-kr", "big5hkscs": "big5", "cp874": "windows-874"}


class StepError(Exception):
    """Why a step could not be taken."""


def longest_seconds(steps: Steps) -> float:
    pauses = sum(step.wait for step in steps if isinstance(step.wait, float | int))
    return pauses + len(steps) * (limits.MAX_STEP_SECONDS + limits.MAX_PENDING_SECONDS)


async def keep_charset(tab: PlaywrightPage, page: OpenPage) -> None:
    """Has the forms of the first document sent in the encoding that it was served in."""
    if page.router.documents == 1 and (codec := page.router.encoding) != "utf-8":
        label = _CHARSETS.get(codec) or codec.replace("_", "-").replace("iso", "iso-")
        await tab.evaluate(field_scripts.SET_CHARSET, label)


class Stepper:
    """Raises `Error` if the browser fails."""

    def __init__(self, tab: PlaywrightPage, page: OpenPage, jar: Jar | None, *, is_settled: bool) -> None:
        self._tab, self._page, self._jar, self.is_settled = tab, page, jar, is_settled

    async def take(self, steps: Steps) -> str | None:
        """Takes them in order, and returns why one failed or None."""
        router = self._page.router
        for number, step in enumerate(steps, 1):
            known, router.is_blocked = len(router.failed_requests), False
            try:
                await keep_charset(self._tab, self._page)
                async with self._page.acting():
                    await self._take(step, limits.MAX_STEP_SECONDS)
                    self.is_settled = await self._page.settle()
                if await self._is_blocked():
                    raise StepError(BLOCKED)
                if fills_form(steps) and (failed := router.failure_since(known, is_harmless=True)):
                    raise StepError(f"its request failed or led off the site ({failed[:200]})")
                if fills_form(steps) and router.pending:
                    raise StepError("its request was not answered in time")
            except StepError as error:
                return f"step {number} failed, so content may be missing: {error}"
        return None

    async def take_where_they_apply(self, steps: Steps, *, is_listing: bool) -> None:
        """For those around a form, on a page that may have neither it nor its results. None leads away."""
        for step in steps:
            is_awaited = is_listing and step.wait is not None
            with suppress(StepError):
                await self._take(step, limits.MAX_STEP_SECONDS if is_awaited else _GLANCE_SECONDS)
                self.is_settled = await self._page.settle()

    async def _is_blocked(self) -> bool:
        router = self._page.router
        if router.is_blocked or not (self._jar and router.is_live) or router.pending:
            return router.is_blocked
        return self._jar.is_block_page(await self._tab.content())

    async def _take(self, step: BrowserStep, seconds: float) -> None:
        selector = step.click or step.wait
        try:
            if step.field is not None:
                await self._set_field(step, step.field, step.value or "")
            elif step.click is not None:
                await self._first_visible(step.click).click(timeout=1000 * seconds)
            elif isinstance(step.wait, str):
                await self._first_visible(step.wait).wait_for(timeout=1000 * seconds)
            else:
                await asyncio.sleep(step.wait or 0)
        except TimeoutError:
            if step.click is not None and self._page.router.is_leaving:
                return  # The click is made, and its answer is slow.
            what = f"nothing that matches `{selector}` was" if selector else f"`{step.field}` was not"
            raise StepError(f"{what} visible and ready within {seconds:g} s") from None
        except Error as error:
            cause = error.message.partition("\n")[0].rpartition("Error: ")[2]
            if step.field is not None and not self._tab.is_closed():
                raise StepError(f"the field `{step.field}` does not take {step.value!r}: {cause}") from None
            if "selector" not in error.message.partition("\n")[0]:
                raise
            raise StepError(f"`{selector}` is not a valid CSS selector") from None

    def _first_visible(self, selector: str) -> Locator:
        return self._tab.locator(f"css={selector}").filter(visible=True).first

    async def _set_field(self, step: BrowserStep, name: str, value: str) -> None:
        """Tries until the limit, since an earlier step may yet bring the field or its options."""
        deadline, kinds = time.monotonic() + limits.MAX_STEP_SECONDS, _FILLED if step.fill else _SELECTED
        while True:
            found = await self._tab.evaluate_handle(field_scripts.FIND_FIELD, [name, kinds])
            if (field := (await found.get_property("field")).as_element()) is None:
                labels = _some(await found.evaluate("it => it.labels"))
                verb = "fill in" if step.fill else "select from"
                lack = f"no field to {verb} has the label or selector `{name}`; the page has {labels}"
            elif await found.evaluate("it => it.hasCaptcha"):
                raise StepError("its form has a CAPTCHA, which Melva does not work around")
            elif step.fill:
                return await _fill(field, name, value)
            elif (options := await self._select(found, field, value)) is None:
                return None
            else:
                lack = f"`{name}` has no option {value!r}" + f"; it has {_some(options)}" * bool(options)
            if time.monotonic() > deadline:
                raise StepError(lack)
            await asyncio.sleep(POLL_SECONDS)

    async def _select(self, found: JSHandle, field: ElementHandle, value: str) -> list[str] | None:
        """None if the option was chosen, and else those that there are."""
        milliseconds = 1000 * limits.MAX_STEP_SECONDS
        if await field.evaluate("it => it.matches('select')"):
            at, texts = await field.evaluate(field_scripts.FIND_OPTION, value)
            if at < 0 or not await field.is_enabled():
                return list(texts)
            await field.select_option(index=at, force=True, timeout=milliseconds)
        elif await field.get_attribute("type") == "radio":
            button = (await found.evaluate_handle("(it, value) => it.option(value)", value)).as_element()
            if button is None:
                return []
            await button.evaluate("it => it.click()")
        else:
            options = self._tab.locator("css=[role=option]").filter(visible=True)
            if await field.get_attribute("aria-expanded") == "false" or not await options.count():
                await field.click(timeout=milliseconds)
                await self._page.settle()  # A second click might close the list that is on its way.
            texts = [" ".join(each.split()) for each in await options.all_inner_texts()]
            if (wanted := " ".join(value.split()).casefold()) not in map(str.casefold, texts):
                return list(texts)
            await options.nth([*map(str.casefold, texts)].index(wanted)).click(timeout=milliseconds)
        return None


async def _fill(field: ElementHandle, name: str, value: str) -> None:
    if await field.get_attribute("type") != "checkbox":
        await field.fill(value, timeout=1000 * limits.MAX_STEP_SECONDS)
        await field.press("End")  # Some filters listen only for keys.
        await field.evaluate("it => it.blur()")  # Others only for a change.
    elif _YES.is_all_of(value) or _NO.is_all_of(value):
        await field.evaluate("(it, on) => it.checked === on || it.click()", _YES.is_all_of(value))
    else:
        raise StepError(f'`{name}` is a tick box, so its value is "yes" or "no"')


def _some(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_MOST_NAMED])
    return shown + " and more" * (len(names) > _MOST_NAMED) or "none"
