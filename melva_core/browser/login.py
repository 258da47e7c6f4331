"""Fills in the login form of a page in a tab, and sends it once."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from playwright.async_api import ElementHandle, Error
from playwright.async_api import Page as PlaywrightPage

from melva_core import limits
from melva_core.browser import field_scripts
from melva_core.browser.open_page import OpenPage
from melva_core.browser.steps import BLOCKED, POLL_SECONDS, keep_charset
from melva_core.browser.subrequests import StoredItem
from melva_core.errors import PageError
from melva_core.values.lexicon import listed

_LATE_SECONDS = 3.0  # For a form that a timer brings or takes away.


@dataclass(frozen=True, slots=True)
class Credentials:
    username: str
    password: str = field(repr=False)
    before_typing: Callable[[], None]  # Is called before the page can know the password.


class Landing(NamedTuple):
    """Where the form has led."""

    url: str
    snapshot: str
    asks_again: bool
    has_captcha: bool
    storage: tuple[StoredItem, ...]
    earlier_storage: tuple[StoredItem, ...]


class _Form(NamedTuple):
    user: ElementHandle | None
    password: ElementHandle | None
    button: ElementHandle | None
    opener: ElementHandle | None  # What may bring the form into sight.
    has_captcha: bool


async def sign_in(tab: PlaywrightPage, page: OpenPage, credentials: Credentials) -> Landing:
    """Raises `PageError` if the password could not be typed, or a block page answers it."""
    router, seconds = page.router, limits.MAX_STEP_SECONDS
    async with page.acting():
        form = await _await_form(tab, page, lambda it: bool(it.user or it.password or it.opener), seconds)
        if not (form.user or form.password or form.has_captcha) and form.opener:
            form = await _await_form(tab, page, lambda it: bool(it.user or it.password), _LATE_SECONDS)
        if not (form.user or form.password or form.has_captcha) and form.opener:
            await form.opener.evaluate("it => it.click()")
            form = await _await_form(tab, page, lambda it: bool(it.user or it.password), seconds)
        if form.user and not (form.password or form.has_captcha):
            await _send(tab, page, form.button, (form.user, credentials.username))
            form = await _await_form(tab, page, lambda it: bool(it.password), seconds)
        if form.has_captcha or (router.is_blocked and form.password is None):
            raise PageError(BLOCKED)
        if form.password is None:
            raise PageError("the page has no password field")
        before, router.is_blocked = await _storage(tab), False
        credentials.before_typing()
        entries = (form.user, credentials.username), (form.password, credentials.password)
        await _send(tab, page, form.button, *entries)
        form = await _await_form(tab, page, lambda it: not it.password, _LATE_SECONDS)
    if router.is_blocked and form.password:
        raise PageError(f"in answer to the password, {BLOCKED}")
    await page.settle()
    snapshot, storage = await page.snapshot(), await _storage(tab)
    return Landing(tab.url, snapshot, form.password is not None, form.has_captcha, storage, before)


async def _send(
    tab: PlaywrightPage,
    page: OpenPage,
    button: ElementHandle | None,
    *entries: tuple[ElementHandle | None, str],
) -> None:
    filled = [(box, text) for box, text in entries if box]
    await keep_charset(tab, page)
    for box, text in filled:
        await box.focus()
        await box.fill(text, timeout=1000 * limits.MAX_STEP_SECONDS)
        await box.press("End")  # A button may stay disabled until a key is pressed.
    if button:
        await filled[-1][0].evaluate("it => it.blur()")
        await page.settle()
        await button.evaluate("it => it.click()")  # A banner may lie over it.
    else:
        await filled[-1][0].press("Enter", timeout=0)
    await page.settle()


async def _await_form(
    tab: PlaywrightPage, page: OpenPage, is_awaited: Callable[[_Form], bool], seconds: float
) -> _Form:
    deadline = time.monotonic() + seconds
    while True:
        is_last = time.monotonic() > deadline
        try:
            form = await _find_form(tab)
            if is_awaited(form) or form.has_captcha or is_last:
                return form
        except Error:  # Its script may have led on meanwhile: to the form, or away from it.
            if is_last:
                raise
        await asyncio.sleep(POLL_SECONDS)
        await page.settle()


async def _find_form(tab: PlaywrightPage) -> _Form:
    words = [[*listed("session.sign_in")], [*listed("session.go_on"), *listed("pager.next")]]
    found = await tab.evaluate_handle(field_scripts.FIND_LOGIN, words)
    user, password, button, opener = [
        (await found.get_property(name)).as_element() for name in ("user", "password", "button", "opener")
    ]
    return _Form(user, password, button, opener, await found.evaluate("it => it.hasCaptcha"))


async def _storage(tab: PlaywrightPage) -> tuple[StoredItem, ...]:
    return tuple(StoredItem(*each) for each in await tab.evaluate(field_scripts.READ_STORAGE))
