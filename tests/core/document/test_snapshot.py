import json

from melva_core.document.content import read_content
from melva_core.document.page import Page


def test_a_snapshot_with_few_styles_is_read_with_those_that_its_elements_state():
    snapshot = {
        "format": 1,
        "properties": ["display", "font-weight"],
        "styles": [["block", "400"], ["inline", "700"]],
        "indices": [0, 1, 1],
        "xml": '<html>41<b style="opacity:0">7</b><b style="margin-left:1em;display:none">3</b></html>',
    }
    document = Page("site", "a.html", b"", snapshot=json.dumps(snapshot)).document
    assert read_content(document, document.root).text == "41 3"
