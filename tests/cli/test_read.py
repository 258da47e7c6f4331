import json
from pathlib import Path

import pytest

from melva_cli.main import main
from tests.refresh.pages import table
from tests.refresh.shop import listing, mugs, page

STOCK = mugs(5)


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop").mkdir()
    first, last = listing(STOCK).values()
    Path("shop/1.html").write_text(first.replace("/mugs?page=2", "2.html"), encoding="utf-8")
    Path("shop/2.html").write_text(last, encoding="utf-8")
    Path("shop/about.html").write_text(page("<p>We fire twice a month.</p>", "About"))
    rates = table(("Zone", "Days", "Cost"), [("Home", "2", "3.50"), ("Abroad", "6", "9.00")])
    Path("shop/post.html").write_text(page(rates, "Postage"))


def printed(capsys, *arguments):
    assert main(["read", *arguments]) == 0
    return capsys.readouterr().out


def test_jsonl_has_a_line_for_every_page(capsys):
    first, last, about, post = map(json.loads, printed(capsys, "shop", "--format", "jsonl").splitlines())
    [found] = first.pop("lists")
    assert first == {"source": "shop/1.html", "next_page": "shop/2.html", "item": None, "tables": []}
    assert (found["main"], found["caption"]) == (True, "Mugs")
    records = found["records"] + last["lists"][0]["records"]
    assert [(each["title"], each["price"]) for each in records] == [(mug.name, mug.price) for mug in STOCK]
    assert {tuple(each) for each in records} == {("title", "link", "image", "price")}
    assert (about["lists"], about["tables"], about["next_page"]) == ([], [], None)
    assert (post["lists"], post["tables"][0]["records"][0]["Zone"]) == ([], "Home")


def test_csv_has_the_records_of_lists_and_tables(capsys):
    head, *lines = printed(capsys, "shop", "--format", "csv").splitlines()
    assert head == "_source,_from,title,link,image,price,Zone,Days,Cost"
    assert [line.split(",")[1] for line in lines] == ["list 0"] * 5 + ["table 0"] * 2


def test_a_cards_text_stays_text_in_the_terminal(capsys):
    Path("shop/1.html").write_text(listing(STOCK)["/mugs"].replace("Ash beaker", "Ash\u202e beaker"), "utf-8")
    shown = printed(capsys, "shop/1.html")
    assert "Ash\\u202e beaker" in shown
    assert "\u202e" not in shown


def test_melva_tables_points_to_it(capsys):
    assert main(["tables", "shop/1.html"]) == 0
    assert "a list of 4 records: `melva read` prints it" in capsys.readouterr().err


def test_melva_triples_gives_the_seeded_fields_of_every_card(capsys):
    Path("seeds.csv").write_text(f"page,relation,value\nshop/1.html,cost,{STOCK[1].price}", "utf-8")
    assert main(["triples", "shop", "--seeds", "seeds.csv", "--format", "jsonl"]) == 0
    triples = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(each["subject"], each["relation"], each["object"]) for each in triples] == [
        (mug.name, "cost", mug.price) for mug in STOCK
    ]


def test_a_correction_that_fits_no_list_is_named(capsys):
    correction = '[[sites.shop.corrections]]\npage = "about.html"\nlist = 0\ndata = true'
    Path("melva.toml").write_text(f'[sites.shop]\nstart = "shop"\n{correction}')
    assert main(["read", "shop", "--config", "melva.toml"]) == 0
    assert "correction 1 fits no list" in capsys.readouterr().err


def test_of_several_configured_sites_one_must_be_named(capsys):
    Path("melva.toml").write_text('[sites.north]\nstart = "shop"\n[sites.south]\nstart = "shop"')
    assert main(["read", "shop", "--config", "melva.toml"]) == 2
    assert "has several sites. Name one with --site: north, south" in capsys.readouterr().err
    assert main(["read", "shop", "--config", "melva.toml", "--site", "south"]) == 0
