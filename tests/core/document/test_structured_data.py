import json

import pytest

from melva_core import limits
from melva_core.document.page import Page
from melva_core.document.structured_data import Number, leaf_values, read_nodes


def root_of(*blocks):
    texts = (block if isinstance(block, str) else json.dumps(block) for block in blocks)
    html = "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)
    return Page("shop", "a.html", f"{html}<p>Kettle".encode()).document.root


def values(*blocks):
    return [(value.path, value.text) for value in leaf_values(read_nodes(root_of(*blocks), "-", None))]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("/p?id=1&region=eu&copy=2&notes", ["/p?id=1&region=eu&copy=2&notes"]),
        ("Salt &amp; pepper&#39;s &copy 2031", ["Salt & pepper's © 2031"]),
        ({"@list": ["boil", {"@value": "pour"}]}, ["boil", "pour"]),
        ({"@set": [["a"], "b"]}, ["a", "b"]),
        ([True, False, None], ["true", "false"]),
    ],
)
def test_values_are_read_as_meant(written, read):
    assert values({"@type": "Recipe", "x": written}) == [("Recipe.x", text) for text in read]


def test_properties_beside_a_graph_are_kept():
    block = {"@type": "Dataset", "name": "Tides", "@graph": [{"@type": "Place", "name": "Oban"}]}
    assert values(block) == [("Dataset.name", "Tides"), ("Place.name", "Oban")]


def test_references_are_followed_at_any_depth_and_across_scripts_but_not_in_circles():
    product = {"@type": "Product", "@id": "#p", "name": "Kettle", "offers": {"seller": {"@id": "#s"}}}
    page = {"@type": "WebPage", "publisher": {"@id": "#s", "name": "Hob", "sells": {"@id": "#p"}}}
    of_product = [pair for pair in values(product, page) if pair[0].startswith("Product")]
    assert of_product == [("Product.name", "Kettle"), ("Product.offers.seller.name", "Hob")]


def test_what_a_node_says_itself_comes_before_what_is_said_of_it_elsewhere():
    book = {"@type": "Book", "author": {"@id": "#a", "name": "A. Reid"}}
    found = values(book, {"@type": "Person", "@id": "#a", "name": "Ann Reid", "born": 1970})
    assert {pair for pair in found if pair[0].startswith("Book")} == {
        ("Book.author.name", "A. Reid"),
        ("Book.author.born", "1970"),
    }


def test_nodes_keep_their_types_and_numbers_and_are_linked():
    (product, _), (offer, _) = read_nodes(
        root_of(
            '{"@type": ["Product", "Book"], "@id": "#p", "sku": "007", "offers": {"@id": "#o"}}',
            '{"@type": "Offer", "@id": "#o", "price": 9.90, "item": {"@id": "#p"}}',
        ),
        "-",
        None,
    )
    [offered] = product.properties["offers"]
    [price], [sku] = offered.properties["price"], offer.properties["item"][0].properties["sku"]
    assert (product.types, offered.types, price, sku) == (("Product", "Book"), ("Offer",), "9.90", "007")
    assert (isinstance(price, Number), isinstance(sku, Number)) == (True, False)


def test_references_and_nesting_are_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_LD_VALUES", 100)
    everyone = [{"@id": f"#{n}"} for n in range(30)]
    assert 930 <= len(values([each | {"name": "x", "knows": everyone} for each in everyone])) <= 1030
    assert values('{"name": "x", "a":' + '{"a":' * 600 + "1" + "}" * 601) == [("Thing.name", "x")]
