import codecs
import random

import pytest

from melva_core.document import decode
from melva_core.document.decode import decode_page, decode_sheet
from melva_core.errors import PageError


def decoded(body, header=None):
    return decode_page(body, header)


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Café", "utf-8"),
        ("Café", "cp1252"),
        ("£4", "cp1252"),
        ("5 °C ± 2, ½ µm", "cp1252"),
        ("Größe, Señor, l’été à 5 €", "cp1252"),
        ("Цена товара", "cp1251"),
        ("東京の人口", "shift_jis"),
        ("北京市人口", "gbk"),
    ],
)
def test_an_undeclared_encoding_is_detected(text, codec):
    assert decoded(f"<td>{text}</td>".encode(codec)) == f"<td>{text}</td>"


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("Prom odpływa z portu o świcie, a wraca późną nocą", "https://promy.example.pl/"),
        ("Příliš dlouhá cesta přes řeku končí večer", "http://privoz.example.cz:8080/a"),
    ],
)
def test_a_country_domain_tells_latin_encodings_apart(text, url):
    assert decode_page(text.encode("cp1250"), None, url) == text


@pytest.mark.parametrize(
    ("rule", "codec"),
    [("", "utf-8"), ("", "utf-16"), ('@charset "koi8-r";', "koi8-r"), ('@charset "utf-16";', "utf-8")],
)
def test_a_style_sheet_is_decoded_by_its_mark_its_rule_or_its_bytes(rule, codec):
    assert decode_sheet(f"{rule}.цена {{}}".encode(codec)) == f"{rule}.цена {{}}"


def test_the_mark_beats_the_header_which_beats_the_meta():
    body = "<meta charset=koi8-r>é".encode()
    assert decoded(codecs.BOM_UTF8 + body, "text/html; charset=gbk").endswith(">é")
    assert decoded(body, 'text/html; charset="UTF-8"').endswith(">é")
    assert decoded(body, "text/html; charset=nonsense").endswith("é".encode().decode("koi8-r"))
    assert decoded("<p>é".encode("utf-16")) == "<p>é"


@pytest.mark.parametrize(
    "body",
    [
        b"<meta charset=iso-8859-1>\x80",
        b'<META content="text/html; charset=latin1" HTTP-EQUIV="Content-Type">\x80',
        "<meta charset=utf-16>€".encode(),
        "<!-- <meta charset=gbk> -->€".encode(),
        '<meta name="about" content="charset=gbk">€'.encode(),
    ],
)
def test_a_meta_is_read_as_browsers_read_it(body):
    assert decoded(body).endswith(">€")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8 + b" \n", "empty"),
        (codecs.BOM_UTF8, "empty"),
        (b"%PDF-1.7 and so on", "binary"),
        (random.Random(0).randbytes(4096), "binary"),
    ],
    ids=range(5),
)
def test_what_is_no_page_is_refused(body, cause):
    with pytest.raises(PageError, match=cause):
        decoded(body)


def test_a_page_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decode, "MAX_PAGE_BYTES", 10)
    with pytest.raises(PageError, match="larger"):
        decoded(b"<p>eleven bytes")
