"""A user's contract for a view."""

import tomllib

import pytest

from melva_cli.main import main
from melva_core.config.model import load_config
from melva_core.errors import UsageError
from tests.storing import entity

FARES = [("Oban", "€4.50"), ("Uig", "€6.00"), ("Wick", "€7.20"), ("Ayr", "€3.10")]


@pytest.fixture
def fares(store):
    def fares(rows, contract, labels=("Port", "Fare"), **options):
        table = store.table(labels, *rows, caption="Fares")
        return store.land({"a": [table]}, contracts={"fares": contract}, **options)

    return fares


@pytest.mark.parametrize(
    ("contract", "rows", "cause"),
    [
        ({"columns": {"fare": {"required": True}}}, [*FARES, ("Kyle", "-")], "fare is required"),
        ({"columns": {"port": {"key": True}}}, [*FARES, ("Oban", "€9.00")], "same in several rows: 'Oban'"),
        ({"min_rows": 4}, FARES[:3], "min_rows is 4"),
        ({"max_removed": 1}, [*FARES[:2], ("Kyle", "€1.00"), ("Mull", "€2.00")], "2 of its 4 rows would go"),
        ({"max_removed": "25%"}, FARES[:2], "max_removed is 25%"),
    ],
)
def test_a_broken_contract_keeps_the_last_good_rows_and_fails_the_run(store, fares, contract, rows, cause):
    assert fares(FARES, contract) == []
    [problem] = fares(rows, contract)
    assert problem.failure and cause in problem.message
    assert store.column("select port from data.fares") == [port for port, _ in FARES]
    assert fares(FARES, contract) == []
    assert store.column("select status from runs order by run_id") == ["done", "failed", "done"]
    assert store.column("select valid_to from history.fares") == [None] * 4


def test_a_real_loss_is_accepted_and_stays_in_the_history(store, fares):
    fares(FARES, {"max_removed": 0})
    assert fares(FARES[:1], {"max_removed": 0})[0].failure
    assert fares(FARES[:1], {"max_removed": 0}, accept_loss=True) == []
    assert [end for *_, end in store.versions("port", "fares")] == [3, None, 3, 3]


def test_no_more_is_accepted_than_was_refused(fares):
    fares(FARES, {"max_removed": 0})
    assert fares(FARES[:3], {"max_removed": 0}, accept_loss=True)[0].failure
    assert fares(FARES[:1], {"max_removed": 0}, accept_loss=True)[0].failure
    assert fares(FARES[:1], {"max_removed": 0}, accept_loss=True) == []


def test_it_names_and_types_a_column_and_gives_its_other_labels_and_missing_words(store, fares):
    fares([("Oban", "4"), ("Uig", "on request")], {})
    terms = {"labels": ("Fare", "Tarif"), "type": "decimal", "missing": "On request"}
    assert (
        fares([("Oban", "5.25"), ("Kyle", "on request")], {"columns": {"price": terms}}, ("Port", "Tarif"))
        == []
    )
    assert store.rows(
        "select * exclude (url, table_index) replace (price::double as price) from data.fares"
    ) == [
        ("Oban", 5.25, False),
        ("Kyle", None, False),
    ]
    assert store.column("select price::double from history.fares where port = 'Oban'") == [4, 5.25]


def test_a_contract_that_is_broken_from_the_start_leaves_an_empty_view(store, fares):
    [problem] = fares(FARES, {"columns": {"fair": {"required": True}}})
    assert "fair" in problem.message and "mean fare?" in problem.message
    assert store.rows("from data.fares") == []
    assert fares(FARES, {}) == []
    assert store.views() == {"fares": 4}


def test_a_contract_for_no_view_fails_the_run(store):
    [problem] = store.land(
        {"a": [store.table(["Port", "Fare"], *FARES, caption="Fares")]}, contracts={"fare": {}}
    )
    assert problem.failure and "mean fares?" in problem.message


def test_a_single_relation_with_two_values_breaks_it(store):
    contracts = {"ferries": {"columns": {"port": {"single": True}}}}
    store.land({str(n): [entity(str(n), ("port", "Oban"))] for n in range(9)}, contracts=contracts)
    [problem] = store.land({"0": [entity("0", ("port", "Oban"), ("port", "Uig"))]})
    assert problem.failure and "single" in problem.message


def test_what_the_command_prints_holds_and_changes_nothing(store, fares, capsys, tmp_path):
    labels = ("Häfen", 'Fare "a\\b"\x1b')
    store.land({"a": [store.table(labels, *FARES, caption="Fares"), entity("Skua", ("crew", "9"))]})
    before = store.rows("from data_columns order by all"), store.rows("from data.fares")
    assert main(["contract", "--db", str(store.database)]) == 0
    printed = capsys.readouterr().out
    assert tomllib.loads(printed)["sites"]["ferries"]["contracts"]["fares"]["columns"]["häfen"]["key"]
    (file := tmp_path / "melva.toml").write_text(f'[sites.ferries]\nstart = "a"\n{printed}')
    assert store.land({}, contracts=load_config(file).plan("ferries").views.contracts) == []
    assert (store.rows("from data_columns order by all"), store.rows("from data.fares")) == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('max_removed = "half"', "20%"),
        ('columns.Fare.type = "money"', "'fare'"),
        ('columns.fare.type = "cash"', "money"),
    ],
)
def test_a_wrong_contract_is_refused_with_its_cause(tmp_path, line, cause):
    (file := tmp_path / "melva.toml").write_text(f'[sites.a]\nstart = "a"\n[sites.a.contracts.fares]\n{line}')
    with pytest.raises(UsageError, match=cause):
        load_config(file)
