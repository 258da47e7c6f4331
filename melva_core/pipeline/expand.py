"""`seed-expand`: learn patterns from seeds and stored pages, and write the triples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from melva_core.config.topics import Topic
from melva_core.errors import MelvaError, Problem
from melva_core.extract.lists.templates import ListTemplate
from melva_core.pipeline.batch import Job
from melva_core.pipeline.correcting import apply_corrections, check_corrections, pages_to_learn_from
from melva_core.pipeline.executor import Executor
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.supply import learn_supplied
from melva_core.pipeline.topics import Scope, scope_of
from melva_core.pipeline.updater import Entities, SiteUpdater
from melva_core.pipeline.views import build_views
from melva_core.store.crawl_state import load_crawl_state
from melva_core.store.list_templates import load_templates
from melva_core.store.package import Counts, ListsDecided, RunStarted, Tables, ViewsRequested
from melva_core.store.patterns import store_patterns, stored_rules, stored_summary
from melva_core.store.runs import Run, logged_run


@dataclass(frozen=True, slots=True)
class Expansion:
    database: Path
    topics: Sequence[Topic]
    accept_loss: frozenset[str] = frozenset()  # The sites that take new patterns even if those find less.
    itemless: frozenset[str] = frozenset()  # Those that are not to supply their own seeds.


def expand(work: Expansion, executor: Executor, observer: Observer) -> Counts:
    """Expands each topic. One that cannot be learnt does not hold up the others, and is raised at the end."""
    totals, causes = Counts(), []
    for topic in work.topics:
        try:
            totals += _expand_topic(work, topic, executor, observer)
        except MelvaError as error:
            if len(work.topics) == 1:
                raise
            causes.append(f"{', '.join(topic.sites)}: {error}")
    if causes:
        raise MelvaError("\n".join(causes))
    return totals


def _expand_topic(work: Expansion, topic: Topic, executor: Executor, observer: Observer) -> Counts:
    """No stored pattern or triple changes until learning has succeeded."""
    database = work.database
    observer.learning()
    if topic.is_unseeded:
        scope = Scope(topic.request, topic.sites, ())
    else:
        scope = scope_of(database, topic.request, topic.sites)
    started = RunStarted("seed-expand", executor.flow_run_id(), {site: site for site in scope.sites})
    with logged_run(database, started, observer.progress) as run:
        run.write(problems=scope.request.notices)
        for site in scope.sites:
            apply_corrections(run, executor, site, topic.corrections.get(site))
        entities, seeded = _learn(run, work, scope, executor)
        for site in scope.sites:
            state = load_crawl_state(database, site)
            job = Job(site, reads_tables=False, rules=state.rules, list_templates=state.list_templates)
            with Spool[Tables]() as held:
                updater = SiteUpdater(run, executor, job, state, held, accept_loss=site in work.accept_loss)
                updater.finish(entities.get(site))
            check_corrections(run, site)
            run.write(ViewsRequested(site, None))
        build_views(run)
    executor.run_ended(run)
    has_news = seeded or scope.request.settings.discover or run.totals.triples
    summarised = scope.sites if has_news and not run.totals.waiting else ()
    observer.learnt(run.totals, [stored_summary(database, site, seeded) for site in summarised])
    return run.totals


def _learn(
    run: Run, work: Expansion, scope: Scope, executor: Executor
) -> tuple[dict[str, Entities], list[str]]:
    """Stores the sites' new patterns. Returns the triples of their samples, and the seeded relations."""
    from melva_core.extract.triples.patterns.rules import SiteRules
    from melva_core.pipeline.learn import learn  # A refresh imports this module, and seldom learns.
    from melva_core.pipeline.relearn import current_seeds, lesser_coverage

    database, seeds, settings = run.database, scope.request.seeds, scope.request.settings
    # A person's seeds win over those that a site has supplied, however little they find.
    earlier = {s: old for s, old in stored_rules(database).items() if s in scope.sampled and not old.supply}
    pages = {site: pages_to_learn_from(database, site, seeds) for site in scope.sampled}
    known = {site: load_templates(database, site) for site in scope.sampled}
    lessons = learn(executor, pages, current_seeds(database, seeds, earlier), settings, known)
    learnt = lessons.patterns
    guarded = [site for site in scope.sites if site in earlier and site not in work.accept_loss]
    checked = (lesser_coverage(database, earlier[s], learnt.entities[s], lessons.seeds) for s in guarded)
    refusals = {problem.site: problem for problem in checked if problem}
    rules = {site: learnt.rules.get(site, SiteRules()) for site in scope.sites if site not in refusals}
    supplies = {}
    for site in () if lessons.seeds or settings.discover else sorted(rules.keys() - work.itemless):
        if supplied := learn_supplied(executor, database, site, settings):
            rules[site], supplies[site] = supplied
    if rules:
        run.flush()  # It notices a database that has been moved.
        store_patterns(database, run.key, rules, learnt.weights, seeds, settings, supplies)
    run.write(problems=[*lessons.notices, *learnt.problems, *refusals.values()])
    for site in known.keys() & scope.sites:
        _store_lists(run, site, lessons.lists[site], known[site])
    entities = {site: learnt.entities.get(site, {}) for site in rules.keys() - supplies.keys()}
    return dict(entities), [seed.relation for seed in lessons.seeds]


def _store_lists(
    run: Run, site: str, templates: Sequence[ListTemplate], known: Sequence[ListTemplate]
) -> None:
    """New names show at once. New rows take the site's settings, which only a refresh has."""
    if templates == known:
        return
    read = {(each.reading, each.is_main) for each in known}
    marked = [
        replace(each, seeding=replace(each.seeding, is_applied=False))
        if each.seeding and (each.reading, each.is_main) not in read
        else each
        for each in templates
    ]
    message = "the seeds stand on the cards of a list, which the next `melva run` reads as they say"
    notices = [Problem(site, site, "seeds", message, failure=False)] if marked != templates else []
    run.write(ListsDecided(site, [each.to_json() for each in marked], settled=False), problems=notices)
