import tomllib

import duckdb
from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.extract.records import Cell
from melva_core.report import snippets
from melva_core.settings import Correction

TEXTS = st.text(
    st.sampled_from("'\"\\\n\r\x00\x7f\u202e.]#é😀") | st.characters(codec="utf-8"), min_size=1, max_size=12
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(site=TEXTS, page=TEXTS, label=TEXTS)
def test_any_text_comes_back_from_toml(site, page, label):
    lines = snippets.correction_toml(site, page, 2, "vertical", [Cell(0, 0, 0, label, "label")])
    [written] = tomllib.loads(lines)["sites"][site]["corrections"]
    assert Correction(**written) == Correction(page=page, table=2, labels=(label,), layout="vertical")


@settings(derandomize=True, max_examples=30, deadline=None)
@given(site=TEXTS, relation=TEXTS)
def test_any_text_is_matched_by_sql(site, relation):
    triples = "with triples as (select 'u' url, 'o' as object, 'x' xpath, ? as site, ? as relation) "
    found = duckdb.execute(triples + snippets.relation_sql(site, relation), [site, relation]).fetchall()
    assert found == [("u", "o", "x")]
