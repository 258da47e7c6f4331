"""`site-refresh`: crawl, extract, write, and build the typed views."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.config.model import Plan
from melva_core.config.topics import Topic
from melva_core.extract.lists.templates import in_force
from melva_core.extract.tables.corrections import name_of
from melva_core.pipeline.batch import Job
from melva_core.pipeline.correcting import apply_corrections, check_corrections
from melva_core.pipeline.executor import Executor
from melva_core.pipeline.expand import Expansion
from melva_core.pipeline.files import read_files
from melva_core.pipeline.following.endings import end_listings
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.supply import supplied_topics
from melva_core.pipeline.topics import all_to_be_learnt, due_topics, new_seeds
from melva_core.pipeline.updater import SiteUpdater
from melva_core.pipeline.views import build_views
from melva_core.store.crawl_state import load_crawl_state, load_listings
from melva_core.store.package import Counts, CrawlEnded, RunStarted, ViewsRequested
from melva_core.store.pages import stored_sites
from melva_core.store.runs import Run, logged_run
from melva_core.store.sites import register_sites

if TYPE_CHECKING:
    from melva_core.crawl.http.access import Access


@dataclass(frozen=True, slots=True)
class Refresh:
    """Sites to bring up to date. A topic that names no site is that of all of them, and is always learnt."""

    database: Path
    plans: Sequence[Plan]
    topics: Sequence[Topic] = ()


def refresh(
    work: Refresh, executor: Executor, observer: Observer, expand: Callable[[Expansion], Counts]
) -> Counts:
    """Refreshes the sites, then hands `expand` the topics that are still to be learnt."""
    database, accesses = work.database, list(map(_access, work.plans))
    sites = register_sites(database, [plan.site for plan in work.plans])
    plans = [replace(plan, site=site) for plan, site in zip(work.plans, sites, strict=True)]
    names = [site.name for site in sites]
    of_all = next((topic for topic in work.topics if not topic.sites), None)
    relearns = of_all is not None or all_to_be_learnt(database, names, work.topics)

    started = RunStarted("site-refresh", executor.flow_run_id(), {site.name: site.key for site in sites})
    with logged_run(database, started, observer.progress) as run, ExitStack() as stack:
        updaters, endings = [], []
        for plan, access in zip(plans, accesses, strict=True):
            apply_corrections(run, executor, plan.site.name, plan.triples)
            updaters.append(updater := _updater(run, executor, plan, access, relearns, stack))
            endings.append(_crawl(plan, updater))
        for plan, updater, end_its_listings in zip(plans, updaters, endings, strict=True):
            updater.finish(seeds=new_seeds(database, plan.site.name, work.topics), items=plan.items)
            end_its_listings()
            if not relearns and _has_last_word(run, plan, work.topics):
                check_corrections(run, plan.site.name)
            settings = plan.views.model_dump_json() if plan.views else None
            run.write(ViewsRequested(plan.site.name, settings, plan.accept_loss, plan.retype))
        build_views(run)
    executor.run_ended(run)
    observer.refreshed(run.totals)

    if run.totals.waiting:
        return run.totals
    # A site that gave no page has been reported, and the others are still expanded.
    stored = tuple(sorted(set(names).intersection(stored_sites(database)))) if of_all else ()
    topics = [replace(of_all, sites=stored)] if of_all and stored else []
    for due in () if of_all else due_topics(database, work.topics):
        if isinstance(due, Topic):
            topics.append(due)
        else:
            observer.progress(Counts(), [due])
    seeded = {site for topic in work.topics for site in topic.sites or names}
    topics += supplied_topics(database, [plan for plan in plans if plan.site.name not in seeded])
    itemless = frozenset(plan.site.name for plan in plans if not plan.items)
    accepting = frozenset(plan.site.name for plan in plans if plan.accept_loss)
    return run.totals + expand(Expansion(database, topics, accepting, itemless)) if topics else run.totals


def _has_last_word(run: Run, plan: Plan, topics: Sequence[Topic]) -> bool:
    """Whether the site has corrections, and no expansion follows to check them against new patterns."""
    if plan.triples is None or plan.triples.is_empty or not run.flush():
        return False
    own = [topic for topic in topics if plan.site.name in topic.sites]
    due = due_topics(run.database, own) if own else supplied_topics(run.database, [plan])
    return not any(isinstance(each, Topic) for each in due)


def _access(plan: Plan) -> "Access | None":
    if not plan.site.urls:
        return None
    from melva_core.crawl.http.access import access_for  # httpx is slow to import, and files do without it.

    return access_for(plan.site.urls, plan.crawl)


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
        list_templates=in_force(state.list_templates, corrections),
        load_more=plan.crawl.load_more,
        decisions=state.decisions,
        rules=None if relearns else state.rules,
    )
    if access:
        job = replace(job, access=access, open_crawler=executor.crawlers(site, access, run.key))
    return SiteUpdater(run, executor, job, state, stack.enter_context(Spool()), accept_loss=plan.accept_loss)


def _crawl(plan: Plan, updater: SiteUpdater) -> Callable[[], None]:
    """Returns what ends the site's listings, which must wait until its pages have been judged."""
    known = load_listings(updater.run.database, plan.site.name, with_items=plan.crawl.follow == "items")
    listings = []
    if plan.site.paths or plan.held:
        listings.append(read_files(plan, updater, known))
    if plan.site.urls:
        from melva_core.pipeline.web import WebCrawl

        listings.append(WebCrawl(plan, updater, known).run())
    if plan.site.urls or plan.retention_days is not None:
        updater.run.write(CrawlEnded(plan.site.name, plan.retention_days))
    return partial(end_listings, updater, known, listings)
