"""Whole pages, as a new user would write them."""

import pytest

from melva_core.document.page import Page
from melva_core.extract.lists.stages import read_lists
from melva_core.extract.records import card_record
from melva_core.pipeline.batch import Job
from melva_core.pipeline.stages import extracted
from melva_core.settings import Settings

SITE = "https://shop.example"
NAMES = ["Blue mug", "Tall red jug", "Small plate", "Deep green bowl"]
FIRMS = ["Acme Ltd", "Northwind", "Brill & Sons", "Tidal Works"]
TOWNS = ["Leeds", "York", "Bath", "Hull"]
LINKS = [f"<a href='/p/{n}'>{name}</a>" for n, name in enumerate(NAMES)]
IMAGES = [f"{SITE}/i/{n}.jpg" for n in range(4)]


def main_list(body, *templates):
    page = Page("shop", f"{SITE}/all", f"<!doctype html><meta charset=utf-8><h1>All</h1>{body}".encode())
    return read_lists(page.document.text_index, Settings(), templates)[0]


def columns(body, *templates):
    records = [card_record(row) for row in main_list(body, *templates).records.rows]
    return {name: [each[name] for each in records] for name in records[0]}


def cards(*rests):
    return "".join(f"<div class=card><h3>{LINKS[n]}</h3>{rest}</div>" for n, rest in enumerate(rests))


def fields(*rests):
    """The columns of cards with these contents, but for the title and the link."""
    found = columns(cards(*rests))
    assert found.pop("title") == NAMES[: len(rests)]
    del found["link"]
    return found


def tags(names, opening="Tags:", joint=" "):
    return f"<p>{opening} " + joint.join(f"<a href='/tag/{name}'>{name}</a>" for name in names) + "</p>"


@pytest.mark.parametrize(("opening", "joint"), [("Tags:", " "), ("<i class='fa fa-tags'></i>", ", ")])
def test_a_label_or_icon_holds_for_all_the_tags_after_it(opening, joint):
    held = [["life", "love"], ["books"], ["art", "life", "wit"], ["love", "wit"]]
    assert fields(*(tags(each, opening, joint) for each in held)) == {"tags": held}


def test_the_links_of_tags_make_no_columns():
    held = [["art"], ["art"], ["art"], ["art"], ["life", "love", "wit"]]
    body = "".join(
        f"<div><h3>Saying {n}</h3><p>£{n}.50</p><div class=tags>{tags(each)}</div></div>"
        for n, each in enumerate(held)
    )
    assert list(columns(body)) == ["title", "price", "tags"]


@pytest.mark.parametrize(
    ("wrapper", "pair"),
    [
        ("{}", "<p><b>{}</b> {}</p>"),
        ("{}", "<div><span>{}</span><span>{}</span></div>"),
        ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    ],
)
def test_a_label_needs_no_colon(wrapper, pair):
    rests = [pair.format("Firm", FIRMS[n]) + pair.format("Town", TOWNS[n]) * (n != 1) for n in range(4)]
    assert fields(*map(wrapper.format, rests)) == {"firm": FIRMS, "town": ["Leeds", None, "Bath", "Hull"]}


def test_common_values_are_no_labels():
    pair = "<div><span>{}</span><span>{}</span></div>"
    found = fields(*(pair.format(TOWNS[n // 3], FIRMS[n]) + pair.format("Full time", n) for n in range(4)))
    assert ["Leeds", "Leeds", "Leeds", "York"] in found.values()


def test_a_label_with_no_value_does_not_take_the_next_field():
    rests = (f"<p><b>Firm:</b> {FIRMS[n] * (n != 2)}</p><p><b>Town:</b> {TOWNS[n]}</p>" for n in range(4))
    assert fields(*rests) == {"firm": [*FIRMS[:2], None, FIRMS[3]], "town": TOWNS}


def test_a_label_may_hold_formatting():
    found = fields(*(f"<p><b>Area (km<sup>2</sup>):</b> <span>{n}68</span></p>" for n in range(1, 4)))
    assert list(found.values()) == [["168", "268", "368"]]


def test_one_text_with_two_labels_is_two_fields():
    rests = (f"<p>Firm: {FIRMS[n]} | Town: {TOWNS[n]}</p>" for n in range(4))
    assert fields(*rests) == {"firm": FIRMS, "town": TOWNS}


@pytest.mark.parametrize(
    "sale", ["Was £9.25, now £7.25", "£7.25 (was £9.25)", "£7.25<i class=preis-alt>£9.25</i>"]
)
def test_a_sale_is_read_from_its_words(sale):
    found = fields(*(f"<p>{price}</p>" for price in ("£4.50", sale, "£3.10")))
    assert found == {"price": ["£4.50", "£7.25", "£3.10"], "old_price": [None, "£9.25", None]}


def test_two_named_fields_are_kept_although_they_are_equal():
    rests = (f"<p class=origin>{town}</p><p class=destination>{town}</p>" for town in TOWNS)
    assert fields(*rests) == {"origin": TOWNS, "destination": TOWNS}


def test_two_named_fields_stay_apart_although_no_card_has_both():
    rests = [f"<p class='fact firm'>{each}</p>" for each in FIRMS[:2]]
    rests += [f"<p class='fact town'>{each}</p>" for each in TOWNS[2:]]
    assert fields(*rests) == {"firm": [*FIRMS[:2], None, None], "location": [None, None, *TOWNS[2:]]}


def test_an_empty_element_keeps_its_place():
    pairs = [("Ann", "Bob"), ("", "Cat"), ("Dan", ""), ("Eve", "Fay")]
    found = fields(*(f"<p>{one}</p><p>{other}</p>" for one, other in pairs))
    assert list(found.values()) == [["Ann", None, "Dan", "Eve"], ["Bob", "Cat", None, "Fay"]]


def test_links_to_different_scripts_are_no_list():
    rests = (
        f"<p>£{n}.50<p><a href='/hide?id={n}'>hide</a> <a href='/item?id={n}'>{n} replies</a></p>"
        for n in range(4)
    )
    assert fields(*rests)["replies"] == [f"{n} replies" for n in range(4)]


@pytest.mark.parametrize(
    "image",
    [
        "<img src='data:,'><noscript><img src='/i/{}.jpg'></noscript>",
        "<img class=lazy src='/grey.jpg'><noscript><img src='/i/{}.jpg'></noscript>",
        "<noscript><img src='/i/{}.jpg'></noscript>",
        "<img src='/grey.jpg' data-image='/i/{}.jpg'>",
    ],
)
def test_a_lazy_image_gives_its_real_address(image):
    assert fields(*(image.format(n) + f"<p>£{n}.50</p>" for n in range(4)))["image"] == IMAGES


@pytest.mark.parametrize(
    ("markup", "name", "value"),
    [
        ("<p data-rating='{}'></p>", "rating", "{}"),
        ("<p>{}.5/5</p>", "rating", "{}.5/5"),
        ("<p aria-label='{},5 von 5'>★★★★★</p>", "rating", "{},5 von 5"),
        ("<time datetime='2026-05-0{}'></time>", "date", "2026-05-0{}"),
        ("<p>{} مايو ٢٠٢٦</p>", "date", "{} مايو ٢٠٢٦"),
    ],
)
def test_ratings_and_dates_are_found(markup, name, value):
    found = fields(*(markup.format(n) + f"<p>£{n}.50</p><p>In den Warenkorb</p>" for n in (1, 2, 3)))
    del found["price"]
    assert found == {name: [value.format(n) for n in (1, 2, 3)]}


def test_a_short_japanese_name_is_a_title():
    names = ["青いマグ", "赤い水差し", "小皿", "緑の深鉢"]
    body = "".join(f"<li><p><a href='/p/{n}'>{name}</a></p><p>{n}00円</p>" for n, name in enumerate(names, 1))
    assert columns(body)["title"] == names


def test_a_cell_of_a_layout_table_gives_its_title_apart_from_its_text():
    texts = [f"Thrown by hand in {town}, and fired twice in a kiln that burns only wood." for town in TOWNS]
    rows = "".join(f"<tr><td><b>{LINKS[n]}</b><br>{texts[n]}<td>£{n}.50" for n in range(4))
    found = columns(f"<table>{rows}</table>")
    assert found["title"] == NAMES
    assert texts in found.values()


def test_a_row_of_words_that_is_named_otherwise_gives_the_labels():
    row = "<div class={}><div>{}</div><div>{}</div><div>{}</div></div>"
    rows = (row.format("line", *each) for each in zip(NAMES, FIRMS, TOWNS, strict=True))
    found = columns(f"<div>{row.format('top', 'Name', 'Firm', 'Town')}{''.join(rows)}</div>")
    assert found == {"name": NAMES, "firm": FIRMS, "town": TOWNS}


@pytest.mark.parametrize("at", [1, 3])
def test_a_dd_that_one_record_has_is_kept(at):
    status = "<dd class=status>Sold out</dd>"
    body = "".join(
        f"<dt>{LINKS[n]}</dt><dd class=when>{n + 1} May 2026</dd>{status * (n == at)}" for n in range(4)
    )
    assert columns(f"<dl>{body}</dl>")["status"] == ["Sold out" if n == at else None for n in range(4)]


def test_a_card_that_is_named_as_an_advert_and_lacks_fields_is_left_out():
    advert = (
        "<div class='card ad'><h3><a href='https://ads.example'>Cheap loans</a></h3><p>Sponsored</p></div>"
    )
    body = cards(*(f"<p class=price>£{n}.50</p><button>Buy</button>" for n in range(4)))
    assert columns(body.replace("</div>", f"</div>{advert}", 1))["title"] == NAMES


def test_a_lone_card_with_no_class_may_lack_its_price():
    posts = [
        f"<article><h3>{link}</h3><p>{town}</p><b>£9.50</b></article>"
        for link, town in zip(LINKS, TOWNS, strict=True)
    ]
    template = main_list("".join(posts)).signature.template
    assert columns(posts[0].replace("£9.50", "On request"), template)["title"] == NAMES[:1]


def test_the_two_prices_of_a_lone_card_are_no_list():
    price = "<div class=price__{0}><span class=label>{0} price</span><span class=amount>£{1}.50</span></div>"
    regular = [price.format("regular", n) for n in range(4)]
    template = main_list(cards(*(f"<div>{each}</div>" for each in regular))).signature.template
    found = columns(cards(f"<div>{regular[3]}{price.format('sale', 2)}</div>"), template)
    assert (found["title"], found["price"]) == (NAMES[:1], ["£2.50"])


def test_a_list_takes_no_caption_from_a_carousel_before_it():
    carousel = "<div class=carousel><h4>Trending thing</h4></div>"
    assert main_list(carousel + cards(*(f"<p>£{n}.50</p>" for n in range(4)))).records.caption == "All"


@pytest.mark.parametrize("frame", ["{1}", "<section><h2>{0}</h2>{1}</section>", "<h2>{0}</h2>{1}"])
def test_data_tables_are_no_cards(frame):
    rows = "".join(f"<tr><td>{name}<td>£{n}.50" for n, name in enumerate(NAMES[:2]))
    body = "".join(frame.format(town, f"<table><tr><th>Item<th>{town}{rows}</table>") for town in TOWNS)
    [item] = extracted(
        Job("shop", lists="every"), [Page("shop", SITE, f"<meta charset=utf-8>{body}".encode())]
    )
    assert (len(item.found_tables()), item.lists) == (4, ())


def test_a_row_that_spans_the_next_begins_a_record():
    rows = (
        f"<tr><td rowspan=2><img src=/{n}.jpg><td>{LINKS[n]}<tr><td>£{n}.50 <a href=/buy/{n}>Buy</a>"
        for n in range(4)
    )
    found = columns(f"<table>{''.join(rows)}</table>")
    assert (found["title"], found["price"]) == (NAMES, ["£0.50", "£1.50", "£2.50", "£3.50"])


@pytest.mark.parametrize(
    ("header", "row", "is_stored"),
    [
        (
            "",
            "<tr class=a><td>{n}.<td class=t>{link}<tr><td><td><b class=s>{n}1 points</b> {town}",
            True,
        ),
        ("", "<tr><td>{link}<br><small>{town}</small><td>{n}1<td>{n}5", True),
        (
            "<tr><th>Topic<th>Replies<th>Views",
            "<tr><td>{link}<br><small>{town}</small><td>{n}1<td>{n}5",
            False,
        ),
    ],
)
def test_cards_that_say_more_than_a_table_with_no_labels_are_stored(header, row, is_stored):
    rows = "".join(row.format(n=n, link=LINKS[n], town=TOWNS[n]) for n in range(4))
    page = Page("shop", SITE, f"<meta charset=utf-8><h1>Topics</h1><table>{header}{rows}</table>".encode())
    [item] = extracted(Job("shop", lists="every"), [page])
    assert len(item.found_tables()) == 1
    assert [(len(each.records.rows), each.is_stored) for each in item.lists] == [(4, is_stored)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<div><b class=d>1{}</b><b class=m>Dec</b><b class=y>2026</b></div>",
            ["10 Dec 2026", "11 Dec 2026"],
        ),
        ("<div><p>Dec</p><p>1{}</p></div>", ["Dec 10", "Dec 11"]),
        ("<p>Dec 1{0}, 2026 · {0}5 min read</p>", ["Dec 10, 2026", "Dec 11, 2026"]),
        ("<p>Dec 1{}, 2026 · 7:30 pm</p>", ["Dec 10, 2026 · 7:30 pm", "Dec 11, 2026 · 7:30 pm"]),
    ],
)
def test_a_date_is_whole_and_alone(markup, expected):
    assert fields(*map(markup.format, range(4)))["date"][:2] == expected


def test_one_of_several_dates_keeps_its_label():
    found = fields(*(f"<p class=a>Frist: 1{n}.02.2027<p class=b>Stand: 1{n}.12.2026" for n in range(4)))
    assert {name: values[0] for name, values in found.items()} == {
        "frist": "10.02.2027",
        "stand": "10.12.2026",
    }


@pytest.mark.parametrize(
    ("shown", "price"), [("{}€90", "{},90 €"), ("{}:90 kr", "{},90 kr"), ("${}⁹⁰", "${}.90")]
)
def test_cents_are_read_however_they_are_set_apart(shown, price):
    found = fields(*(f"<p>{shown.format(n)}</p>" for n in range(1, 5)))
    assert found["price"] == [price.format(n) for n in range(1, 5)]


def test_the_only_words_beside_a_price_are_the_title():
    body = "".join(
        f"<div class=c><div>{name[:6]}</div><div class=p>£{n}.50</div></div>" for n, name in enumerate(NAMES)
    )
    assert list(columns(f"<div>{body}</div>")) == ["title", "price"]


def test_a_text_within_the_cards_own_link_does_not_repeat_it():
    body = "".join(
        f"<li><a href=/p/{n}><h3>{NAMES[n]}</h3><p>{TOWNS[n]}</p><b>£{n}.50</b></a>" for n in range(4)
    )
    rows = main_list(f"<ul>{body}</ul>").records.rows
    assert [row.key for row in rows] == [f"https://shop.example/p/{n}" for n in range(4)]
    assert not any(value.links for row in rows for value in row.values)
