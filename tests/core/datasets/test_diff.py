"""`diff.NAME`, and the columns that a contract ignores."""

from decimal import Decimal

from tests.storing import cards, entity

URL = "https://shop.test/mugs"


def mugs(*stock):
    return cards(
        *(
            {"title": title, "link": f"https://shop.test/{title}", "price": price, "image": f"/{image}.jpg"}
            for title, price, image in stock
        )
    )


def diff(store, columns="old.title, old.price, new.title, new.price", view="stock"):
    return store.rows(f"select run_id, kind, {columns} from diff.{view} where run_id > 1 order by all")


def test_each_change_has_its_typed_rows(store):
    store.land({URL: [mugs(("Ash", "£9.00", "a"), ("Moss", "£12.00", "m"), ("Rust", "£7.00", "r"))]})
    store.land({URL: [mugs(("Zinc", "£5.00", "z"), ("Moss", "£11.50", "m"), ("Rust", "£7.00", "r"))]})
    store.land({URL: [mugs(("Zinc", "£5.00", "z"), ("Moss", "£12.00", "m"), ("Rust", "£7.00", "r"))]})
    assert diff(store) == [
        (2, "added", None, None, "Zinc", Decimal("5.00")),
        (2, "changed", "Moss", Decimal("12.00"), "Moss", Decimal("11.50")),
        (2, "removed", "Ash", Decimal("9.00"), None, None),
        (3, "changed", "Moss", Decimal("11.50"), "Moss", Decimal("12.00")),
    ]
    assert diff(store, "old is null, new is null")[::2] == [
        (2, "added", True, False),
        (2, "removed", False, True),
    ]
    counts = "select run_id, changed_at, kind, count(*) from {} group by all order by all"
    assert store.rows(counts.format("diff.stock")) == store.rows(counts.format("changes"))


def test_the_structs_have_the_columns_of_the_view_whatever_they_are_called(store):
    for day in ("1 May 2026", "2 May 2026"):
        rows = ("Petrel", day, "new", "1"), ("Skua", "3 May 2026", "old", "2")
        store.land({URL: [store.table(["Boat", "Valid from", "New", "Row id"], *rows, caption="Fleet")]})
    [(new,)] = store.rows("select new from diff.fleet where kind = 'changed'")
    assert list(new) == store.column("select column_name from (describe data.fleet)")
    assert (str(new["valid_from"]), new["new"], new["row_id"]) == ("2026-05-02", "new", 1)
    assert len(store.rows("describe history.fleet")) == len(new) + 2


def test_an_entity_is_one_row_however_many_of_its_values_change(store):
    store.land({URL: [entity("Ash", ("price", "£9.00"), ("clay", "Red"))]}, site="stock")
    store.land({URL: [entity("Ash", ("price", "£8.00"), ("clay", "White"))]}, site="stock")
    assert diff(store, "old.clay, new.clay, new.price") == [(2, "changed", "Red", "White", Decimal("8.00"))]


def test_it_is_renamed_with_its_view(store):
    store.land({URL: [mugs(("Ash", "£9.00", "a"), ("Moss", "£12.00", "m"))]})
    store.land({URL: [mugs(("Ash", "£8.00", "a"), ("Moss", "£12.00", "m"))]}, views={"stock": "mugs"})
    assert diff(store, "new.title", "mugs") == [(2, "changed", "Ash")]
    assert store.column("select view_name from duckdb_views() where schema_name = 'diff'") == ["mugs"]


def test_an_ignored_column_is_kept_current_and_is_no_change(store):
    contracts = {"stock": {"ignore": ["image"]}}
    store.land({URL: [mugs(("Ash", "£9.00", "a"), ("Moss", "£12.00", "m"))]}, contracts=contracts)
    store.land({URL: [mugs(("Ash", "£9.00", "b"), ("Moss", "£11.00", "n"))]})
    assert store.column("select image from data.stock") == ["/b.jpg", "/n.jpg"]
    assert diff(store, "new.title") == [(2, "changed", "Moss")]
    assert store.changes() == ["changed"]
    assert store.versions("title", "stock") == [("Ash", 1, None), ("Moss", 1, 2), ("Moss", 2, None)]


def test_an_ignored_column_does_not_identify_a_row(store):
    for ticket in "AB":
        rows = (f"{ticket}-north", "Petrel", "4"), (f"{ticket}-south", "Skua", "5" if ticket == "A" else "6")
        table = store.table(["Ticket", "Boat", "Crew"], *rows, caption="Fleet")
        store.land({URL: [table]}, contracts={"fleet": {"ignore": "ticket"}})
    assert diff(store, "new.boat, old.crew, new.crew", "fleet") == [(2, "changed", "Skua", 5, 6)]


def test_an_ignored_relation_logs_no_triple(store):
    for views, price in (("10", "£9.00"), ("11", "£9.00"), ("12", "£8.00")):
        page = {URL: [entity("Ash", ("price", price), ("views", views))]}
        store.land(page, site="stock", contracts={"stock": {"ignore": "views"}})
    assert store.rows("select run_id, relation from changes where run_id > 1") == [(3, "price")]


def test_a_misspelt_column_to_ignore_fails_the_run(store):
    page = {URL: [mugs(("Ash", "£9.00", "a"), ("Moss", "£12.00", "m"))]}
    [failure] = store.land(page, contracts={"stock": {"ignore": "imgae"}})
    assert failure.failure and "did you mean image?" in failure.message
