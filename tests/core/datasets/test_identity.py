"""Rows are known across the pages of a view, in `changes` and in `history`."""

import pytest

from melva_core.extract.records import RecordSet, Row, Value
from tests.storing import entity, matrix

HUTS = [("Corrour", "Ross", "12"), ("Maol", "Ross", "9"), ("Uags", "Skye", "4"), ("Craig", "Ross", "9")]
LABELS = ["Hut", "Area", "Beds"]


@pytest.fixture
def listing(store):
    def listing(rows, labels=LABELS, **options):
        pages = {
            f"huts?page={n + 1}": [store.table(labels, *rows[2 * n : 2 * n + 2], caption=f"Huts {n + 1}")]
            for n in range((len(rows) + 1) // 2)
        }
        return store.land(pages, **options)

    return listing


def test_a_row_that_shifts_to_another_page_is_no_change(store, listing):
    listing(HUTS)
    listing([("Achnan", "Ross", "9"), HUTS[0], ("Maol", "Ross", "10"), *HUTS[2:]])
    assert store.changes() == ["added", "changed"]
    assert store.column("select changes from runs") == [4, 2]
    [view] = store.views()
    assert store.versions("hut, beds, url[-1]", view) == [
        ("Achnan", 9, "1", 2, None),
        ("Corrour", 12, "1", 1, None),
        ("Craig", 9, "3", 1, None),
        ("Maol", 9, "1", 1, 2),
        ("Maol", 10, "2", 2, None),
        ("Uags", 4, "2", 1, None),
    ]


def test_a_rank_is_no_key(store, listing):
    def ranked(rows):
        listing([(str(n), *row) for n, row in enumerate(rows, 1)], ["Rank", *LABELS])

    ranked(HUTS)
    ranked(HUTS[::-1])
    assert (
        store.column("select (before->>'Hut') = (after->>'Hut') from changes where run_id = 2") == [True] * 4
    )


def test_a_first_field_that_is_unique_only_on_its_page_pairs_nothing(store, listing):
    rows = [("Ross", "Maol", "9"), ("Skye", "Uags", "4"), ("Ross", "Craig", "9"), ("Skye", "Ollisdal", "3")]
    listing(rows, ["Area", "Hut", "Beds"])
    listing([("Ross", "Achnan", "9"), *rows[1:]], ["Area", "Hut", "Beds"])
    assert store.changes() == ["added", "removed"]


def test_a_link_identifies_a_renamed_row(store):
    def huts(*names):
        rows = (Row((Value("Hut", name, (f"/hut/{n}",)), Value("Beds", "9"))) for n, name in enumerate(names))
        store.land({"a": [RecordSet(0, "horizontal", tuple(rows))]})

    huts("Maol", "Uags")
    huts("Maol Bhuidhe", "Uags")
    assert store.changes() == ["changed"]


def test_a_contract_sets_the_key(store):
    contracts = {"huts": {"columns": {"beds": {"key": True}}}}
    for name in ("Maol", "Craig"):
        store.land(
            {"a": [store.table(LABELS, HUTS[0], (name, "Ross", "9"), caption="Huts")]}, contracts=contracts
        )
    assert store.changes() == ["changed"]


def test_a_row_that_goes_to_a_table_of_another_meaning_has_changed(store):
    for one, other in ((HUTS[:2], HUTS[2:]), (HUTS[:1], HUTS[1:])):
        store.land(
            {"a": [store.table(LABELS, *one, caption="Open"), store.table(LABELS, *other, caption="Shut")]}
        )
    assert store.changes() == ["added", "removed"]
    [view] = store.views()
    assert [row[1:] for row in store.versions("hut, caption", view) if row[0] == "Maol"] == [
        ("Open", 1, 2),
        ("Shut", 2, None),
    ]


def test_two_pages_that_swap_their_facts_have_both_changed(store):
    def facts(*beds):
        tables = (store.table(["Area", "Beds"], ["Ross", each], layout="vertical") for each in beds)
        store.land({url: [table] for url, table in zip("ab", tables, strict=True)})

    facts("4", "9")
    facts("9", "4")
    assert store.changes() == ["changed", "changed"]
    assert store.column("select count(*) from history.area_beds") == [4]


def test_the_history_of_a_matrix_knows_its_totals(store):
    for may in ("1", "5"):
        total = ("Total", str(int(may) + 2), "7")
        store.land(
            {"a": [matrix(["May", "June"], ("North", may, "3"), ("South", "2", "4"), total, caption="Rain")]}
        )
    assert store.versions("label, may, is_total", "rain") == [
        ("North", 1, False, 1, 2),
        ("North", 5, False, 2, None),
        ("South", 2, False, 1, None),
        ("Total", 3, True, 1, 2),
        ("Total", 7, True, 2, None),
    ]


def test_an_entity_has_a_typed_history_and_may_come_back_to_a_value(store):
    for fare in ("€4.50", "€5.00", "€4.50"):
        store.land({"a": [entity("Skua", ("fare", fare), ("port", "Uig"), ("port", "Ayr"))]})
    ports = ["Uig", "Ayr"]
    assert store.versions("fare::double, port", "ferries") == [
        (4.5, ports, 1, 2),
        (4.5, ports, 3, None),
        (5.0, ports, 2, 3),
    ]


def test_equal_rows_are_counted(store):
    for count in (2, 3, 1):
        store.land({"a": [store.table(LABELS, *[HUTS[0]] * count, caption="Huts")]})
    assert sorted(store.versions("beds", "huts"), key=str) == [(12, 1, 3), (12, 1, None), (12, 2, 3)]
