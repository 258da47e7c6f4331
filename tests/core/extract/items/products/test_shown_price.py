import pytest

from tests.core.extract.items.products.shop_pages import BUY, cards, mug, shown


@pytest.mark.parametrize(
    ("lang", "markup", "price", "currency"),
    [
        ("en", "£1,249.50", "1249.50", "GBP"),
        ("en", "$1,249", "1249", None),
        ("en", "$18.00 CAD", "18.00", "CAD"),
        ("en", "USD 18", "18", "USD"),
        ("en", "<sup>$</sup><b>29</b><sup>95</sup>", "29.95", None),
        ("en", "<bdi><span>£</span>4.50</bdi> <small>inc. VAT</small>", "4.50", "GBP"),
        ("en-IN", "₹1,24,999.00", "124999.00", "INR"),
        ("en-IN", "Rs. 1,299", "1299", None),
        ("en-ZA", "R 1 299.00", "1299.00", None),
        ("en", "1.299,00 €", "1299.00", "EUR"),
        ("en", "1.299 €", "1299", "EUR"),
        ("de", "1.249,50&nbsp;€ *", "1249.50", "EUR"),
        ("de", "<b>24,90</b> € inkl. MwSt.", "24.90", "EUR"),
        ("de", "24,90 € inkl. 19% MwSt. zzgl. Versandkosten", "24.90", "EUR"),
        ("de", "nur 49,– €", "49", "EUR"),
        ("de", "49,-", "49", None),
        ("de-CH", "CHF 1’249.–", "1249", "CHF"),
        ("fr", "1&#8239;249,50&nbsp;€ TTC", "1249.50", "EUR"),
        ("fr", "24<sup>€90</sup>", "24.90", "EUR"),
        ("fr", "24€90", "24.90", "EUR"),
        ("fr-CA", "24,90 $", "24.90", None),
        ("nl", "€ 24,<sup>90</sup>", "24.90", "EUR"),
        ("es-CL", "$ 24.990", "24990", None),
        ("pt-BR", "R$ 1.249,50 à vista", "1249.50", "BRL"),
        ("sv", "1 249 kr", "1249", "SEK"),
        ("sv", "249:-", "249", None),
        ("da", "kr. 1.249,00", "1249.00", "DKK"),
        ("pl", "1 249,50 zł", "1249.50", "PLN"),
        ("pl", "<b>49</b><sup>99</sup><i>zł</i> / szt.", "49.99", "PLN"),
        ("cs", "1 249,- Kč", "1249", "CZK"),
        ("hu", "12.490 Ft", "12490", "HUF"),
        ("hr", "270,00 kn", "270.00", "HRK"),
        ("sr", "1.249,00 din.", "1249.00", "RSD"),
        ("tr", "1.249,50 TL", "1249.50", "TRY"),
        ("ru-RU", "1 249 руб.", "1249", "RUB"),
        ("ru-BY", "12,50 руб.", "12.50", "BYN"),
        ("uk", "1 249 грн", "1249", "UAH"),
        ("ar", "١٢٩٫٥٠ ر.س", "129.50", "SAR"),
        ("en-KW", "KWD 12.500", "12.500", "KWD"),
        ("id", "Rp1.249.000", "1249000", "IDR"),
        ("vi", "249.000₫", "249000", "VND"),
        ("th", "1,249 บาท", "1249", "THB"),
        ("ja", "<b>1,980</b>円（税込）", "1980", "JPY"),
        ("ja", "￥１，９８０", "1980", "JPY"),
        ("ko", "<b>30,000</b>원~", "30000", "KRW"),
        ("zh-CN", "¥129.00", "129.00", "CNY"),
    ],
)
def test_number_formats(lang, markup, price, currency):
    item = mug(f'<p class="price">{markup}</p>', lang=lang)
    assert (item.get("price"), item.get("currency")) == (price, currency)


@pytest.mark.parametrize(
    "details",
    [
        "<p><del>£6.00</del> <ins>£4.50</ins></p>",
        '<p><span style="text-decoration: line-through">£6.00</span> £4.50</p>',
        '<p><span class="price-old">£6.00</span> <span class="price-new">£4.50</span></p>',
        '<p><span class="regular-price">£6.00</span> <span class="special-price">£4.50</span></p>',
        "<p>Was £6.00, now £4.50</p>",
        "<p>£4.50 (was £6.00)</p>",
        "<p>RRP: £6.00</p><p>Our price: £4.50</p><p>You save: £1.50 (25%)</p>",
        "<dl><dt>Regular price</dt><dd>£6.00</dd><dt>Sale price</dt><dd>£4.50</dd></dl>",
        "<table><tr><td>List price</td><td>£6.00</td></tr><tr><td>Price</td><td>£4.50</td></tr></table>",
        "<p>statt 6,00 €</p><p>4,50 €</p>",
        "<p>Prix conseillé : 6,00 €</p><p>4,50 €</p>",
        "<p>De R$ 6,00</p><p>Por R$ 4,50</p>",
        "<p>De: R$ 6,00 por: R$ 4,50</p>",
        "<p>Van € 6,00 voor € 4,50</p>",
        "<p><span>£6.00</span> <span>-25%</span> <b>£4.50</b></p>",
        "<p>-25%</p><div><p>4,50 zł</p><p>6,00 zł</p></div>",
    ],
)
def test_an_old_price_is_told_from_the_price(details):
    item = mug(details)
    assert (item.get("price"), item.get("old_price")) == ("4.50", "6.00")


OTHER_AMOUNTS = [
    "<p>£1.80 / 100 g</p>",
    "<p>(£18.00/kg)</p>",
    "<p>£0.75 per 100ml</p>",
    "<p>1 kg = 18,00 €</p>",
    "<p>Grundpreis: 18,00 €</p>",
    "<p>18,00 € / 1 Liter</p>",
    '<p class="unit-price">£0.90</p>',
    "<p>or 3 x £1.50</p>",
    "<p>4 interest-free payments of <b>£1.13</b></p>",
    "<p>ou 10x de <b>R$ 0,45</b> sem juros</p>",
    "<p>12 cuotas de <b>$ 0,38</b></p>",
    "<p>From £1.20/month</p>",
    "<p>Free shipping on orders over <b>£50</b></p>",
    "<p>Orders over £50 ship free</p>",
    "<p>Versandkostenfrei ab <b>50 €</b></p>",
    "<p>Ab 50 € versandkostenfrei</p>",
    "<p>Livraison offerte dès 50 €</p>",
    "<p>Gratis verzending vanaf € 50</p>",
    "<p>Fri fragt over 499 kr.</p>",
    "<p>5,000円以上で送料無料</p>",
    "<p>Delivery: £3.95</p>",
    "<p>+ £3.95 postage</p>",
    "<p>Save £1.50</p>",
    "<p>Waterproof to 33 ft</p>",
    "<p>£5 off your first order</p>",
    "<p>Najniższa cena z 30 dni: 5,00 zł</p>",
    '<label><input type="checkbox"> Gift wrap £2.00</label>',
    f"<h2>Recently viewed</h2>{cards()}",
    f"<h2>Zuletzt angesehen</h2>{cards(count=1)}",
    cards('<a href="/mug-{n}"><img src="m.png"><span>Mug</span><b class="price">£{n}.25</b></a>'),
    '<div class="related"><span class="price">£9.00</span></div>',
]


@pytest.mark.parametrize("other", OTHER_AMOUNTS)
def test_another_amount_is_never_the_price(other):
    assert mug(f"{other}<div>£4.50</div>").get("price") == "4.50"
    assert mug(f"<div>£4.50</div>{other}").get("price") == "4.50"
    assert mug(f"<p>SKU: M07</p><p>Out of stock</p>{other}") == {
        "type": "Product",
        "title": "Blue mug",
        "sku": "M07",
        "availability": "OutOfStock",
    }


@pytest.mark.parametrize(
    "details",
    [
        "<p>£3.75 ex VAT</p><p>£4.50 inc VAT</p>",
        "<p>£4.50</p><p>Ex Tax: £3.75</p>",
        "<p>3,75 € HT</p><p>4,50 € TTC</p>",
        "<table><tr><th>Price (excl. tax)</th><td>£3.75<tr><th>Price (incl. tax)</th><td>£4.50</table>",
        '<p class="price-excluding-tax">£3.75</p><p class="price-including-tax">£4.50</p>',
    ],
)
def test_a_buyer_pays_the_tax(details):
    assert mug(details).get("price") == "4.50"


@pytest.mark.parametrize(
    "details",
    [
        "<p>£4.50 – £9.00</p>",
        "<p>4,50 - 9,00 €</p>",
        "<p><bdi><i>£</i>4.50</bdi> – <bdi><i>£</i>9.00</bdi></p>",
        "<p><b>£4.50</b> to <b>£9.00</b></p>",
    ],
)
def test_a_range_gives_its_ends(details):
    item = mug(details)
    assert (item.get("price"), item.get("high_price")) == ("4.50", "9.00")


@pytest.mark.parametrize(
    "details",
    [
        "<ul><li>Small <b>£4.50</b></li><li>Large <b>£9.00</b></li></ul>",
        '<ul><li id="size-0" class="size on">S <b>£4</b><li id="size-1" class="size">L <b>£9</b></ul>',
        '<p class="price">£0.00</p>',
        '<p class="price">Price on request</p>',
        '<p class="price" hidden>£4.50</p>',
    ],
)
def test_a_price_is_not_guessed(details):
    item = mug(f"<p>SKU: M07</p><p>In stock</p>{details}")
    assert (item.get("sku"), item.get("price")) == ("M07", None)


def test_a_plain_page():
    assert shown(f"""<h1>Blue mug</h1><p>£4.50</p><p>SKU: M07</p><p>In stock</p>
        <h2>Recently viewed</h2>{cards()}""") == {
        "type": "Product",
        "title": "Blue mug",
        "price": "4.50",
        "currency": "GBP",
        "sku": "M07",
        "availability": "InStock",
    }


@pytest.mark.parametrize(
    "body",
    [
        f"<aside><h2>Recently viewed</h2>{cards()}</aside><h1>Blue mug</h1><p>£4.50</p><p>In stock</p>",
        f"<h1>Blue mug</h1><h2>Recently viewed</h2>{cards()}<div><p>£4.50</p><p>SKU: M07</p></div>",
        f"<p>£4.50</p><h1>Blue mug</h1>{BUY}",
        "<h1>Blue mug</h1>" + f"<div><b>Price</b><p>£4.50</p>{BUY}</div>" * 2,
        f"<h2>Blue mug</h2><p>£4.50</p>{BUY}",
        f'<div class="product-title">Blue mug</div><p>£4.50</p>{BUY}',
        f"<h1>Shop</h1><div><h2>Blue mug</h2><p>£4.50</p>{BUY}</div>",
        f"<h1>Blue mug</h1>{'<p>Thrown by hand.</p>' * 30}<p>Price: £4.50</p>{BUY}",
        "<h1>Blue mug</h1><p>£4.50</p><button>Add to your basket</button>",
        f'<h1>Blue mug</h1><div><a href="/kiln">By the Kiln</a><p>£4.50</p></div><div><p>Blue</p></div>{BUY}',
        f'<h1>Blue mug</h1><div><a href="m.jpg"><img></a><a href="m.jpg">Zoom</a>£4.50</div>{BUY}',
        '<h1>Blue mug</h1><p>£4.50</p><input type="image" alt="Add to cart" src="go.gif">',
        f'<h1>Blue mug</h1><h2 class="price">£4.50</h2>{BUY}',
    ],
)
def test_layouts(body):
    item = shown(body) or {}
    assert (item.get("title"), item.get("price")) == ("Blue mug", "4.50")


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Mugs</h1>{cards()}",
        f"<h1>Mugs</h1>{cards(count=1)}",
        f"""<h1>Mugs</h1><div><a href="/blue"><img></a><i>Sale</i><p>£4 <s>£6</s></p>{BUY}</div>
        <div><a href="/red"><img></a><b>£5</b></div>""",
        f"<h1>Mugs</h1><div><b>Blue</b><p>£4 <s>£6</s></p>{BUY}</div><div><b>Red</b><p>£5</p>{BUY}</div>",
        "<h1>Mugs</h1>" + cards('<h3>Mug {n}</h3><p class="price">£{n}.25</p><p>In stock</p>' + BUY),
        "<h1>Mugs</h1>" + cards('<b>Mug {n}</b><p class="price">£4.50</p><p>SKU: M0{n}</p>' + BUY),
        f'<h1>Mugs</h1><div class="price-filter">Price: £1 - £9</div><label>In stock</label>{cards()}',
        f'<h1>Mugs</h1><p class="price">From £1.25</p>{cards()}',
        "<h1>Mugs</h1><table><tr><td>Blue<td>£4<td>In stock<tr><td>Red<td>£5<td>In stock</table>",
        "<h1>Lock keeper</h1><p>Salary: £31,000</p><p>Ref: LK-2041</p><button>Apply</button>",
        "<h1>Tides of the north</h1><p>The harbour wall cost £4.50 a brick, and is still not paid for.</p>",
    ],
)
def test_other_pages_are_no_product(body):
    assert shown(body, title="Mugs") is None
