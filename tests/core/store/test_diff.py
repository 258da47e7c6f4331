"""How the writer pairs the rows of one page."""

from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.store.diff import pair_in_page


@settings(derandomize=True, max_examples=100)
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("123")), min_size=1), st.randoms(), st.data()
)
def test_reordering_pairs_every_row_with_an_equal_one(old, random, data):
    def rows_of(huts):
        place = {"layout": "horizontal", "caption": None, "set_index": 0, "label": None, "key": None}
        return [
            place | {"fields": [{"name": "Hut", "text": hut}, {"name": "Beds", "text": beds}]}
            for hut, beds in huts
        ]

    new = random.sample([*old, (data.draw(st.sampled_from("abcd")), "1")], len(old) + 1)
    pairs = list(pair_in_page(rows_of(old), rows_of(new)))
    assert [before == after for before, after in pairs if before] == [True] * len(old)
    assert len(pairs) == len(new)
