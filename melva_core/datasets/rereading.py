"""The pages that did not change, so that their rows can differ only by being read another way."""

from melva_core.datasets.catalogue import PublishedView
from melva_core.store.lookup import Lookup

_EXTRACTORS = {"tables": "tables", "list": "lists", "entities": "triples"}


def unchanged_pages(by_site: Lookup[str], view: PublishedView) -> set[str]:
    """Those whose content is what it was when the view was last published."""
    return _unchanged_since(by_site, view.site, _EXTRACTORS[view.kind], _shown_run(by_site, view))


def upgraded_pages(by_site: Lookup[str], view: PublishedView) -> set[str]:
    """Those that are as an earlier Melva read them, if the view is now taking over what this one reads.

    It does so on its first build since the upgrade, and in the expansion that follows the first refresh.
    """
    [(last_old, refreshes)] = by_site.rows(
        view.site,
        """SELECT site, last_old,
                  count(*) FILTER (run_id > last_old AND flow = 'site-refresh' AND status <> 'interrupted')
           FROM _melva.runs JOIN (
               SELECT site, max(run_id) FILTER (reader IS DISTINCT FROM latest) AS last_old
               FROM (SELECT *, first(reader) OVER (PARTITION BY site ORDER BY run_id DESC) AS latest
                     FROM _melva.runs WHERE site IN $keys)
               GROUP BY site) USING (site)
           GROUP BY site, last_old""",
    )
    shown = _shown_run(by_site, view)
    if last_old is None or not (refreshes <= 1 or 0 < shown <= last_old):
        return set()
    # Every page has been read for tables, also one that only now gives an item.
    return _unchanged_since(by_site, view.site, "tables", min(shown or last_old, last_old))


def _shown_run(by_site: Lookup[str], view: PublishedView) -> int:
    if view.shown_run is not None:
        return view.shown_run
    [(logged,)] = by_site.rows(
        view.site, "SELECT site, coalesce(logged_run, 0) FROM _melva.sites WHERE site IN $keys"
    )
    return int(logged)


def _unchanged_since(by_site: Lookup[str], site: str, extractor: str, run_id: int) -> set[str]:
    query = """SELECT site, url FROM _melva.extractions
               WHERE site IN $keys AND extractor = $extractor AND coalesce(content_in, 0) <= $run"""
    return {url for (url,) in by_site.rows(site, query, extractor=extractor, run=run_id)}
