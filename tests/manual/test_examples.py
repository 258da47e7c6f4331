"""The examples of the README and the recipes run as written, and give what they show."""

import shutil

import duckdb
import pytest

from melva_core import read
from tests.manual.pages import ROOT, blocks, check_console, check_python

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def of_language(page, language):
    found = [text for kind, text in blocks(page) if kind == language]
    assert found
    return found


def test_the_readme(clone):
    for block in of_language("README.md", "console"):
        check_console(block, clone)
    for block in of_language("README.md", "python"):
        check_python(block)


def test_the_python_page_with_its_prefect_flow(services):
    for block in of_language("docs/python.md", "python"):
        check_python(block)


def test_the_way_into_another_database():
    [recipe] = [block for block in of_language("docs/sql.md", "sql") if "warehouse" in block]
    cards = read("data/kiln-lane/index.html", follow="pages", db="melva.duckdb")["teaware"]
    with duckdb.connect() as client:
        client.execute(recipe)
        assert client.table("warehouse.teaware").to_arrow_table() == cards.to_arrow()
        assert len(client.table("warehouse.teaware_history")) == len(cards) == 7
