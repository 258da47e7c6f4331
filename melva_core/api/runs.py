"""Whole runs in the caller's process: `read` for some sources, and `refresh` for a `melva.toml`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from melva_core.alerts.checks import alerts_of
from melva_core.api.notices import Notices, gaps_of
from melva_core.api.plans import plans_and_topics
from melva_core.api.sources import path_of, seeds_path, source_names
from melva_core.api.views import View, load_views
from melva_core.browser.render import require_browser
from melva_core.config.model import DEFAULT_FILE, load_config
from melva_core.config.topics import Overrides, topics_of
from melva_core.errors import MelvaError, Problem, UsageError, log_problem
from melva_core.extract.triples.summary import Summary
from melva_core.notes import Notes
from melva_core.pipeline import refresh as pipeline
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.expand import expand
from melva_core.pipeline.observer import Observer
from melva_core.settings import Follow
from melva_core.store.connection import check_usable
from melva_core.store.locking import check_closed_here
from melva_core.store.package import Counts
from melva_core.store.sites import stored_names

_NAMED_FAILURES = 5


@dataclass(frozen=True, slots=True)
class RunSummary:
    """What a refresh did. The views `runs`, `changes` and `problems` of its database have the details."""

    database: Path
    pages: int
    changes: int
    failures: int


def read(
    *sources: str | os.PathLike[str],
    html: str | bytes | None = None,
    url: str | None = None,
    follow: Follow | None = None,
    seeds: str | os.PathLike[str] | None = None,
    db: str | os.PathLike[str] | None = None,
    site: str | None = None,
    accept_loss: bool = False,
    retype: bool = False,
    errors: Literal["raise", "warn"] = "raise",
    **settings: object,
) -> Mapping[str, View]:
    """The typed views of some pages, by name, as `melva run` makes them.

    Args:
        sources: HTML files (also gzipped), folders, WARC files or http(s) URLs.
        html: A page that you already hold, as text or undecoded bytes, in place of sources.
        url: The address of `html`, against which its links are resolved. It is not fetched.
        follow: "pages" reads each listing to its end, and "items" the page of each record too.
        seeds: A CSV file of examples, with the columns page, relation and value.
        db: A database to keep. The next call on it refreshes the views, and adds to their history.
        site: Treat all sources as one site of this name.
        accept_loss: Believe a loss of pages or rows that a call on `db` has refused.
        retype: Decide the types of the views in `db` afresh.
        errors: With "warn", what cannot be read gives a warning, and the rest is returned.
        settings: Other keys of a site in `melva.toml`, such as `text=True` or `date_order="dmy"`.

    Raises:
        MelvaError: The call is wrong, or the run had a failure. `db` keeps all that could be read.

    Notices, such as that a listing has further pages, are always warnings.
    """
    notices = Notices(errors)
    settings |= {"follow": follow, "seeds": seeds_path(seeds)}
    plans, topics = plans_and_topics(source_names(sources, html), html, url, site, settings)
    plans = [replace(plan, accept_loss=accept_loss, retype=retype) for plan in plans]
    with _database(db) as database:
        _run(pipeline.Refresh(database, plans, topics), notices)
        views = load_views(database, stored_names(database, [plan.site for plan in plans]))
    notices.warn()
    return views


def refresh(
    config: str | os.PathLike[str] = DEFAULT_FILE,
    *,
    sites: str | Sequence[str] | None = None,
    accept_loss: bool = False,
    retype: bool = False,
    errors: Literal["raise", "warn"] = "raise",
) -> RunSummary:
    """Refreshes the sites of a `melva.toml`, and sends its alerts, as `melva run --engine inline` does.

    Args:
        config: The file.
        sites: Only these of its sites.
        accept_loss: Believe a loss of pages or rows that a run has refused.
        retype: Decide the types of their views afresh.
        errors: With "warn", a failure gives a warning.

    Raises:
        MelvaError: The file is wrong, or the run had a failure. The database keeps all that could be read.
    """
    notices = Notices(errors)
    if sites is not None and not sites:
        raise UsageError("sites= names no site. Leave it out to refresh them all")
    project = load_config(Path(path_of(config, "config is the path of a melva.toml")))
    names = project.chosen([sites] if isinstance(sites, str) else list(sites or ()))
    plans = [replace(project.plan(name), accept_loss=accept_loss, retype=retype) for name in names]
    topics = topics_of(project, names, Overrides())
    work = pipeline.Refresh(project.path(project.database), plans, topics, alerts_of(project))
    summary = _run(work, notices)
    notices.warn()
    return summary


@contextmanager
def _database(kept: str | os.PathLike[str] | None) -> Iterator[Path]:
    if kept not in (None, ":memory:"):
        yield Path(path_of(kept, "db is the path of a database"))
        return
    with TemporaryDirectory(prefix="melva-") as folder:
        yield Path(folder, "melva.duckdb")


def _run(work: pipeline.Refresh, notices: Notices) -> RunSummary:
    """A failure is raised only at the end, since one bad page must not cost the others."""
    check_closed_here(work.database)
    check_usable(work.database)
    for plan in work.plans:
        require_browser(plan.settings)
    heard = _Listener()
    with InlineExecutor() as executor:
        totals = pipeline.refresh(work, executor, heard, partial(expand, executor=executor, observer=heard))
    failures = heard.failures[:_NAMED_FAILURES]
    if more := len(heard.failures) - len(failures):
        failures.append(f"and {more:,} more")
    if failures and notices.raises:
        raise MelvaError("\n".join([*failures, 'With errors="warn", the call returns all the rest.']))
    notices.messages += [*heard.failures, *heard.notices, *heard.notes.summary()]
    return RunSummary(work.database, heard.pages, totals.changes, totals.failures)


class _Listener(Observer):
    """Keeps what a command would have printed."""

    def __init__(self) -> None:
        self.failures: list[str] = []
        self.notices: list[str] = []
        self.notes, self.pages = Notes(), 0

    def progress(self, totals: Counts, problems: Sequence[Problem]) -> None:
        for problem in filter(self.notes.admit, problems):
            log_problem(problem)
            (self.failures if problem.failure else self.notices).append(f"{problem.url}: {problem.message}")

    def refreshed(self, totals: Counts) -> None:
        self.pages = totals.pages  # An expansion that follows counts them again.

    def learnt(self, totals: Counts, summaries: Sequence[Summary]) -> None:
        self.notices += (f"{gap.url}: {gap.message}" for each in summaries for gap in gaps_of(each))
