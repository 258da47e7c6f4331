"""Which stored pages a batch has failed to refresh."""

from melva_core.pipeline.dispatch import Result
from melva_core.store.crawl_state import CrawlState

UNREAD = "the last run did not come to it"


def stale_pages(result: Result, state: CrawlState) -> dict[str, str]:
    """Each with the cause."""
    skipped = {each.address for each in result.crawled if each.response.kind == "skipped"}
    gone = {each.address for each in result.crawled if each.response.kind == "gone"}
    read = set(result.unchanged)
    if "extractions" in result.tables:
        read.update(result.tables["extractions"]["url"].to_pylist())
    unrendered = _unrendered_pages(result, state)
    stale = {}
    for problem in result.problems:
        address = state.addresses.get(problem.url)
        url = problem.url if problem.url in state.pages or not address else address.page_url
        is_cause = (problem.failure or problem.url in skipped) and problem.url not in gone
        if url in state.pages and is_cause and (url not in read or url in unrendered):
            stale[url] = problem.message
    return stale


def _unrendered_pages(result: Result, state: CrawlState) -> set[str]:
    """Those that were rendered before, and could not be now. The writer keeps what is stored of them."""
    if "pages" not in result.tables:
        return set()
    pages = result.tables["pages"]
    urls = pages.filter(pages["unrendered"])["url"].to_pylist()
    return {url for url in urls if url in state.pages and state.pages[url].rendered}
