"""Tells a listing whose rows shift between its pages from tables that are only alike."""

import re
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import View

_NUMBER = re.compile(r"\d+")
# With what may name it, as in "/page/2", "?p=2" or "-2". The first page often goes without.
_COUNTER = re.compile(r"[/?&_-]?(?:(?<=[/?&_-])[A-Za-z_]{1,12}[=/_-]?)?\d+/?|/$|/index")


def is_paginated(connection: DuckDBPyConnection, view: View) -> bool:
    """Whether its pages are one chain, or their addresses differ in a counter alone."""
    urls = _pages(connection, view) if view.has_totals else []
    if len(urls) > 1 and _is_one_chain(connection, view):
        return True
    if len(urls) < 2 or len({_COUNTER.sub("", url) for url in urls}) > 1:
        return False
    numbers = [list(map(int, _NUMBER.findall(url))) for url in urls]
    most = max(map(len, numbers))
    places = zip(*(each for each in numbers if len(each) == most), strict=True)
    varying = [sorted(set(place)) for place in places if len(set(place)) > 1]
    # Pages and offsets start within their first two steps. Years and ids do not.
    return len(varying) <= 1 and all(first <= 2 * (second - first) for first, second, *_ in varying)


class Unread(NamedTuple):
    url: str
    failure: bool  # Otherwise the run was not asked to go so far.


def unread_page(connection: DuckDBPyConnection, view: View) -> Unread | None:
    """A page of one of its listings, old or new, that the site's last refresh did not read."""
    broken = connection.execute(
        """SELECT unread, failure FROM _melva.breaks
           WHERE site = $1 AND url IN (SELECT url FROM _melva.view_tables WHERE view_id = $2)
           ORDER BY failure DESC, unread LIMIT 1""",
        [view.site, view.view_id],
    ).fetchall()
    if broken:
        return Unread(*broken[0])
    url = (
        _failed_sibling(connection, view)
        if view.kind == "tables" and is_paginated(connection, view)
        else None
    )
    return Unread(url, failure=True) if url else None


def _is_one_chain(connection: DuckDBPyConnection, view: View) -> bool:
    [(is_one,)] = connection.execute(
        """SELECT count(DISTINCT listing) = 1 AND count(*) - count(page_number) <= 1
           FROM (SELECT DISTINCT site, url FROM _melva.view_tables WHERE view_id = ?)
           LEFT JOIN _melva.followed USING (site, url)""",
        [view.view_id],
    ).fetchall()
    return bool(is_one)


def _failed_sibling(connection: DuckDBPyConnection, view: View) -> str | None:
    """A page that could not be read, whose address is that of the view's pages but for its counter."""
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
