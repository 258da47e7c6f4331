"""The last step of every run: the typed views. They are built in memory, while the database is free."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import replace

from duckdb import DuckDBPyConnection

from melva_core.datasets.notices import notice
from melva_core.datasets.plan import ViewPlan, plan_views
from melva_core.datasets.refresh import Built, build_due_views, copy_inputs, note_unbuilt, publish_views
from melva_core.datasets.topics import publish_topics
from melva_core.errors import Problem, problem_of
from melva_core.store.connection import transaction, writing
from melva_core.store.locking import Busy, StoreError
from melva_core.store.lookup import Lookup, execute_for, small_groups
from melva_core.store.package import Counts, LoadPackage
from melva_core.store.packing import problem_tables
from melva_core.store.runs import Run
from melva_core.store.sites import locked
from melva_core.store.writer import write

MemoryRule = Callable[[DuckDBPyConnection], AbstractContextManager[object]]

_TOLD = 5  # The rest are in `problems`.


def build_views(run: Run) -> None:
    """Builds those that were requested, also by an earlier run that found the database in use."""
    if not run.flush():
        return
    with writing(run.database) as connection:
        # A run that is under way builds its own, and one that was killed has left its pages half read.
        running = "SELECT unnest(sites) FROM _melva.runs WHERE status = 'running' AND key <> ?"
        busy = {site for (site,) in connection.execute(running, [run.key]).fetchall()}
        due = [site for site in _due_sites(connection) if site not in busy]
        groups = small_groups(connection, due)
    for group in groups:
        with ExitStack() as stack:
            _refresh_apart_if_need_be(run, [site for site in group if _is_ours(run, site, stack)])


def _is_ours(run: Run, site: str, stack: ExitStack) -> bool:
    with suppress(_InOtherHands):
        stack.enter_context(locked(run.database, {site} - run.started.sites.keys(), _leave))
        return True
    return False


def _refresh_apart_if_need_be(run: Run, sites: Sequence[str], memory: MemoryRule | None = None) -> None:
    """If sites fail together, each half of them is tried on its own."""
    try:
        _refresh(run, sites, memory or run.engine.spilling)
    except Busy:
        raise
    except Exception as error:  # noqa: BLE001  # It costs one site alone, whose views stay due.
        failure = error
    else:
        return
    if half := len(sites) // 2:
        _refresh_apart_if_need_be(run, sites[:half])
        _refresh_apart_if_need_be(run, sites[half:])
    elif isinstance(failure, StoreError) and not memory:  # A step could not spill, or the disk has no room.
        _refresh_apart_if_need_be(run, sites, nullcontext)
    elif sites[0] in run.started.sites:
        _note_failure(run, problem_of(sites[0], sites[0], "views", failure))


def _note_failure(run: Run, problem: Problem) -> None:
    reason = f"its views could not be built: {problem.message}"
    run.write(problems=[replace(problem, message=reason)])
    if run.flush():
        with writing(run.database) as connection:
            note_unbuilt(connection, problem.site, reason)


def _due_sites(connection: DuckDBPyConnection) -> list[str]:
    due = connection.execute("SELECT name FROM _melva.sites WHERE views_due ORDER BY rowid").fetchall()
    return [site for (site,) in due]


class _InOtherHands(Exception):
    """Another run has the site, and will build its views."""


def _leave(site: str) -> None:
    raise _InOtherHands(site)


def _refresh(run: Run, sites: Sequence[str], memory: MemoryRule) -> None:
    """A site that has changed while its views were built has them built again."""
    while sites and run.flush():
        with run.engine.scratch() as (connection, copy):
            with run.engine.attached(connection):
                with transaction(connection, run.database), memory(connection):
                    due = set(_due_sites(connection))  # A site's own run may have built them since.
                    if not (sites := [site for site in sites if site in due]):
                        return
                    states, group = _states(connection, sites), plan_views(connection, sites, copy)
                with memory(connection):
                    copy_inputs(connection, group)
            with memory(connection.execute(f"USE {copy}")):
                built = build_due_views(connection, group)
            if not run.flush():
                return
            with run.engine.attached(connection), transaction(connection, run.database), memory(connection):
                sites = [site for site, now in _states(connection, sites).items() if now != states[site]]
                if not (plans := [plan for plan in group.sites if plan.site not in sites]):
                    continue
                gained = publish_views(connection, group._replace(sites=plans), built)
                problems = _problems(connection, plans, built)
                counts = _note_done(connection, run, problems)
        counts += Counts(changes=sum(gained.get(site, 0) for site in run.started.sites))
        run.announce([each for site, own in problems.items() for each in _told(site, own)], counts)


def _problems(
    connection: DuckDBPyConnection, plans: Sequence[ViewPlan], built: Built
) -> dict[str, list[Problem]]:
    """By site. It publishes the topics, which may have some too."""
    topics = publish_topics(connection)
    return {
        plan.site: [
            *plan.problems,
            *(problem for due in plan.due for problem in built[due.view.view_id].problems),
            *(notice(plan.site, gap) for topic in topics for gap in topic.gaps(plan.site)),
        ]
        for plan in plans
    }


def _note_done(connection: DuckDBPyConnection, run: Run, by_site: dict[str, list[Problem]]) -> Counts:
    done = "UPDATE _melva.sites SET views_due = false, accept_loss = NULL, retype = NULL WHERE name IN $keys"
    execute_for(connection, by_site, done)
    problems = [problem for own in by_site.values() for problem in own]
    failures = sum(problem.failure for problem in problems)
    counts = Counts(failures=failures, notices=len(problems) - failures)
    write(connection, LoadPackage(run.key, None, problem_tables(problems), counts))
    return counts


def _states(connection: DuckDBPyConnection, sites: Collection[str]) -> dict[str, object]:
    """What any batch of a site changes. Despite the site's lock, one may land from the outbox."""
    # Publishing another site changes the counts that are left out.
    query = """SELECT name, s, settings, problems, runs FROM _melva.sites s
               LEFT JOIN _melva.view_settings ON site = name
               LEFT JOIN (SELECT site AS name, count(*) AS problems FROM _melva.problems
                          WHERE site IN $keys GROUP BY site) USING (name)
               LEFT JOIN (SELECT name, bit_xor(hash(hash(r))) AS runs FROM (
                              SELECT unnest(sites) AS name, * EXCLUDE (sites, failures, notices, changes)
                              FROM _melva.runs) r
                          WHERE name IN $keys GROUP BY name) USING (name)
               WHERE name IN $keys"""
    lookup = Lookup.on(connection, sites)
    return {site: lookup.rows(site, query) for site in sites}


def _told(site: str, problems: Sequence[Problem]) -> list[Problem]:
    notices = [problem for problem in problems if not problem.failure]
    told = sorted(notices, key=lambda notice: notice.code == "untyped column")[:_TOLD]
    if more := len(notices) - len(told):
        told.append(Problem(site, site, "views", f"and {more:,} more notes in `problems`", failure=False))
    return [*(problem for problem in problems if problem.failure), *told]
