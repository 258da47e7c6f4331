"""`melva serve`: keep the sites of `melva.toml` current, as Prefect deployments."""

import fcntl
import os
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from melva_cli import options
from melva_cli.output import say, say_lines
from melva_core.errors import UsageError

if TYPE_CHECKING:
    from melva_core.config.model import Config
    from melva_flows.runtime.local import Runtime


def add_arguments(parser: ArgumentParser) -> None:
    options.add_project_options(parser)
    parser.add_argument(
        "--port",
        type=options.at_least(0),
        metavar="N",
        help="of the Prefect server that it starts (default: 4200, or else a free one)",
    )
    options.add_cluster_options(parser)


def main(args: Namespace) -> int:
    """Register site-refresh/SITE and seed-expand/default with Prefect, and run them until stopped.
    It starts a Prefect server unless PREFECT_API_URL names one.
    """
    from melva_cli import project
    from melva_cli.orchestration import exit_on_lost_server, exit_on_sigterm, quieten_libraries
    from melva_core.alerts.checks import alerts_of, check_alerts
    from melva_core.config.topics import Overrides, all_topics, check_faults
    from melva_core.store.connection import check_usable
    from melva_flows.runtime.local import LastingServer, runtime

    config = project.required_config(args)
    database = project.database_from(args, config)
    # A slip in the seeds shows now, not in the night.
    check_faults(all_topics(config, config.chosen([]), Overrides()))
    check_usable(database)
    check_alerts(alerts_of(config), database)
    if args.port is not None and os.environ.get("PREFECT_API_URL"):
        raise UsageError("--port is for Melva's own Prefect server, but PREFECT_API_URL names another")
    quieten_libraries()
    with exit_on_sigterm(), exit_on_lost_server(), _claimed_home(database) as home:
        say("Starting Prefect and Dask")
        with runtime(*project.cluster_from(args, config), LastingServer(home, args.port)) as started:
            from melva_deployments.serving import serving

            # Someone else's server may come back, and Prefect's runner waits for it.
            watched = started.watched() if started.has_own_server else nullcontext()
            with watched, serving(config, args.db, started) as endings:
                say_lines(_welcome(config, started, project.command_line("status", args)))
                for ending in endings:
                    message = " ".join(ending.message.split())
                    say(f"{_utc(datetime.now(UTC))}  {ending.deployment}  {ending.state}  {message}")
    return 0


@contextmanager
def _claimed_home(database: Path) -> Iterator[Path]:
    """The folder for Prefect's state. A second `serve` would take the first one's runs for abandoned."""
    home = database.with_name(f"{database.name}.prefect")
    try:
        home.mkdir(mode=0o700, exist_ok=True)
        lock = (home / "serve.lock").open("w")
    except OSError as error:
        raise UsageError(f"{home}: cannot be written: {error.strerror}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UsageError(f"another `melva serve` is running for {database}") from error
        yield home


def _welcome(config: "Config", started: "Runtime", status: str) -> Iterator[str]:
    from prefect.settings import get_current_settings

    from melva_deployments.schedules import next_time

    yield f"Serving {config.file}. Ctrl-C stops."
    for name, site in config.sites.items():
        if site.schedule:
            first = _utc(next_time(site.schedule, site.timezone, datetime.now(UTC)))
            yield f"  site-refresh/{name}: {site.schedule} ({site.timezone}), next at {first}"
        else:
            yield f"  site-refresh/{name}: no schedule, so only when asked"
    yield "  seed-expand/default: when asked"
    own, api = started.has_own_server, _without_password(started.api_url)
    ui = None if own else get_current_settings().ui_url
    yield f"Prefect UI: {_without_password(ui or api.removesuffix('/api'))}"
    yield "In another terminal:"
    yield f"  export PREFECT_API_URL={shlex.quote(api)}"
    yield f"  {_program('prefect')} deployment run site-refresh/{next(iter(config.sites))}"
    yield f"  {_program('prefect')} deployment run seed-expand/default"
    yield f"  {_program('melva')}{status.removeprefix('melva')}"


def _program(name: str) -> str:
    """The virtual environment need not be active."""
    beside = Path(sys.executable).with_name(name)
    return shlex.quote(str(beside)) if beside.exists() and shutil.which(name) != str(beside) else name


def _without_password(url: str) -> str:
    from httpx import URL

    return str(URL(url).copy_with(userinfo=b"")).rstrip("/")


def _utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
