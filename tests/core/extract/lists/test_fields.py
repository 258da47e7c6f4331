import pytest
from pydantic import TypeAdapter

from melva_core.analysis.groups.card_pattern import CardPattern
from melva_core.analysis.groups.find import Group
from melva_core.document.page import Page
from melva_core.errors import PageError
from melva_core.extract.lists.cards import read as cards_module
from melva_core.extract.lists.cards.read import CardPieces, read_cards
from melva_core.extract.lists.columns.choose import Column, choose_columns, to_rows
from melva_core.extract.lists.columns.known_values import name_columns, refind_columns
from melva_core.extract.records import list_record

SITE = "https://shop.example"
NAMES = ["Blue mug", "Tall red jug", "Small plate", "Deep green bowl"]


def cards_of(*inner, header=None):
    rows = "".join(f"<section>{each}</section>" for each in ([header] if header else []) + list(inner))
    doc = Page(
        "shop", f"{SITE}/all", f"<!doctype html><meta charset=utf-8>{rows}".encode()
    ).document.text_index
    found = tuple((at,) for at in doc.by_tag["section"])
    group = Group(found[bool(header) :], CardPattern(()), True, 1.0, header=found[0] if header else ())
    return read_cards(doc, group)


def titled(*rests):
    return cards_of(*(f"<h3><a href='/p/{n}'>{NAMES[n]}</a></h3>{rest}" for n, rest in enumerate(rests)))


def records(cards, columns=None):
    if columns is None:
        columns = choose_columns(cards)
        assert choose_columns(cards, columns) == columns
        assert all(choose_columns([card], columns) == columns for card in cards)
    return [
        list_record((v.column, v.text, v.cell) for v in to_rows([card], columns)[0].values) for card in cards
    ]


def table(cards, columns=None):
    """The values of each column but the title and the link."""
    found = records(cards, columns)
    return {name: [each[name] for each in found] for name in found[0] if name not in ("title", "link")}


def test_a_card_gives_its_fields_in_order_with_its_link_as_key():
    cards = cards_of(
        *(
            f"<a href='/p/{n}?PHPSESSID=abc'><img src='data:,' data-src='/i/{n}.jpg'></a>"
            f"<h3><a href='/p/{n}'>{name}</a></h3><p class='card__maker'>Kiln {n}</p><p>£{n}.50</p>"
            f"<a href='/p/{n}'>Weiterlesen</a><button>In den Korb</button>"
            for n, name in enumerate(NAMES)
        )
    )
    assert list(records(cards)[1].items()) == [
        ("title", "Tall red jug"),
        ("link", f"{SITE}/p/1"),
        ("image", f"{SITE}/i/1.jpg"),
        ("maker", "Kiln 1"),
        ("price", "£1.50"),
    ]
    assert to_rows([cards[1]], choose_columns(cards))[0].key == f"{SITE}/p/1"


@pytest.mark.parametrize(
    "sale",
    [
        "<p class=price><del>£9.00</del> <ins>£7.00</ins></p>",
        "<p class=price>£7.00 <s>£9.00</s></p>",
        "<p class=price><span style='text-decoration:line-through'>£9.00</span> £7.00</p>",
        "<p class=price><span class=was>Was £9.00</span> <span class=now>Now £7.00</span></p>",
        "<p class=regular-price>£9.00</p><p class=special-price>£7.00</p>",
        "<p class=price>£9.00</p><p class=sale-price>£7.00</p>",
        "<p class=price><span class=price--compare>£9.00</span><span>£7.00</span></p>",
        "<p><span class=sr-only>Regular price</span><span>£9.00</span>"
        "<span class=sr-only>Sale price</span><span>£7.00</span></p>",
        "<p class=price><del aria-hidden=true><bdi><span>£</span>9.00</bdi></del>"
        "<span class=screen-reader-text>Original price was: £9.00.</span>"
        "<ins><bdi><span>£</span>7.00</bdi></ins>"
        "<span class=screen-reader-text>Current price is: £7.00.</span></p>",
    ],
)
def test_price_is_what_a_buyer_pays(sale):
    plain = [f"<p class=price>£{n}.00</p>" for n in (4, 5)]
    expected = {"price": ["£4.00", "£5.00", "£7.00"], "old_price": [None, None, "£9.00"]}
    cards = titled(*plain, sale)
    assert table(cards) == expected
    known = choose_columns(cards[:2])
    later = choose_columns(cards[2:], known)
    assert [each.name for each in later if each.name] == ["title", "link", "price", "old_price"]
    assert table(cards, later) == expected
    assert table(cards, choose_columns(cards[:2], choose_columns(cards[2:]))) == expected


def test_a_saving_or_a_postage_is_never_the_price():
    cards = titled(
        "<p class=price>£4.00</p><p class=shipping>£2.00</p>",
        "<p class=shipping>£3.00</p>",
        "<s>£9.00</s><p class=note>Save £2.00</p><p class=price>£7.00</p>",
    )
    assert table(cards)["price"] == ["£4.00", None, "£7.00"]


@pytest.mark.parametrize(
    "other",
    [
        "{},98 € / 1 kg",
        "<span class=v>{},98 €</span><span class=u>/kg</span>",
        "{}00 €/m²",
        "10x de <b>{},90 €</b>",
        "<span class=n>10x</span> <span class=v>{},90 €</span>",
        "<b>{}0 €</b> <span class=u>per month</span>",
        "Frais de port : {},90 €",
        "Spedizione {},90 €",
        "{},90 € excl. btw",
    ],
)
def test_an_amount_that_its_words_make_something_else_gives_way_to_a_plain_price(other):
    found = table(titled(*(f"<p class=a>{other.format(n)}</p><p class=now>{n},49 €</p>" for n in (4, 5, 6))))
    assert found["price"] == ["4,49 €", "5,49 €", "6,49 €"]
    assert "old_price" not in found


@pytest.mark.parametrize("other", ["", "<p class=b>£277 pw</p>", "<p class=b><i>Bills</i> <u>£50</u></p>"])
def test_a_rate_is_the_price_where_no_amount_is_plain(other):
    cards = titled(*(f"<p class=a>£{n}00 pcm</p>{other}" for n in (7, 8)))
    assert table(cards)["price"] == ["£700 pcm", "£800 pcm"]


@pytest.mark.parametrize(
    "old", ["<p>au lieu de {}</p>", "<p>Adviesprijs {}</p>", "<p class=stara-cena>{}</p>"]
)
def test_a_former_price_is_told_in_other_languages(old):
    cards = titled(*(old.format(f"{n}9 €") + f"<p class=x>{n}5 €</p>" for n in (1, 2)))
    assert table(cards) == {"old_price": ["19 €", "29 €"], "price": ["15 €", "25 €"]}


@pytest.mark.parametrize("higher", ["{}9,00 лв.", "{}9,00 € inkl. MwSt."])
def test_a_price_in_another_currency_or_with_tax_is_no_former_price(higher):
    cards = titled(*(f"<p class=current>{n}5,00 €</p><p class=b>{higher.format(n)}</p>" for n in (1, 2)))
    assert table(cards) == {"price": ["15,00 €", "25,00 €"], "price_2": [higher.format(1), higher.format(2)]}


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<span class=c>$</span><span class=u>29</span><span class=f>95</span>", "$29.95"),
        ("<span>$</span><span>1,029<span>.</span></span><span>95</span>", "$1,029.95"),
        ("$29<sup>95</sup>", "$29.95"),
        ("1 199€<sup>95</sup>", "1 199,95€"),
        ("<div>29,95</div><div>zł</div>", "29,95 zł"),
        ("<span class=a>$29.95</span><span aria-hidden=true><i>$</i><b>29</b><sup>95</sup></span>", "$29.95"),
        (
            "<span class=a>CHF 29.95</span><span><i>CHF</i><b class=u>29</b><b class=f>95</b></span>",
            "CHF 29.95",
        ),
        ("<span class=a>29,95 kr</span><span><i>kr</i><b class=u>29</b><b class=f>95</b></span>", "29,95 kr"),
        ("<p class=price><span class=a>29</span><span class=price-fraction>95</span></p>", "29,95"),
        ("<span class=price><span class=whole>1,029.</span><sup class=cents>95</sup></span>", "1,029.95"),
    ],
)
def test_a_split_price_is_one_value(markup, price):
    assert table(titled(*[f"<div class=cost>{markup}</div>"] * 2)) == {"price": [price, price]}


@pytest.mark.parametrize(
    "rows",
    [
        [["2 beds", "1 bath", "50 m²"], ["3 beds", None, "70 m²"], [None, "2 baths", "90 m²"]],
        [["Acme", "Leeds", "Full-time"], ["Bolt", None, "Full-time"], ["Cog", "Leeds", None]],
        [["Acme", "Leeds, UK", "4 May 2026"], ["Bolt", None, "5 May 2026"], [None, "York, UK", "6 May 2026"]],
    ],
)
def test_a_missing_sibling_shifts_nothing(rows):
    cards = titled(*("".join(f"<span>{text}</span> " for text in row if text) for row in rows))
    assert [list(each.values())[2:] for each in records(cards)] == rows


def test_icons_tell_siblings_apart():
    bed, bath = "<span><i class='fa fa-bed'></i> {}</span>", "<span><i class='fa fa-bath'></i> {}</span>"
    cards = titled(bed.format(2) + bath.format(1), bath.format(2), bed.format(3))
    assert table(cards) == {"bed": ["2", None, "3"], "bath": ["1", "2", None]}


@pytest.mark.parametrize(
    "pair",
    [
        "<li>{}: {}</li>",
        "<b>{}:</b> {} ",
        "<strong>{}</strong>: {}<br>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<div><span class=label>{}</span><span>{}</span></div>",
        "<div><span>{}:</span> <span>{}</span></div>",
    ],
)
def test_labels_become_names(pair):
    rows = [
        {"Beds": "2", "Heating": "Gas"},
        {"Heating": "Oil"},
        {"Beds": "4", "Heating": "Gas"},
        {"Beds": "1"},
    ]
    cards = titled(
        *("<div>" + "".join(pair.format(*each) for each in row.items()) + "</div>" for row in rows)
    )
    assert table(cards) == {"beds": ["2", None, "4", "1"], "heating": ["Gas", "Oil", "Gas", None]}


def test_the_start_of_a_title_is_no_label():
    titles = ["Review: a blue mug", "Review: a red jug", "Plates of the year"]
    assert [each["title"] for each in records(cards_of(*(f"<h3>{t}</h3>" for t in titles)))] == titles


def test_a_header_row_gives_names():
    row = "<div>{}</div><div>{}</div><div>{}</div>".format
    cards = cards_of(row("A1", "Leeds", "Ann"), row("B2", "", "Bo"), header=row("Code", "Town", "Owner"))
    assert records(cards)[1] == {"code": "B2", "town": None, "owner": "Bo"}


def test_a_badge_gets_a_column_and_state_classes_none():
    cards = titled(
        "<p class='stock in-stock first post-1'>In stock</p>",
        "<span class=badge>New</span><p class='stock out-of-stock post-2'>Sold out</p>",
        "<p class='stock in-stock last post-3'>In stock</p>",
    )
    assert table(cards) == {
        "badge": [None, "New", None],
        "availability": ["In stock", "Sold out", "In stock"],
    }


def test_equal_data_is_kept_and_a_control_waits_until_it_varies():
    rest = "<p class=city>Berlin</p><p>5 €</p><button class=state>{}</button>".format
    cards = titled(rest("Kaufen"), rest("Kaufen"), rest("Ausverkauft"))
    known = choose_columns(cards[:2])
    assert table(cards[:2]) == {"location": ["Berlin"] * 2, "price": ["5 €"] * 2}
    assert table(cards[2:], choose_columns(cards[2:], known))["state"] == ["Ausverkauft"]


def test_tags_are_a_list():
    tags = [["clay", "blue"], ["glass"], [], ["red", "clay", "big"]]
    cards = titled(
        *("<div>" + "".join(f"<a href='/t/{t}'>{t}</a>" for t in each) + "</div>" for each in tags)
    )
    assert list(table(cards).values()) == [[each or None for each in tags]]


def test_inline_markup_splits_no_text():
    cards = cards_of(
        "<h3><a href=/1><b>Mug</b> in blue</a></h3>"
        "<p>A <em>mug</em> that <a href=/k>our kiln</a> fired twice.</p>",
        "<h3><a href=/2>A <span class=hl>mug</span></a></h3><p>Holds a pint of tea and keeps it warm.</p>",
        "<h3><a href=/3><mark>Mug</mark></a></h3><p><a href=/j>Jo</a> throws each one of them by hand.</p>",
    )
    assert [[text for name, text in each.items() if name != "link"] for each in records(cards)] == [
        ["Mug in blue", "A mug that our kiln fired twice."],
        ["A mug", "Holds a pint of tea and keeps it warm."],
        ["Mug", "Jo throws each one of them by hand."],
    ]


def test_a_post_is_one_field():
    long = "The glaze crawled away from the rim in the second firing, and I cannot see why it did."
    bodies = [
        f"<p>{long}</p><p>Any ideas?</p>",
        f"<blockquote>{long}</blockquote>Dust.<br>Wipe it.",
        "Thanks",
    ]
    post = "<a class=author href='/u/{0}'>{0}</a><div class=message>{1}</div>".format
    found = records(cards_of(*map(post, ["ann", "bo", "ann"], bodies)))
    assert [each["text"] for each in found] == [f"{long} Any ideas?", f"{long} Dust. Wipe it.", "Thanks"]
    assert (found[1]["author"], found[1]["author_link"]) == ("bo", f"{SITE}/u/bo")


def test_attributes_give_a_cut_title_a_rating_and_a_date():
    cards = cards_of(
        "<p class='star-rating Three'></p><h3><a href=/1 title='A light in the attic'>"
        "A light in ...</a></h3><time datetime=2026-05-01T09:00>3 hours ago</time>",
        "<p class='star-rating One'></p><h3><a href=/2>Tides</a></h3>"
        "<time datetime=2026-04-02>2 April</time>",
    )
    assert [(each["title"], each["rating"], each["date"]) for each in records(cards)] == [
        ("A light in the attic", "3", "2026-05-01T09:00"),
        ("Tides", "1", "2 April"),
    ]
    assert to_rows([cards[1]], choose_columns(cards))[0].values[-1].datetime == "2026-04-02"


def test_generated_and_utility_classes_name_nothing():
    rest = "<p class='css-1x2y3z text-sm'>{}</p><p class='Card_maker__a8Xk2'>{}</p>".format
    assert list(table(titled(rest("ab", "Ann"), rest("cd", "Bo")))) == ["field_1", "maker"]


def test_a_sibling_first_seen_later_is_added_at_the_end():
    cards = titled("<span>2 beds</span>", "<span>3 beds</span>", "<span>New</span><span>4 beds</span>")
    columns = choose_columns(cards[2:], choose_columns(cards[:2]))
    assert table(cards, columns) == {"beds": ["2 beds", "3 beds", "4 beds"], "field_1": [None, None, "New"]}


def test_pieces_and_columns_survive_json():
    cards = titled("<span>2 beds</span><s>£5</s> £4", "<span>3 beds</span>")
    for kind, value in ((list[CardPieces], cards), (tuple[Column, ...], choose_columns(cards))):
        assert TypeAdapter(kind).validate_json(TypeAdapter(kind).dump_json(value)) == value


def test_limits_are_named(monkeypatch):
    with pytest.raises(PageError, match="more than 500 fields"):
        choose_columns(cards_of("".join(f"<x-{n}>a</x-{n}>" for n in range(501))))
    monkeypatch.setattr(cards_module, "MAX_LIST_CARDS", 2)
    with pytest.raises(PageError, match="more than 2 cards"):
        cards_of("a", "b", "c")


def shop():
    return titled(
        *(
            f"<p class=maker>Kiln {'ABC'[n]}</p><p class=size>Size: {n}0 cm</p>"
            f"<p>£{n}.50</p><button>Buy</button>"
            for n in range(3)
        )
    )


def test_columns_are_found_again_after_a_redesign():
    known = choose_columns(shop())
    cards = cards_of(
        *(
            f"<div>£{n}.99</div><div>Kiln {'ABCD'[n]}</div><a href='/p/{n}'>{name}</a>"
            f"<p class=stock>{n} left</p>"
            for n, name in enumerate(NAMES)
        )
    )
    columns = refind_columns(cards, known, records(shop()))
    assert list(records(cards, columns)[3].items()) == [
        ("title", "Deep green bowl"),
        ("link", f"{SITE}/p/3"),
        ("maker", "Kiln D"),
        ("size", None),
        ("price", "£3.99"),
        ("availability", "3 left"),
    ]
    assert choose_columns(cards, columns) == columns


def test_other_records_are_no_redesign():
    cards = cards_of(*(f"<a href='/news/{n}'>Story {n}</a><p>Kiln A</p><p>£{n}.50</p>" for n in range(3)))
    assert refind_columns(cards, choose_columns(shop()), records(shop())) is None


def test_seeds_name_columns():
    cards = shop()
    examples = [("name", " blue  MUG"), ("cost", "1.50"), ("maker", "Size: 20 cm"), ("action", "Buy")]
    examples += [("page", "/p/1"), ("colour", "Mauve")]
    columns, unmatched = name_columns(cards, choose_columns(cards), examples)
    assert list(records(cards, columns)[0]) == ["name", "page", "maker_2", "maker", "cost", "action"]
    assert unmatched == [("colour", "Mauve")]
    assert to_rows([cards[0]], columns)[0].key == f"{SITE}/p/0"
    assert choose_columns(cards, columns) == columns
