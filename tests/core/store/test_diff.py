import json

from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.store.diff import StoredRecord, match_records

HUTS = [
    {"Hut": "Corrour", "Area": "Lochaber", "Beds": "12"},
    {"Hut": "Shenavall", "Area": "Ross", "Beds": "9"},
]


def changes(old, new):
    """As (before, after) pairs, for pages given as lists of tables."""
    flat = [
        [(number, record) for number, table in enumerate(page) for record in table] for page in (old, new)
    ]
    stored = [
        [StoredRecord(i, table, json.dumps(record)) for i, (table, record) in enumerate(page)]
        for page in flat
    ]
    matches = list(match_records(*stored))
    assert len({m.old for m in matches}) == len({m.new for m in matches}) == len(matches)
    return (
        [(flat[0][m.old][1], flat[1][m.new][1]) for m in matches if not m.same]
        + [(record, None) for i, (_, record) in enumerate(flat[0]) if i not in {m.old for m in matches}]
        + [(None, record) for i, (_, record) in enumerate(flat[1]) if i not in {m.new for m in matches}]
    )


def test_an_inserted_table_with_the_same_labels_changes_none_after_it():
    other = {"Hut": "Kearvaig", "Area": "Cape", "Beds": "3"}
    assert changes([HUTS], [[other], HUTS]) == [(None, other)]


def test_an_edited_key_is_a_change_but_another_row_is_not():
    renamed, other = HUTS[0] | {"Hut": "Corrour Bothy"}, {"Hut": "Kearvaig", "Area": "Cape", "Beds": "3"}
    assert changes([HUTS], [[other, renamed]]) == [(HUTS[0], renamed), (HUTS[1], None), (None, other)]


def test_measurements_are_paired_by_row_and_column_alone():
    def cell(row, value):
        return {"row": row, "column": "May", "value": value}

    assert changes([[cell("North", "1"), cell("South", "2")]], [[cell("North", "2"), cell("West", "2")]]) == [
        (cell("North", "1"), cell("North", "2")),
        (cell("South", "2"), None),
        (None, cell("West", "2")),
    ]


@settings(derandomize=True, max_examples=100)
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("123")), min_size=1), st.randoms(), st.data()
)
def test_reordering_is_no_change_and_one_new_row_is_one(rows, random, data):
    old = [{"Hut": hut, "Beds": beds} for hut, beds in rows]
    extra = {"Hut": data.draw(st.sampled_from("abcd")), "Beds": "1"}
    assert changes([old], [random.sample([*old, extra], len(old) + 1)]) == [(None, extra)]
