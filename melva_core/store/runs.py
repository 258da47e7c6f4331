"""A run, as the database sees it: all that it writes goes through here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa

from melva_core.errors import MelvaError, Problem
from melva_core.store.connection import StoreError, lock_wait
from melva_core.store.counts import Counts as Counts
from melva_core.store.delivery import Action, Delivery
from melva_core.store.delivery import utc_now as utc_now
from melva_core.store.outbox import Outbox, outbox_of, waiting_files
from melva_core.store.parcel import to_arrow

Listener = Callable[[Counts, Sequence[Problem]], None]
_PROBLEM_COLUMNS = dict.fromkeys(("site", "url", "stage", "message"), pa.string()) | {"failure": pa.bool_()}
_KEPT_PROBLEMS = 50


class Run:
    def __init__(self, database: Path, listener: Listener) -> None:
        self.database, self.key, self.totals = database, uuid4().hex, Counts()
        self.problems: list[Problem] = []  # The first few, failures before notices.
        self._outbox, self._listener, self._was_blocked = Outbox(database), listener, False
        self._has_waited = False

    def send(
        self,
        action: Action,
        tables: Mapping[str, pa.Table] | None = None,
        problems: Sequence[Problem] = (),
        counts: Counts | None = None,
        **details: Any,
    ) -> None:
        failures = sum(problem.failure for problem in problems)
        counts = Counts(failures=failures, notices=len(problems) - failures) + (counts or Counts())
        tables = dict(tables or {})
        if problems:
            rows = [(p.site, p.url, p.stage, p.message, p.failure) for p in problems]
            tables["problems"] = to_arrow(rows, _PROBLEM_COLUMNS)
        self.totals += counts + self._outbox.send(Delivery(self.key, action, tables, details, counts))
        self.announce(problems)
        if self._outbox.obstacle and not self._was_blocked:
            self._was_blocked = True
            self._tell(f"{self._outbox.obstacle}. Finished batches wait in {outbox_of(self.database)}", False)

    def announce(self, problems: Sequence[Problem]) -> None:
        """Tells of problems that are already counted."""
        self.problems = sorted([*self.problems, *problems], key=lambda p: not p.failure)[:_KEPT_PROBLEMS]
        self._listener(self.totals, problems)

    def settle(self) -> bool:
        """Waits a while for the database. True if all that was sent has landed."""
        self.totals += self._outbox.drain(self.key, 0.0 if self._has_waited else lock_wait())
        self._has_waited = self._outbox.obstacle is not None
        return self._outbox.obstacle is None

    def close(self, status: str | None = None) -> None:
        self.send("close", status=status or ("failed" if self.totals.failures else "done"))
        if self._outbox.obstacle and not (status is None and self.settle()):
            waiting = len(waiting_files(self.database))
            self.totals = replace(self.totals, waiting=waiting, failures=self.totals.failures + 1)
            self._tell(
                f"{self._outbox.obstacle}. {waiting} batches wait on disk, and land with the next run", True
            )

    def _tell(self, message: str, failure: bool) -> None:
        problem = Problem("", str(self.database), "land", message.removeprefix(f"{self.database}: "), failure)
        self.problems.insert(0, problem)
        self._listener(self.totals, [problem])


@contextmanager
def logged_run(
    database: Path,
    flow: str,
    flow_run_id: str | None,
    sites: Mapping[str, str],
    listener: Listener,
) -> Iterator[Run]:
    """`sites` has each site's key by its name."""
    run = Run(database, listener)
    run.send("open", flow=flow, flow_run_id=flow_run_id, sites=dict(sites))
    try:
        yield run
    except BaseException as error:
        with suppress(StoreError):  # It must not hide what stopped the run.
            run.close("failed" if isinstance(error, MelvaError) else "interrupted")
        raise
    run.close()
