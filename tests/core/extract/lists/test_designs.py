"""Designs of one listing share a view and its columns, although they have no record in common."""

import pytest

from melva_core.extract.lists.listing_address import listing_address
from tests.refresh.shop import mugs

STOCK = mugs(24)
CLAYS = ["Stoneware", "Porcelain", "Earthenware"]
MAKERS = [
    f"{first} {last}" for first in ("Al", "Bo", "Cy", "Di", "Ed", "Flo") for last in ("Orr", "Pym", "Roe")
]
PLAIN = (
    "<li class=product><h2><a href='{path}'>{name}</a></h2>{rest}<span class=price>{price}</span></li>",
    "<ul class=products>{}</ul>",
)
TILE = (
    "<article class=tile><a href='{path}'><div class=cost>{price}</div><h3>{name}</h3></a>{rest}</article>",
    "<div class=grid>{}</div>",
)


def shelf(design, start, rest="", count=6):
    card, frame = design
    cards = []
    for n, mug in list(enumerate(STOCK))[start : start + count]:
        more = rest.format(n=n + 1, clay=CLAYS[n % 3], maker=MAKERS[n], odd=n % 2 + 1)
        cards.append(card.format(path=mug.path, name=mug.name, price=mug.price, rest=more))
    return frame.format("".join(cards))


@pytest.mark.parametrize("second", ["/all?page=2", "/all/page/2/", "/all?offset=6"])
def test_pages_of_one_listing_make_one_view(site, second):
    found = site.columns(
        {
            "/all": shelf(PLAIN, 0, "<p class=clay>{clay}</p><p class=size>{n} cm high</p>"),
            second: shelf(TILE, 6, "<small class=tall>{n} cm high</small><i class=material>{clay}</i>"),
        }
    )
    assert list(found) == ["title", "link", "clay", "size", "price"]
    assert found["title"] == [mug.name for mug in STOCK[:12]]
    assert found["price"] == [mug.price for mug in STOCK[:12]]
    assert found["clay"] == CLAYS * 4
    assert found["size"] == [f"{n} cm high" for n in range(1, 13)]


def test_a_card_reads_the_same_in_either_design(site):
    plain, tile = "<p class=clay>{clay}</p>", "<i class=material>{clay}</i>"
    before = site.day({"/all": shelf(PLAIN, 0, plain), "/all?page=2": shelf(TILE, 6, tile)})
    assert site.day({"/all": shelf(TILE, 0, tile), "/all?page=2": shelf(PLAIN, 6, plain)}) == before


def test_a_redesign_with_new_stock_goes_on_in_the_view(site):
    [view] = site.day(shelf(PLAIN, 0, "<p class=maker>{maker}</p>"))
    records = site.day(shelf(TILE, 6, "<i class=tile__maker>{maker}</i>"))[view]
    assert [(each["title"], each["maker"]) for each in records] == [
        (STOCK[n].name, MAKERS[n]) for n in range(6, 12)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<p class=clay>{clay}</p>", "<i class=maker>{maker}</i>"),
        ("<p>{clay}</p>", "<div>{maker}</div>"),
        ("<p class=stock>{odd}</p>", "<i class=likes>{odd}</i>"),
        ("<p>Height: {n} cm</p>", "<div>Width: {n} cm</div>"),
        ("<p>Made: {n} May 2026</p>", "<div>Ships: {n} June 2026</div>"),
    ],
)
def test_a_field_in_doubt_gets_a_column_of_its_own(site, old, new):
    found = site.columns({"/all": shelf(PLAIN, 0, old), "/all?page=2": shelf(TILE, 6, new)})
    held = [
        [value is not None for value in found[name]] for name in found.keys() - {"title", "link", "price"}
    ]
    assert sorted(held) == [[False] * 6 + [True] * 6, [True] * 6 + [False] * 6]


def test_nameless_fields_that_each_design_gains_stay_apart(site):
    site.day({"/all": shelf(PLAIN, 0), "/all?page=2": shelf(TILE, 6)})
    pages = {"/all": shelf(PLAIN, 0, "<p>{clay}</p>"), "/all?page=2": shelf(TILE, 6, "<div>{maker}</div>")}
    found = site.columns(pages)
    assert (found["field_1"], found["field_2"]) == (CLAYS * 2 + [None] * 6, [None] * 6 + MAKERS[6:12])


def test_cards_that_change_design_show_two_columns_to_be_one_field(site):
    plain, tile = "<p class=maker>{maker}</p>", "<i class=potter>{maker}</i>"
    site.day({"/all": shelf(PLAIN, 0, plain), "/all?page=2": shelf(TILE, 6, tile)})
    for first, second in (((TILE, tile), (PLAIN, plain)), ((PLAIN, plain), (TILE, tile))):
        found = site.columns(
            {"/all": shelf(first[0], 0, first[1]), "/all?page=2": shelf(second[0], 6, second[1])}
        )
        assert (found["maker"], found["potter"]) == (MAKERS[:12], [None] * 12)


def posts(folder, rest=""):
    return "".join(
        f"<article class=post><h2><a href='/{folder}/{n}'>Notes from firing number {n}</a></h2>"
        f"<time>{n} May 2026</time>{rest}</article>"
        for n in range(1, 7)
    )


@pytest.mark.parametrize("other", [posts("blog"), posts("mug"), posts("course", "<b>£40.00</b>")])
def test_another_kind_of_record_on_the_same_page_stays_apart(site, other):
    assert site.day(shelf(PLAIN, 0)).keys().isdisjoint(site.day(other))


@pytest.mark.parametrize("paths", [("/mugs", "/seconds"), ("/list?kind=1", "/list?kind=2&page=2")])
def test_other_listings_stay_apart(site, paths):
    assert len(site.day(dict(zip(paths, (shelf(PLAIN, 0), shelf(TILE, 6)), strict=True)))) == 2


@pytest.mark.parametrize(
    ("page", "listing"),
    [
        ("/mugs/?sort=new&page=3", "/mugs?sort=new"),
        ("/de/tassen/seite/2", "/de/tassen"),
        ("/mugs/page-2.html", "/mugs"),
        ("/mugs?after=eyJpZCI6", "/mugs"),
        ("/page/2/", ""),
        ("/category/12", "/category/12"),
        ("/list?id=2", "/list?id=2"),
    ],
)
def test_the_address_of_a_listing(page, listing):
    assert listing_address(f"https://shop.example{page}") == f"https://shop.example{listing}"
