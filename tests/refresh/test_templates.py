"""A table template's structure in a refresh: stored, overturned by new pages, and corrected."""

import json

from melva_core.config.model import Plan
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.observer import Observer
from melva_core.pipeline.refresh import Refresh, refresh
from melva_core.settings import Settings
from melva_core.sources.sites import Site
from melva_core.store.connection import reading

HUTS = ["Corrour", "Shenavall", "Kearvaig", "Suardalan", "Glencoul", "Maol", "Bearnais", "Uags"]


def test_new_pages_overturn_a_structure_and_a_correction_outlasts_its_page(tmp_path):
    folder, database = tmp_path / "huts", tmp_path / "melva.duckdb"
    folder.mkdir()

    def write(number, *rows):
        cells = "".join(f"<tr><td>{left}<td>{right}" for left, right in (("Name", "Place"), *rows))
        (folder / f"{number}.html").write_text(f"<!doctype html><table>{cells}</table>")

    def first_record(number, *corrections):
        plan = Plan(Site("huts", "huts", (str(folder),)), Settings(corrections=corrections))
        refresh(Refresh(database, [plan]), InlineExecutor(), Observer(), expand=None)
        with reading(database) as connection:
            query = "select data from records where ends_with(url, ?) and record_index = 0"
            return json.loads(connection.execute(query, [f"/{number}.html"]).fetchone()[0])

    write(0, ("Height", "41 m"), ("Built", "1998"))
    assert first_record(0) == {"Name": "Place", "Height": "41 m", "Built": "1998"}

    for number in range(1, 8):
        write(number, (HUTS[number], HUTS[number - 1] + " Glen"), (HUTS[number] + " Lodge", HUTS[-number]))
    assert first_record(0) == {"Name": "Height", "Place": "41 m"}

    correction = {"page": "0.html", "table": 0, "layout": "vertical"}
    assert first_record(1, correction)["Name"] == "Place"
    (folder / "0.html").unlink()
    write(8, ("Maol", "Kintail"), ("Uags", "Applecross"))
    assert first_record(8, correction) == {"Name": "Place", "Maol": "Kintail", "Uags": "Applecross"}
