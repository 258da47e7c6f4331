import json
import pickle
from dataclasses import asdict

import pytest

from melva_core.analysis.groups.card_pattern import CardPattern, classes_in
from melva_core.analysis.groups.find import find_groups, survey
from melva_core.document.page import Page

NAMES = ["Blue mug", "Tall jug", "Egg cup", "Soup bowl", "Tea pot", "Side plate", "Milk pan", "Salt pig"]
TEXT = (
    "The kiln is fired twice a week, and each piece is glazed by hand before it goes in for the night. " * 3
)
MENU = (
    "<ul>" + "".join(f'<li><a href="/{w}">{w}</a></li>' for w in ("Home", "Shop", "Blog", "Help")) + "</ul>"
)

PRODUCT = (
    '<li class="product post-{n}"><a href="/p/{n}"><img src="/{n}.jpg"></a>'
    '<h3 class="name"><a href="/p/{n}">{name}</a></h3><span class="price">£{n}.50</span></li>'
)
POST = (
    '<article class="post"><h2><a href="/b/{n}">{name}</a></h2><time>{n} May 2026</time>'
    "<p>Notes on the {name}</p></article>"
)
BARE = '<div><div><a href="/p/{n}">{name}</a></div><div>£{n}.50</div></div>'
DIV = '<div class="card"><a href="/p/{n}"><img src="/{n}.jpg"><b>{name}</b></a><i>£{n}.50</i></div>'
COMMENT = (
    '<li class="comment"><a href="/u/{n}">Reader {n}</a><time>{n} May 2026</time><p>On the {name}</p></li>'
)


def cards(markup, start=0, end=6):
    return "".join(markup.format(n=n + 1, name=NAMES[n]) for n in range(start, end))


def index(body):
    return Page("site", "https://shop.example/", f"<meta charset=utf-8>{body}".encode()).document.text_index


def text(doc, card):
    return doc.text(doc.nodes[card[0]].start, doc.nodes[card[-1]].end)


def main_of(body, known=()):
    doc = index(body)
    return doc, next((group for group in find_groups(doc, known) if group.main), None)


def main_texts(body, known=()):
    doc, group = main_of(body, known)
    return [text(doc, card) for card in group.cards] if group else []


def shop(inner, before=""):
    return f'{MENU}<h1>Mugs</h1>{before}<ul class="products">{inner}</ul><footer>{MENU}</footer>'


def product_page(strip):
    return f"{MENU}<h1>Big mug</h1><p>£9.00</p><p>Holds a pint.</p>{strip}"


ADVERT = '<div><span>Advertisement</span><a href="https://ads.example/">Cheap flights</a></div>'
LAYOUTS = {
    "plain": f"<ul>{cards(PRODUCT)}</ul>",
    "no classes": f"<div>{cards(BARE)}</div>",
    "grid": "".join(f'<div class="row">{cards(DIV, a, b)}</div>' for a, b in ((0, 3), (3, 5), (5, 6))),
    "grid without classes": "".join(f"<div>{cards(BARE, a, a + 2)}</div>" for a in (0, 2, 4)),
    "sections": "".join(f"<section><h2>Part {a}</h2>{cards(DIV, a, a + 3)}</section>" for a in (0, 3)),
    "headings between": "".join(f"<h2>Part {a}</h2><ul>{cards(PRODUCT, a, a + 2)}</ul>" for a in (0, 2, 4)),
    "advert": f"<div>{cards(DIV, 0, 3)}{ADVERT}{cards(DIV, 3, 6)}</div>",
    "advert among bare cards": f"<div>{cards(BARE, 0, 3)}{ADVERT}{cards(BARE, 3, 6)}</div>",
    "advert as a card": f'{cards(PRODUCT, 0, 2)}<li class="product"><p>Offer!</p></li>{cards(PRODUCT, 2)}',
    "first card apart": f'<div class="hero">{cards(DIV, 0, 1)}</div><section>{cards(DIV, 1)}</section>',
    "sparse card": f'{cards(PRODUCT, 0, 5)}<li class="product"><h3><a href="/p/6">Side plate</a></h3></li>',
    "states": cards(DIV.replace("card", "odd card sale"), 0, 3) + cards(DIV.replace("card", "even card"), 3),
    "generated names": cards(DIV.replace("card", "css-{n}x7q{n}")),
    "definitions": "<dl>" + cards('<dt><a href="/p/{n}">{name}</a></dt><dd>£{n}.50</dd>') + "</dl>",
    "headings": "<p>All we have.</p>"
    + cards('<h3><a href="/p/{n}">{name}</a></h3><p>£{n}.50</p><p>Lot {n}</p>'),
    "lines": "<div>" + cards('<a href="/p/{n}">{name}</a> <span>{n} May 2026</span><br>') + "</div>",
    "two rows": "<table>"
    + cards('<tr><td><a href="/p/{n}">{name}</a></td></tr><tr><td>Sold on {n} May 2026</td></tr>')
    + "</table>",
    "layout table": "<table>"
    + "".join(f"<tr>{cards(DIV.replace('div', 'td'), a, a + 3)}</tr>" for a in (0, 3))
    + "</table>",
    "menus of the same tags": f"{MENU}<ul>"
    + cards('<li><a href="/p/{n}">{name}</a> <span>£{n}</span></li>')
    + f"</ul>{MENU}",
    "each under h1": cards(POST.replace("h2", "h1")),
    "links only": "<ul>" + cards('<li><a href="/b/{n}">How we came to make the {name}</a></li>') + "</ul>",
    "no links or figures": cards("<div><h3>{name}</h3><span>Stoneware</span> <span>By hand {n}</span></div>"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_record_is_one_card(layout):
    found = main_texts(f"{MENU}<h1>Mugs</h1>{LAYOUTS[layout]}<footer>{MENU}</footer>")
    assert [[name for name in NAMES if name in each] for each in found] == [[name] for name in NAMES[:6]]


@pytest.mark.parametrize(
    ("layout", "second"),
    [
        ("definitions", "Tall jug £2.50"),
        ("headings", "Tall jug £2.50 Lot 2"),
        ("two rows", "Tall jug Sold on 2 May 2026"),
        ("lines", "Tall jug 2 May 2026"),
    ],
)
def test_a_record_spans_its_siblings(layout, second):
    assert main_texts(f"<h1>Mugs</h1>{LAYOUTS[layout]}")[1] == second


def test_a_picture_before_its_heading_stays_with_it():
    markup = '<h3><a href="/p/{n}">{name}</a></h3><p>£{n}.50</p>'
    doc, group = main_of("<h1>Mugs</h1>" + cards(markup, 0, 1) + cards('<img src="{n}.jpg">' + markup, 1, 5))
    pictures = [doc.nodes[card[0]].attributes.get("src") for card in group.cards]
    assert pictures == [None, "2.jpg", "3.jpg", "4.jpg", "5.jpg"]


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize(
    "markup",
    [
        PRODUCT,
        POST,
        BARE,
        "<div><h2>{name}</h2><p>{n},50 zł</p></div>",
        "<li><b>湯呑み{n}号</b><span>{n}00円</span></li>",
        '<li><a href="/j/{n}">{name}</a><span>Leeds</span></li>',
    ],
)
def test_a_small_listing_is_main(markup, count):
    assert len(main_texts(cards(markup, 0, count))) == count


QUIET = {
    "related": product_page(f"<h2>Goes well with</h2><ul>{cards(PRODUCT)}</ul>"),
    "strip without a heading": product_page(f"<ul>{cards(PRODUCT, 0, 4)}</ul>"),
    "comments": f'<h1>Kilns</h1><p>{TEXT * 2}</p><h2>Replies</h2><ol id="comments">{cards(COMMENT)}</ol>',
    "more stories": f"<h1>Kilns</h1><p>{TEXT}</p><p>{TEXT}</p><h2>More stories</h2>{cards(POST, 0, 4)}",
    "manual": "<h1>Care</h1>" + cards(f"<section><h2>{{name}}</h2><p>{TEXT}</p></section>"),
    "linked prose": "<h1>Kilns</h1>"
    + cards(f'<div><p>{TEXT} <a href="/{{n}}">{{name}}</a> {TEXT}</p></div>'),
    "facts": "<h1>Contact</h1><dl>" + cards("<dt>{name}</dt><dd>Room {n}</dd>") + "</dl>",
    "menu": f"{MENU}<h1>Welcome</h1><p>We make mugs.</p>",
    "data table": "<h1>Prices</h1><table><tr><th>Name</th><th>Price</th></tr>"
    + cards('<tr><td><a href="/p/{n}">{name}</a></td><td>£{n}.50</td></tr>')
    + "</table>",
    "table without labels": "<table>" + cards("<tr><td>{name}</td><td>£{n}.50</td></tr>") + "</table>",
    "empty": "",
}


@pytest.mark.parametrize("page", QUIET)
def test_a_page_about_one_thing_has_no_main_list(page):
    assert main_texts(QUIET[page]) == []


@pytest.mark.parametrize(("page", "caption"), [("related", "Goes well with"), ("comments", "Replies")])
def test_other_lists_are_given_with_their_headings(page, caption):
    (group,) = find_groups(index(QUIET[page]))
    assert (len(group.cards), group.caption) == (6, caption)
    assert group.confidence < 0.5


@pytest.mark.parametrize("page", ["menu", "data table", "manual", "linked prose"])
def test_menus_tables_and_sections_are_no_lists(page):
    assert find_groups(index(QUIET[page])) == []


def test_a_strip_of_the_same_cards_is_a_list_of_its_own():
    strip = '<section class="related"><h2>Seen lately</h2><ul class="products">'
    strip += f"{cards(PRODUCT, 5, 8)}</ul></section>"
    groups = find_groups(index(f"<section>{shop(cards(PRODUCT, 0, 5))}</section>{strip}"))
    assert [(len(each.cards), each.main, each.caption) for each in groups] == [
        (5, True, "Mugs"),
        (3, False, "Seen lately"),
    ]


def test_a_list_in_sections_takes_the_title_as_its_caption():
    assert main_of(f"<h1>Mugs</h1>{LAYOUTS['sections']}")[1].caption == "Mugs"


def test_the_name_of_the_site_gives_way_to_the_heading_above():
    assert main_of(f"<header><h1>Pottery</h1></header><h2>Mugs</h2>{cards(DIV)}")[1].caption == "Mugs"


def test_a_title_bar_is_no_header_row():
    bar = '<div class="head"><div><h2>Mugs</h2></div><div>Sort</div></div>'
    assert main_of(f"<div>{bar}{cards(BARE)}</div>")[1].header == ()


@pytest.mark.parametrize("names", ["row", "row head", "labels"])
def test_a_header_row_is_no_card(names):
    header = f'<div class="{names}"><div>Name</div><div>Price</div></div>'
    doc, group = main_of(f"<div>{header}{cards(BARE.replace('<div>', '<div class=row>', 1))}</div>")
    assert (text(doc, group.header), len(group.cards), group.table) == ("Name Price", 6, None)


def test_rich_rows_of_a_table_name_their_table():
    row = '<tr><td><a href="/t/{n}">{name}</a><div>by Ann</div></td><td>{n}</td><td>{n} May 2026</td></tr>'
    doc, group = main_of(f"<h1>Forum</h1><table><tr><th>Topic<th>Replies<th>Last</tr>{cards(row)}</table>")
    assert (group.table, len(group.cards)) == (doc.by_tag["table"][0], 6)
    assert text(doc, group.header) == "Topic Replies Last"


def test_rows_that_each_have_a_tbody_are_their_tables():
    row = '<tbody><tr><td><a href="/t/{n}">{name}</a></td><td>{n}</td><td>{n} May 2026</td></tr></tbody>'
    doc = index(f"<h1>Forum</h1><table><thead><tr><th>Topic<th>Replies<th>Last</thead>{cards(row)}</table>")
    assert {group.table for group in find_groups(doc)} == {doc.by_tag["table"][0]}


def test_a_pickled_index_gives_the_same_groups():
    doc = index(shop(cards(PRODUCT)))
    assert find_groups(pickle.loads(pickle.dumps(doc))) == find_groups(doc) != []


def test_deep_nesting_is_read():
    assert len(main_texts("<div>" * 480 + cards(DIV))) == 6


def pattern_of(body):
    return main_of(body)[1].pattern


ONE_CARD = {
    "plain": (lambda inner: shop(inner), PRODUCT),
    "no classes": (lambda inner: f"{MENU}<h1>Mugs</h1><div><div>{inner}</div></div>", BARE),
    "subheading": (lambda inner: shop(inner, "<p>Made here.</p><h2>All mugs</h2>"), PRODUCT),
    "spans": (
        lambda inner: f"<h1>Mugs</h1><dl>{inner}</dl>",
        '<dt><a href="/{n}">{name}</a></dt><dd>£{n}</dd>',
    ),
    "headings": (lambda inner: f"<h1>Mugs</h1>{inner}", '<h3><a href="/{n}">{name}</a></h3><p>£{n}</p>'),
    "two rows": (
        lambda inner: f"<h1>Mugs</h1><table>{inner}</table>",
        '<tr><td><a href="/{n}">{name}</a></td></tr><tr><td>Sold on {n} May 2026</td></tr>',
    ),
}


@pytest.mark.parametrize("site", ONE_CARD)
def test_a_known_pattern_finds_a_single_card(site):
    page, markup = ONE_CARD[site]
    full_doc, full = main_of(page(cards(markup)))
    last = page(cards(markup, 0, 1))
    doc, group = main_of(last, [full.pattern])
    assert group.pattern is full.pattern
    assert [[doc.nodes[at].tag for at in card] for card in group.cards] == [
        [full_doc.nodes[at].tag for at in full.cards[0]]
    ]
    assert text(doc, group.cards[0]) == text(full_doc, full.cards[0])
    assert full.pattern.may_match(classes_in(last))
    assert main_texts(last) == []


@pytest.mark.parametrize(
    "page",
    [
        product_page('<h2>Passt dazu</h2><ul class="products">{}</ul>'),
        product_page('<ul class="products">{}</ul>'),
        '<h1>Big mug</h1><p>Holds a pint.</p><h2>Passt dazu</h2><ul class="products">{}</ul>',
        f'<h1>Kilns</h1><p>{TEXT}</p><aside><ul class="products">{{}}</ul></aside>',
    ],
)
@pytest.mark.parametrize("count", [1, 4])
def test_known_cards_beside_a_subject_are_not_main(page, count):
    assert main_texts(page.format(cards(PRODUCT, 0, count)), [pattern_of(shop(cards(PRODUCT)))]) == []


def test_a_pattern_is_the_same_on_another_page_and_in_json():
    pattern = pattern_of(shop(cards(PRODUCT)))
    other = '<body class="page-2 jugs">' + shop(
        cards(PRODUCT, 3, 8), "<div><h2>Sale</h2><p>Ends soon</p></div>"
    )
    assert pattern_of(other) == pattern == CardPattern(**json.loads(json.dumps(asdict(pattern))))
    assert not pattern.may_match(classes_in(f"<h1>{pattern.name} {pattern.parts}</h1>{cards(POST)}"))


@pytest.mark.parametrize(
    "html",
    [
        "<p CLASS = 'big tile'>",
        "<p class=tile>",
        """<script>a = '<b class="' + b</script><p class="big tile">""",
        json.dumps('<p class="big tile"/>'),
    ],
)
def test_a_class_is_found_without_parsing_however_it_is_written(html):
    assert CardPattern("p", "tile").may_match(classes_in(html))


def test_a_short_class_is_not_found_within_a_longer_one():
    assert not CardPattern("p", "s").may_match(classes_in('<p class="sale news">'))
    assert CardPattern("p", "Card_s").may_match(classes_in('<p class="sale Card_s__x8Kp2">'))


def test_a_pattern_survives_new_generated_names():
    before, after = (
        DIV.replace("card", name) for name in ("Card_root__3xYz1 css-1x2y", "Card_root__aB9_k sc-fq")
    )
    assert pattern_of(cards(before)) == pattern_of(cards(after))


def test_only_lists_of_one_kind_are_alike():
    products = pattern_of(shop(cards(PRODUCT)))
    assert products.is_like(
        pattern_of(shop(cards(PRODUCT.replace("</li>", '<b class="sale">Sale</b></li>'))))
    )
    assert not products.is_like(pattern_of(cards(POST)))
    assert not pattern_of(cards(DIV)).is_like(pattern_of(cards(DIV.replace("£{n}.50", "{n} May 2026"))))


@pytest.mark.parametrize(
    "price",
    [
        "<span class=sum><bdi><i>£</i>10.00</bdi></span> – <span class=sum><bdi><i>£</i>20.00</bdi></span>",
        "<div><i>Regular price</i><b>$20.00 USD</b></div><div><i>Sale price</i><b>$15.00 USD</b></div>",
    ],
)
def test_the_parts_of_one_price_are_no_list(price):
    assert find_groups(index(f"<h1>Blue mug</h1><div>{price}</div><button>Add to cart</button>")) == []


@pytest.mark.parametrize("pair", ["<dt>{}<dd>{}", "<div><dt>{}<dd>{}</div>"])
def test_labels_with_their_values_are_no_main_list_for_one_price_or_link(pair):
    facts = {"Colour": "Blue", "Price": "£30", "Maker": "<a href=/m>Kiln</a>", "Fired": "4 May 2026"}
    body = f"<h1>Blue mug</h1><dl>{''.join(pair.format(*each) for each in facts.items())}</dl>"
    assert not any(group.main for group in find_groups(index(body)))


def test_a_count_of_the_cards_speaks_for_a_main_list():
    def confidence(line):
        body = f"<h1>Mugs</h1><p>{'Thrown by hand. ' * 30}</p><p>{line}</p><ul>{cards(DIV)}</ul>"
        return find_groups(index(body))[0].confidence

    counted = [confidence(line) for line in ("Showing 6 of 33", "Treffer 7–12 von 1.200", "1 a 6 de 57")]
    assert min(counted) > max(confidence(line) for line in ("Showing 5 of 33", "6 stars 33", "6 of 6"))


def test_the_cells_of_a_row_are_not_offered_as_cards():
    cell = '<div class="cell {0}"><a href="/{0}/{{n}}">{{name}} {0}</a><b>{{n}} May 2026</b>{1}</div>'
    row = f'<div class="line">{cell.format("topic", "<i>New</i>")}{cell.format("latest", "")}</div>'
    body = f"<h1>Forum</h1><div>{cards(row)}</div>"
    assert [len(each.candidate.cards) for each in survey(index(body))[1]] == [6]
    assert len(main_texts(body)) == 6


def test_like_cards_of_a_grid_may_be_named_for_their_side():
    left, right = (DIV.replace("card", f"card {side}") for side in ("left", "right"))
    rows = (f"<div>{cards(left, a, a + 1)}{cards(right, a + 1, a + 2)}</div>" for a in (0, 2, 4, 6))
    assert len(main_texts(f"<h1>Mugs</h1>{''.join(rows)}")) == 8


def test_cards_within_one_section_of_a_page_are_offered():
    section = f"<section><h2>{{name}}</h2><div><p>{TEXT * 2} {{n}}</p><p>{TEXT}</p></div></section>"
    own = f"<section><h2>Fairs</h2><div><p>{TEXT}</p>{cards(BARE, 0, 8)}</div></section>"
    _, listings = survey(index(f"<h1>Pottery</h1>{cards(section, 0, 2)}{own}{cards(section, 2, 5)}"))
    assert 8 in [len(each.candidate.cards) for each in listings]


def test_an_anchor_before_each_card_does_not_keep_the_first_card_out():
    replies = cards(f'<a name="r{{n}}"></a>{POST}', 1)
    assert len(main_texts(f"<h1>Kilns</h1><div>{cards(POST, 0, 1)}</div><section>{replies}</section>")) == 6


def test_a_rival_lowers_the_confidence():
    products, posts = f"<ul>{cards(PRODUCT, 0, 8)}</ul>", f"<div>{cards(POST, 0, 8)}</div>"
    assert all(find_groups(index(f"<h1>Mugs</h1>{each}"))[0].confidence > 0.9 for each in (products, posts))
    first, second = find_groups(index(f"<h1>Mugs</h1>{products}{posts}"))
    assert (first.main, second.main) == (True, False)
    assert first.confidence + second.confidence <= 1.001
