import pytest

from melva_core.document.content import read_content
from melva_core.document.page import Page


def read(html):
    body = f"<table><tr><td>{html}</table><p><sup>b</sup> A guess.<p><sup>12</sup> Another."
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
        ("21<sup>50€</sup>", "21,50€"),
        ("21<sup>50 €</sup>", "21,50 €"),
        ("3<sup>1</sup>/<sub>8</sub>", "3 1/8"),
        ("41<span style='vertical-align:super'>203</span>", "41^203"),
        ("41<sup>b</sup>", "41"),
        ("41<sup>(12)</sup>", "41"),
        ("41<br>203", "41; 203"),
        ("41<b style='margin:0 1em'>203</b>", "41; 203"),
        ("<s>41</s><b style='opacity:0'>4</b><b style='font-size:0'>1</b>203", "203"),
        ("4<sup>th</sup>", "4th"),
        ("<math><msup><mn>2</mn><mn>8</mn></msup></math>", "2^8"),
        ("<math><mn>1</mn><mfrac><mn>2</mn><mn>3</mn></mfrac></math>", "1 2/3"),
        ("<ruby>山<rt>やま</rt></ruby>", "山"),
        ("<b style='position:absolute;clip:rect(0 0 0 0)'>7 kg</b><b aria-hidden=true>7</b>", "7 kg"),
        ("<input type=checkbox checked>", "✓"),
        ("<input value=17>", "17"),
        ("<i class='bi bi-x-circle'></i>", "✗"),
        ("$<input value=3>", "$ 3"),
        ("12<input value=345>kg", "12; 345 kg"),
        ("<i class='fa fa-times'></i>Parking", "✗ Parking"),
        ("<input type=checkbox disabled> Parking", "✗ Parking"),
        ("<input type=checkbox> Parking", "Parking"),
        ("Oban <a href=drop><i class='fa fa-times'></i></a><i title=Help></i>", "Oban"),
        ("<i class='fa fa-check'></i><b style='clip-path:inset(50%)'>Yes</b>", "Yes"),
        ("<b style='clip-path:inset(50%)'>7 kg</b><b aria-hidden=true>7</b>", "7 kg"),
        ("<b style='clip-path:polygon(0 0,0 0,0 0)'>7 kg</b><b aria-hidden=true>7</b>", "7 kg"),
        ("<b style='clip-path:inset(5%)'>7 kg</b> <b aria-hidden=true>7</b>", "7 kg 7"),
        ("<i class='fas fa-circle-xmark'></i>", "✗"),
        ("<i class=material-icons style='font-family:Material Icons'>done</i>", "✓"),
        ("1 299<sup>95</sup> €", "1 299,95 €"),
        ("$41<sup>12</sup>", "$41^12"),
        ("<small>2</small>41", "2 41"),
        ("$19<small>99</small>", "$19.99"),
        ("$19<small>.99</small>", "$19.99"),
    ],
)
def test_text_as_a_reader_sees_it(html, text):
    assert read(html) == text


@pytest.mark.parametrize("margin", ["calc(1px) 2px", "url(a)", "calc('(' + 1px)", "calc(1px / 0)"])
def test_a_margin_that_cannot_be_computed_sets_numbers_apart(margin):
    assert read(f'41<span style="margin-left:{margin}">27</span>') == "41 27"
