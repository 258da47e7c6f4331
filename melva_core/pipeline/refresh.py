"""`site-refresh`: crawl, extract, write, and build the typed views."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.alerts.checks import Alerts, check_alerts
from melva_core.config.model import Plan
from melva_core.config.topics import Topic
from melva_core.errors import UsageError, problem_of
from melva_core.extract.corrections import name_of
from melva_core.extract.lists.templates import in_force
from melva_core.pipeline.alerting import send_alerts
from melva_core.pipeline.batch import Job
from melva_core.pipeline.correcting import apply_corrections, check_corrections, check_own_fields
from melva_core.pipeline.endings import Endings
from melva_core.pipeline.executor import Executor
from melva_core.pipeline.expand import Expansion
from melva_core.pipeline.extractors import reader_version
from melva_core.pipeline.files import read_files
from melva_core.pipeline.guards.emptiness import emptiness_failure
from melva_core.pipeline.leftovers import settle_leftovers
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.supply import supplied_topics
from melva_core.pipeline.topics import all_to_be_learnt, due_topics, new_seeds
from melva_core.pipeline.updater import SiteUpdater
from melva_core.pipeline.views import build_views
from melva_core.settings import OwnSettings
from melva_core.store.crawl_state import load_crawl_state, load_listings
from melva_core.store.package import Counts, CrawlEnded, RunStarted, SiteFailed, ViewsRequested
from melva_core.store.pages import stored_sites
from melva_core.store.runs import Run, logged_run
from melva_core.store.sites import register_sites

if TYPE_CHECKING:
    from melva_core.crawl.http.access import Access
    from melva_core.pipeline.web import WebCrawl


@dataclass(frozen=True, slots=True)
class Refresh:
    """Sites to bring up to date. A topic that names no site is that of all of them, and is always learnt."""

    database: Path
    plans: Sequence[Plan]
    topics: Sequence[Topic] = ()
    alerts: Alerts | None = None  # None if the sites are not those of a melva.toml.


def refresh(
    work: Refresh, executor: Executor, observer: Observer, expand: Callable[[Expansion], Counts]
) -> Counts:
    """Refreshes the sites, hands `expand` the topics that are still to be learnt, and sends the alerts."""
    database = work.database
    if work.alerts:
        check_alerts(work.alerts, database)
    if len(work.plans) == 1:  # Its trouble is then that of the whole call, which does nothing.
        _access(work.plans[0])
    sites = register_sites(database, [plan.site for plan in work.plans])
    plans = [replace(plan, site=site) for plan, site in zip(work.plans, sites, strict=True)]
    names = [site.name for site in sites]
    of_all = next((topic for topic in work.topics if not topic.sites), None)
    relearns = of_all is not None or all_to_be_learnt(database, names, work.topics)

    keys = {site.name: site.key for site in sites}
    alerts = tuple(work.alerts.by_name) if work.alerts else None
    started = RunStarted("site-refresh", executor.flow_run_id(), keys, reader_version(), alerts)
    with logged_run(database, started, observer.progress) as run, ExitStack() as stack:
        steps, finished = _Steps(run, executor, work.topics, relearns, stack), plans
        for step in (steps.crawl, steps.settle_pages, steps.end_listings, steps.request_views):
            finished = _in_turns(run, finished, step)
        build_views(run)
        # While the run's engine is up, as each of these many small queries would otherwise start its own.
        seeded = {site for topic in work.topics for site in topic.sites or names}
        unseeded = [plan for plan in finished if plan.site.name not in seeded]
        supplied = list(_supplied_in_turns(run, unseeded)) if run.flush() else None
    observer.refreshed(run.totals)
    expanded = Counts()
    try:
        if not run.totals.waiting:
            supplied = list(supplied_topics(database, unseeded)) if supplied is None else supplied
            if topics := [*_asked_topics(work, names, of_all, observer), *supplied]:
                itemless = frozenset(plan.site.name for plan in plans if not plan.items)
                accepting = frozenset(plan.site.name for plan in plans if plan.accept_loss)
                expanded = expand(Expansion(database, topics, accepting, itemless))
            if work.alerts:
                send_alerts(run, work.alerts, observer)
    finally:
        executor.run_ended(run)
    return run.totals + expanded


def _asked_topics(
    work: Refresh, sites: Sequence[str], of_all: Topic | None, observer: Observer
) -> Iterator[Topic]:
    if of_all:  # A site that gave no page has been reported, and the others are still expanded.
        if stored := sorted(set(sites).intersection(stored_sites(work.database))):
            yield replace(of_all, sites=tuple(stored))
        return
    for due in due_topics(work.database, work.topics):
        if isinstance(due, Topic):
            yield due
        else:
            observer.progress(Counts(), [due])


def _in_turns(run: Run, plans: list[Plan], step: Callable[[Plan], None]) -> list[Plan]:
    """Has each site take a step. Returns those that have not failed in it."""
    done = []
    with run.in_turns([plan.site.name for plan in plans]) as turns:
        for plan in plans:
            with _alone(run, plan), turns.of(plan.site.name):
                step(plan)
                done.append(plan)
    for plan in done:
        with _alone(run, plan):
            if error := turns.failures.get(plan.site.name):
                raise error
    return [plan for plan in done if plan.site.name not in turns.failures]


def _supplied_in_turns(run: Run, plans: Sequence[Plan]) -> Iterator[Topic]:
    with run.in_turns([plan.site.name for plan in plans]) as turns:
        for plan in plans:
            with turns.of(plan.site.name):
                yield from supplied_topics(run.database, [plan])


@contextmanager
def _alone(run: Run, plan: Plan) -> Iterator[None]:
    """Whatever one site raises is its own failure. Trouble with the database ends the run."""
    site = plan.site.name
    try:
        yield
    except Exception as error:
        is_whole_call = isinstance(error, UsageError) and len(run.started.sites) == 1
        if is_whole_call or run.is_ended_by(error):
            raise
        problem = problem_of(site, site, "refresh", error)
        with suppress(UsageError):
            if access := _access(plan):
                hide = access.secrets.masked
                problem = replace(problem, message=hide(problem.message), traceback=hide(problem.traceback))
        run.write(SiteFailed(site, f"its refresh broke off: {problem.message}"), problems=[problem])


@dataclass(frozen=True, slots=True)
class _Steps:
    """Those of a site's refresh. Each ends where the next would read what it has written."""

    run: Run
    executor: Executor
    topics: Sequence[Topic]
    relearns: bool
    stack: ExitStack
    _updaters: dict[str, SiteUpdater] = field(default_factory=dict)
    _crawls: "dict[str, WebCrawl]" = field(default_factory=dict)
    _endings: dict[str, Endings] = field(default_factory=dict)

    def crawl(self, plan: Plan) -> None:
        site, access = plan.site.name, _access(plan)
        apply_corrections(self.run, self.executor, site, plan.triples)
        updater = _updater(self.run, self.executor, plan, access, self.relearns, self.stack)
        known = load_listings(self.run.database, site, with_items=plan.crawl.follow == "items")
        listings = []
        if plan.site.paths or plan.held:
            listings.append(read_files(plan, updater, known))
        if plan.site.urls:
            from melva_core.pipeline.web import WebCrawl

            web = WebCrawl(plan, updater, known)
            listings.append(web.run())
            if plan.crawl.longest_skip:  # Any other has nothing left to do, and its memory is freed.
                self._crawls[site] = web
        if plan.site.urls or plan.retention_days is not None:
            self.run.write(CrawlEnded(site, plan.retention_days))
        self._updaters[site], self._endings[site] = updater, Endings(updater, known, listings)

    def settle_pages(self, plan: Plan) -> None:
        site = plan.site.name
        self._updaters[site].finish(seeds=new_seeds(self.run.database, site, self.topics), items=plan.items)

    def end_listings(self, plan: Plan) -> None:
        self._endings[plan.site.name].land(is_whole=plan.is_whole)

    def request_views(self, plan: Plan) -> None:
        run, topics, relearns, site = self.run, self.topics, self.relearns, plan.site.name
        updater = self._updaters[site]
        settle_leftovers(plan, updater)
        if site in self._crawls:
            self._crawls[site].finish()
        if not relearns and run.flush():
            has_corrections = plan.triples is not None and not plan.triples.is_empty
            failures = emptiness_failure(run.database, site, run.key)
            # An expansion may yet give rows, and checks the corrections against its new patterns.
            if (failures or has_corrections) and not _is_to_be_expanded(run, plan, topics):
                run.write(problems=failures)
                check_corrections(run, site)
        own = OwnSettings(fields=plan.settings.fields, cards=plan.settings.cards)
        waits = own.fields_of("item") and run.flush() and (relearns or _is_to_be_expanded(run, plan, topics))
        now = tuple(each for each in own.fields if not (waits and "item" in each.kinds))
        check_own_fields(run, site, own.model_copy(update={"fields": now}))
        settings = plan.views.model_dump_json() if plan.views else None
        run.write(ViewsRequested(site, settings, plan.accept_loss, plan.retype, own.model_dump_json()))


def _is_to_be_expanded(run: Run, plan: Plan, topics: Sequence[Topic]) -> bool:
    own = [topic for topic in topics if plan.site.name in topic.sites]
    due = due_topics(run.database, own) if own else supplied_topics(run.database, [plan])
    return any(isinstance(each, Topic) for each in due)


def _access(plan: Plan) -> "Access | None":
    if not plan.site.urls:
        return None
    from melva_core.crawl.http.access import access_for  # httpx is slow to import, and files do without it.

    return access_for(plan.site.urls, plan.crawl, chromium=plan.settings.chromium)


def _updater(
    run: Run, executor: Executor, plan: Plan, access: "Access | None", relearns: bool, stack: ExitStack
) -> SiteUpdater:
    """If the site `relearns`, applying its old patterns would be in vain."""
    site = plan.site.name
    corrections = set(map(name_of, plan.settings.corrections))
    state = load_crawl_state(run.database, site, corrections)
    job = Job(
        site,
        plan.settings,
        lists="stored",
        list_templates=in_force(state.list_templates, corrections, plan.settings),
        load_more=plan.crawl.load_more,
        decisions=state.decisions,
        rules=None if relearns else state.rules,
    )
    if access:
        job = replace(job, access=access, open_crawler=executor.crawlers(site, access, run.key))
    return SiteUpdater(run, executor, job, state, stack.enter_context(Spool()), accept_loss=plan.accept_loss)
