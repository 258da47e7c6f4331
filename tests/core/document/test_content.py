from dataclasses import replace

import pytest

from melva_core.document.content import read_content
from melva_core.document.page import Page


def cells(html, **options):
    document = Page("site", "https://a.test/", html.encode()).document
    return [read_content(document, cell, **options) for cell in document.root.iter("td")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (" a&nbsp;\n b ", "a b"),
        ("Ulla<wbr>po&shy;ol", "Ullapool"),
        ("<b>P</b>ort<br>Ellen<div>pier</div>2", "Port Ellen pier 2"),
        ("<span hidden>0012</span>12<script>x</script><noscript><b>Enable</b></noscript>", "12"),
        ("<i style='visibility:hidden'>0<b style='visibility:visible'>7</b>0</i>", "7"),
        ("12<sup><a href=#n>[1]</a></sup> kn", "12 kn"),
        ("12<sup>[<a href=#n>source needed</a>]</sup>", "12"),
        ("12<a href=#n><sup>3</sup></a>", "12"),
        ("12<a href=#n style='vertical-align:super'>3</a>", "12"),
        ("m<sup>2</sup> <a href=km>km<sup>2</sup></a>", "m2 km2"),
        ("<sup><a href=r>The annual report</a></sup>", "The annual report"),
        ("<img alt=Yes> <img alt=twice>", "Yes twice"),
        ("<img alt=Flag> Norway", "Norway"),
        ("<i class='fa fa-caret-down'></i> 0.40%", "↓ 0.40%"),
        ("<span><svg class='lucide-trending-up'></svg><b>3</b></span>", "↑ 3"),
        ("<img alt=->12", "- 12"),
        ("12.30 <i class='fa fa-caret-down'></i>", "12.30"),
        ("<i class='fa fa-caret-down'></i> -0.40", "-0.40"),
        ("<i class='fa fa-caret-down'></i> Bay 4", "Bay 4"),
        ("<button><i class='fa fa-caret-down'></i></button> 1042", "1042"),
        ("<select><option>a<option selected>b</select>", "b"),
        ("<details>x<summary>More</summary>y<p>z</details>", "More"),
        ("a<table><tr><td>b<td>c</table>d", "a b c d"),
    ],
)
def test_visible_text(html, text):
    assert cells(f"<table><td>{html}</table>")[0].text == text


@pytest.mark.parametrize("inner", ["", "style='visibility:hidden'", "style='font-size:0'"])
@pytest.mark.parametrize("outer", ["a href=x", "b", "i class=fa-check", "p hidden", "sup", "h2"])
def test_a_wrapped_text_reads_as_it_does_beside_an_empty_element(outer, inner):
    wrapped = f" <{outer}><span {inner}> 12 kn</span></{outer.split()[0]}> "
    alone, walked = cells(f"<table><td>{wrapped}<td>{wrapped}<wbr></table>")
    assert alone == replace(walked, elements=walked.elements - 1)


def test_counts_and_shares():
    [cell] = cells("<table><td><h2>ab</h2><a href=x>cd</a><br>efgh<img><input><input type=hidden></table>")
    assert (cell.bold_share, cell.link_share, cell.links) == (0.25, 0.25, ("https://a.test/x",))
    assert (cell.images, cell.controls, cell.breaks, cell.elements, cell.headings) == (1, 1, 2, 5, 1)
    assert cell.style.size == 24


@pytest.mark.parametrize("hiding", ["display:none", "visibility:hidden"])
def test_unhide_reveals_a_tab_but_not_what_is_hidden_inside_it(hiding):
    html = f"<div style={hiding}><table><tr><td>a<td><b hidden>0</b>b<td hidden>c<tr hidden><td>d</table>"
    assert [cell.text for cell in cells(html)] == ["", "", "", ""]
    assert [cell.text for cell in cells(html, unhide=True)] == ["a", "b", "", ""]


@pytest.mark.parametrize(("link", "text"), [("<link rel=stylesheet href=gone.css>", "7"), ("", "")])
def test_a_page_hidden_until_a_missing_sheet_loads_is_read(link, text):
    html = f"<style>main{{display:none}}</style>{link}<main><table><tr><td>7</table></main>"
    assert cells(html)[0].text == text


@pytest.mark.parametrize(
    ("html", "styled", "unstyled"),
    [
        ("<span class=sortkey>7002</span>105", "7002105", "7002; 105"),
        ("12<span class=badge>3</span>", "123", "12 3"),
        ("<i class=digit>1</i><i class=digit>2</i><i class=unit>m</i>", "12m", "1 2m"),
    ],
)
def test_digits_with_classes_stay_apart_if_a_sheet_is_missing(html, styled, unstyled):
    links = ("", "<link rel=stylesheet href=gone.css>")
    assert [cells(f"{link}<table><td>{html}</table>")[0].text for link in links] == [styled, unstyled]
