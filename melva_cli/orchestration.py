"""Runs a refresh or an expansion on the engine that `--engine` chooses."""

import logging
import os
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from melva_cli import project
from melva_cli.output import say
from melva_core.config.model import Config
from melva_core.errors import UsageError

if TYPE_CHECKING:
    from melva_core.pipeline.expand import Expansion
    from melva_core.pipeline.refresh import Refresh


def execute(work: "Refresh | Expansion", args: Namespace, config: Config | None) -> int:
    """Does the work, shows its progress, and returns the exit status."""
    from melva_cli.progress import Progress
    from melva_core.pipeline.executor import InlineExecutor
    from melva_core.pipeline.expand import expand
    from melva_core.pipeline.refresh import Refresh, refresh

    scheduler, workers = project.cluster_from(args, config)
    with exit_on_sigterm(), Progress(work.database) as progress:
        if _uses_prefect(work, args, bool(scheduler or workers)):
            from melva_flows.runtime.local import runtime

            quieten_libraries()
            progress.begin("Starting Prefect and Dask")
            with exit_on_lost_server(progress), runtime(scheduler, workers) as started, started.watched():
                from melva_flows.configured import Call, run_flow  # Only now is telemetry off.

                totals = run_flow(Call(work, started.scheduler, progress, str(config.file) if config else ""))
        else:
            with InlineExecutor() as executor:
                expand_here = partial(expand, executor=executor, observer=progress)
                totals = (
                    refresh(work, executor, progress, expand_here)
                    if isinstance(work, Refresh)
                    else expand_here(work)
                )
    progress.say_what_next(project.command_line("sql", args), totals)
    return 1 if totals.failures else 0


def _uses_prefect(work: "Refresh | Expansion", args: Namespace, has_cluster: bool) -> bool:
    from melva_core.pipeline.sizing import gains_by_cluster

    if args.engine == "inline" and (args.scheduler or args.workers):
        raise UsageError("--engine inline runs in this process, so it takes no --scheduler or --workers")
    if args.engine != "auto":
        return bool(args.engine == "prefect")
    return has_cluster or bool(os.environ.get("PREFECT_API_URL")) or gains_by_cluster(work)


def quieten_libraries() -> None:
    """Turns their logs off, since Melva reports each cause itself. Variables that a person has set hold."""
    os.environ.setdefault(
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", os.environ.get("PREFECT_LOGGING_LEVEL", "CRITICAL")
    )
    logging.raiseExceptions = False  # Or Prefect prints each log record that it fails to send.
    os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
    os.environ.setdefault("DASK_DISTRIBUTED__ADMIN__LARGE_GRAPH_WARNING_THRESHOLD", "1GB")  # Pages are in it.


@contextmanager
def exit_on_lost_server(display: ExitStack | None = None) -> Iterator[None]:
    """Ends the process at once, since Prefect's exit handlers would wait for the server for minutes."""
    from melva_flows.runtime.watchdog import ServerLost

    try:
        yield
    except ServerLost as error:
        if display:
            display.close()
        say(f"melva: {error}")
        os._exit(1)


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """Unwinds as Ctrl-C does, so that the run is noted as interrupted and its services are waited for."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    before = signal.signal(signal.SIGTERM, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
