"""Registering and tidying, against a real Prefect server. Nothing runs."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest
from prefect import get_client
from prefect.states import Pending

from melva_core.config.model import load_config
from melva_deployments import upkeep
from melva_deployments.definitions import deployments_of


@pytest.fixture
def client(services):
    with get_client(sync_client=True) as client:
        yield client


@pytest.fixture
def register(client, tmp_path):
    def register(sites, file="melva.toml"):
        (tmp_path / file).write_text(f"[sites]\n{sites}")
        return {each.name: each.apply() for each in deployments_of(load_config(tmp_path / file))}

    return register


def test_deployments_follow_the_file_and_hold_no_setting(client, register, tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "_PAGE", 1)
    file = str(tmp_path / "melva.toml")
    daily = '{ start = "http://me:hunter2@shop.example/", schedule = "@daily", timezone = "Asia/Tokyo" }'
    first = register(f'"shop.com.py" = {daily}\ngone = {{ start = "b" }}')
    neighbour = register('neighbour = { start = "c" }', "other.toml")["neighbour"]
    shop = client.read_deployment_by_name("site-refresh/shop.com.py")
    assert shop.parameters == {"config": file, "site": "shop.com.py"}
    assert [(each.schedule.cron, each.schedule.timezone) for each in shop.schedules] == [
        ("0 0 * * *", "Asia/Tokyo")
    ]
    assert "hunter2" not in shop.model_dump_json()

    upkeep.remove_others(client, register('"shop.com.py" = { start = "a" }').values(), file)

    left = {deployment.id for deployment in client.read_deployments()}
    assert {neighbour, shop.id} <= left
    assert first["gone"] not in left
    assert client.read_deployment(shop.id).schedules == []


def test_a_site_has_one_run_at_a_time_and_an_abandoned_one_does_not_block_it(client, register):
    site = register('busy = { start = "a" }')["busy"]

    def start():
        return client.set_flow_run_state(
            client.create_flow_run_from_deployment(site).id, Pending()
        ).state.name

    assert (start(), start()) == ("Pending", "Cancelled")
    ended = upkeep.ended_runs(client, [site], datetime.now(UTC) - timedelta(minutes=5))
    assert [run.state_name for run in ended] == ["Cancelled"]
    upkeep.end_abandoned_runs(client, [site])
    assert start() == "Pending"
    assert sorted(run.state_name for run in upkeep.runs_of(client, [site])) == [
        "Cancelled",
        "Crashed",
        "Pending",
    ]


def test_missed_runs_shrink_to_one_and_a_run_that_was_asked_for_stays(client, register, services):
    site = register('late = { start = "a", schedule = "@hourly" }')["late"]
    now = datetime.now(UTC)
    span = {"start_time": (now - timedelta(hours=5)).isoformat(), "end_time": now.isoformat(), "min_runs": 5}
    httpx.post(f"{services.api_url}/deployments/{site}/schedule", json=span).raise_for_status()
    client.create_flow_run_from_deployment(site)
    assert len(list(upkeep.runs_of(client, [site]))) == 6

    upkeep.drop_missed_runs(client, [site])

    assert [run.auto_scheduled for run in upkeep.runs_of(client, [site])] == [True, False]
