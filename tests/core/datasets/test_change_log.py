"""Versions of rows, and the changes that are logged between them."""

import json

import pytest

from tests.storing import entity, matrix, rows, table

HUTS = [
    {"Hut": "Corrour", "Area": "Lochaber", "Beds": "12"},
    {"Hut": "Shenavall", "Area": "Ross", "Beds": "9"},
]


@pytest.fixture
def database(store):
    return store.database


@pytest.fixture
def changes(store, database):
    """Stores a page's record sets day by day, and gives the last day's changes as (before, after)."""

    def changes(*days):
        for sets in days:
            store.land({"a": sets})
        found = rows(
            database, "select before, after from changes where run_id = (select max(run_id) from runs)"
        )
        return [tuple(side and json.loads(side) for side in change) for change in found]

    return changes


def test_an_inserted_table_with_the_same_labels_changes_none_after_it(changes, database):
    other = {"Hut": "Kearvaig", "Area": "Cape", "Beds": "3"}
    assert changes([table(*HUTS)], [table(other), table(*HUTS, index=1)]) == [(None, other)]
    dates = rows(database, "select table_index, valid_from, valid_to from records_history order by 1")
    assert [(index, end) for index, _, end in dates] == [(0, None), (1, None), (1, None)]
    assert dates[0][1] > dates[1][1] == dates[2][1]


def test_rows_that_share_most_fields_but_not_the_first_are_two_things(changes):
    other, edited = HUTS[0] | {"Hut": "Staoineag"}, HUTS[1] | {"Area": "Fisherfield", "Beds": "10"}
    assert changes([table(*HUTS)], [table(other, edited)]) == [
        (None, other),
        (HUTS[1], edited),
        (HUTS[0], None),
    ]


def test_a_matrix_is_stored_wide_and_changes_value_by_value(changes, database):
    def cell(row, column, value):
        return {"row": row, "column": column, "value": value}

    months = ["May", "June"]
    first = matrix(months, ("North", "1", "5"), ("South", "2", None))
    assert changes([first], [matrix(months, ("North", "2", "5"), ("West", None, "2"))]) == [
        (cell("North", "May", "1"), cell("North", "May", "2")),
        (None, cell("West", "June", "2")),
        (cell("South", "May", "2"), None),
    ]
    assert rows(database, "select count(*) from _melva.rows where valid_to is null") == [(2,)]
    history = """select data->>'value', record_index,
        valid_from = (select min(valid_from) from records_history),
                 valid_to is null from records_history where data->>'row' = 'North' order by 1"""
    assert rows(database, history) == [("1", 0, True, False), ("2", 0, False, True), ("5", 1, True, True)]


def test_a_triple_that_stands_keeps_its_date_through_later_versions(changes, database):
    days = [("Oban", "Uig"), ("Wick", "Oban"), ("Oban", "Ayr")]
    found = changes(*([entity("Skua", *(("port", port) for port in ports))] for ports in days))
    assert found == [({"subject": "Skua", "object": "Wick"}, {"subject": "Skua", "object": "Ayr"})]
    ayr, oban, uig, wick = rows(database, "select valid_from, valid_to from triples_history order by object")
    assert (oban, uig[1], wick[1], ayr[1]) == ((uig[0], None), wick[0], ayr[0], None)


def test_a_new_subject_changes_each_triple_and_two_new_values_are_not_paired(changes):
    found = changes(
        [entity("Skua", ("crew", "9"), ("port", "Uig"), ("port", "Oban"))],
        [entity("Tern", ("crew", "9"), ("port", "Ayr"), ("port", "Wick"))],
    )
    said = [tuple(side and f"{side['subject']} {side['object']}" for side in change) for change in found]
    assert said == [
        ("Skua 9", "Tern 9"),
        (None, "Tern Ayr"),
        (None, "Tern Wick"),
        ("Skua Uig", None),
        ("Skua Oban", None),
    ]


def test_what_is_added_and_what_is_removed_read_alike(changes, database):
    odd = 'a "b" \\ é\t'
    changes(
        [table({odd: odd, "None": None}), matrix([odd], (odd, odd), index=1), entity(odd, (odd, odd))], []
    )
    added, removed = (
        rows(
            database,
            f"select entity, table_index, relation, {side} from changes "
            f"where {side} is not null order by all",
        )
        for side in ("after", "before")
    )
    assert added == removed
    assert len(added) == 3
