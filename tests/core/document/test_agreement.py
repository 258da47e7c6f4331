"""The static cascade against real Chromium, element by element."""

import random
from dataclasses import asdict, replace

import pytest

from melva_core.document.content import read_content
from melva_core.document.indents import indent_of
from melva_core.document.page import Page
from melva_core.settings import Settings
from tests.reading import render_pages

TABLE = """<table class=t id=fleet><caption>Fleet</caption><thead><tr><th>Ferry<th class=b>Port<tbody>
<tr class=a><td class="a b">Petrel <span class=b>one</span><td data-k=v><a href=x.html>Oban</a>
<tr><td style="color: teal"><b>Skua</b> <i>two</i><td class="md:x">9<sup><a href=#n>[1]</a></sup></table>"""
SHEETS = {
    "defaults": "",
    "specificity": "#fleet td{color:red} .t .a{color:blue;font-weight:600} td{font-style:italic!important}",
    "importance": "td{color:red!important} .a{color:blue} .A{display:none}",
    "structure": r"tr:nth-child(even)>td{background:#eee} td+td,[data-k]{text-align:right} .md\:x{color:red}"
    "td:not(.a,.b){font-size:80%} td:hover,td::before{display:none} a:link{text-decoration:none}",
    "shorthands": "td{font:italic bold 12pt/1.4 'Gill Sans',serif;border:1px solid;border-width:0 1px}"
    "th{background:url(a;b.png) rgba(0,0,255,.4);border-bottom:thin dotted} .b{font:inherit}",
    "media": "@media print{td{display:none}} @media (max-width:600px){th{display:none}}"
    "@media screen and (min-width:48em){td{color:red}} @media (900px<=width<1400px){th{color:blue}}"
    "@supports not (display:grid){.a{display:none}} @keyframes k{from{color:red}}",
    "layers": "@layer b,a;@layer a{td{color:red;font-size:9px!important}} td{font-style:italic}"
    "@layer b{#fleet td{color:blue;font-style:normal;font-size:20px!important}}",
    "variables": ":root{--c:#123;--w:var(--none,700);font-size:10px} .a{--c:hsl(120 100% 25%)}"
    "td{color:var(--c);font-weight:var(--w);font-size:1.4rem} th{--x:var(--x);color:var(--x)}",
    "nesting": ".t{color:red;.b{font-weight:bold} &>tbody{text-align:center}}",
    "visibility": ".a{visibility:hidden} span{visibility:visible;float:left} thead{display:none}"
    "td{display:flex}",
    "unseen": "span{opacity:0} i{text-decoration:line-through} caption{opacity:0}"
    "b{position:absolute;clip:rect(1px,1px,1px,1px)} .a .a+td,thead tr{text-decoration:line-through}",
    "room": "span{margin:0 .5em 0 1px} i{padding-inline-start:1rem} b{margin-right:2px;padding:0 3px}"
    "td{padding:0 9px} .a .a{padding-left:2em;margin-left:5em}",
    "sums": ":root{--s:4px} span{margin-left:calc(var(--s)*2)} i{padding-left:max(1px,(1em + 2px)/3)}",
    "other browsers": ".a,.b:-moz-focusring{display:none} @media not all and (min-resolution:.001dpcm){"
    "th{display:none}} @media not (-ms-high-contrast:none){td{color:red}}",
    "off screen": "span{position:absolute;left:-9999px} i{position:absolute;opacity:0}",
    "boxes": "b{display:inline-block} i{position:relative} span{border-left:1px solid}",
    "faults": "/* td{color:red} */ td{color:blue;color:nonsense;;*display:none} .a{content:'}';font-size:2em",
}
LEGACY = """<body text=#333333 link=green bgcolor=ivory><center>
<b><font size=+2 color=ff0000 face="Verdana,Arial">
<table border=1 bgcolor=chucknorris><tr align=right bgcolor=#ccc><th>a<td align=center>b
<td><font size=1>c</font>
<tr><th><a href=x>d</a><td><table border=0><td><u>e</u></table><td><h3>f</h3><small>g</small>
</table></font></b>
</center><details><summary>h</summary><p>i</details><dialog>j</dialog><p hidden>k<template><td>l</template>"""
LINKED = (
    "<link rel=stylesheet href=../a.css><style>th{color:red}</style><style media=print>*{color:red}</style>"
)
LINKED_SHEETS = (
    ("/a.css", b"@import 'b.css'; th,td{color:blue}"),
    ("/b.css", b"td{color:red;font-size:9px}"),
)

PAGES = {name: f"<!doctype html><style>{css}</style>{TABLE}" for name, css in SHEETS.items()}
PAGES |= {"quirks": LEGACY, "legacy": f"<!doctype html>{LEGACY}", "linked": LINKED + TABLE}
SIGNS = r"""<meta charset=utf-8><style>.loss::before,b.x{content:"\2212"}
td>.down:before{color:red;content:'▼'} .note::before{content:"No. "}</style>
<table><td class=loss>0.40<td class=loss><b>$7</b><td><span class=down> 1.1%</span><td>0.10
<td class=loss>Oban<td class=note>12</table><p class=loss>4</p>"""

# Ways to set two numbers apart, or to seem to.
BETWEEN = (
    *(
        "",
        "color:gray",
        "margin-left:1px",
        "margin-left:calc(var(--gap)*2)",
        "padding-right:clamp(6px,1vw,9px)",
    ),
    *(
        "display:inline-block;width:3em",
        "display:inline-flex;min-width:40px",
        "border-left:2px solid;padding:0 3px",
    ),
    *("position:relative;left:1em", "float:right", "margin-inline:1lh", "margin-left:5cqw", "display:block"),
    *("position:absolute;opacity:0", "display:none", "display:contents", "position:absolute;left:90px"),
)


def paired_numbers(count):
    draw = random.Random(18)
    rules = "".join(f".s{n}{{{rule}}}" for n, rule in enumerate(BETWEEN)) + '.t::after{content:" / "}'
    names = [*(f"s{n}" for n in range(len(BETWEEN))), "t"]
    cells = (
        f"<tr><td><span class={draw.choice(names)}>41</span><span class={draw.choice(names)}>27</span>"
        for _ in range(count)
    )
    return f"<!doctype html><style>:root{{--gap:4px}}{rules}</style><table width=400>{''.join(cells)}</table>"


PARTS = """<table><td><progress value=7 max=9>7</progress>12<td><x-n><template shadowrootmode=open><style>
i{display:none}</style>now <slot name=now></slot><i>!</i></template><b slot=old>9</b><b slot=now>5</b></x-n>
<td><i>3</i><td><!--$?--><template id=B:0></template>Loading<!--/$--></table><div hidden id=S:0>24</div>
<script>function $RC(a,b){a=document.getElementById(a);b=document.getElementById(b);a.nextSibling.remove();
a.replaceWith(...b.childNodes)};$RC("B:0","S:0")</script>"""


@pytest.fixture(scope="module")
def rendered():
    markup = PAGES | {"signs": SIGNS, "parts": PARTS, "numbers": paired_numbers(150)}
    pages = [Page(name, "/site/p.html", html.encode(), None, LINKED_SHEETS) for name, html in markup.items()]
    return {page.site: page for page, _ in render_pages(pages, Settings(render="always"))}


def described(page):
    document = page.document
    for element in document.root.find("body").iter():
        style = document.style(element)
        content = replace(read_content(document, element), style=None)
        # A browser's own margins and padding are the same in every row, so the cascade leaves them out.
        style = replace(style, size=round(style.size, 1), inset=0)
        yield element.tag, asdict(style), content


@pytest.mark.parametrize("name", PAGES)
def test_static_styles_and_content_are_chromiums(rendered, name):
    page = rendered[name]
    assert page.snapshot is not None
    for static, drawn in zip(described(replace(page, snapshot=None)), described(page), strict=True):
        assert static == drawn


def test_indents_are_chromiums(rendered):
    for page in (rendered["room"], replace(rendered["room"], snapshot=None)):
        document = page.document
        assert [indent_of(document, cell) for cell in document.root.iter("td")] == [32, 9, 12, 9]


def test_a_sign_that_css_draws_before_a_figure_is_read(rendered):
    for page in (rendered["signs"], replace(rendered["signs"], snapshot=None)):
        document = page.document
        texts = [read_content(document, cell).text for cell in document.root.iter("td", "p")]
        assert texts == ["−0.40", "−$7", "▼1.1%", "0.10", "Oban", "12", "4"]


def cell_texts(page):
    return [read_content(page.document, cell).text for cell in page.document.root.iter("td")]


def test_content_stands_where_chromium_draws_it(rendered):
    for page in (rendered["parts"], replace(rendered["parts"], snapshot=None)):
        assert cell_texts(page) == ["12", "now 5", "3", "24"]


def test_numbers_that_chromium_sets_apart_never_run_into_one(rendered):
    page = rendered["numbers"]
    drawn, static = cell_texts(page), cell_texts(replace(page, snapshot=None))
    assert {"4127", "41 27", "41", "27"} <= set(drawn)
    assert [pair for pair in zip(static, drawn, strict=True) if pair[0] not in (pair[1], "41 27")] == []
