"""Which field is proposed for a text, and what it reads on the other samples."""

import pytest

from melva_core.document.page import Page
from melva_core.report.column_order import by_worth
from melva_core.report.marking import marks
from melva_core.report.pointing import Pointer, SampleCard

PROSE = "It pours well and keeps warm for an hour, which is more than the last one did. " * 3


def document(body):
    return Page("s", "http://127.0.0.1/", f"<!doctype html><body>{body}".encode()).document


def proposed(samples, of, text):
    """The field's name and place, and what it reads on each sample."""
    pointer = Pointer(samples, of)
    [run] = (run for run in samples[0].runs if run.text.endswith(text))
    place = pointer.place_of(samples[0], run)
    reads = [next(iter(pointer.values(place, sample)), None) for sample in samples]
    return pointer.name_of(samples[0], run, place, ["title"]), " ".join(filter(None, place)), reads


def on_cards(text, *cards):
    page = document("".join(f"<article><h3>Mug {n}</h3>{card}</article>" for n, card in enumerate(cards)))
    return proposed([SampleCard(page, (at,)) for at in page.text_index.by_tag["article"]], "card", text)


@pytest.mark.parametrize(
    ("markup", "name", "place"),
    [
        ('<span class="css-1x9kq2 mt-2 glaze">{}</span>', "glaze", ".glaze"),
        ('<span class="sc-bdVaJa" itemprop="color">{}</span>', "color", "[itemprop='color']"),
        ('<span class="Card_glaze__x8Kp2">{}</span>', "glaze", "[class*='Card_glaze']"),
        ('<p class="glaze"><span>{}</span></p><p><span>New</span></p>', "glaze", ".glaze span"),
        ('<span class="text-sm">{}</span><span>New</span>', "my_field", ".text-sm"),
        ('<p><i class="icon-drop"></i><span>{}</span></p><p>New</p>', "my_field", ".icon-drop + span"),
        ('<p><i class="icon-drop"></i> {}</p><p>New</p>', "my_field", "p:has(> .icon-drop)"),
        ("<p>New</p><p>{}</p><p>Old</p>", "my_field", ":scope > p:nth-of-type(2)"),
        ('<span class="title">{}</span>', "title_2", ".title"),
        (
            '<p class="fact">Glaze (raw): {}</p><p class="fact">Clay: red</p>',
            "glaze_raw",
            r".fact Glaze \(raw\):\s*(.+)",
        ),
        ('<p class="fact"><span class="key">Glaze:</span> {}</p>', "glaze", r".fact Glaze:\s*(.+)"),
        (
            '<p class="meta"><a href="/a">Ann</a> {}</p>',
            "my_field",
            ".//*[contains(@class, 'meta')]/text()[normalize-space()][1]",
        ),
    ],
)
def test_names_come_before_looks_and_positions(markup, name, place):
    glazes = ["Ash", "Moss", "Rust"]
    assert on_cards("Ash", *map(markup.format, glazes)) == (name, place, glazes)


def test_a_class_of_one_card_alone_is_passed_over():
    cards = [f'<span class="{glaze.lower()} finish">{glaze}</span>' for glaze in ("Ash", "Moss", "Rust")]
    assert on_cards("Ash", *cards)[1:] == (".finish", ["Ash", "Moss", "Rust"])


def test_a_struck_price_can_be_read():
    cards = [f"<p><del>£{n}.00</del> <b>£3.00</b></p>" for n in (5, 6)]
    assert on_cards("£5.00", *cards)[2] == ["£5.00", "£6.00"]


def test_a_line_of_a_post_gives_all_the_post():
    cards = [f'<div class="post">{word}<br>{PROSE}</div>' for word in ("Hello", "Thanks")]
    assert on_cards("Hello", *cards)[1:] == (
        ".post",
        [f"{word} {PROSE.strip()}" for word in ("Hello", "Thanks")],
    )


def test_a_card_may_be_several_siblings():
    page = document("<dl><dt>Ash</dt><dd>Grey</dd><dt>Moss</dt><dd>Green</dd></dl>")
    tags = page.text_index.by_tag
    samples = [SampleCard(page, card) for card in zip(tags["dt"], tags["dd"], strict=True)]
    assert proposed(samples, "card", "Grey")[2] == ["Grey", "Green"]


@pytest.mark.parametrize(
    "frame", [("<dl>", "<dt>{}</dt><dd>{}</dd>"), ("<table>", "<tr><td>{}</td><td>{}</td></tr>")]
)
def test_a_fact_is_found_by_its_label_wherever_it_stands(frame):
    facts = [
        [("Clay", "Red"), ("Glaze", "Ash")],
        [("Glaze", "Moss"), ("Clay", "Buff")],
        [("Clay", "White"), ("Height", "9 cm")],
    ]
    pages = [document(frame[0] + "".join(frame[1].format(*pair) for pair in pairs)) for pairs in facts]
    name, _, reads = proposed([SampleCard(page, (0,)) for page in pages], "item", "Ash")
    assert (name, reads) == ("glaze", ["Ash", "Moss", None])


@pytest.mark.parametrize("label", ["Type d'émail\xa0:", '6" cup:', "Potter's 6\" cup:", "a::b //c [/d]:"])
def test_any_label_can_be_asked_for(label):
    fact, other = f"<dt>{label}</dt><dd>{{}}</dd>", "<dt>Clay</dt><dd>Red</dd>"
    cards = [f"<dl>{other}{fact.format('Ash')}</dl>", f"<dl>{fact.format('Moss')}{other}</dl>"]
    assert on_cards("Ash", *cards)[2] == ["Ash", "Moss"]


def test_a_text_is_marked_by_the_value_that_it_is_or_is_part_of():
    texts = ["Ash mug", "Ash", "Holds: 350 ml", "It pours", "well", "5", "Add"]
    values = [("brand", "Ash"), ("title", "Ash mug"), ("holds", "350 ml"), ("text", "It pours well")]
    found = marks(texts, values, is_page=False)
    assert {n: mark.column for n, mark in found.items()} == {
        0: "title",
        1: "brand",
        2: "holds",
        3: "text",
        4: "text",
    }


def test_a_small_part_of_a_page_s_text_is_no_value():
    assert marks(["Delivery takes 5 days or more"], [("rating", "5")], is_page=True) == {}


def test_columns_that_matter_come_first():
    names = [
        "link",
        "image",
        "badge",
        "badge_link",
        "title",
        "fee",
        "date",
        "date_utc",
        "price",
        "price_currency",
    ]
    assert by_worth(names, ["fee"])[:6] == ["title", "price", "price_currency", "fee", "date", "badge"]
    assert by_worth(["port", "port_link", "berths"]) == ["port", "berths", "port_link"]
    assert by_worth(["field_1", "likes", "author"]) == ["likes", "author", "field_1"]
