"""The report's first section: the pages that differ from the others of their site."""

from typing import get_args

from melva_core import limits
from melva_core.extract.triples.summary import Oddity, OddKind
from melva_core.report import snippets
from melva_core.report.source import Addresses, Excerpt, QueryRow, Source
from melva_core.sources.sites import is_url
from melva_core.store.findings import site_summary


def odd_pages(source: Source, addresses: Addresses) -> Excerpt:
    """Returns each way in which pages are odd, the likeliest faults first."""
    sites = source.of_sites("SELECT site FROM _melva.rules WHERE site IN $sites ORDER BY site")
    found = [
        (site, oddity)
        for site in (row["site"] for row in sites)
        for oddity in site_summary(source.connection, site).oddities
    ]
    found.sort(key=lambda each: get_args(OddKind).index(each[1].kind))
    return Excerpt([_row(*each, addresses) for each in found[: limits.REPORT_LIST_ROWS]], len(found))


def _row(site: str, oddity: Oddity, addresses: Addresses) -> QueryRow:
    urls = [page.url for page in oddity.pages]
    named = [url if is_url(url) else f"*/{addresses.shown(site, url).lstrip('/')}" for url in urls]
    return {"site": site, "oddity": oddity, "toml": snippets.not_entities_toml(site, named)}
