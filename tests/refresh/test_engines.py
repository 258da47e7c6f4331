"""The two engines give the same database, and `--engine auto` chooses between them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from melva_core.config.model import Plan
from melva_core.pipeline.refresh import Refresh
from melva_core.pipeline.sizing import gains_by_cluster
from melva_core.settings import CrawlSettings
from melva_core.sources.sites import Site
from tests.release import shop

DATA = Path(__file__).parents[2] / "data"
IDS_AND_TIMES = (
    "flow_run_id",
    "fetched_at",
    "changed_at",
    "started_at",
    "finished_at",
    "valid_from",
    "valid_to",
)


def contents(project):
    """The rows of every public view. Of a time, only whether there is one."""
    found = {}
    for (view,) in project.rows(
        "select schema_name || '.' || view_name from duckdb_views() "
        "where not internal and schema_name <> '_melva'"
    ):
        names = [name for name, *_ in project.rows(f"describe {view}") if name != "flow_run_id"]
        columns = ", ".join(f'"{name}" is null' if name in IDS_AND_TIMES else f'"{name}"' for name in names)
        found[view] = sorted(
            json.dumps(row, default=str) for row in project.rows(f"select {columns} from {view}")
        )
    return found


def test_the_demo_and_a_changing_site_give_the_same_rows_on_both_engines(
    new_project, services, tmp_path, monkeypatch
):
    data = shutil.copytree(DATA, tmp_path / "data")
    (tmp_path / "lamps.csv").write_text(shop.SEEDS)
    sites = {
        "leaf": {"start": str(data / "leaf-and-kettle"), "topic": "tea", "seeds": str(data / "seeds.csv")},
        "almanac": {"start": str(data / "tea-almanac"), "topic": "tea"},
        "shop": {"start": f"{shop.URL}/", "proxy_env": "SHOP_PROXY", "seeds": str(tmp_path / "lamps.csv")},
    }
    inline, prefect = new_project(), new_project(services.scheduler)
    with shop.serving() as server:
        monkeypatch.setenv("SHOP_PROXY", server.proxy)
        for project in (inline, prefect):
            project.configure(**sites)
            for server.day in (1, 4):
                project.run()

    assert contents(inline) == contents(prefect)
    assert inline.value("select count(*) from data.almanac") == 8
    assert inline.value("select count(*) from changes where kind = 'changed'") == 6
    assert inline.value("select count(flow_run_id) from runs") == 0
    assert prefect.value("select count(*) - count(flow_run_id) from runs") == 0


def test_a_small_job_starts_no_service_and_loads_neither_prefect_nor_dask(melva_command, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    done = subprocess.run(
        [melva_command, "run", DATA / "leaf-and-kettle" / "index.html"],
        cwd=tmp_path,
        env=environment | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "duckdb" in imported) == (0, True)
    assert imported.isdisjoint({"prefect", "distributed", "torch", "httpx"})


@pytest.mark.parametrize(
    ("crawl", "cores", "expected"),
    [
        ({"depth": 3, "max_pages": 50_000, "rate": 200}, 4, True),
        ({"depth": 3, "max_pages": 50_000, "rate": 200}, 1, False),
        ({"depth": 3, "max_pages": 50_000}, 4, False),
        ({"depth": 3, "max_pages": 200, "rate": 200}, 4, False),
    ],
)
def test_a_crawl_is_large_only_if_reading_sets_its_pace(crawl, cores, expected, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    plan = Plan(Site("shop", "shop", urls=(shop.URL,)), crawl=CrawlSettings(**crawl))
    assert gains_by_cluster(Refresh(tmp_path / "melva.duckdb", [plan])) == expected


def test_a_folder_is_large_by_its_files(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    work = Refresh(tmp_path / "melva.duckdb", [Plan(Site("saved", "saved", (str(tmp_path),)))])
    for count, expected in ((100, False), (1500, True)):
        for number in range(count):
            (tmp_path / f"{number}.html").touch()
        assert gains_by_cluster(work) == expected


def test_the_inline_engine_takes_no_cluster(project):
    done = project.melva("run", "a.html", "--engine", "inline", "--workers", "2")
    assert (done.returncode, "takes no --scheduler or --workers" in done.stderr) == (2, True)
