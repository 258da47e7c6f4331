"""Tables and triples as the pages write them, with no crawl and no database."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal

from melva_core.api.notices import Notices, gaps_of
from melva_core.api.sources import TEXT_SOURCE, page_of, seeds_path, source_names
from melva_core.browser.render import require_browser
from melva_core.document.page import Page
from melva_core.errors import UsageError
from melva_core.extract.triples.request import make_request
from melva_core.extract.triples.summary import Summary
from melva_core.pipeline.batch import Job
from melva_core.pipeline.garbage import rare_collections
from melva_core.pipeline.read import read_pages, site_pages, topic_triples
from melva_core.results import Table, Triple
from melva_core.settings import Method, RenderMode
from melva_core.sources.sites import Site, group_sources
from melva_core.validation import parse_settings


def read_tables(
    *sources: str | os.PathLike[str],
    html: str | bytes | None = None,
    render: RenderMode = "auto",
    method: Method = "default",
    keep_hidden: bool = False,
    chromium: str | None = None,
    genetic: Mapping[str, float | str] | None = None,
    fields: Sequence[Mapping[str, object]] = (),
    errors: Literal["raise", "warn"] = "raise",
) -> list[Table]:
    """The data tables of some pages, as `melva tables` finds them.

    Args:
        sources: HTML, JSON, CSV or Excel files (also gzipped), folders, WARC files or http(s) URLs.
        html: A page that you already hold, as text or undecoded bytes.
        render: When to use Chromium. "auto" does so where scripts build the content.
        method: "paper" is the published method.
        keep_hidden: Also read hidden tables, such as those behind tabs.
        chromium: The browser's path, if it is not on PATH.
        genetic: Settings of the search, such as `{"ngen": 20}`.
        fields: Parts of columns, such as `[{"name": "year", "column": "Built", "regex": "[0-9]{4}"}]`.
        errors: With "warn", what cannot be read gives a warning, and the rest is returned.

    Raises:
        MelvaError: The call is wrong, or a source or table cannot be read.

    Notices, such as that a page has no table, are always warnings.
    """
    names = source_names(sources, html)
    notices = Notices(errors)
    settings = parse_settings(
        {"render": render, "method": method, "keep_hidden": keep_hidden, "chromium": chromium}
        | {"genetic": dict(genetic or {}), "fields": fields}
    )
    if misplaced := [field.name for field in settings.fields if "table" not in field.kinds]:
        raise UsageError(f"the field {misplaced[0]} names no column of a table. read() has cards and items")
    of_tables = tuple(field.model_copy(update={"of": "table"}) for field in settings.fields)
    settings = settings.model_copy(update={"fields": of_tables})
    require_browser(settings)
    sites: list[tuple[Site, list[Page]]] = [(site, []) for site in group_sources(names)]
    if html is not None:
        sites.append((Site(TEXT_SOURCE, TEXT_SOURCE), [page_of(html)]))
    tables: list[Table] = []
    with rare_collections():
        for site, held in sites:
            pages = site_pages(site, settings, notices.report, held)
            for item in read_pages(pages, Job(site.name, settings)):
                tables += item.found_tables()
                for problem in item.problems:
                    notices.report(problem)
    notices.warn()
    return tables


def read_triples(
    *sources: str | os.PathLike[str],
    seeds: str | os.PathLike[str] | None = None,
    discover: bool = False,
    subject: str | None = None,
    render: RenderMode = "auto",
    method: Method = "default",
    chromium: str | None = None,
    learning: Mapping[str, int | bool] | None = None,
    errors: Literal["raise", "warn"] = "raise",
) -> list[Triple]:
    """The triples of some sites on one topic, as `melva triples` finds them.

    Args:
        sources: HTML files (also gzipped), folders, WARC files or http(s) URLs.
        seeds: A CSV file of examples, with the columns page, relation and value.
        discover: Also find the relations that no seed names.
        subject: The relation that names what a page is about.
        render: When to use Chromium. "auto" does so where scripts build the content.
        method: "paper" is the published representation.
        chromium: The browser's path, if it is not on PATH.
        learning: Settings of the learning, such as `{"rounds": 3}`.
        errors: With "warn", what cannot be read gives a warning, and the rest is returned.

    Raises:
        MelvaError: The call is wrong, no seed is usable, or a source cannot be read.

    Notices, such as that a seed or a relation was not found, are always warnings.
    """
    if not sources:
        raise UsageError("give at least one source")
    if seeds is None and not discover:
        raise UsageError("give seeds=, discover=True, or both")
    notices = Notices(errors)
    request = make_request(
        seeds_path(seeds), learning or {}, method=method, discover=discover, subject=subject
    )
    settings = parse_settings({"render": render, "chromium": chromium})
    require_browser(settings)

    def note_gaps(summary: Summary) -> None:
        for gap in gaps_of(summary):
            notices.report(gap)

    sites = group_sources(source_names(sources))
    triples = list(topic_triples(sites, request, settings, notices.report, note_gaps))
    notices.warn()
    return triples
