import pytest

from melva_core.document.page import Page
from melva_core.errors import UsageError
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.patterns.rules import SiteRules

# As written by the first release. Databases hold such texts, so this one is never to be edited.
STORED = (
    '{"format": 1, "rules": [{"relation": "height", "pattern": {"kind": "text", "path": {"steps": '
    '[{"tag": "p", "names": [], "nth": 0, "of": 0}, {"tag": "body", "names": [], "nth": 0, "of": 0}], '
    '"within": ""}, "anchor": null, "ordinal": 0, "cut": {"left": "Height: ", "right": "", "from_end": '
    'false, "split": ""}, "first": false}, "origin": "seed", "round": 0, "support": 2, "confidence": '
    '0.938, "template": 0, "page": null, "needs_digit": false, "longest": 0}, {"relation": "keeper", '
    '"pattern": {"kind": "element", "path": {"steps": [], "within": ""}, "anchor": {"how": "after", '
    '"label": "keeper", "reach": 1, "skip": 1, "distinct": true}, "ordinal": 0, "cut": null, "first": '
    'false}, "origin": "seed", "round": 0, "support": 2, "confidence": 0.936, "template": 0, "page": '
    'null, "needs_digit": false, "longest": 0}], "templates": [[["<body.>h1.", "<body.>p.", "<dl.>dd.", '
    '"<dl.>dt.", "keeper"]]], "labels": ["keeper"], "boilerplate": [], "subject": null}'
)


def values(html):
    doc = Page("site", "https://a.test/", html.encode()).document.text_index
    found = page_values(doc, SiteRules.from_json(STORED))
    return {relation: [value.text for value, _ in each] for relation, each in found.items()}


def test_stored_rules_are_written_again_as_they_were():
    assert SiteRules.from_json(STORED).to_json() == STORED


@pytest.mark.parametrize(
    "keeper", ["Marsh", "<b class=key>0</b>Marsh", "<img alt=Marsh>", "<p><img alt=Photo></p>Marsh"]
)
def test_stored_rules_find_their_values(keeper):
    html = (
        f"<style>.key{{display:none}}</style><h1>Neist</h1><p>Height: 19 m</p><dl><dt>Keeper<dd>{keeper}</dl>"
    )
    assert values(html) == {"height": ["19 m"], "keeper": ["Marsh"]}


def test_rules_of_a_later_format_are_refused():
    with pytest.raises(UsageError, match="newer version"):
        SiteRules.from_json(STORED.replace('"format": 1', '"format": 2'))
