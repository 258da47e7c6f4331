"""Fetching the few pages that a user names, with no crawl."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import uuid4

from melva_core.crawl.crawler import Crawler
from melva_core.crawl.http.access import access_for
from melva_core.crawl.http.rate_limit import LocalRateLimiter
from melva_core.crawl.request import Request
from melva_core.crawl.urls import page_url
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.settings import CrawlSettings

# Someone is waiting, as at a browser, which does not read robots.txt either.
_SETTINGS = CrawlSettings(robots=False, rate=10, retries=1)


def named_crawler(site_name: str, urls: Sequence[str]) -> Crawler:
    return Crawler(site_name, access_for(urls, _SETTINGS), LocalRateLimiter(), uuid4().hex)


def named_pages(crawler: Crawler, urls: Sequence[str]) -> Iterator[Page | Problem]:
    """Each URL's page, once and under its final address, or the reason why there is none."""
    seen: set[str] = set()
    for url in urls:
        if page_url(url) in seen:
            continue
        (outcome,) = crawler.fetch([Request(url)])
        if outcome.page and outcome.page.url not in seen:
            seen.add(outcome.page.url)
            yield outcome.page
        if outcome.problem:
            yield replace(outcome.problem, failure=outcome.page is None)
        seen.add(page_url(url))
