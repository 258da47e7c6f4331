import json

import pytest

from melva_core.extract.items.read import read_item
from tests.core.extract.items.products.shop_pages import BUY, cards, document, mug, shown, stated, values


def offer(price="4.50", **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "GBP", **more}


def test_metadata_alone():
    assert stated({"sku": "M07", "offers": offer(availability="https://schema.org/InStock")}) == {
        "type": "Product",
        "title": "Blue mug",
        "price": "4.50",
        "currency": "GBP",
        "sku": "M07",
        "availability": "InStock",
    }


@pytest.mark.parametrize(
    ("offers", "price"),
    [
        (offer(4.5), "4.5"),
        (offer("£1,249.50"), "1249.50"),
        (offer("1.249,50"), "1249.50"),
        (offer("4,50"), "4.50"),
        (offer("0.00"), None),
        (offer("on request"), None),
        ([offer("9.00"), offer("4.50")], "4.50"),
        ([offer("3.00"), offer("4.50", url="/blue-mug")], "4.50"),
        ([offer("3.00", availability="OutOfStock"), offer("4.50", availability="InStock")], "4.50"),
        ({"@type": "AggregateOffer", "lowPrice": "4.50", "highPrice": "9.00"}, "4.50"),
        (
            {"priceSpecification": [{"price": "6", "priceType": "StrikethroughPrice"}, {"price": "4.50"}]},
            "4.50",
        ),
    ],
)
def test_offers_as_sites_write_them(offers, price):
    assert stated({"offers": offers}).get("price") == price


@pytest.mark.parametrize(
    ("in_metadata", "details"),
    [
        ("6.00", "<p>£4.50</p>"),
        ("6.00", "<p><s>£6.00</s> £4.50</p>"),
        ("6.00", '<p class="price">£6.00</p><p class="sale-price">£4.50</p>'),
        ("3.75", "<p>£4.50 inc VAT</p><p>£3.75 ex VAT</p>"),
        ("450", '<p class="price">£4.50</p>'),
        ("4.50", "<p>Free delivery over £50</p>"),
        ("4.50", cards()),
        ("4.50", "<ul><li>Small <b>£3.00</b></li><li>Large <b>£4.50</b></li></ul>"),
        ("4.50", '<p class="price">£4.50</p><p class="price">Members pay £4.00</p>'),
        ("4.50", '<p class="price">£4.50</p><p>Matching saucer <b class="offer-price">£2.00</b></p>'),
    ],
)
def test_the_shown_price_wins_and_no_other_amount_does(in_metadata, details):
    assert stated({"offers": offer(in_metadata)}, details)["price"] == "4.50"


def test_a_price_that_is_struck_out_is_not_taken_from_the_metadata():
    assert "price" not in stated({"offers": offer("6.00")}, "<p><s>£6.00</s> Sign in for our price</p>")


def test_the_currency_goes_with_the_price():
    item = stated({"offers": offer()}, '<p class="price">5,20 €</p>')
    assert (item["price"], item["currency"]) == ("5.20", "EUR")
    assert "currency" not in stated({"offers": offer()}, '<p class="price">$6.10</p>')
    assert stated({"offers": offer(priceCurrency="CAD")}, '<p class="price">$6.10</p>')["currency"] == "CAD"


def test_a_labelled_sku_wins_over_a_key_of_the_database():
    assert stated({"sku": "88412", "offers": offer()}, "<p>Product code: M07</p>")["sku"] == "M07"


def test_the_sku_of_one_variant_is_not_the_product_s():
    assert "sku" not in stated({"offers": [offer(sku="M07-S"), offer(sku="M07-L")]})


def test_a_product_for_each_size():
    sizes = [
        {"@type": "Product", "name": "Blue mug", "sku": "M07-S", "offers": offer(availability="OutOfStock")},
        {"@type": "Product", "name": "Blue mug", "sku": "M07-L", "offers": offer(availability="InStock")},
    ]
    head = f'<script type="application/ld+json">{json.dumps(sizes)}</script>'
    item = values(read_item(document("<h1>Blue mug</h1>", head)))
    assert (item["availability"], item.get("sku")) == ("InStock", None)


def test_the_country_of_the_domain_stands_in_for_a_language():
    assert mug("<p>$3.499</p>", lang="", url="https://shop.example.ar/mug")["price"] == "3499"
    assert "price" not in mug("<p>$3.499</p>", lang="")


def test_microdata():
    page = document("""<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Blue mug</h1>
        <p itemprop="offers" itemscope itemtype="https://schema.org/Offer">
        <span itemprop="price">1.249,50</span> <meta itemprop="priceCurrency" content="EUR">€
        <link itemprop="availability" href="https://schema.org/PreOrder">
        """)
    item = values(read_item(page))
    assert (item["price"], item["currency"], item["availability"]) == ("1249.50", "EUR", "PreOrder")


def test_open_graph():
    tags = {"og:type": "product", "og:title": "Blue mug | Kiln", "product:price:amount": "4,50"}
    head = "".join(f'<meta property="{name}" content="{content}">' for name, content in tags.items())
    item = values(read_item(document("<h1>Blue mug</h1>", head)))
    assert (item["title"], item["price"]) == ("Blue mug", "4.50")


def script(product):
    state = {"props": {"related": [{"name": "Red mug", "price": 9.5, "sku": "M08"}], "product": product}}
    return f'<script type="application/json">{json.dumps(state)}</script>'


def test_a_page_that_its_scripts_have_yet_to_fill():
    price = {"current": {"value": 4.5, "currencyCode": "GBP"}}
    assert shown(script({"name": "Blue mug", "price": price, "sku": "M07", "inStock": False})) == {
        "type": "Product",
        "title": "Blue mug",
        "price": "4.5",
        "currency": "GBP",
        "sku": "M07",
        "availability": "OutOfStock",
    }


def test_embedded_json_adds_what_is_not_shown():
    item = mug("<p>£4.50</p>" + script({"title": "Blue mug", "price": 6.5, "sku": "M07"}))
    assert (item["price"], item["sku"]) == ("4.50", "M07")


def test_the_only_variant_in_embedded_json_is_the_product():
    item = mug("<p>£4.50</p>" + script({"title": "Blue mug", "variants": [{"sku": "M07", "price": 450}]}))
    assert item["sku"] == "M07"


def test_a_whole_number_in_embedded_json_may_be_cents():
    assert "price" not in shown(script({"name": "Blue mug", "price": 450, "sku": "M07"}))


def test_a_page_whose_price_is_only_in_its_script():
    body = f"<h1>Blue mug</h1>{BUY}{'<p>Thrown by hand.</p>' * 40}"
    assert shown(body + script({"name": "Blue mug", "price": "4.50"}))["price"] == "4.50"


@pytest.mark.parametrize(("offers", "availability"), [(1, "OutOfStock"), (2, "InStock")])
def test_a_shown_sold_out_outweighs_the_only_offer(offers, availability):
    sizes = [offer(sku=f"M{n}", availability="InStock") for n in range(offers)]
    assert stated({"offers": sizes}, "<p>£4.50</p><p>Sold out</p>")["availability"] == availability


def test_microdata_with_no_name_does_not_hide_the_offer_in_json_ld():
    product = {"@type": "Product", "name": "The blue mug of the Kiln range", "offers": offer()}
    body = (
        '<div itemscope itemtype="https://schema.org/Product"><h1>Blue mug</h1><b itemprop="color">Blue</b>'
    )
    head = f'<script type="application/ld+json">{json.dumps(product)}</script>'
    assert values(read_item(document(body, head)))["price"] == "4.50"
