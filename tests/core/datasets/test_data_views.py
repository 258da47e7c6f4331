import duckdb
import pytest

from melva_core import limits
from melva_core.config.model import load_config
from melva_core.errors import UsageError
from melva_core.pipeline.forget import forget_site
from melva_core.store.query import run_query
from tests.storing import entity, matrix


def fleet(store, *rows, labels=("Ferry", "Port", "Crew")):
    return store.table(labels, *(rows or [("Petrel", "Oban", "12")]), caption="Fleet")


def test_a_family_is_one_typed_view_despite_reordered_missing_and_added_columns(store):
    store.land(
        {
            "a": [fleet(store), store.table(["Port", "Tide"], ["Oban", "high"])],
            "b": [fleet(store, ("8", "Tern"), labels=("CREW", "Ferry"))],
            "c": [fleet(store, ("Skua", "Uig", "30", "1999"), labels=("Ferry", "Port", "Crew", "Built"))],
        }
    )
    assert store.views() == {"fleet": 3, "port_tide": 1}
    assert store.rows("select url, ferry, crew, built from data.fleet where crew > 10") == [
        ("a", "Petrel", 12, None),
        ("c", "Skua", 30, 1999),
    ]
    assert store.column("select view_name from tables where url = 'a' order by 1") == ["fleet", "port_tide"]


def test_sparse_specifications_make_one_view(store):
    labels = ["Brand", "Weight", "Colour", "Zoom", "Flash", "Sensor", "Battery", "Mount"]
    chosen = {n: labels[:2] + [x for bit, x in enumerate(labels[2:]) if n >> bit & 1] for n in range(64)}
    store.land(
        {
            f"p{n}": [store.table(keys, [f"{n} g"] * len(keys), caption=f"Camera {n}", layout="vertical")]
            for n, keys in chosen.items()
        }
    )
    [(name, rows)] = store.views().items()
    assert (name, rows) == ("brand_weight", 64)
    assert store.rows(f"select sum(weight), min(weight_unit) from data.{name}") == [(2016, "g")]


def test_a_matrix_is_laid_out_as_on_the_page_and_loses_no_repeated_row(store):
    lines = [("North", "1", "2"), ("North", "3", None), ("South", None, "4")]
    store.land({"a": [matrix(["Q1", "Q2"], *lines, caption="Sales")]})
    assert store.rows("select label, q1, q2 from data.sales") == [
        ("North", 1, 2),
        ("North", 3, None),
        ("South", None, 4),
    ]


def test_any_label_gives_a_name_that_needs_no_quotes(store):
    names = {
        "url": "url_2",
        "Order": "order_",
        "3P%": "_3p_pct",
        "a": "a",
        "A": "a_2",
        '"; DROP TABLE x; --\x1b[2J': "drop_table_x_2j",
        "Größe / m²": "größe_m2",
        "人口": "人口",
        "*": "column_9",
        "$.a~1": "a_1",
    }
    store.land({"a": [store.table(names, [f"x{n}x" for n in range(len(names))], caption="Select")]})
    assert store.rows(f"select {', '.join(names.values())} from data.select_") == [
        tuple(f"x{n}x" for n in range(len(names)))
    ]


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ([("Oban", "3", "1"), ("Uig", "4", "5"), ("Total", "7", "6")], [2]),
        ([("Total", "7", "6"), ("Oban", "3", "1"), ("Uig", "4", "5")], [0]),
        ([("Oban", "3", "1"), ("Uig", "4", "5"), ("合計", "9", "9")], [2]),
        ([("A", "1", "1"), ("B", "2", "5"), ("Total north", "3", "6"), ("C", "8", "1")], [2]),
        ([("A", "1", "2"), ("B", "4", "5"), ("C", "8", "1"), ("Scotland", "13", "8")], [3]),
        ([("Shell", "380", "93"), ("Total", "260", "101"), ("BP", "240", "67")], []),
        ([("BP", "240", "67"), ("Shell", "380", "93"), ("Total", "260", "101")], []),
        ([("Alien", "1", "117"), ("Brazil", "2", "132"), ("Total Recall", "3", "113")], []),
    ],
)
def test_total_rows_are_marked(store, rows, totals):
    store.land({"a": [store.table(["Name", "X", "Y"], *rows, caption="T")]})
    assert [n for n, marked in enumerate(store.column("select is_total from data.t")) if marked] == totals


def test_the_label_of_a_total_in_a_column_of_years_is_kept_beside_it(store):
    store.land({"a": [store.table(["Year", "Trips"], ["2019", "3"], ["2020", "4"], ["Total", "7"])]})
    assert store.rows("select year, trips, is_total, total_label from data.year_trips") == [
        (2019, 3, False, None),
        (2020, 4, False, None),
        (None, 7, True, "Total"),
    ]


def test_settings_decide_a_doubt_and_are_remembered(store):
    [problem] = store.land({"a": [store.table(["Ferry", "Due"], ["Tern", "03/04/2020"], caption="Refits")]})
    assert "date_order" in problem.message
    store.land({}, date_order="dmy")
    store.land({"b": [store.table(["Ferry", "Due"], ["Auk", "05/06/2020"], caption="Refits")]})
    assert store.column("select month(due) from data.refits") == [4, 6]


def test_names_and_columns_outlast_their_tables(store):
    store.land({"a": [fleet(store)]})
    store.land({"a": []})
    assert store.rows("select sum(crew), count(*) from data.fleet") == [(None, 0)]
    store.land({"b": [store.table(["Crew", "Ferry"], ["4", "Auk"], caption="Our boats")]})
    assert store.rows("select ferry, port, crew from data.fleet") == [("Auk", None, 4)]


def test_the_next_run_builds_what_a_broken_one_did_not(store):
    store.land({"a": [fleet(store)]}, build=False)
    store.land({})
    assert store.views() == {"fleet": 1}


def test_views_are_told_apart_renamed_and_forgotten(store):
    store.land({"a": [fleet(store)]})
    [clash] = store.land({"a": [fleet(store)]}, site="navy", views={"navy_fleet": "fleet"})
    assert "a view of ferries has that name" in clash.message
    [unknown] = store.land({}, views={"fleet": "boats", "flet": "x"})
    assert "did you mean fleet" in unknown.message
    assert store.column("select crew from data.boats") == [12]
    forget_site(store.database, "ferries")
    assert store.column("select view_name from duckdb_views() where schema_name = 'data'") == ["navy_fleet"]


@pytest.mark.parametrize(("line", "error"), [('a = "My Fleet"', "my_fleet"), ('a = "x"\nb = "x"', "both")])
def test_a_wrong_name_is_refused(tmp_path, line, error):
    (tmp_path / "melva.toml").write_text(f'[sites.s]\nstart = "."\n[sites.s.views]\n{line}')
    with pytest.raises(UsageError, match=error):
        load_config(tmp_path / "melva.toml")


def test_triples_pivot_with_lists_for_many_values(store):
    first, second = entity("aa", ("crew", "12"), ("Deck", "2"), ("Deck", "1")), entity("bb", ("Deck", "7"))
    store.land({"a": [first], "b": [second]})
    assert store.rows("select url, subject, crew, deck from data.ferries") == [
        ("a", "aa", 12, [2, 1]),
        ("b", "bb", None, [7]),
    ]


def test_a_file_called_data_can_be_queried_and_attached(store):
    store.database = store.database.with_name("data.duckdb")
    store.land({"a": [fleet(store)]})
    with run_query(store.database, "select crew from data.fleet", parse_json=False) as (_, rows):
        assert list(rows) == [(12,)]
    with duckdb.connect() as client:
        client.execute(f"attach '{store.database}' as other")
        assert client.execute("select crew from other.data.fleet").fetchall() == [(12,)]


def test_what_exceeds_the_limits_is_reported(store, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VIEWS", 1)
    monkeypatch.setattr(limits, "MAX_VIEW_COLUMNS", 2)
    problems = store.land({"a": [fleet(store), store.table(["Tide"], ["high"])]})
    assert ["only in `records`" in problem.message for problem in problems] == [True, False]
    assert store.views() == {"fleet": 1}


def test_a_column_with_no_value_left_keeps_its_type(store):
    store.land({"a": [fleet(store)]})
    [notice] = store.land({"a": [fleet(store, ("Petrel", "Oban", "-"))]})
    assert "data.fleet.crew is now empty" in notice.message
    assert store.rows("select sum(crew), count(*) from data.fleet") == [(None, 1)]


def test_a_heading_above_many_tables_or_labels_is_left_out_of_their_names(store):
    labels = [f"General information / {name}" for name in ("Brand", "Model", "Colour")]
    kinds = [labels, ["Port", "Tide"], ["Deck", "Seats"]]
    store.land({"a": [store.table(keys, ["x"] * len(keys), caption="Welcome") for keys in kinds]})
    assert set(store.views()) == {"brand_model", "port_tide", "deck_seats"}
    assert store.column("select colour from data.brand_model") == ["x"]


def test_a_view_can_be_renamed_before_its_first_run(store):
    store.land(
        {"a": [store.table(["Ferry", "Crew"], ("Skua", "9"), caption="Fleet")]}, views={"fleet": "boats"}
    )
    assert store.rows("select ferry, crew from data.boats") == [("Skua", 9)]
