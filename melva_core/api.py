"""The interface for notebooks and scripts."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal

from melva_core.errors import PageError, Problem, UsageError
from melva_core.page.model import Page
from melva_core.page.render import require_browser
from melva_core.settings import Method, RenderMode
from melva_core.sources.pages import rendered, site_pages
from melva_core.sources.sites import group_sources
from melva_core.tables.model import Table
from melva_core.tables.stages import read_site
from melva_core.validation import parse_settings

_TEXT_SOURCE = "<html>"


def read_tables(
    *sources: str | os.PathLike[str],
    html: str | bytes | None = None,
    render: RenderMode = "auto",
    method: Method = "default",
    keep_hidden: bool = False,
    chromium: str | None = None,
    genetic: Mapping[str, float | str] | None = None,
    errors: Literal["raise", "warn"] = "raise",
) -> list[Table]:
    """The data tables of some pages, as `melva tables` finds them.

    Args:
        sources: HTML files (also gzipped), folders, WARC files or http(s) URLs.
        html: A page that you already hold, as text or undecoded bytes.
        render: When to use Chromium. "auto" does so where scripts build the content.
        method: "paper" is the published method.
        keep_hidden: Also read hidden tables, such as those behind tabs.
        chromium: The browser's path, if it is not on PATH.
        genetic: Settings of the search, such as `{"ngen": 20}`.
        errors: With "warn", what cannot be read gives a warning, and the rest is returned.

    Raises:
        MelvaError: The call is wrong, or a source or table cannot be read.

    Notices, such as that a page has no table, are always warnings.
    """
    names = [os.fspath(source) for source in sources]
    if not names and html is None:
        raise UsageError("give at least one source, or html=")
    if any(name.lstrip().startswith("<") for name in names):
        raise UsageError("a source is a path or a URL; pass a page's text as html=")
    if errors not in ("raise", "warn"):
        raise UsageError(f"errors must be 'raise' or 'warn', not {errors!r}")
    settings = parse_settings(
        {"render": render, "method": method, "keep_hidden": keep_hidden, "chromium": chromium}
        | {"genetic": dict(genetic or {})}
    )
    require_browser(settings)
    sites: list[Iterable[Page | Problem]] = [site_pages(site) for site in group_sources(names)]
    if html is not None:
        sites.append([_page_of(html)])

    notices = []

    def report(problem: Problem) -> None:
        notices.append(f"{problem.url}: {problem.message}")
        if problem.failure and errors == "raise":
            raise PageError(notices[-1])

    tables: list[Table] = []
    for pages in sites:
        for found in read_site(rendered(pages, settings, report), settings):
            tables.extend(found.tables)
            for problem in found.problems:
                report(problem)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    return tables


def _page_of(html: str | bytes) -> Page:
    if isinstance(html, bytes):
        return Page(_TEXT_SOURCE, _TEXT_SOURCE, html)
    # The header outranks a `meta` charset, which no longer describes text that is already decoded.
    return Page(_TEXT_SOURCE, _TEXT_SOURCE, html.encode(errors="replace"), "text/html; charset=utf-8")
