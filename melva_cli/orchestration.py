"""What the commands that run a flow share: Prefect and Dask, started quietly and stopped for certain."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from melva_cli.progress import progress
from melva_flows.observer import observed_by
from melva_flows.runtime.local import runtime


@contextmanager
def orchestrated(scheduler: str | None, workers: int | None) -> Iterator[str]:
    """Gives the address of the scheduler. Import Prefect only inside."""
    quieten_libraries()
    with (
        exit_on_sigterm(),
        progress("Starting Prefect and Dask") as observer,
        runtime(scheduler, workers) as started,
        observed_by(observer),
    ):
        yield started.scheduler


def quieten_libraries() -> None:
    """Melva reports each cause itself, once. A person who sets these variables still gets the logs."""
    os.environ.setdefault(
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", os.environ.get("PREFECT_LOGGING_LEVEL", "CRITICAL")
    )
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    os.environ.setdefault("DASK_DISTRIBUTED__ADMIN__LARGE_GRAPH_WARNING_THRESHOLD", "1GB")  # Pages are in it.


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that the run is noted as interrupted and its services are waited for."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    before = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
