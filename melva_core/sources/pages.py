"""A site's pages, read and rendered in this process, for the callers that need no flow."""

from collections.abc import Callable, Iterable, Iterator

from melva_core.errors import Problem
from melva_core.page.model import Page
from melva_core.page.render import render_pages
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.sites import Site


def site_pages(site: Site) -> Iterator[Page | Problem]:
    """The pages that the site's sources name. No link is followed."""
    yield from read_local(site)
    if site.urls:
        from melva_core.crawl.fetch import stream_pages  # httpx is slow to import.

        yield from stream_pages(site.name, site.urls)


def rendered(
    items: Iterable[Page | Problem], settings: Settings, report: Callable[[Problem], None]
) -> Iterator[Page]:
    """The pages, ready for extraction. Problems go to `report` as they are met."""

    def pages() -> Iterator[Page]:
        for item in items:
            if isinstance(item, Problem):
                report(item)
            else:
                yield item

    for page, problems in render_pages(pages(), settings):
        for problem in problems:
            report(problem)
        yield page
