"""Reads a scripted listing from the data behind it, and has Chromium show now and then that the two agree."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from melva_core import limits
from melva_core.browser.render import Attempt, Renderer
from melva_core.browser.subrequests import Fetch
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.feeds.feed import Feed, learn_feed

# The rows of a page's only record set. None if it has any other, which a feed would leave as it was.
ReadRows = Callable[[Page], Counter[object] | None]

_DISAGREED = "the data behind the page no longer agree with what it shows, so it was read as it shows them"


@dataclass(frozen=True, slots=True)
class Feeder:
    renderer: Renderer
    fetch: Fetch
    most: int  # Requests for one page.
    rows_of: ReadRows
    masked: Callable[[str], str]  # A text without the site's secrets.

    def attempt(self, page: Page, stored: bytes | None) -> tuple[Attempt, bytes | None]:
        """The page with its snapshot, and the feed to keep for the next run."""
        now, feed = datetime.now(UTC), Feed.unpack(stored) if stored else None
        fed = feed and feed.read(page, self.fetch, self.most)
        if feed and fed and not _is_due(feed, now):
            return Attempt(fed, []), feed.used().pack()
        attempt = self.renderer.attempt(page)
        if attempt.page.snapshot is None or any(each.failure for each in attempt.problems):
            return attempt, stored
        learnt = None if attempt.exchanges is None else learn_feed(attempt.page, attempt.exchanges, now)
        if learnt and self.masked(asked := str(learnt[0].requests)) != asked:  # A secret is never stored.
            learnt = None
        shown = self.rows_of(attempt.page) if fed or learnt else None
        if fed and self.rows_of(fed) != shown:
            attempt.problems.append(Problem(page.site, page.url, "render", _DISAGREED, failure=False))
        if learnt and shown and (copy := learnt[0].showing(page, learnt[1])) and self.rows_of(copy) == shown:
            return attempt, learnt[0].pack()
        return attempt, None


def _is_due(feed: Feed, now: datetime) -> bool:
    return feed.uses >= limits.MAX_FEED_USES or now - feed.learnt_at > timedelta(days=limits.MAX_FEED_DAYS)
