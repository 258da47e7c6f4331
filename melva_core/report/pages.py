"""The report's pages: for each site, the texts of a page about one thing, or of one that gave nothing."""

from collections.abc import Sequence

from melva_core import limits
from melva_core.analysis.regions import in_boilerplate, in_site_frame
from melva_core.errors import PageError
from melva_core.report import snippets
from melva_core.report.marking import marks
from melva_core.report.pointing import Pointer, SampleCard
from melva_core.report.samples import DrawnSample, Spot, column_names, drawn_texts, stored_values
from melva_core.report.source import Addresses, Excerpt, Source, preview
from melva_core.store.entities import FEWEST_PAGES
from melva_core.store.pages import pages_at

# With no such view, the pages that gave nothing, unless they are a few beside others that did.
_VIEWS = f"""
WITH viewed AS (SELECT site, view_name, row_count FROM data_views WHERE kind = 'entities')
SELECT *, NULL AS urls FROM viewed WHERE site IN $sites
UNION ALL
SELECT site, NULL, count(*), list(url ORDER BY length(url), url)[:{limits.REPORT_PAGES}]
FROM pages ANTI JOIN _melva.record_sets USING (site, url) ANTI JOIN viewed USING (site) WHERE site IN $sites
GROUP BY site HAVING count(*) >= {FEWEST_PAGES} OR site NOT IN (SELECT site FROM _melva.record_sets)
ORDER BY site"""
_LEAD_IN = 4  # Texts before the title that are shown with it, as a trail of categories is.


def pages(source: Source, addresses: Addresses) -> Excerpt:
    found = source.first(limits.REPORT_SITES, _VIEWS)
    most = min(limits.REPORT_PAGE_TEXTS, limits.REPORT_ALL_PAGE_TEXTS // max(len(found.rows), 1))
    for row in found.rows:
        site, view = row["site"], row["view_name"]
        rows = preview(source, view) if view else None
        urls = [each["url"] for each in rows.rows[: limits.REPORT_PAGES]] if rows else row["urls"]
        try:
            sample = _first_page(source, addresses, site, urls, view or "", most)
        except PageError:
            sample = None
        row.update(sample=sample, urls=urls)
        if rows:
            row.update(preview=rows._replace(own_rows=int(bool(sample))), sql=snippets.view_sql(view))
    return found


def _first_page(
    source: Source, addresses: Addresses, site: str, urls: Sequence[str], view: str, most: int
) -> DrawnSample | None:
    stored = {page.url: page for page in pages_at(source.connection, site, urls) if not page.is_data}
    if not urls or urls[0] not in stored:  # A view that keeps its last good rows may outlast their pages.
        return None
    urls = [url for url in urls if url in stored]
    samples = [SampleCard(stored[url].document, (0,)) for url in urls]
    rows = stored_values(source, site, urls, ("triples", 0), view)
    first, doc = samples[0], samples[0].document.text_index
    # A menu may have the same words as a value, so the page's own texts have the first claim.
    is_frame = [in_boilerplate(doc, run.owner) or in_site_frame(doc, run.owner) for run in first.runs]
    heading = next(
        (n for n, run in enumerate(first.runs) if "h1" in doc.tags(run.owner) and not is_frame[n]), 0
    )
    order = sorted(range(len(first.runs)), key=lambda n: (is_frame[n], n < heading - _LEAD_IN, n))
    placed = marks([first.runs[n].text for n in order], rows.get((urls[0], 0), []), is_page=True)
    found = {order[n]: mark for n, mark in placed.items()}
    start = min((n for n, mark in found.items() if mark.column == "title"), default=heading)
    by_worth = sorted(
        order, key=lambda n: (n not in found, is_frame[n] and abs(n - start) > _LEAD_IN, abs(n - start))
    )
    kept = sorted(by_worth[:most])
    spots = [Spot(first, first.runs[n], found.get(n)) for n in kept]
    texts = drawn_texts(site, Pointer(samples, "item"), spots, column_names(source, view))
    above = sum(n < start - _LEAD_IN for n in kept)
    names = [dict(rows.get((url, 0), [])).get("title") or addresses.shown(site, url) for url in urls]
    return DrawnSample(names, {"above": texts[:above], "first": texts[above:]}, len(first.runs) - len(kept))
