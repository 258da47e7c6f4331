import pytest

from melva_core.extract.items.products import product_form
from tests.core.extract.items.products.shop_pages import BUY, cards, mug, stated

PRICE = '<p class="price">£4.50</p>'


@pytest.mark.parametrize(
    ("details", "sku"),
    [
        ("<p>SKU: M07</p>", "M07"),
        ("<p>SKU: SKU-7</p>", "SKU-7"),
        ("<p>SKU: mug-blue</p>", "mug-blue"),
        ("<p>SKU <b>MUG-BLUE</b></p>", "MUG-BLUE"),
        ("<p>Brand: Kiln | SKU: M07 | Colour: blue</p>", "M07"),
        ("<p>SKU: M07 · In stock</p>", "M07"),
        ('<span class="product-sku">M07</span>', "M07"),
        ("<p>Item #4471</p>", "4471"),
        ("<dl><dt>Art.-Nr.</dt><dd>204.771.18</dd></dl>", "204.771.18"),
        ("<table><tr><th>Référence</th><td>TB-2041</td></tr></table>", "TB-2041"),
        ("<p>Артикул: КР-2041</p>", "КР-2041"),
        ("<p>商品番号：ab-2041</p>", "ab-2041"),
        ("<p>EAN: 4006381333931</p><p>Product code: M07</p>", "M07"),
        ("<p>SKU: N/A</p>", None),
        ("<p>SKU:</p><h2>DESCRIPTION</h2>", None),
        ("<p>Small</p><p>SKU: M07-S</p><p>Large</p><p>SKU: M07-L</p>", None),
        ("<p>SKU:</p><p>Category: Mugs</p>", None),
        ("<p>Use code SPRING20</p>", None),
        ("<p>Extra 20% off | Code: SPRING20</p>", None),
        ("<p>SKU: NONE</p>", None),
        ("<table><tr><th>EAN<th>SKU<tr><td>4006381333931<td>M07</table>", "M07"),
        (cards('<a href="/mug-{n}">Mug {n}</a> <p>SKU: M0{n}</p>'), None),
    ],
)
def test_a_shown_sku(details, sku):
    assert mug(PRICE + details).get("sku") == sku


@pytest.mark.parametrize(
    ("details", "sku"),
    [
        ("<p>Anzeige: 7204118</p>", "7204118"),
        ("<table><tr><th>Reference<td>QB737<tr><th>Lot<td>7204118</table>", "7204118"),
        ('<input type="hidden" name="product_id" value="7204118">', "7204118"),
        ("", None),
    ],
)
def test_a_part_of_the_address_counts_where_the_page_names_it(details, sku):
    assert mug(PRICE + details, url="https://shop.example/c12a7204118/mug").get("sku") == sku


@pytest.mark.parametrize(
    ("details", "word"),
    [
        ("<p>In stock (22 available)</p>", "InStock"),
        ("<p>Only 3 left in stock</p>", "InStock"),
        ("<p>Availability: <b>In Stock</b></p>", "InStock"),
        ("<p>Sofort verfügbar, Lieferzeit 1-3 Tage</p>", "InStock"),
        ("<p>在庫あり</p>", "InStock"),
        ("<p>Not in stock</p>", "OutOfStock"),
        ("<p>No longer in stock</p>", "OutOfStock"),
        ("<p>Nicht mehr auf Lager</p>", "OutOfStock"),
        ("<p>Niet meer op voorraad</p>", "OutOfStock"),
        ("<p>Ce produit n'est plus en stock</p>", "OutOfStock"),
        ("<p>0 in stock</p>", "OutOfStock"),
        ("<p>In stock: no</p>", "OutOfStock"),
        ("<button disabled>Sold out</button>", "OutOfStock"),
        ("<p>Rupture de stock</p>", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<p>Pre-order</p>", "PreOrder"),
        ("<p>Email me when back in stock</p>", None),
        ("<p>In stock soon</p>", None),
        ("<p>In stock from 12 March</p>", None),
        ("<p>Over 5,000 products in stock</p>", None),
        ("<p>Almost sold out</p>", None),
        ("<p>Fast ausverkauft!</p>", None),
        ("<p>In stock, fast shipping</p>", "InStock"),
        ("<p>Size M is sold out</p>", None),
        ("<ul><li>S<li>M – sold out<li>L</ul>", None),
        ("<button>S</button><button disabled>M <span>Sold out</span></button>", None),
        ("<ul><li>Brand: Kiln<li>Availability: <b>Out of stock</b></ul>", "OutOfStock"),
        ("<p>Chat is unavailable</p>", None),
        ("<p>Available colours</p>", None),
        ("<p>Small: in stock</p><p>Large: sold out</p>", None),
        ("<select><option>Small</option><option>Large - sold out</option></select>", None),
        ("<table><tr><td>In stock</td><td>No</td></tr></table>", "OutOfStock"),
        (cards('<a href="/mug-{n}">Mug {n}</a> <p>Sold out</p>'), None),
    ],
)
def test_shown_stock(details, word):
    assert mug(PRICE + details).get("availability") == word


@pytest.mark.parametrize(
    ("key", "text", "form"),
    [
        ("price", "Now 1.249,50 €", {"price": "1249.50", "currency": "EUR"}),
        ("price", "Was £6.00, now £4.50", {"price": "4.50", "currency": "GBP"}),
        ("old_price", "Was £6.00, now £4.50", {"old_price": "6.00"}),
        ("price", "Ask us", {}),
        ("price", "£4 or £5", {}),
        ("sku", "SKU: M07", {"sku": "M07"}),
        ("availability", "Auf Lager", {"availability": "InStock"}),
        ("colour", "Blue", None),
    ],
)
def test_a_text_in_the_form_of_an_item(key, text, form):
    assert product_form(key, text, "en") == form


@pytest.mark.parametrize(
    "details",
    ["<p>Back in stock soon</p>", "<button>Email me when available</button>", "<p>Bientôt de retour</p>"],
)
def test_a_reminder_in_place_of_a_way_to_buy_outweighs_the_metadata(details):
    offers = {"offers": {"price": "4.50", "availability": "InStock"}}
    assert stated(offers, PRICE + details)["availability"] == "OutOfStock"
    assert stated(offers, PRICE + details + BUY)["availability"] == "InStock"


def test_the_stock_of_a_lone_related_product_is_not_this_one_s():
    related = '<aside><h3>Related products</h3><a href="/lid">Lid</a> <span>Out of stock</span></aside>'
    assert mug(f"{PRICE}<p>250 in stock</p>{related}")["availability"] == "InStock"
