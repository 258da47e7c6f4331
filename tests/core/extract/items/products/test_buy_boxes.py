"""Whole buy boxes as shop themes write them, without the style sheets that hide half of their parts."""

import random

import pytest

from tests.core.extract.items.products.shop_pages import cards, mug, stated

BOXES = {
    "both states": """<div class="price"><div class="price__regular"><span class="sr">Regular price</span>
        <span class="amount amount--regular">£4.50</span></div><div class="price__sale">
        <span class="sr">Regular price</span><span><s class="amount amount--regular">£4.50</s></span>
        <span class="sr">Sale price</span><span class="amount amount--sale">£4.50</span></div>
        <small class="unit-price"><span>Unit price</span><span>/</span><span>per</span></small>
        <span class="badge">Sale</span><span class="badge">Sold out</span></div>""",
    "spoken": """<p class="price"><del aria-hidden="true"><bdi><span>£</span>6.00</bdi></del>
        <span class="sr">Original price was: £6.00.</span>
        <ins aria-hidden="true"><bdi><span>£</span>4.50</bdi></ins>
        <span class="sr">Current price is: £4.50.</span></p>""",
    "tiers": """<div class="price-box"><span class="special-price"><span class="label">Special Price</span>
        <span class="price">£4.50</span></span>
        <span class="old-price"><span class="label">Regular Price</span>
        <span class="price">£6.00</span></span></div><ul class="prices-tier">
        <li>Buy 5 for <span class="price">£4.00</span> each and <b>save 11%</b></li></ul>""",
    "list": """<ul><li>Brand: <a href="/kiln">Kiln</a></li><li>Reward Points: 100</li></ul>
        <ul><li><h2>£4.50</h2></li><li>Ex Tax: £3.75</li><li>Price in reward points: 400</li>
        <li>10 or more £4.00</li></ul>""",
    "saving": """<div class="product-prices"><div class="product-discount">
        <span class="regular-price">6,00 €</span></div><div class="product-price has-discount">
        <div class="current-price"><span>4,50 €</span><span class="discount">Économisez 25%</span></div></div>
        <p class="price-ecotax">Dont 0,10 € d'éco-participation</p><div>TTC</div></div>""",
    "content": """<div class="detail-price-container"><p class="detail-price with-list-price">4,50 €*</p>
        <span class="list-price-wrapper"><span class="list-price-price">6,00 €*</span>
        <span>(25% gespart)</span>
        </span><div class="detail-price-unit"><span>Inhalt:</span><span>0.25 Liter</span>
        <span>(18,00 €* / 1 Liter)</span></div></div>""",
    "instalments": """<div class="preco"><span class="preco-de">R$ 6,00</span><b class="preco-por">R$ 4,50</b>
        <span>em até <b>3x</b> de <b>R$ 1,50</b></span></div>""",
    "later": """<span class="price">$4.50</span><div>or 4 payments of <b>$1.13</b> with Tally</div>
        <div>You're <b class="price">$35.50</b> away from free shipping</div>""",
    "points": """<table><tr><th>価格</th><td><b class="price">4.50</b>元 (税込)</td></tr>
        <tr><th>送料</th><td>8元</td></tr></table>""",
    "tax class": """<div class="price-wrap tax-included"><span class="price">£4.50</span></div>""",
    "discounted": """<p class="price">£6.00</p><p>Price after discount: £4.50</p>""",
    "one piece": """<p class="price">£4.50 each</p><p>Box of 12: £48.00</p>""",
    "two currencies": """<p class="price">4,50 €</p><p class="price-second">(8,80 лв.)</p>""",
    "under a stock line": """<p>Only 2 left</p><p>Free returns</p><p>£4.50</p><p>Free delivery</p>""",
    "rating": """<p><span>4.8</span> <span>(12)</span> <b class="price">$4.50</b> <span>2</span></p>""",
}


@pytest.mark.parametrize("name", BOXES)
def test_the_price_with_and_without_metadata(name):
    details = BOXES[name] + cards()
    assert mug(details).get("price") == "4.50"
    for price in ("4.50", "6.00"):
        assert stated({"offers": {"price": price}}, details).get("price") == "4.50"


def test_a_badge_does_not_outweigh_a_button_that_buys():
    assert "availability" not in mug(BOXES["both states"])


def test_any_mixture_of_figures_gives_plain_digits_or_nothing():
    parts = [
        "£",
        "€",
        "円",
        "0",
        "00",
        "4",
        "50",
        "1.234",
        "٤",
        "²",
        "9" * 40,
        ",",
        ".",
        "-",
        " ",
        "%",
        "to",
        "SKU:",
    ]
    parts += ["<b>", "</b>", "<s>", "</s>", '<p class="price">', "<td>", "<h2>", "<a href=/x>"]
    chance = random.Random(1)
    found = []
    for _ in range(150):
        text = "".join(chance.choices(parts, k=chance.randint(1, 10)))
        lang = chance.choice(["", "de", "x y", "en_", "-"])
        found += [
            mug(text, lang=lang),
            stated({"offers": {"price": text, "highPrice": text}}, text, lang=lang),
        ]
    prices = [item["price"] for item in found if item and "price" in item]
    assert prices
    assert all(each.isascii() and each.replace(".", "", 1).isdecimal() for each in prices)


@pytest.mark.parametrize("name", ["unit-price", "price-and-shipping"])
def test_a_price_that_is_named_as_another_amount_needs_metadata(name):
    details = f'<p class="{name}">£4.50</p>'
    assert "price" not in mug(details)
    assert stated({"offers": {"price": "4.50"}}, details + "<p>£2.00</p>")["price"] == "4.50"
