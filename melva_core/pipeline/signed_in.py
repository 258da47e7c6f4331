"""Reads a page again, under a new session, if a login form has come in its place."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from melva_core import limits
from melva_core.crawl.login_pages import PASSWORD_FIELD, asks_for_password
from melva_core.crawl.request import Request, Response
from melva_core.document.page import Page
from melva_core.errors import SignedOut
from melva_core.pipeline.batch import Item

if TYPE_CHECKING:
    from melva_core.crawl.crawler import Crawler

ItemStep = Callable[[Item, Page], Item]


def signed_in(render: ItemStep, crawler: "Crawler", item_of: Callable[[Response], Item]) -> ItemStep:
    """The step `render`, which only then shows whether the page is one for those who are signed in."""
    session = crawler.session
    assert session

    def step(item: Item, page: Page) -> Item:
        if item.is_rendered or item.response is None:
            return render(item, page)
        url, standing = item.response.url, session.current()
        for tries in range(limits.MAX_SESSION_TRIES + 1):
            if tries:  # The first copy may have been fetched under an earlier session.
                if tries > 1 and not session.replace(standing, url):
                    break
                standing = session.current()
                [response] = crawler.fetch([Request(url)])
                item = item_of(response)
                if item.page is None:
                    return item
                page = item.page
            try:
                found = render(item, page)
            except SignedOut:
                continue
            if found.page is None or _is_login_form(found.page):
                continue
            is_renewed = session.current().number != standing.number
            if not (is_renewed and not found.is_whole):  # Else its form's token may have been out of date.
                session.note_served(standing)
                return found
        raise session.refusal(url)

    return step


def _is_login_form(page: Page) -> bool:
    markup = page.snapshot.encode(errors="replace") if page.snapshot else page.body
    return PASSWORD_FIELD.search(markup) is not None and asks_for_password(page.document)
