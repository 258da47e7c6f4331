"""Amounts and currencies that are easily taken for the price."""

import pytest

from tests.core.extract.items.products.shop_pages import mug, stated


def tag(text):
    return f'<p class="price">{text}</p>'


@pytest.mark.parametrize(
    ("details", "price"),
    [
        ('<p class="promo-price">3 for £10</p>' + tag("£4.50"), "4.50"),
        (tag("£40.00") + '<p class="offer-price">£32.00 Clubcard Price</p>', "40.00"),
        (tag("79,99 €") + '<p class="price-info">Niedrigster Preis: 69,99 €</p>', "79.99"),
        (tag("Pack of 6 £12.00"), "12.00"),
        (tag("$19⁹⁹"), "19.99"),
        *((tag(text), "49.90") for text in ("49:90 kr", "49 zł 90 gr", "49 руб. 90 коп.", "49 € 90")),
        (tag("49€<sup>,90</sup>"), "49.90"),
        (tag("49<sup>90</sup>"), "49.90"),
        (tag('<span class="price">49</span><span class="cents">90</span>'), "49.90"),
        (tag("£199pm") + "<p>£14,999</p>", "14999"),
        (tag("99¢"), None),
        (tag("£100.00 (£120.00 inc. VAT)"), "120.00"),
        (tag("100,00 € HT / 120,00 € TTC"), "120.00"),
        (tag("1,000円(税込1,100円)"), "1100"),
        (tag("Reduced from £30 to £20"), None),
        (tag("Price on request") + "<p>Sample: £5.00</p>", None),
        *((tag(text), None) for text in ("₹ 12.5 Lakh", "12.8万円", "1万2800円", "€ 1,2 Mio.", "Rp150rb")),
    ],
)
def test_what_is_paid_or_nothing(details, price):
    found = mug(details)
    assert (found.get("price"), found.get("old_price"), found.get("high_price")) == (price, None, None)


@pytest.mark.parametrize(
    ("code", "shown", "currency"),
    [
        ("USD", "€20.00", "EUR"),
        ("EGP", "£20.00", "EGP"),
        ("EUR", "210 kr", None),
        ("SEK", "210 kr", "SEK"),
        ("GBP", "¥3,800", None),
        ("SEK", "$19.00", None),
        ("COP", "$19.00", "COP"),
    ],
)
def test_the_stated_currency_must_fit_the_shown_sign(code, shown, currency):
    found = stated({"offers": {"price": "20.00", "priceCurrency": code}}, tag(shown))
    assert found.get("currency") == currency


def test_a_range_has_no_old_price():
    found = mug(tag("<del><b>£20</b> – <b>£30</b></del> <ins><b>£10</b> – <b>£15</b></ins>"))
    assert (found["price"], found["high_price"], found.get("old_price")) == ("10", "15", None)


def test_a_stated_point_may_be_the_mark_for_thousands():
    offers = {"offers": {"price": "1.299", "priceCurrency": "EUR"}}
    assert "price" not in stated(offers, lang="de")
    assert stated(offers, tag("1.299 €"), lang="de")["price"] == "1299"


@pytest.mark.parametrize(
    "label", ["Lowest price in the last 30 days:", "Niedrigster Preis der letzten 30 Tage:"]
)
def test_a_long_label_tells_what_an_amount_is(label):
    assert mug(f'<p>{label} <span class="price">€29.00</span></p>{tag("€34.00")}')["price"] == "34.00"


@pytest.mark.parametrize("text", ["-,89 €", "€ –,89", "CHF -.89", "$.89"])
def test_a_price_with_no_zero_before_its_cents(text):
    assert mug(tag(text))["price"] == "0.89"


@pytest.mark.parametrize(
    ("shown", "lang", "url", "script", "currency"),
    [
        ("490 руб.", "ru", "https://shop.example/mug", "", "RUB"),
        ("490 руб.", "ru", "https://shop.example.by/mug", "", "BYN"),
        ("$19", "en", "https://shop.example.com.au/mug", "", "AUD"),
        ("$19", "en", "https://shop.example/en-ca/mug", "", "CAD"),
        ("$19", "en-US", "https://shop.example.tv/mug", "", None),
        ("$19", "en", "https://shop.example/mug", 'track({currency: "NZD"})', "NZD"),
        ("$19", "en", "https://shop.example/mug", 'track({currency: "EUR"})', None),
        ("$19", "en", "https://shop.example.ca/mug", 'track({"currencyCode":"USD"})', None),
    ],
)
def test_a_shared_sign_is_the_currency_to_which_the_page_points(shown, lang, url, script, currency):
    assert mug(f"{tag(shown)}<script>{script}</script>", lang=lang, url=url).get("currency") == currency


def test_an_extra_does_not_stand_in_for_the_price():
    sizes = "<ul><li>S <b>£10.00</b><li>L <b>£14.00</b></ul>"
    assert "price" not in mug(f"{sizes}<p>Lid £2.00</p>")
    assert stated({"offers": {"price": "12.00"}}, "<p>Add a lid for £3.00</p>")["price"] == "12.00"
