"""Renders the report: one HTML file that loads nothing, and runs no script but its own."""

from base64 import b64encode
from collections.abc import Collection
from dataclasses import asdict
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from melva_core import limits
from melva_core.errors import UsageError
from melva_core.report import sections
from melva_core.report.lists import lists
from melva_core.report.markup import assets, templates
from melva_core.report.odd_pages import odd_pages
from melva_core.report.pages import pages
from melva_core.report.snippets import site_header
from melva_core.report.source import Excerpt, Source, addresses_of
from melva_core.store.connection import reading_despite_lock
from melva_core.store.status import SiteStatus, site_statuses

_TOTALS = ("pages", "tables", "records", "cards", "triples", "failures", "notices")


def report_html(database: Path, site: str | None = None, configured: Collection[str] = ()) -> str:
    """`configured` has the sites that melva.toml names."""
    sites = _sites(database, site)
    troubled_first = sorted(sites, key=lambda each: _state(each) == "done")
    shown = [asdict(each) | {"state": _state(each)} for each in troubled_first[: limits.REPORT_SITES]]
    css, script = assets("report.css", "roles.css"), assets("pointing.js")
    with reading_despite_lock(database, migrated=True) as connection:
        source = Source(connection, [each.site for each in sites])
        addresses = addresses_of(source)
        content = {
            "odd": odd_pages(source, addresses),
            "runs": sections.runs(source),
            "doubtful": sections.doubtful_views(source),
            "lists": lists(source, addresses),
            "datasets": sections.datasets(source, addresses),
            "rejections": sections.rejections(source, addresses),
            "relations": sections.relations(source),
            "pages": pages(source, addresses),
            "rounds": sections.rounds(source),
            "changes": sections.changes(source),
            "problems": sections.problems(source),
        }
    template = templates().get_template("report.html")
    return template.render(
        content,
        title=site or database.name,
        made_at=datetime.now(UTC),
        sites=Excerpt(shown, len(sites)),
        totals={name: sum(getattr(each, name) for each in sites) for name in _TOTALS},
        addresses=addresses,
        lacking={each.site: site_header(each.site) for each in sites if each.site not in configured},
        confident=sections.CONFIDENT,
        confident_list=sections.CONFIDENT_LIST,
        css=css,
        script=script,
        css_hash=_hash(css),
        script_hash=_hash(script),
    )


def _hash(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()


def _state(site: SiteStatus) -> str | None:
    if site.last_status != "done":
        return site.last_status
    return "stale" if site.stale else "done" if site.records or site.cards or site.triples else "no rows"


def _sites(database: Path, only: str | None) -> list[SiteStatus]:
    known = site_statuses(database)
    chosen = [each for each in known if only in (None, each.site)]
    if only is not None and not chosen:
        names = ", ".join(each.site for each in known) or "none"
        raise UsageError(f"{database} has no site named {only}. Its sites: {names}")
    return chosen
