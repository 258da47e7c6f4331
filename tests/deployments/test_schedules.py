import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from melva_cli.main import main
from melva_deployments.schedules import next_time

FRIDAY = datetime(2031, 3, 28, 23, 0, 10, tzinfo=UTC)  # The clocks go forward that weekend.


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (tmp_path / "melva.toml").write_text(f'[sites.shop]\nstart = "a"\n{line}')


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("30 6 * * mon-fri", "03-31 05:30:00"),
        ("0 8 * * sat-sun", "03-29 08:00:00"),
        ("0 9-9 * * *", "03-29 09:00:00"),  # Prefect alone would take this range for every hour.
        ("0 09-9/2 * * Mon-mon", "03-31 08:00:00"),
        ("0 1-11 * * *", "03-29 01:00:00"),
        ("*/2 * * * * 10,40", "03-28 23:00:40"),
        ("0 0 13 * 5", "04-03 23:00:00"),
        ("0 12 L * *", "03-31 11:00:00"),
        ("0 12 * * 5L", "04-25 11:00:00"),
    ],
)
def test_the_next_time_is_the_one_that_prefect_will_choose(cron, expected):
    assert next_time(cron, "Europe/Dublin", FRIDAY) == datetime.fromisoformat(f"2031-{expected}Z")


@pytest.mark.parametrize("cron", ["61 * * * *", "0 0 30 2 *", "R * * * *"])
def test_a_schedule_that_prefect_cannot_run_is_a_wrong_call(configure, capsys, cron):
    configure(f'schedule = "{cron}"')
    assert main(["status"]) == 2
    assert f"melva.toml: sites.shop.schedule: {cron!r} is not a cron schedule" in capsys.readouterr().err


@pytest.mark.parametrize(("line", "expected"), [("", "False None"), ('schedule = "@daily"', "True 1")])
def test_status_loads_prefect_only_for_a_schedule_and_leaves_nothing(configure, tmp_path, line, expected):
    configure(line)
    script = (
        "import os, sys; from melva_cli.main import main; main(['status']);"
        "print('prefect' in sys.modules, os.environ.get('DO_NOT_TRACK'))"
    )
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PREFECT_", "DO_NOT"))}
    printed = subprocess.check_output([sys.executable, "-c", script], env=kept | {"HOME": str(tmp_path)})
    assert printed.decode().splitlines()[-1] == expected
    assert not (tmp_path / ".prefect").exists()
