"""Tells a listing whose rows shift between its pages from tables that are only alike."""

import re

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import View

_NUMBER = re.compile(r"\d+")
# With what may name it, as in "/page/2", "?p=2" or "-2". The first page often goes without.
_COUNTER = re.compile(r"[/?&_-]?(?:(?<=[/?&_-])[A-Za-z_]{1,12}[=/_-]?)?\d+/?|/$|/index")


def is_paginated(connection: DuckDBPyConnection, view: View) -> bool:
    """Whether the addresses of its pages differ in a counter alone."""
    urls = _pages(connection, view) if view.has_totals else []
    if len(urls) < 2 or len({_COUNTER.sub("", url) for url in urls}) > 1:
        return False
    numbers = [list(map(int, _NUMBER.findall(url))) for url in urls]
    most = max(map(len, numbers))
    places = zip(*(each for each in numbers if len(each) == most), strict=True)
    varying = [sorted(set(place)) for place in places if len(set(place)) > 1]
    # Pages and offsets start within their first two steps. Years and ids do not.
    return len(varying) <= 1 and all(first <= 2 * (second - first) for first, second, *_ in varying)


def unread_page(connection: DuckDBPyConnection, view: View) -> str | None:
    """A page of a paginated view, old or new, that the site's last refresh could not read."""
    failed = connection.execute(
        """SELECT url FROM _melva.pages WHERE site = $1 AND stale IS NOT NULL
           UNION SELECT url FROM _melva.problems WHERE site = $1 AND failure AND stage <> 'views'
               AND run_id = (
               SELECT max(run_id) FROM _melva.runs WHERE flow = 'site-refresh' AND list_contains(sites, $1))
           ORDER BY url""",
        [view.site],
    ).fetchall()
    listing = _COUNTER.sub("", _pages(connection, view)[0]) if failed else None
    return next((url for (url,) in failed if _COUNTER.sub("", url) == listing), None)


def _pages(connection: DuckDBPyConnection, view: View) -> list[str]:
    query = "SELECT DISTINCT url FROM _melva.view_tables WHERE view_id = ?"
    return [url for (url,) in connection.execute(query, [view.view_id]).fetchall()]
