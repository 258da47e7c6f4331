"""`seed-expand`: learn patterns from seeds and stored pages, and write the triples."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.config.model import Config
from melva_core.config.topics import Overrides, Topic
from melva_core.errors import Problem, UsageError, problem_of
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import check_subject
from melva_core.extract.triples.taught import real_path
from melva_core.pipeline.correcting import (
    apply_corrections,
    check_corrections,
    check_own_fields,
    pages_to_learn_from,
    stored_job,
)
from melva_core.pipeline.executor import Executor, StepFailed
from melva_core.pipeline.extractors import reader_version
from melva_core.pipeline.guards.emptiness import emptiness_failure
from melva_core.pipeline.new_labels import learn_new_labels
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.supply import learn_supplied
from melva_core.pipeline.teaching import teaching_of
from melva_core.pipeline.topics import asked_topics, sampled_sites
from melva_core.pipeline.updater import Entities, SiteUpdater
from melva_core.pipeline.views import build_views
from melva_core.store.connection import reading
from melva_core.store.crawl_state import load_crawl_state
from melva_core.store.entities import mark_surveyed
from melva_core.store.list_templates import load_templates
from melva_core.store.locking import StoreError
from melva_core.store.lookup import Lookup
from melva_core.store.package import Counts, ListsDecided, RunStarted, Tables, ViewsRequested
from melva_core.store.patterns import learnt_request, store_patterns, stored_rules, stored_summary
from melva_core.store.refusals import refused_losses
from melva_core.store.runs import Run, logged_run
from melva_core.store.taught import store_taught

if TYPE_CHECKING:
    from melva_core.pipeline.learn import Lessons

_STAGE = "seeds"


@dataclass(frozen=True, slots=True)
class Expansion:
    database: Path
    topics: Sequence[Topic]
    accept_loss: frozenset[str] = frozenset()  # The sites whose refused losses are to be believed.
    itemless: frozenset[str] = frozenset()  # Those that are not to supply their own seeds.


class _WrongCall(UsageError):
    """The seeds that the call itself gave cannot be used."""


def asked_expansion(
    config: Config | None,
    database: Path,
    names: Sequence[str],
    overrides: Overrides,
    withdrawn: Sequence[str] = (),
    accept_loss: bool = False,
) -> Expansion:
    """The work that a call of `seed-expand` means. A wrong call raises `UsageError`."""
    topics = asked_topics(config, database, names, overrides, withdrawn)
    accepting = frozenset(site for topic in topics for site in topic.sites if accept_loss)
    itemless = frozenset(name for name, site in config.sites.items() if not site.items) if config else None
    return Expansion(database, topics, accepting, itemless or frozenset())


def expand(work: Expansion, executor: Executor, observer: Observer) -> Counts:
    """Expands each topic. What a site or a topic raises is a failure of that one, and the others go on."""
    return sum((_expand_topic(work, topic, executor, observer) for topic in work.topics), Counts())


def _expand_topic(work: Expansion, topic: Topic, executor: Executor, observer: Observer) -> Counts:
    """No stored pattern or triple changes until learning has succeeded. If it fails, the old ones apply."""
    database = work.database
    entities: dict[str, Entities] = {}
    seeded: list[str] = []
    observer.learning()
    keys = {site: site for site in topic.sites}
    started = RunStarted("seed-expand", executor.flow_run_id(), keys, reader_version())
    with logged_run(database, started, observer.progress) as run:
        run.write(problems=topic.faults)
        for site in topic.sites:
            with _failing(run, site):
                apply_corrections(run, executor, site, topic.corrections.get(site))
        with _failing(run, *topic.sites, may_raise=len(work.topics) == 1):
            if topic.has_new_labels:
                _add_labels(run, topic.sites)
            elif not topic.faults:
                entities, seeded = _learn(run, work, topic, executor)
        for site in topic.sites:
            with _failing(run, site):
                _apply(run, executor, site, entities.get(site), site in work.accept_loss)
        build_views(run)
    executor.run_ended(run)
    has_news = seeded or run.totals.triples or any(learnt_request(database, s).has_aim for s in entities)
    summarised = topic.sites if has_news and not run.totals.waiting else ()
    observer.learnt(run.totals, [stored_summary(database, site, seeded) for site in summarised])
    return run.totals


@contextmanager
def _failing(run: Run, *sites: str, may_raise: bool = False) -> Iterator[None]:
    """Turns an error into a failure of these sites, unless it is the database that fails."""
    try:
        yield
    except StoreError:
        raise
    except Exception as error:
        if run.has_lost_database() or (may_raise and isinstance(error, _WrongCall)):
            raise
        cause = error.cause if isinstance(error, StepFailed) else error
        run.write(problems=[problem_of(site, site, _STAGE, cause) for site in sites])


def _add_labels(run: Run, sites: Sequence[str]) -> None:
    for site in sites:
        if gained := learn_new_labels(run, site):
            message = f"the pages have gained labels, which are now read: {', '.join(gained)}"
            run.write(problems=[Problem(site, site, "triples", message, failure=False)])


def _apply(run: Run, executor: Executor, site: str, learnt: Entities | None, accept_loss: bool) -> None:
    state = load_crawl_state(run.database, site)
    job = stored_job(run.database, site, state.rules, state.list_templates)
    with Spool[Tables]() as held:
        SiteUpdater(run, executor, job, state, held, accept_loss=accept_loss).finish(learnt)
    check_corrections(run, site)
    check_own_fields(run, site, job.settings.of_items())
    if run.flush():
        run.write(problems=emptiness_failure(run.database, site, run.key))
    run.write(ViewsRequested(site, None, accept_loss))


def _learn(
    run: Run, work: Expansion, topic: Topic, executor: Executor
) -> tuple[dict[str, Entities], list[str]]:
    """Stores what is taught, and the new patterns. Returns their sample's triples and seeded relations."""
    from melva_core.extract.triples.patterns.rules import SiteRules
    from melva_core.pipeline.learn import learn  # A refresh imports this module, and seldom learns.
    from melva_core.pipeline.relearn import current_seeds, lesser_coverage

    # Only now, under the sites' locks, is what they have been taught sure to stay as it is.
    database, (request, taught, _) = run.database, teaching_of(run.database, topic)
    seeds, settings, given = request.seeds, request.settings, (topic.given or topic.request).seeds
    run.write(problems=request.notices)
    known = {site: load_templates(database, site) for site in sampled_sites(database, topic.sites, seeds)}
    # A site with nothing to learn from its pages is sampled only to take the seeds off its lists.
    known = {site: own for site, own in known.items() if request.has_aim or any(t.seeding for t in own)}
    # A person's seeds win over those that a site has supplied, however little they find.
    earlier = {s: old for s, old in stored_rules(database).items() if s in known and not old.supply}
    pages = {site: pages_to_learn_from(database, site, seeds) for site in known}
    try:
        if seeds:
            check_subject(seeds, settings)
        renewed = current_seeds(database, seeds, earlier)
        lessons = learn(executor, pages, renewed, settings, known, lambda site: _failing(run, site))
        _check_usable(given, lessons)
    except UsageError as error:
        raise (_WrongCall if given else UsageError)(str(error)) from error
    learnt, rules, supplies = lessons.patterns, {}, {}
    run.write(problems=[*lessons.notices, *learnt.problems])
    for site in (site for site in topic.sites if site in lessons.lists or site not in known):
        with _failing(run, site):
            old, sampled = earlier.get(site), learnt.entities.get(site, {})
            refusal = old and lesser_coverage(database, old, sampled, lessons.seeds)
            if refusal and not _is_accepted(work, refusal):
                run.write(problems=[refusal])
                continue
            supplies_own = not (lessons.seeds or settings.discover or site in work.itemless)
            if supplies_own and (supplied := learn_supplied(executor, database, site, settings)):
                rules[site], supplies[site] = supplied
            else:
                rules[site] = learnt.rules.get(site, SiteRules())
    run.flush()  # It notices a database that has been moved.
    store_taught(database, topic.members, taught)
    if rules:
        store_patterns(database, run.key, rules, learnt.weights, seeds, settings, supplies)
    if surveyed := list(rules if settings.discover else supplies):
        mark_surveyed(database, surveyed)
    for site in lessons.lists.keys() & topic.sites:
        _store_lists(run, site, lessons.lists[site], known[site])
    entities = {site: learnt.entities.get(site, {}) for site in rules.keys() - supplies.keys()}
    return dict(entities), [seed.relation for seed in lessons.seeds]


def _is_accepted(work: Expansion, refusal: Problem) -> bool:
    if refusal.site not in work.accept_loss:
        return False
    with reading(work.database) as connection:
        return refusal.loss in refused_losses(Lookup.on(connection), refusal.site)


def _check_usable(given: Sequence[Seed], lessons: "Lessons") -> None:
    """A call's seeds must give something themselves, whatever the site's earlier seeds give."""
    learnt = {rule.relation for rules in lessons.patterns.rules.values() for rule in rules.rules}
    of_pages = {(seed.file, seed.line) for seed in lessons.seeds}
    if given and all(s.relation not in learnt and (real_path(s.file), s.line) in of_pages for s in given):
        causes = (f"{problem.url}: {problem.message}" for problem in lessons.patterns.problems[:20])
        raise UsageError("\n".join(["no seed is usable", *causes]))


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
    notices = [Problem(site, site, _STAGE, message, failure=False)] if marked != templates else []
    run.write(ListsDecided(site, [each.to_json() for each in marked], settled=False), problems=notices)
