import pytest
from lxml import html

from melva_core import limits
from melva_core.document.embedded_data import json_of_scripts
from melva_core.document.structured_data import Number


def values(*scripts):
    elements = html.document_fromstring("".join(scripts)).iter("script")
    return [value for _, value in json_of_scripts((e, e.get("type", ""), e.text or "") for e in elements)]


@pytest.mark.parametrize(
    "script",
    [
        '<script id="__NEXT_DATA__" type="application/json">{"name": "Jo\'s"}</script>',
        '<script type="application/json"><!--{"name": "Jo\'s"}--></script>',
        '<script type="application/json">{&quot;name&quot;: &quot;Jo&#39;s&quot;}</script>',
        '<script>window.__STATE__ = {"name": "Jo\'s"}; start();</script>',
        '<script type="text/javascript">layer.push({ "name": "Jo\'s" })</script>',
        '<script>var shop = {open: true, item: {"name": "Jo\'s"}}</script>',
        '<script>var shop = {"gone": undefined, "item": {"name": "Jo\'s"}}</script>',
        r"""<script>state = JSON.parse("{\"name\": \"Jo's\"}")</script>""",
        r"""<script>state = JSON.parse('{"name": \x22Jo\'s\u0022}')</script>""",
    ],
)
def test_the_ways_to_embed_json(script):
    assert values(script) == [{"name": "Jo's"}]


def test_numbers_stay_as_written():
    [[first]] = values('<script>rows = [{"price": 9.90, "weight": NaN}]</script>')
    assert first == {"price": "9.90", "weight": None}
    assert isinstance(first["price"], Number)


def test_json_ld_templates_and_broken_json_are_left_out():
    assert not values(
        '<script type="application/ld+json">{"a": 1}</script>',
        '<script type="text/template">a = {"a": 1}</script>',
        '<script type="application/json">{"a": </script>',
        f'<script type="application/json">{"[" * 200_000}</script>',
        "<script>JSON.parse('{</script>",
    )


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMBEDDED_CHARS", 40)
    monkeypatch.setattr(limits, "MAX_EMBEDDED_FAILURES", 2)
    assert values(f'<script>a = {{"a": "{"x" * 40}"}}</script>', '<script>b = {"b": 1}</script>') == [
        {"b": "1"}
    ]
    assert not values('<script>a={"a":x};b={"b":x};c={"c":1}</script>')
