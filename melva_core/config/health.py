"""Compares what the database holds of each site with what the configuration expects of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from melva_core.config.model import Config, SiteConfig
from melva_core.store.status import SiteStatus

NextTime = Callable[[str, str, datetime], datetime]  # From a cron expression, a time zone and a start.

_GRACE = timedelta(minutes=5)  # A run takes a while to start, and may wait behind others.


@dataclass(frozen=True, slots=True)
class Health:
    stored: SiteStatus
    state: str  # One word or two for the worst that is known.
    schedule: str | None
    next_run_at: datetime | None
    overdue_since: datetime | None


def health_of(
    config: Config | None, statuses: Sequence[SiteStatus], now: datetime, next_time: NextTime
) -> list[Health]:
    """Returns the health of every site that is configured or stored, sorted by name."""
    configured = config.sites if config else {}
    stored = {name: _never_run(name) for name in configured} | {status.site: status for status in statuses}
    return [_health(stored[name], configured.get(name), now, next_time) for name in sorted(stored)]


def _health(stored: SiteStatus, site: SiteConfig | None, now: datetime, next_time: NextTime) -> Health:
    upcoming = overdue = None
    if site and site.schedule:
        upcoming = next_time(site.schedule, site.timezone, now)
        if stored.last_run_at:
            due = next_time(site.schedule, site.timezone, stored.last_run_at.replace(tzinfo=UTC))
            overdue = due if due + _GRACE < now else None
    return Health(stored, _state(stored, overdue), site.schedule if site else None, upcoming, overdue)


def _state(stored: SiteStatus, overdue_since: datetime | None) -> str:
    if stored.stale:
        return "stale"
    if stored.failures or stored.last_status == "failed":
        return "failed"
    if overdue_since:
        return "overdue"
    return "ok" if stored.last_status == "done" else stored.last_status or "never run"


def _never_run(site: str) -> SiteStatus:
    counts = dict.fromkeys(
        ("pages", "tables", "records", "triples", "cards", "changes", "failures", "notices"), 0
    )
    return SiteStatus(
        site, last_run_at=None, last_status=None, last_success_at=None, stale=None, problems=(), **counts
    )
