import random

import pytest

from melva_core.document.content import read_content
from melva_core.document.page import Page


def read(html):
    body = f"<table><tr><td>{html}</table><p><sup>b</sup> A guess."
    document = Page("site", "https://a.test/", body.encode()).document
    text = read_content(document, next(document.root.iter("td"))).text
    index = document.text_index
    cell = index.nodes[index.by_tag["td"][0]]
    assert index.text(cell.start, cell.end) == text
    return text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("1.299<sup>95</sup> €", "1.299,95 €"),
        ("3<sup>1</sup>/<sub>8</sub>", "3 1/8"),
        ("4<sup>th</sup>", "4th"),
        ("<math><msup><mn>2</mn><mn>8</mn></msup></math>", "2^8"),
        ("<math><mn>1</mn><mfrac><mn>2</mn><mn>3</mn></mfrac></math>", "1 2/3"),
        ("<ruby>山<rt>やま</rt></ruby>", "山"),
        ("<b style='position:absolute;clip:rect(0 0 0 0)'>7 kg</b><b aria-hidden=true>7</b>", "7 kg"),
        ("<input type=checkbox checked>", "✓"),
        ("<input value=17>", "17"),
        ("<i class='bi bi-x-circle'></i>", "✗"),
    ],
)
def test_text_as_a_reader_sees_it(html, text):
    assert read(html) == text


def test_two_numbers_never_run_into_one():
    draw = random.Random(1).randrange
    for _ in range(20):
        a, b, cents = draw(11, 999), draw(100, 999), draw(10, 99)
        for html, text in {
            f"${a}<sup>{cents}</sup>": f"${a}.{cents}",
            f"{a}<span style='vertical-align:super'>{b}</span>": f"{a}^{b}",
            f"{a}<sup>b</sup>": f"{a}",
            f"{a}<sup>({cents})</sup>": f"{a}",
            f"{a}<br>{b}": f"{a}; {b}",
            f"<ul><li>{a}<li>{b}</ul>": f"{a}; {b}",
            f"{a}<b style='margin:0 1em'>{b}</b>": f"{a}; {b}",
            f"<s>{a}</s>{b}": f"{b}",
            f"<b style='opacity:0'>{a}</b><b style='font-size:0'>{a}</b>{b}": f"{b}",
        }.items():
            assert read(html) == text
