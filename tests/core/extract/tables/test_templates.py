"""One structure for each template, and corrections."""

from random import Random

import pytest
from pydantic import ValidationError

from melva_core.document.page import Page
from melva_core.extract.tables.labeler import RoleLabeler
from melva_core.extract.tables.signatures import Signature
from melva_core.extract.tables.templates import consensus
from melva_core.pipeline import spool
from melva_core.settings import Settings
from tests.reading import read_site

HUTS = ["Corrour", "Shenavall", "Kearvaig", "Suardalan", "Glencoul", "Maol", "Bearnais", "Uags"]
AREAS = ["Lochaber", "Ross", "Sutherland", "Assynt", "Reay", "Kintail", "Attadale", "Applecross"]


@pytest.fixture
def pages(table):
    def pages(rows_of, count=4):
        return [
            Page("s", f"huts/{n}.html", f"<!doctype html>{table(*rows_of(n))}".encode()) for n in range(count)
        ]

    return pages


def listing(n):
    """Plain words throughout: alone, each of these could be read either way."""
    return "Name|Place", f"{HUTS[2 * n]}|{AREAS[2 * n]}", f"{HUTS[2 * n + 1]}|{AREAS[2 * n + 1]}"


def facts(n):
    return f"Name|{HUTS[n]}", f"Place|{AREAS[n]}", f"Keeper|{HUTS[7 - n]}"


def marked(n):
    return "*Item|*Detail", f"Beds|{n + 4}", f"Area|{AREAS[n]}"


def read(pages, *corrections):
    return list(read_site(pages, Settings(render="never", corrections=corrections)))


def test_the_line_that_repeats_across_pages_holds_the_labels(pages):
    assert [page.tables[0].records[0] for page in read(pages(listing))] == [
        {"Name": HUTS[2 * n], "Place": AREAS[2 * n]} for n in range(4)
    ]
    assert read(pages(facts))[3].tables[0].records == (
        {"Name": "Suardalan", "Place": "Assynt", "Keeper": "Glencoul"},
    )


def test_neither_order_nor_spilling_to_disk_changes_a_structure(pages, monkeypatch):
    expected = {page.url: page.tables for page in read(pages(listing))}
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 200)
    for seed in range(4):
        assert {page.url: page.tables for page in read(Random(seed).sample(pages(listing), 4))} == expected


def test_a_template_with_a_decision_needs_no_search(pages):
    def read_under(decisions):
        labelers = []

        def new_labeler(*arguments):
            labelers.append(RoleLabeler(*arguments))
            return labelers[-1]

        found = read_site(pages(listing), Settings(), decisions=decisions, new_labeler=new_labeler)
        return sum(each.searches for each in labelers), [each for page in found for each in page.signatures]

    searches, signatures = read_under({})
    assert [Signature.from_json(signature.to_json()) for signature in signatures] == signatures
    assert (searches, read_under(consensus(signatures))[0]) == (1, 0)


def test_a_doubtful_table_has_less_confidence_than_a_marked_one(pages):
    doubtful, sure = (read(pages(rows, 1))[0].tables[0].confidence for rows in (listing, marked))
    assert doubtful < 0.9 < sure


@pytest.mark.parametrize(
    "correction",
    [{"labels": ["beds:", "area"], "values": ["4"]}, {"page": "0.html", "table": 0, "layout": "vertical"}],
)
def test_a_correction_on_one_page_holds_for_its_template(pages, correction):
    [table] = read(pages(marked), correction)[2].tables
    assert (table.layout, table.confidence) == ("vertical", 1.0)
    assert table.records == ({"Item": "Detail", "Beds": "6", "Area": "Sutherland"},)


def test_a_template_can_be_marked_as_data_or_not(pages):
    def links(n):
        return [f"<a href=a>{HUTS[n + row]}</a>|<a href=b>{AREAS[n + row]}</a>" for row in range(2)]

    assert not any(page.tables for page in read(pages(links)))
    assert all(page.tables for page in read(pages(links), {"page": "huts/1.html", "table": 0, "data": True}))
    dropped = read(pages(marked), {"values": ["Ross"], "data": False})
    assert [page.rejections[0].reason.split(":")[0] for page in dropped] == ["corrected"] * 4


def test_a_correction_that_fits_nothing_is_named(pages):
    [problem] = [problem for page in read(pages(marked), {"labels": ["Stoves"]}) for problem in page.problems]
    assert problem.message.startswith(
        'correction 1 fits no table, or no reading of one: {"labels":["Stoves"]}'
    )


@pytest.mark.parametrize("correction", [{"layout": "vertical"}, {"page": "0.html", "table": 0}])
def test_a_correction_must_name_a_table_and_say_something(correction):
    with pytest.raises(ValidationError):
        Settings(corrections=[correction])
