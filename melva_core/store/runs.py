"""A run, as the database sees it. All that it writes goes through here."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from melva_core.errors import MelvaError, Problem, UsageError
from melva_core.store.connection import reading_despite_lock
from melva_core.store.engine import Engine, one_engine
from melva_core.store.locking import StoreError, lock_wait
from melva_core.store.outbox import Outbox, outbox_of, waiting_files
from melva_core.store.package import Counts, Event, LoadPackage, RunEnded, RunStarted, Tables, utc_now
from melva_core.store.packing import problem_tables
from melva_core.store.sites import locked
from melva_core.store.turns import Turns

Listener = Callable[[Counts, Sequence[Problem]], None]  # Takes the totals so far, and the newest problems.

_KEPT_PROBLEMS = 50
_log = logging.getLogger(__name__)


class Run:
    def __init__(self, engine: Engine, started: RunStarted, listener: Listener) -> None:
        self.engine, self.database = engine, engine.database
        self.started, self.key, self.totals = started, uuid4().hex, Counts()
        self.problems: list[Problem] = []  # The first few, failures before notices.
        self._outbox, self._listener = Outbox(self.database), listener
        self._was_blocked = self._gave_up = False

    def write(
        self,
        event: Event | None = None,
        *,
        tables: Tables | None = None,
        problems: Sequence[Problem] = (),
        counts: Counts | None = None,
    ) -> None:
        """Writes all this in one transaction, now or once the database is free. See also `Turns`."""
        failures = sum(problem.failure for problem in problems)
        counts = Counts(failures=failures, notices=len(problems) - failures) + (counts or Counts())
        tables = (tables or {}) | problem_tables(problems)
        if event is None and not tables and counts == Counts():
            return
        _log.debug("writing %s", type(event).__name__ if event else {k: len(v) for k, v in tables.items()})
        package = LoadPackage(self.key, event, tables, counts)
        if (turns := self.engine.turns) and turns.site is not None:
            turns.write(package)
        else:
            if turns:
                turns.release()
            self._send([package])
        self.announce(problems, counts)

    @contextmanager
    def in_turns(self, sites: Sequence[str]) -> Iterator[Turns]:
        """All that the sites write in their turns has been sent when it ends."""
        self.engine.turns = turns = Turns(
            sites, self._send, lambda: bool(waiting_files(self.database)), self.is_ended_by
        )
        try:
            yield turns
        except BaseException:
            with suppress(StoreError):  # It must not hide what stopped the run.
                turns.release()
            raise
        else:
            turns.release()
        finally:
            self.engine.turns = None

    def is_ended_by(self, error: Exception) -> bool:
        """Whether it is trouble with the database, and not with one site."""
        return isinstance(error, StoreError) or self.has_lost_database()

    def _send(self, packages: Sequence[LoadPackage]) -> None:
        now = utc_now()
        packages = [replace(package, at=now) for package in packages]
        if self._gave_up:
            for package in packages:
                self._outbox.save(package)
        else:
            self.totals += self._outbox.send(packages)
        if self._outbox.obstacle and not self._was_blocked:
            self._was_blocked = True
            self._tell_obstacle(f"Finished batches wait in {outbox_of(self.database)}", failure=False)

    def start(self) -> None:
        self.write(self.started)
        if strays := len(self._outbox.strays):
            message = (
                f"{strays} batches belong to a database that was moved or replaced."
                " Move them to its outbox, or delete them"
            )
            self.write(problems=[Problem("", str(outbox_of(self.database)), "write", message, failure=False)])

    def has_lost_database(self) -> bool:
        return self._outbox.is_displaced()

    def announce(self, problems: Sequence[Problem], counts: Counts) -> None:
        """Tells of problems and counts that are written already."""
        self.totals += counts
        self.problems = sorted([*self.problems, *problems], key=lambda p: not p.failure)[:_KEPT_PROBLEMS]
        self._listener(self.totals, problems)

    def flush(self) -> bool:
        """Waits a while for the database. False if it stays in use or is gone, and the rest must wait."""
        if self.engine.turns:
            self.engine.turns.before_use(read_only=True)
        if not self._gave_up:
            self.totals += self._outbox.drain(self.key, lock_wait())
            self._gave_up = self._outbox.obstacle is not None
        return not self._gave_up

    def end(self, ended: RunEnded, *, wait: bool) -> None:
        self.write(ended)
        if self._outbox.obstacle and not (wait and self.flush()):
            waiting = len(set(waiting_files(self.database)) - self._outbox.strays)
            self.totals = replace(self.totals, waiting=waiting, failures=self.totals.failures + 1)
            self._tell_obstacle(f"{waiting} batches wait on disk, and land with the next run", failure=True)
        elif self._was_blocked and wait:
            self._recount()

    def _recount(self) -> None:
        """Takes the database's counts, since another run may have landed batches of this one."""
        with reading_despite_lock(self.database) as connection:
            [(changed, retired, changes)] = connection.execute(
                "SELECT changed_pages, retired_pages, changes FROM _melva.runs WHERE key = ?", [self.key]
            ).fetchall()
        self.totals = replace(self.totals, changed_pages=changed, retired_pages=retired, changes=changes)

    def _tell_obstacle(self, consequence: str, *, failure: bool) -> None:
        message = f"{self._outbox.obstacle}. {consequence}".removeprefix(f"{self.database}: ")
        self.announce([Problem("", str(self.database), "write", message, failure)], Counts())


@contextmanager
def logged_run(database: Path, started: RunStarted, listener: Listener) -> Iterator[Run]:
    """A run that holds its sites' locks, and is in the view `runs` however it ends."""

    def on_wait(site: str) -> None:
        listener(
            Counts(), [Problem(site, site, "lock", "waiting for another run of this site to end", False)]
        )

    with (
        locked(database, started.sites, on_wait),
        one_engine(database, started.sites) as engine,
    ):
        run = Run(engine, started, listener)
        run.start()
        try:
            yield run
        except BaseException as error:
            with suppress(StoreError):  # It must not hide what stopped the run.
                run.end(RunEnded("failed" if isinstance(error, MelvaError) else "interrupted"), wait=False)
            if isinstance(error, UsageError) and run.has_lost_database():  # The call was not wrong.
                raise StoreError(f"{database}: the run cannot go on without it") from error
            raise
        run.end(RunEnded("failed" if run.totals.failures else "done"), wait=True)
