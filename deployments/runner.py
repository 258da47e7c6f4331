"""The process of Prefect's runner, which starts a process for each run that is due."""

import asyncio
import os
from pathlib import Path

from melva_flows.runtime.service import follow_parent

CONFIG = "MELVA__CONFIG"
READY_FILE = "ready"
POLL_SECONDS = 2


def main() -> None:
    folder, limit = follow_parent()
    os.chdir(folder)  # Prefect puts the working folder on each run's import path.
    asyncio.run(_serve(folder, limit))


async def _serve(folder: Path, limit: int) -> None:
    from prefect.runner import Runner

    from melva_core.config.model import load_config
    from melva_deployments.definitions import deployments_of

    # A run fetched ahead of its time would hold its site's slot while it waits.
    runner = Runner("melva", POLL_SECONDS, prefetch_seconds=0, limit=limit, pause_on_shutdown=False)
    for deployment in deployments_of(load_config(Path(os.environ[CONFIG]))):
        await runner.aadd_deployment(deployment)
    (folder / READY_FILE).touch()
    await runner.start()


if __name__ == "__main__":
    main()
