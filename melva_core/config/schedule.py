"""Checks the form of a schedule, and its time zone. Prefect judges the fields, when a command needs them."""

from zoneinfo import available_timezones

from melva_core.validation import nearest

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
CRON_FORM = 'write minute, hour, day, month and weekday, as in "30 6 * * mon-fri"'


def checked_cron(text: str) -> str:
    """Returns the expression, with a shorthand spelt out, if it has five or six fields."""
    cron = _SHORTHANDS.get(text, text)
    if len(cron.split()) not in (5, 6):
        advice = f"did you mean {close}?" if (close := nearest(text, _SHORTHANDS)) else CRON_FORM
        raise ValueError(f"{text!r} is not a cron schedule (wrong number of fields); {advice}")
    return cron


def checked_zone(name: str) -> str:
    zones = sorted(available_timezones())
    if name in zones:
        return name
    by_city = {zone.rpartition("/")[2]: zone for zone in zones}
    close = nearest(name, zones) if "/" in name else by_city.get(nearest(name, by_city) or "")
    advice = f"did you mean {close}?" if close else "write one such as Europe/Dublin or UTC"
    raise ValueError(f"{name!r} is not a time zone; {advice}")
