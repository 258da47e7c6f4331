"""From markup to typed column: a number comes out as the one that a reader sees, or stays text."""

import random
from decimal import Decimal

import pytest

from melva_core.document.content import read_content
from melva_core.document.page import Page

# By language: the marks for thousands and decimals, and how a price is written.
WAYS = {
    "en": (",", ".", "${}"),
    "de": (".", ",", "{} €"),
    "fr": ("\u202f", ",", "{} €"),
    "ja": (",", ".", "¥{}"),
}
# `n` is the number, and `other` one that must not run into it.
NOTED = ["{n}", "{n}<sup>b</sup>", "{n}<sup>({digit})</sup>", "{n}<sup><a href=#n>{digit}</a></sup>"]
UNSEEN = [
    "<s>{other}</s>{n}",
    "{n} <del>{other}</del>",
    "<span style='text-decoration:line-through'>{other}</span><b>{n}</b>",
    "<span hidden>{other}</span>{n}",
    "<span style='font-size:0'>{other}</span>{n}",
    "<span style='clip-path:inset(50%)'>{n}</span><span aria-hidden=true>{n}</span>",
    "<input value='{n}'>",
]
MARKED = [
    "{n}<sup>{digit}</sup>",
    "{n}<sup>m</sup>",
    "{n}<sup>*</sup>",
    "<sup>{digit}</sup>{n}",
    "{n}<span style='vertical-align:super'>{digit}</span>",
    "{n}<span style='position:relative;top:-4px;font-size:70%'>{digit}</span>",
    "<span style='position:relative;top:-4px;font-size:70%'>{digit}</span>{n}",
]
TWO_NUMBERS = [
    "{n}<br>{other}",
    "<p>{n}<p>{other}",
    "<ul><li>{n}<li>{other}</ul>",
    "<div style='display:flex'><b>{n}</b><b>{other}</b></div>",
    "{n}<span style='margin-left:8px'>{other}</span>",
    "{n} <span style='padding:0 6px'>{other}</span>",
    "{n}<input value='{other}'>",
]


def column(draw, language, forms):
    """Gives the texts of a column in these forms, and the number that each means; None if it holds two."""
    thousands, point, price = WAYS[language]
    places, frame = draw.choice([0, 0, 1, 2]), draw.choice(["{}", price])

    def written(number):
        return frame.format(f"{number:,}".translate({ord(","): thousands, ord("."): point}))

    cells, meant = [], []
    for _ in range(draw.choice([3, 12])):
        number, other = (Decimal(draw.randrange(11, 10 ** draw.randint(2, 6))).scaleb(-places) for _ in "ab")
        form, n = draw.choice(forms), written(number)
        if places == 2 and frame == price and form in UNSEEN[:4]:
            n = frame.format(f"{int(number):,}".replace(",", thousands) + f"<sup>{str(number)[-2:]}</sup>")
        cells.append(form.format(n=n, other=written(other), digit=draw.randint(1, 9)))
        meant.append(None if form in TWO_NUMBERS else number)
    html = f"<meta charset=utf-8><table><td>{'<td>'.join(cells)}</table><p><sup>b</sup> A guess."
    document = Page("site", "a.html", html.encode()).document
    return [read_content(document, cell).text for cell in document.root.iter("td")], meant


def amounts(values):
    return [value[0] if isinstance(value, tuple) else value for value in values]


@pytest.mark.parametrize("language", WAYS)
def test_what_a_reader_passes_over_leaves_the_number(read, language):
    draw = random.Random(language)
    for _ in range(6):
        texts, meant = column(draw, language, NOTED + UNSEEN)
        assert amounts(read(texts, language)[1]) == meant, texts


@pytest.mark.parametrize("language", WAYS)
def test_a_number_is_typed_right_or_left_as_text(read, language):
    draw = random.Random(language)
    for form in MARKED + TWO_NUMBERS:
        texts, meant = column(draw, language, [form, *draw.choice([[], NOTED, NOTED * 4])])
        for text, value, number in zip(texts, amounts(read(texts, language)[1]), meant, strict=True):
            assert value in (number, text, None), texts
