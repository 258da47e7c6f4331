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
from melva_core.pipeline.topics import scope_of
from melva_core.pipeline.updater import SiteUpdater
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
    from melva_core.pipeline.learn import learn  # A refresh imports this module, and seldom learns.
    from melva_core.pipeline.relearn import current_seeds, lesser_coverage

    database = work.database
    observer.learning()
    scope = scope_of(database, topic.request, topic.sites)
    seeds, settings = scope.request.seeds, scope.request.settings
    started = RunStarted("seed-expand", executor.flow_run_id(), {site: site for site in scope.sites})
    with logged_run(database, started, observer.progress) as run:
        run.write(problems=scope.request.notices)
        for site in scope.sites:
            apply_corrections(run, executor, site, topic.corrections.get(site))
        earlier = {site: old for site, old in stored_rules(database).items() if site in scope.sampled}
        pages = {site: pages_to_learn_from(database, site, seeds) for site in scope.sampled}
        known = {site: load_templates(database, site) for site in scope.sampled}
        lessons = learn(executor, pages, current_seeds(database, seeds, earlier), settings, known)
        learnt = lessons.patterns
        guarded = [site for site in scope.sites if site in earlier and site not in work.accept_loss]
        checked = (
            lesser_coverage(database, earlier[site], learnt.entities[site], lessons.seeds) for site in guarded
        )
        refusals = {problem.site: problem for problem in checked if problem}
        rules = {site: learnt.rules[site] for site in scope.sites if site not in refusals}
        if rules:
            run.flush()  # It notices a database that has been moved.
            store_patterns(database, run.key, rules, learnt.weights, seeds, settings)
        run.write(problems=[*lessons.notices, *learnt.problems, *refusals.values()])
        for site in scope.sites:
            _store_lists(run, site, lessons.lists[site], known[site])
            state = load_crawl_state(database, site)
            job = Job(site, reads_tables=False, rules=state.rules)
            with Spool[Tables]() as held:
                updater = SiteUpdater(run, executor, job, state, held, accept_loss=site in work.accept_loss)
                updater.finish(learnt.entities[site] if site in rules else None)
            check_corrections(run, site)
            run.write(ViewsRequested(site, None))
        build_views(run)
    executor.run_ended(run)
    seeded = [seed.relation for seed in lessons.seeds]
    summarised = scope.sites if (seeded or settings.discover) and not run.totals.waiting else ()
    observer.learnt(run.totals, [stored_summary(database, site, seeded) for site in summarised])
    return run.totals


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
