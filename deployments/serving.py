"""Registers the deployments, starts Prefect's runner, and watches the processes that serve them."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import cast
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.exceptions import ObjectNotFound

from melva_core.config.model import Config
from melva_deployments import runner, upkeep
from melva_deployments.definitions import deployments_of
from melva_deployments.schedules import check_schedules
from melva_flows.configured import SERVED_DATABASE, SERVED_SCHEDULER
from melva_flows.runtime.local import Runtime
from melva_flows.runtime.service import Service, started

_RUNS_AT_ONCE = 4  # Each is a process of its own, and all share one cluster.
_LOOK_BACK = timedelta(minutes=5)  # The server's clock need not be ours.


@dataclass(frozen=True, slots=True)
class EndedRun:
    deployment: str
    state: str
    message: str


@contextmanager
def serving(config: Config, database: Path | None, runtime: Runtime) -> Iterator[Iterator[EndedRun]]:
    """Serves while inside, and gives each run as it ends. `database` replaces the configured one."""
    check_schedules(config)
    file = str(config.file.absolute())
    environment = {
        **os.environ,
        runner.CONFIG: file,
        SERVED_SCHEDULER: runtime.scheduler,
        SERVED_DATABASE: str(database.absolute()) if database else "",
    }
    with get_client(sync_client=True) as client:
        names = {cast(UUID, each.apply()): each.full_name for each in deployments_of(config)}
        upkeep.remove_others(client, names, None if runtime.has_own_server else file)
        upkeep.end_abandoned_runs(client, names)
        upkeep.drop_missed_runs(client, names)
        try:
            with started(runner.__name__, _RUNS_AT_ONCE, environment) as service:
                service.await_file(runner.READY_FILE, "Prefect's runner")
                yield _ended_runs(client, names, {**runtime.services, "Prefect's runner": service})
        finally:
            with suppress(httpx.HTTPError, ObjectNotFound):  # The next start does it too.
                upkeep.end_abandoned_runs(client, names)


def _ended_runs(
    client: SyncPrefectClient, names: Mapping[UUID, str], services: Mapping[str, Service]
) -> Iterator[EndedRun]:
    """Yields runs as they end. Raises when a service dies, so that a supervisor can restart us."""
    reported = {run.id for run in upkeep.ended_runs(client, names, datetime.now(UTC) - _LOOK_BACK)}
    while True:
        time.sleep(runner.POLL_SECONDS)
        for name, service in services.items():
            if service.process.poll() is not None:
                raise service.failure(name, "has stopped")
        try:
            upkeep.drop_missed_runs(client, names)
            ended = upkeep.ended_runs(client, names, datetime.now(UTC) - _LOOK_BACK)
        except (httpx.HTTPError, ObjectNotFound):
            continue  # The runner gives up on a server that stays away, and that is reported above.
        for run in ended:
            if run.id not in reported and run.state and run.deployment_id:
                yield EndedRun(names[run.deployment_id], run.state.name or "", run.state.message or "")
        reported = {run.id for run in ended}
