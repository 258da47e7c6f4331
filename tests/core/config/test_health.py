from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from melva_core.config.health import health_of
from melva_core.config.model import load_config
from melva_core.store.status import SiteStatus

MORNING = datetime(2031, 1, 6, 6, 0, 9)
FINE = SiteStatus("shop", MORNING, "done", MORNING, 3, 1, 9, 0, 0, 0, None, 0, 0, ())


def daily_at_six(cron, zone, after):
    assert (cron, zone) == ("0 6 * * *", "UTC")
    return after.replace(hour=6, minute=0, second=0) + timedelta(days=after.hour >= 6)


@pytest.mark.parametrize(
    ("differences", "minute", "state"),
    [
        ({}, 2, "ok"),
        ({}, 20, "overdue"),
        ({"last_status": "running"}, 2, "running"),
        ({"last_status": "running"}, 20, "overdue"),  # A run that was killed never says so.
        ({"failures": 1}, 2, "failed"),
        ({"failures": 1, "stale": "its patterns no longer match"}, 20, "stale"),
    ],
)
def test_the_state_is_the_worst_that_is_known(tmp_path, differences, minute, state):
    file = tmp_path / "melva.toml"
    file.write_text('[sites]\nshop = { start = "a", schedule = "0 6 * * *" }\nnew = { start = "b" }')
    now = datetime(2031, 1, 7, 6, minute, tzinfo=UTC)
    new, shop = health_of(load_config(file), [replace(FINE, **differences)], now, daily_at_six)
    assert (new.state, shop.state) == ("never run", state)
    assert shop.next_run_at == datetime(2031, 1, 8, 6, tzinfo=UTC)
