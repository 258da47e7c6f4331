"""A price that is the least of several, as "From €12", is that amount."""

from decimal import Decimal

import pytest

from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import Reading, TypeSettings


@pytest.mark.parametrize(
    ("texts", "language", "currency"),
    [
        (["€9.50", "From €12.00"], "en", "€"),
        (["from: $9.50", "Price starting at $12.00"], "en", "$"),
        (["£9.50+", "FROM £12.00"], "en", "£"),
        (["9,50 €*", "ab 12,00 €*"], "de", "€"),
        (["Dès 9,50 €", "À partir de\u00a012,00\u00a0€"], "fr", "€"),
        (["9,50 zł", "od 12 zł"], "pl", "zł"),
        (["9.50 €～", "12 €〜"], "ja", "€"),
        (["9.5元", "12元起"], "zh", "元"),
    ],
)
def test_the_words_for_from_are_left_out(read, texts, language, currency):
    assert read(texts, language)[1] == [(Decimal("9.5"), currency), (12, currency)]


@pytest.mark.parametrize(
    "texts",
    [
        ["2009", "from 2010"],
        ["9 kg", "ab 12 kg"],
        ["9", "12+"],
        ["€9", "up to €12"],
        ["€9", "~€12"],
        ["€9", "Reduced from €12"],
        ["€9", "€12 excl. VAT"],
        ["€9", "€12 per kg"],
        ["€9", "€12 - $15"],
        ["€9", "from -€12"],
    ],
)
def test_other_words_and_other_numbers_stay_text(read, texts):
    assert read(texts, "en")[1] == texts


def test_a_column_of_prices_takes_one_later(connection):
    texts = "FROM unnest(['€9.50', 'From €12.00', 'Sold out', 'Up to €3.00']) AS texts(cell)"
    known = {"price": Reading("money", "DECIMAL(18,2)", ".")}
    decided = decide_types(connection, {"price": texts}, known, language="en", settings=TypeSettings())
    (_, price), _ = decided["price"].columns("cell")
    assert connection.execute(f"SELECT list({price}) {texts}").fetchone() == ([9.5, 12, None, None],)
