"""A card keeps its identity, whatever else changes on every card, and cards that differ stay apart."""

import pytest

from melva_core.store.packing import Packer
from tests import storing

SHOP = "https://tools.example"
TOOLS = {"Adze": 31, "Auger": 12, "Bevel": 9, "Chisel": 14, "Froe": 40, "Gouge": 17, "Mallet": 22}


def tool(name, price, **more):
    return {"title": name, "link": f"{SHOP}/t/{name.lower()}", "price": f"€{price}.00"} | more


@pytest.fixture
def show(store):
    """Lands a listing with three cards to a page, and gives its changes as (kind, title)."""

    def show(records, **options):
        pages = {f"{SHOP}/?p={n + 1}": [storing.cards(*records[3 * n : 3 * n + 3])] for n in range(4)}
        store.land(pages, **options)
        return store.rows(
            """select kind, coalesce(after, before)->>'title' from changes
               where run_id = (select max(run_id) from runs) order by all"""
        )

    return show


NOISE = {
    "campaign": lambda day, place, name: {"link": f"{SHOP}/t/{name}?utm_campaign=w{day}"},
    "search id": lambda day, place, name: {"link": f"{SHOP}/view?qid={day * 7919:x}&id={name}"},
    "click id": lambda day, place, name: {"link": f"{SHOP}/t/{name}?c={hash((day, place))}"},
    "rank": lambda day, place, name: {"link": f"{SHOP}/view?id={name}&n={place}"},
    "rank in the path": lambda day, place, name: {"link": f"{SHOP}/t/{name}/ref=sr_1_{place % 3}"},
    "rank in a fragment": lambda day, place, name: {"link": f"{SHOP}/t/{name}#position={place}"},
    "new paths": lambda day, place, name: {"link": f"{SHOP}/{'shop/' * day}{name}"},
    "new ids": lambda day, place, name: {"link": f"{SHOP}/{name[::-1] if day > 1 else name}{day}"},
    "signed image": lambda day, place, name: {"image": f"{SHOP}/{name}.jpg?sig={day}{name}&expires={day}"},
    "signed path": lambda day, place, name: {"image": f"https://cdn{day}.example/s-{day}{name}/{name}.jpg"},
    "age": lambda day, place, name: {"date": f"Listed {len(name) + day} days ago"},
    "age in German": lambda day, place, name: {
        "date": ["gestern", "vor 2 Tagen", "vor einer Woche"][day - 1]
    },
    "age, then a date": lambda day, place, name: {"date": ["an hour ago", "6d ago", "12 March"][day - 1]},
    "countdown": lambda day, place, name: {"ends": f"{len(name) + 3 - day}d {day}h left"},
}


@pytest.mark.parametrize("noise", NOISE)
def test_what_changes_on_every_card_is_no_change_and_hides_none(store, show, noise):
    def day(number, tools):
        records = [tool(*each, **NOISE[noise](number, n, each[0])) for n, each in enumerate(tools.items())]
        return show(records, lang="de" if "German" in noise else "en")

    day(1, TOOLS)
    assert day(2, TOOLS) == []
    stock = list((TOOLS | {"Froe": 35}).items())
    assert day(3, dict([*stock[:3], ("Rasp", 8), *stock[3:]])) == [("added", "Rasp"), ("changed", "Froe")]
    assert store.rows("select count(*), count(valid_to) from history.stock") == [(9, 1)]


def test_the_view_has_todays_address_and_age(store, show):
    for day in (1, 2):
        show([tool(name, 5, image=f"/{name}.jpg?s={day}", date=f"{day} days ago") for name in TOOLS])
    for schema in ("data", "history"):
        assert store.rows(f"select distinct image[-1], date from {schema}.stock") == [("2", "2 days ago")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"date": "3 days ago"}, {"date": "5 minutes ago"}),
        ({"date": "3 days ago"}, {"date": "Today"}),
        ({"date": "Ann, 3 days ago"}, {"date": "Bob, 4 days ago"}),
        ({"delivery": "Ships in 5 days"}, {"delivery": "Ships in 3 days"}),
        ({"image": f"{SHOP}/one.jpg"}, {"image": f"{SHOP}/another.jpg"}),
    ],
)
def test_the_like_on_one_card_is_a_change(show, before, after):
    records = [tool(*each, **before) for each in TOOLS.items()]
    show(records)
    assert show([records[0] | after, *records[1:]]) == [("changed", "Adze")]


def test_a_new_price_on_every_card_is_a_change_of_each(show):
    show([tool(*each) for each in TOOLS.items()])
    assert show([tool(name, price + 1) for name, price in TOOLS.items()]) == [("changed", n) for n in TOOLS]


def test_a_like_card_under_another_link_is_another_record(show):
    records = [tool(name, 5, link=f"{SHOP}/view?id={7 * n}") for n, name in enumerate(TOOLS)]
    show(records)
    records[2]["link"] += "00"
    assert show(records) == [("added", "Bevel"), ("removed", "Bevel")]


@pytest.mark.parametrize("evidence", ["redirect", "canonical"])
def test_a_redirect_or_a_canonical_address_carries_a_record_over(store, show, evidence):
    records = [tool(*each) for each in TOOLS.items()]
    show(records)
    old, new = records[0]["link"], f"{SHOP}/t/hand-adze"
    with storing.opened(store.database) as run:
        tables, packer = storing.packed({new: []}), Packer()
        if evidence == "redirect":
            packer.add("addresses", [("ferries", old, 0, new, *[None] * 6)])
        else:
            [content] = tables["pages"]["content_hash"].to_pylist()
            packer.add("leads", [storing.leads("ferries", new, content, canonical=old)])
        run.write(tables=tables | packer.tables())
    assert show([records[0] | {"link": new}, *records[1:]]) == []
    assert store.rows("select link from history.stock where title = 'Adze'") == [(new,)]


def test_a_card_that_loses_its_link_and_gets_it_back_goes_on(show):
    records = [tool(*each) for each in TOOLS.items()]
    show(records)
    assert show([records[0] | {"link": None}, *records[1:]]) == [("changed", "Adze")]
    assert show(records) == [("changed", "Adze")]


def test_a_weekly_class_is_a_record_for_each_date(store, show):
    def diary(*days):
        weeks = (
            [tool("Turning", 20, date=f"2026-03-{d:02}"), *[tool(f"Talk {d}{n}", 5) for n in "ab"]]
            for d in days
        )
        return [record for week in weeks for record in week]

    show(diary(1, 8, 15))
    assert store.column("select day(date) from data.stock where title = 'Turning' order by 1") == [1, 8, 15]
    records = diary(8, 15, 22)
    records[3]["price"] = "€25.00"
    assert [kind for kind, title in show(records) if title == "Turning"] == ["added", "changed", "removed"]


def test_sizes_under_one_link_are_records_on_whatever_pages(store, show):
    sizes = [tool("Clamp", 10, size="Small"), tool("Clamp", 15, size="Large")]
    others = [tool(*each) for each in TOOLS.items()]
    show([others[0], *sizes, others[1]])
    dearer = [size | {"price": "€19.00"} for size in sizes]
    assert show([*others[:2], *dearer]) == [("changed", "Clamp")] * 2
    assert store.rows("select count(*) from changes where (before->>'size') = (after->>'size')") == [(2,)]


def test_a_featured_copy_is_one_record_with_its_card(store, show):
    records = [tool(*each, image=f"/{each[0]}.jpg?sig=1") for each in TOOLS.items()]
    show(records)
    copy = records[5] | {"badge": "Featured", "image": "/Gouge.jpg?sig=2"}
    copy["link"] += "?utm_medium=featured"
    assert show([copy, *records]) == [("changed", "Gouge")]
    assert store.rows("select count(*), count(badge) from data.stock") == [(7, 1)]
    assert show(records) == [("changed", "Gouge")]
    assert store.rows("select count(*), count(valid_to) from history.stock") == [(9, 2)]


def test_max_removed_counts_no_card_whose_link_has_only_a_new_campaign(show):
    contracts = {"stock": {"max_removed": 1}}
    for day in (1, 2):
        records = [tool(*each, link=f"{SHOP}/{each[0]}?src={day}") for each in TOOLS.items()]
        changes = show(records[day - 1 :], contracts=contracts)
    assert changes == [("removed", "Adze")]
