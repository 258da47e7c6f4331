"""Tells a listing whose rows shift between its pages from tables that are only alike."""

import re
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView, stored_columns
from melva_core.datasets.copy import Copy
from melva_core.datasets.grouping import TableShape
from melva_core.errors import accept_advice

_NUMBER = re.compile(r"\d+")
# With what may name it, as in "/page/2", "?p=2" or "-2". The first page often goes without.
_COUNTER = re.compile(r"[/?&_-]?(?:(?<=[/?&_-])[A-Za-z_]{1,12}[=/_-]?)?\d+/?|/$|/index")


def is_paginated(connection: DuckDBPyConnection, view: PublishedView) -> bool:
    """Whether its pages are one chain, or their addresses differ in a counter alone."""
    urls = _pages(connection, view) if view.has_totals or view.layout == "records" else []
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
    reason: str
    loss: str | None = None  # Its name, if `--accept-loss` can accept it here. The crawl accepts the others.


def unread_page(copy: Copy, view: PublishedView) -> Unread | None:
    """A page of one of its listings, old or new, whose records the site's last refresh did not bring it."""
    connection = copy.connection
    broken = copy.by_view.rows(
        view.view_id,
        """SELECT DISTINCT ON (view_id) view_id, unread, reason
           FROM _melva.breaks JOIN _melva.view_tables USING (site, url)
           WHERE view_id IN $keys ORDER BY view_id, unread""",
    )
    if broken:
        return Unread(*broken[0])
    if (
        view.kind == "tables"
        and is_paginated(connection, view)
        and (url := _failed_sibling(connection, view))
    ):
        return Unread(url, f"{url}, a page of its listing, could not be read")
    has_tables = "SELECT DISTINCT view_id FROM _melva.view_tables WHERE view_id IN $keys"
    return None if copy.by_view.rows(view.view_id, has_tables) else _taken_over(connection, view)


def _taken_over(connection: DuckDBPyConnection, view: PublishedView) -> Unread | None:
    """A page of a view that would be emptied, which still lists records, but for a newer view.

    A table that keeps some of its labels was recognised, and has become another, as for a new year.
    """
    if view.kind == "entities" or view.layout not in ("list", "horizontal", "records"):
        return None
    heirs = connection.execute(
        f"""SELECT url, view_name, shape FROM _melva.view_tables JOIN _melva.views USING (site, view_id)
            WHERE site = $1 AND view_id > $2 AND layout IN ('list', 'horizontal', 'records')
                AND url IN (SELECT url FROM {view.table})
                AND (fingerprint IS NULL OR $2 IN (SELECT view_id FROM _melva.views WHERE stale IS NOT NULL))
            ORDER BY ALL LIMIT 1""",
        [view.site, view.view_id],
    ).fetchall()
    labels = {column.label for column in stored_columns(connection, view)} if view.kind == "tables" else set()
    for url, heir, shape in heirs:
        if labels.isdisjoint(TableShape.parse(shape).named):
            reason = f"{url} still lists records, which now go to data.{heir}"
            return Unread(url, f"{reason}. {accept_advice(view.site)}", f"emptied {view.view_id}")
    return None


def _is_one_chain(connection: DuckDBPyConnection, view: PublishedView) -> bool:
    [(is_one,)] = connection.execute(
        """SELECT count(DISTINCT listing) = 1 AND count(*) - count(page_number) <= 1
           FROM (SELECT DISTINCT site, url FROM _melva.view_tables WHERE view_id = ?)
           LEFT JOIN _melva.followed USING (site, url)""",
        [view.view_id],
    ).fetchall()
    return bool(is_one)


def _failed_sibling(connection: DuckDBPyConnection, view: PublishedView) -> str | None:
    """A page that could not be read, whose address is that of the view's pages but for its counter."""
    failed = connection.execute(
        """SELECT url FROM _melva.pages WHERE site = $1 AND stale IS NOT NULL
           UNION SELECT url FROM _melva.problems WHERE site = $1 AND failure AND stage <> 'views'
               AND run_id = (
               SELECT max(run_id) FROM _melva.runs WHERE flow = 'site-refresh' AND site = $1)
           ORDER BY url""",
        [view.site],
    ).fetchall()
    listing = _COUNTER.sub("", _pages(connection, view)[0]) if failed else None
    return next((url for (url,) in failed if _COUNTER.sub("", url) == listing), None)


def _pages(connection: DuckDBPyConnection, view: PublishedView) -> list[str]:
    query = "SELECT DISTINCT url FROM _melva.view_tables WHERE view_id = ?"
    return [url for (url,) in connection.execute(query, [view.view_id]).fetchall()]
