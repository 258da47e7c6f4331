"""Cron schedules, written as Prefect reads them, and checked without loading it."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from melva_core.validation import nearest

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_FORM = 'write minute, hour, day, month and weekday, as in "30 6 * * mon-fri"'


def checked_cron(text: str) -> str:
    """The expression, with a shorthand spelt out."""
    cron = _SHORTHANDS.get(text, text)
    try:
        next_time(cron, "UTC", datetime.now(UTC))
    except (CronSimError, StopIteration) as error:
        advice = f"did you mean {close}?" if (close := nearest(text, _SHORTHANDS)) else _FORM
        cause = str(error).lower() or "it never comes round"
        raise ValueError(f"{text!r} is not a cron schedule ({cause}); {advice}") from error
    return cron


def checked_zone(name: str) -> str:
    zones = sorted(available_timezones())
    if name in zones:
        return name
    by_city = {zone.rpartition("/")[2]: zone for zone in zones}
    close = nearest(name, zones) if "/" in name else by_city.get(nearest(name, by_city) or "")
    advice = f"did you mean {close}?" if close else "write one such as Europe/Dublin or UTC"
    raise ValueError(f"{name!r} is not a time zone; {advice}")


def next_time(cron: str, zone: str, after: datetime) -> datetime:
    fields = cron.split()
    if len(fields) == 6:  # Prefect has the seconds last, and cronsim has them first.
        fields.insert(0, fields.pop())
    return next(CronSim(" ".join(fields), after.astimezone(ZoneInfo(zone)))).astimezone(UTC)
