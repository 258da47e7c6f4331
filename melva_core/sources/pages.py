"""A site's pages, read and rendered in this process, for the callers that need no flow."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

from melva_core.browser.render import render_pages
from melva_core.browser.subrequests import Fetch, Reply, Subrequest, refuse
from melva_core.document.page import Page
from melva_core.errors import Problem
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site


@dataclass(frozen=True, slots=True)
class _Fetched(Page):
    """Takes its crawler along to `rendered`, so that its scripts meet the same guard and rate."""

    fetch: Fetch = refuse


def site_pages(site: Site) -> Iterator[Page | Problem]:
    """The pages that the site's sources name. No link is followed."""
    yield from read_local(site)
    if site.urls:
        from melva_core.crawl.fetch import named_crawler, named_pages  # httpx is slow to import.

        with named_crawler(site.name, site.urls) as crawler:
            for item in named_pages(crawler, site.urls):
                yield (
                    item if isinstance(item, Problem) else _Fetched(**_fields(item), fetch=crawler.subrequest)
                )


def rendered(
    items: Iterable[Page | Problem], settings: Settings, report: Callable[[Problem], None]
) -> Iterator[Page]:
    """The pages, ready for extraction. Problems go to `report` as they are met."""

    current: Fetch = refuse

    def fetch(request: Subrequest) -> Reply | None:
        return current(request)

    def pages() -> Iterator[Page]:
        nonlocal current
        for item in items:
            if isinstance(item, Problem):
                report(item)
            else:
                current = item.fetch if isinstance(item, _Fetched) else refuse
                yield Page(**_fields(item))

    for page, problems in render_pages(pages(), settings, fetch=fetch):
        for problem in problems:
            report(problem)
        yield page


def _fields(page: Page) -> dict[str, Any]:
    return {field.name: getattr(page, field.name) for field in fields(Page)}
