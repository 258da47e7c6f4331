"""Keeps what Prefect holds in step with the configuration, and with what is really running."""

from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import TypeVar
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import DeploymentSort, FlowRunSort
from prefect.states import Crashed

from melva_deployments.definitions import TAG

T = TypeVar("T")

_PAGE = 200  # The most that Prefect gives at once.
_LONGEST_DELAY = timedelta(hours=1)  # Of a run that waits for its turn, and is then cancelled.


def remove_others(client: SyncPrefectClient, kept: Collection[UUID], file: str | None) -> None:
    """Deletes the deployments of sites that have left `file`. With None, the server is ours, and all go."""
    tagged = DeploymentFilter.model_validate({"tags": {"all_": [TAG]}, "id": {"not_any_": list(kept)}})
    read = partial(client.read_deployments, deployment_filter=tagged, sort=DeploymentSort.CREATED_DESC)
    for deployment in list(_paged(read)):
        if deployment.work_pool_name is None and file in (None, deployment.parameters.get("config")):
            client.delete_deployment(deployment.id)


def end_abandoned_runs(client: SyncPrefectClient, deployments: Collection[UUID]) -> None:
    """Marks cut-off runs as crashed, to free their sites' only slots. Call it while no runner works."""
    for run in list(runs_of(client, deployments, state=_in("PENDING", "RUNNING", "CANCELLING"))):
        client.set_flow_run_state(run.id, Crashed(message="melva serve stopped during this run"), force=True)
    for deployment in deployments:
        client.update_global_concurrency_limit(
            f"deployment:{deployment}", GlobalConcurrencyLimitUpdate(active_slots=0)
        )


def drop_missed_runs(client: SyncPrefectClient, deployments: Collection[UUID]) -> None:
    """Deletes all but one of each site's overdue scheduled runs, since one is enough to catch up."""
    past = {"before_": datetime.now(UTC)}
    late = list(runs_of(client, deployments, state=_in("SCHEDULED"), expected_start_time=past))
    first = {run.deployment_id: run.id for run in reversed(late) if run.auto_scheduled}
    for run in late:
        if run.auto_scheduled and run.id != first[run.deployment_id]:
            client.delete_flow_run(run.id)


def ended_runs(client: SyncPrefectClient, deployments: Collection[UUID], since: datetime) -> list[FlowRun]:
    ended = _in("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
    # A run that never started has no end time.
    unstarted = {"end_time": {"is_null_": True}, "expected_start_time": {"after_": since - _LONGEST_DELAY}}
    return [
        *runs_of(client, deployments, state=ended, end_time={"after_": since}),
        *runs_of(client, deployments, state=ended, **unstarted),
    ]


def runs_of(
    client: SyncPrefectClient, deployments: Collection[UUID], **criteria: object
) -> Iterator[FlowRun]:
    wanted = FlowRunFilter.model_validate({"deployment_id": {"any_": list(deployments)}, **criteria})
    order = FlowRunSort.EXPECTED_START_TIME_ASC
    return _paged(partial(client.read_flow_runs, flow_run_filter=wanted, sort=order))


def _paged(read: Callable[..., list[T]]) -> Iterator[T]:
    for offset in count(0, _PAGE):
        page = read(limit=_PAGE, offset=offset)
        yield from page
        if len(page) < _PAGE:
            return


def _in(*states: str) -> dict[str, object]:
    return {"type": {"any_": states}}
