"""The deployments of a configuration. Their parameters name the file and the site, and nothing else."""

from typing import Any

from prefect import Flow
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.deployments.runner import RunnerDeployment
from prefect.schedules import Cron, Schedule
from prefect.types.entrypoint import EntrypointType

from melva_core.config.model import Config, SiteConfig
from melva_deployments.schedules import prefect_cron
from melva_flows.configured import seed_expand, site_refresh

TAG = "melva"


def deployments_of(config: Config) -> list[RunnerDeployment]:
    file = str(config.file.absolute())
    # A refresh that is due while the last one still runs would only repeat it. An expansion may differ.
    skip, wait = ConcurrencyLimitStrategy.CANCEL_NEW, ConcurrencyLimitStrategy.ENQUEUE
    refreshes = [
        _deployment(site_refresh, name, {"config": file, "site": name}, skip, _schedules(site))
        for name, site in config.sites.items()
    ]
    return [*refreshes, _deployment(seed_expand, "default", {"config": file}, wait, [])]


def _deployment(
    flow: Flow[..., Any],
    name: str,
    parameters: dict[str, Any],
    collision: ConcurrencyLimitStrategy,
    schedules: list[Schedule],
) -> RunnerDeployment:
    deployment = RunnerDeployment.from_flow(
        flow,
        name,
        schedules=schedules,
        parameters=parameters,
        tags=[TAG],
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=collision),
        entrypoint_type=EntrypointType.MODULE_PATH,  # A file's path would be looked for in the user's folder.
    )
    return deployment.model_copy(update={"name": name})  # Prefect cuts the end off a name like shop.com.py.


def _schedules(site: SiteConfig) -> list[Schedule]:
    return [Cron(prefect_cron(site.schedule), timezone=site.timezone)] if site.schedule else []
