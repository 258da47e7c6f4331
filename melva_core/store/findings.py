"""A site's stored triples, page by page, for its summary and its odd pages."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.extract.triples.model import OWN_ITEM
from melva_core.extract.triples.summary import Finding, PageFindings, Summary
from melva_core.store.connection import reading

_FINDINGS = f"""
SELECT url, blank, t.relation, object,
       if(pattern_index IS NULL, $${OWN_ITEM}$$, coalesce(pattern, 'an earlier pattern'))
FROM pages LEFT JOIN _melva.blanks USING (site, url) LEFT JOIN triples t USING (site, url)
LEFT JOIN patterns USING (site, model, pattern_index)
WHERE site = ? ORDER BY url, pattern_index, xpath, object"""
# Whether a page has any value is all that counts here.
_FIRST_FINDINGS = """
SELECT url, blank, columns[1], '', ''
FROM pages LEFT JOIN _melva.blanks USING (site, url)
LEFT JOIN (FROM _melva.record_sets WHERE extractor = 'triples') USING (site, url)
WHERE site = ? ORDER BY url"""


def site_summary(connection: DuckDBPyConnection, site: str, seeded: Sequence[str] = ()) -> Summary:
    from melva_core.extract.triples.odd_pages import summary_of  # A site with no triples has no use for it.

    return summary_of(site, seeded, partial(_findings, connection, _FINDINGS, site))


def gave_nothing(database: Path, site: str, urls: Collection[str]) -> list[str]:
    """Those of these pages that are like the site's others, but have no triple."""
    from melva_core.extract.triples.odd_pages import UsualPage

    with reading(database) as connection:
        pages = partial(_findings, connection, _FIRST_FINDINGS, site)
        usual = UsualPage(pages())
        return [page.url for page in pages() if page.url in urls and usual.gave_nothing(page)]


def _findings(connection: DuckDBPyConnection, query: str, site: str) -> Iterator[PageFindings]:
    connection.execute(query, [site])
    chunks = iter(lambda: connection.fetchmany(2048), [])
    for (url, blank), rows in groupby((row for chunk in chunks for row in chunk), key=lambda row: row[:2]):
        yield PageFindings(url, [Finding(*row[2:]) for row in rows if row[2]], blank)
