"""What docs/architecture.md promises to someone who adds an extractor, or changes how one reads."""

from dataclasses import replace

import pytest

from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.tables import stages
from melva_core.pipeline import extractors
from melva_core.pipeline.extractors.base import Extractor
from tests.refresh.shop import page

pytestmark = pytest.mark.slow

BOATS = "<table><tr><th>Boat<th>Port<tr><td>Petrel<td>Oban<tr><td>Skua<td>Wick</table>"


class Headings(Extractor):
    name, written = "headings", str.upper

    def version(self, job):
        return "1"

    def reader(self, batch):
        def read(item, page):
            rows = tuple(
                Row((Value("text", type(self).written(h.text)),)) for h in page.document.root.iter("h1")
            )
            return replace(item, record_sets={**item.record_sets, self.name: (RecordSet(0, "list", rows),)})

        return read


def run(project):
    (project.folder / "boats.html").write_text(page(BOATS, "Boats"))
    assert project.melva("run", "boats.html", "--engine", "inline").returncode == 0


def test_a_new_extractor_is_stored_with_its_history_and_reads_again_by_its_version(project, monkeypatch):
    run(project)
    monkeypatch.setattr(extractors, "EXTRACTORS", [*extractors.EXTRACTORS, Headings()])
    run(project)
    monkeypatch.setattr(Headings, "version", lambda *_: "2")
    monkeypatch.setattr(Headings, "written", str.lower)
    run(project)
    query = "select fields[1].text, valid_to is null from _melva.rows where extractor = 'headings' order by 2"
    assert project.rows(query) == [("BOATS", False), ("boats", True)]


def test_a_row_that_is_only_read_another_way_is_not_removed_and_added(project, monkeypatch):
    run(project)
    built = stages.build_record_set

    def in_capitals(grid, roles):
        found = built(grid, roles)
        rows = (
            Row(tuple(each._replace(text=each.text.upper()) for each in row.values)) for row in found.rows
        )
        return replace(found, rows=tuple(rows))

    monkeypatch.setattr(stages, "build_record_set", in_capitals)
    monkeypatch.setattr(stages, "version", lambda _: "next")
    run(project)
    assert project.rows("select kind from changes where run_id = 2") == [("changed",)] * 2
    assert project.rows("select kind from diff.boats where run_id = 2") == []


def test_an_upgrade_logs_no_row_that_it_finds_or_drops_but_logs_what_the_site_does_meanwhile(
    project, monkeypatch
):
    def write(name, *boats):
        rows = "".join(f"<tr><td>{boat}<td>Oban" for boat in boats)
        (project.folder / name).write_text(page(f"<table><tr><th>Boat<th>Port{rows}</table>", "Boats"))

    def read_without(boat):
        def build(grid, roles):
            found = built(grid, roles)
            return replace(found, rows=tuple(row for row in found.rows if row.values[0].text != boat))

        monkeypatch.setattr(stages, "build_record_set", build)
        monkeypatch.setattr(stages, "version", lambda _: boat)
        project.run()
        return [(kind, (old or new)["Boat"]) for _, kind, old, new in project.last_changes()]

    built = stages.build_record_set
    project.configure(fleet={"start": "."})
    write("north.html", "Petrel", "Skua", "Fulmar", "Advert")
    write("south.html", "Tern", "Gannet")
    write("west.html", "Puffin", "Shag", "Eider")
    read_without("Petrel")
    write("south.html", "Tern", "Gannet", "Auk")
    assert read_without("Shag") == [("added", "Auk")]
    boats = {boat for (boat,) in project.rows("select boat from data.boats")}
    assert "Petrel" in boats
    assert "Shag" not in boats
    write("north.html", "Skua", "Fulmar", "Advert")
    assert read_without("Shag") == [("removed", "Petrel")]
