"""A published column keeps its name, type and reading."""

import pytest

from tests.storing import entity

PLOTS = ["Nord", "Sud", "Est", "Ouest", "Haut", "Bas"]


@pytest.fixture
def harvest(store):
    def harvest(*texts, label="Poids", **options):
        table = store.table(["Parcelle", label], *zip(PLOTS, texts, strict=False), caption="Harvest")
        return store.land({"a": [table]}, **options)

    return harvest


def column(store, name="poids"):
    return [
        value if value is None else str(value) for value in store.column(f"select {name} from data.harvest")
    ]


@pytest.mark.parametrize(
    ("usual", "read", "odd"),
    [
        ("1.320,5", "1320.5", "1.45"),
        ("1.320,5", "1320.5", "7,25"),  # It would have to be rounded.
        ("12", "12", "à venir"),
        ("12", "12", "12 kg"),
        ("30/04/2026", "2026-04-30", "04/30/2026"),
        ("2026-04-30 09:15", "2026-04-30 09:15:00", "2026-04-30 25:15"),
        ("2026-04-30 09:15", "2026-04-30 09:15:00", "demain"),
        ("yes", "True", "perhaps"),
    ],
)
def test_a_value_that_does_not_fit_is_null_and_named_once(store, harvest, usual, read, odd):
    harvest(*[usual] * 6)
    [problem] = harvest(*[usual] * 5, odd)
    assert (problem.url, problem.failure, repr(odd) in problem.message) == ("a", False, True)
    assert column(store) == [read] * 5 + [None]
    assert store.rows("from misfits") == [("harvest", "poids", "a", odd)]
    assert harvest(odd, *[usual] * 5) == []


def test_the_order_of_dates_outlasts_the_value_that_proved_it(store, harvest):
    harvest("30/04/2026", "04/05/2026", language="en-US")
    harvest("04/05/2026", "06/05/2026")
    assert column(store) == ["2026-05-04", "2026-05-06"]


def test_a_column_of_small_numbers_learns_its_separator_later(store, harvest):
    harvest("610", "905", language="de")
    assert harvest("610", "1.320") == []
    assert column(store) == ["610", "1320"]


def test_many_misfits_keep_the_last_good_rows_until_the_column_is_retyped(store, harvest):
    harvest("1", "2", "3")
    for _ in range(2):
        [problem] = harvest("1", "2.5", "3.5")
        assert problem.failure and "--retype" in problem.message
    assert column(store) == ["1", "2", "3"]
    assert "'2.5'" in store.column("select stale from data_views")[0]
    assert harvest("1", "2.5", "3.5", retype=True) == []
    assert store.versions("poids::varchar", "harvest") == [
        ("1.0", 1, None),
        ("2.0", 1, 4),
        ("2.5", 4, None),
        ("3.0", 1, 4),
        ("3.5", 4, None),
    ]
    assert store.rows("select stale from data_views") == [(None,)]


@pytest.mark.parametrize("word", ["épuisé", "在庫切れ"])
def test_words_in_place_of_most_values_cost_only_those(store, harvest, word):
    harvest("1", "2", "3", "4")
    [problem] = harvest(word, word, word, "5")
    assert not problem.failure
    assert column(store) == [None, None, None, "5"]

    [problem] = harvest(*[word] * 4)
    assert problem.failure
    assert column(store) == [None, None, None, "5"]
    assert not any(
        problem.failure for problem in harvest(*[word] * 4, accept_loss=True) + harvest(*[word] * 5)
    )
    assert column(store) == [None] * 5


def test_a_missing_word_is_known_in_any_script(store, harvest):
    contract = {"missing": ["İptal", "Άγνωστος"], "columns": {"poids": {"type": "integer"}}}
    assert harvest("1", "İptal", "Άγνωστος", contracts={"harvest": contract}) == []
    assert column(store) == ["1", None, None]


def test_a_few_stray_words_do_not_keep_a_new_column_from_being_typed(store, harvest):
    [problem] = harvest("4", "5", "6", "7", "épuisé", "-")
    assert column(store) == ["4", "5", "6", "7", None, None]
    assert "1 of 5 values" in problem.message


def test_a_text_column_stays_text(store, harvest):
    harvest("4", "peu")
    harvest("4", "5")
    assert store.column("select poids from data.harvest") == ["4", "5"]


def test_a_reworded_label_keeps_its_column_and_makes_no_version(store, harvest):
    harvest("3 kg", "4 kg", "5 kg", "6 kg")
    assert harvest("3 kg", "4 kg", "5 kg", "7 kg", label="Masse nette") == []
    assert column(store, "poids || poids_unit") == ["3kg", "4kg", "5kg", "7kg"]
    assert store.versions("poids", "harvest")[2:] == [(5, 1, None), (6, 1, 2), (7, 2, None)]


@pytest.mark.parametrize(("label", "texts"), [("Poids 2025", "456"), ("Surface", "789")])
def test_another_year_or_other_values_are_another_column(store, harvest, label, texts):
    harvest(*"456", label="Poids 2024")
    problems = harvest(*texts, label=label)
    assert not any(store.column("select poids_2024 from data.harvest"))
    assert any("is now empty" in problem.message for problem in problems)


def test_a_table_with_no_labels_keeps_its_view_under_a_new_caption(store):
    for day in ("3 mai", "1 juin"):
        rates = store.table(["column_1", "column_2"], ["CHF", "4"], ["SEK", day[0]], caption=f"Taux du {day}")
        store.land({"a": [rates]})
    assert store.views() == {"taux_du_3_mai": 2}
    assert store.changes() == ["changed"]


def test_a_relation_does_not_turn_into_a_list(store):
    pages = {name: [entity(name, ("port", "Oban"))] for name in PLOTS}
    store.land(pages)
    store.land({"Sud": [entity("Sud", ("port", "Oban"), ("port", "Uig"))]})
    assert store.column("select port from data.ferries order by url") == ["Oban"] * 5 + [None]
    assert store.column("select text from misfits") == ["Oban; Uig"]


def test_a_label_may_state_the_order_of_its_dates(store):
    labels = ["Ship", "Built (TT.MM.JJJJ)", "Sold MM/DD/YY(YY)"]
    store.land({"a": [store.table(labels, ["Skua", "01.02.2020", "01/02/2024"], caption="Ships")]})
    assert store.rows("select month(columns('built|sold')) from data.ships") == [(2, 1)]
