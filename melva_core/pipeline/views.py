"""The last step of every run: the typed views. They are built in memory, while the database is free."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from dataclasses import replace
from itertools import zip_longest

from duckdb import DuckDBPyConnection

from melva_core.datasets.notices import notice
from melva_core.datasets.plan import plan_views
from melva_core.datasets.refresh import build_due_views, copy_inputs, note_unbuilt, publish_views
from melva_core.datasets.topics import publish_topics
from melva_core.errors import Problem, problem_of
from melva_core.store.connection import transaction, writing
from melva_core.store.locking import Busy, StoreError
from melva_core.store.package import Counts, LoadPackage
from melva_core.store.packing import problem_tables
from melva_core.store.runs import Run
from melva_core.store.sites import locked
from melva_core.store.writer import write

MemoryRule = Callable[[DuckDBPyConnection], AbstractContextManager[object]]
Steps = Generator[None, None, None]  # The work on one site. It pauses after copying, and after building.

_COPYING_SECONDS = 1.0  # This bounds both how long the file is held, and how much is in memory at once.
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
    waiting = deque(_steps(run, site) for site in due)
    while waiting:
        _advance_together(waiting)


def _advance_together(waiting: deque[Steps]) -> None:
    """Copies the first sites, builds them all and publishes them all, as letting the file go is costly."""
    deadline = time.monotonic() + _COPYING_SECONDS
    with ExitStack() as stack:
        group = []
        while waiting and time.monotonic() < deadline:
            group.append(stack.enter_context(closing(waiting.popleft())))
            next(group[-1], None)
        for _ in zip_longest(*group):
            pass


def _steps(run: Run, site: str) -> Steps:
    with suppress(_InOtherHands), locked(run.database, {site} - run.started.sites.keys(), _leave):
        try:
            yield from _refresh_in_any_memory(run, site)
        except Busy:
            raise
        except Exception as error:  # noqa: BLE001  # It costs this site alone, and stays due.
            if site in run.started.sites:
                _note_failure(run, problem_of(site, site, "views", error))


def _refresh_in_any_memory(run: Run, site: str) -> Steps:
    try:
        yield from _refresh(run, site, run.engine.spilling)
    except Busy:
        raise
    except StoreError:  # Some step could not spill, or the disk has no room for it.
        yield from _refresh(run, site, nullcontext)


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


def _refresh(run: Run, site: str, memory: MemoryRule) -> Steps:
    while run.flush():
        with run.engine.scratch() as (connection, copy):
            with run.engine.attached(connection):
                with transaction(connection, run.database), memory(connection):
                    if site not in _due_sites(connection):  # Its own run has built them since.
                        return
                    state, plan = _state(connection, site), plan_views(connection, site)
                with memory(connection):
                    copy_inputs(connection, plan, copy)
            yield
            with memory(connection.execute(f"USE {copy}")):
                built = build_due_views(connection, plan)
            yield
            if not run.flush():
                return
            with run.engine.attached(connection), transaction(connection, run.database), memory(connection):
                if _state(connection, site) != state:
                    continue
                gained = publish_views(connection, plan, built, copy)
                problems = [*plan.problems, *(p for outcome in built.values() for p in outcome.problems)]
                gaps = (gap for topic in publish_topics(connection) for gap in topic.gaps(site))
                problems += (notice(site, gap) for gap in gaps)
                counts = _note_done(connection, run, site, problems)
        counts += Counts(changes=gained if site in run.started.sites else 0)
        run.announce(_told(site, problems), counts)
        return


def _note_done(connection: DuckDBPyConnection, run: Run, site: str, problems: Sequence[Problem]) -> Counts:
    connection.execute(
        "UPDATE _melva.sites SET views_due = false, accept_loss = NULL, retype = NULL WHERE name = ?", [site]
    )
    failures = sum(problem.failure for problem in problems)
    counts = Counts(failures=failures, notices=len(problems) - failures)
    write(connection, LoadPackage(run.key, None, problem_tables(problems), counts))
    return counts


def _state(connection: DuckDBPyConnection, site: str) -> object:
    """What any batch of the site changes. Despite the site's lock, one may land from the outbox."""
    return connection.execute(
        # Publishing another site changes the counts that are left out.
        """SELECT * EXCLUDE (failures, notices, changes),
                  (SELECT count(*) FROM _melva.problems WHERE site = $1)
           FROM _melva.sites s LEFT JOIN _melva.view_settings ON site = name
           LEFT JOIN _melva.runs ON list_contains(sites, name) WHERE name = $1 ORDER BY run_id""",
        [site],
    ).fetchall()


def _told(site: str, problems: Sequence[Problem]) -> list[Problem]:
    notices = [problem for problem in problems if not problem.failure]
    told = sorted(notices, key=lambda notice: notice.code == "untyped column")[:_TOLD]
    if more := len(notices) - len(told):
        told.append(Problem(site, site, "views", f"and {more:,} more notes in `problems`", failure=False))
    return [*(problem for problem in problems if problem.failure), *told]
