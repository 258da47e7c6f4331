"""Checks cron schedules and finds their next run, with the class that Prefect's own scheduler uses.

Importing Prefect takes seconds, so it is imported only once there is a schedule to read.
"""

import asyncio
import os
import re
import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from tempfile import TemporaryDirectory

from melva_core.config.model import Config
from melva_core.config.schedule import CRON_FORM
from melva_core.errors import UsageError


def check_schedules(config: Config) -> None:
    """Raises `UsageError` for the first schedule that Prefect would refuse, or would never run."""
    for name, site in config.sites.items():
        try:
            if site.schedule:
                next_time(site.schedule, site.timezone, datetime.now(UTC))
        except ValueError as error:
            raise UsageError(
                f"{config.file}: sites.{name}.schedule: {site.schedule!r} is not a cron schedule"
                f" (a field is wrong, or its day never comes); {CRON_FORM}"
            ) from error


def next_time(cron: str, zone: str, after: datetime) -> datetime:
    """Returns the first scheduled time that is later than `after`, in UTC."""
    _import_prefect()
    from prefect.server.schemas.schedules import CronSchedule

    schedule = CronSchedule(cron=prefect_cron(cron), timezone=zone)
    [first] = asyncio.run(schedule.get_dates(1, start=after + timedelta(microseconds=1)))
    return datetime.fromtimestamp(first.timestamp(), UTC)


def prefect_cron(cron: str) -> str:
    """Returns the expression as Prefect spells it.

    There the last Friday, `5L`, is `L5`, and a range of one value, such as `9-9`, would mean every value.
    """
    cron = re.sub(r"\b0*(\w+)-0*\1\b(?:/\d+)?", r"\1", cron, flags=re.IGNORECASE)
    return re.sub(r"\b([0-7])[Ll]\b", r"L\1", cron)


def _import_prefect() -> None:
    """Imports Prefect with telemetry off, and keeps it from making a folder in the user's home."""
    if "prefect" in sys.modules:
        return
    from melva_flows.runtime.local import NO_TELEMETRY

    os.environ.update(NO_TELEMETRY)
    with TemporaryDirectory() as home:
        os.environ.setdefault("PREFECT_HOME", home)
        import_module("prefect.server.schemas.schedules")
        if os.environ["PREFECT_HOME"] == home:
            del os.environ["PREFECT_HOME"]
