import pickle

import pytest

from melva_core.analysis.anchors import Anchor
from melva_core.analysis.spans import ELEMENT
from melva_core.document.content import read_content
from melva_core.document.page import Page
from melva_core.extract.triples.patterns.pattern import Pattern

STYLE = ".off{display:none} .unseen{visibility:hidden} .box{display:block} .up{vertical-align:super}"


def page_of(html):
    return Page("site", "https://a.test/", f"<!doctype html><style>{STYLE}</style>{html}".encode())


@pytest.mark.parametrize("tab", ["", "off"])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span class=off>0012</span>12", "12"),
        ("1<div class=off> sort key </div>2", "12"),
        ("1 <span class=off>key</span>2", "1 2"),
        ("1<span class=unseen>0 </span>2", "12"),
        ("12<sup><a href=#n>[1]</a></sup> kn", "12 kn"),
        ("12<a href=#n><sup>3</sup></a>", "12"),
        ("12<a href=#n class=up>3</a>", "12"),
        ("m<sup>2</sup>", "m2"),
        ("<select><option>S<option selected>M</select>", "M"),
        ("Size<select><option>S</select>only", "Size S only"),
        ("<img alt=Yes> <img alt=twice><img class=off alt=No>", "Yes twice"),
        ("<span class=off>1</span><img alt=Yes>", "Yes"),
        ("<img alt=Flag> Norway", "Norway"),
        ("<svg><title>Tick</title></svg>", "Tick"),
        ("<span class=box>200</span><span class=box>300</span>", "200; 300"),
        ("<span style=display:flex><b>200</b><i>g</i></span>", "200 g"),
        ("<div style=display:inline>P</div><i>ear</i>", "Pear"),
        ("Ulla<wbr>po&shy;ol<br>pier", "Ullapool pier"),
        ("<details>x<summary>More</summary>y<p>z</details>", "More"),
        ("<video>No video</video>Clip<script>x</script>", "Clip"),
    ],
)
def test_an_element_reads_the_same_as_a_cell_and_as_a_triples_value(html, text, tab):
    document = page_of(f"<div class='{tab}'><table><tr><th>Label<td>{html}</table></div>").document
    [cell] = document.root.iter("td")
    pattern = Pattern(ELEMENT, anchor=Anchor("after", "label", reach=1, skip=1))
    assert read_content(document, cell, unhide=True).text == text
    assert [found.text for found in pattern.find(document.text_index)] == [text]


def test_an_image_between_a_label_and_its_value_is_passed_over():
    doc = page_of("<table><tr><th>Label<td><img alt=arrow><td>12</table>").document.text_index
    pattern = Pattern(ELEMENT, anchor=Anchor("after", "label", reach=1, skip=2))
    assert [found.text for found in pattern.find(doc)] == ["12"]


def test_hidden_text_and_the_title_are_kept_and_flagged():
    doc = page_of("<title>Lights</title><p>Shown<p class=off>Tab<p class=unseen>Unseen").document.text_index
    hidden = {each.text: doc.nodes[each.node].hidden for each in doc.text_nodes}
    assert hidden == {"Lights": True, "Shown": False, "Tab": True, "Unseen": True}


def test_lines_go_by_the_markup_whatever_the_styles():
    doc = page_of("<p>a<span class=box>b</span><br>c<li style=display:inline>d").document.text_index
    assert [each.text for each in doc.text_nodes if each.starts_line] == ["a", "c", "d"]


def test_the_index_is_built_once_and_can_be_pickled():
    page = page_of('<script type=application/ld+json>{"@type": "Book", "price": 9.90}</script><p>a')
    doc = page.document.text_index
    assert doc is page.document.text_index
    assert doc.data == [("Book.price", "9.90", doc.by_tag["script"][0])]
    assert pickle.loads(pickle.dumps(doc)) == doc
