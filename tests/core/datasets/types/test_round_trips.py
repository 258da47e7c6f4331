"""Babel writes seeded random values and DuckDB reads them back: each is right, or left as text."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel import dates, numbers

LOCALES = [
    *["en-US", "en-GB", "en-IN", "de-DE", "de-CH", "fr-FR", "es-ES", "es-MX", "pt-BR", "it-IT", "nl-NL"],
    *["sv-SE", "fi-FI", "pl-PL", "cs-CZ", "ru-RU", "tr-TR", "hu-HU", "ja-JP", "zh-CN", "ko-KR"],
]
COLUMNS = 30


def number_column(rng, locale):
    style = rng.choice(["plain", "percent", "standard", "accounting"])
    scale = rng.choice([0, 1, 2, 3]) if style == "plain" else 2
    digits = rng.randint(1, 8)
    values = [Decimal(rng.randint(-(10**digits) // 3, 10**digits)).scaleb(-scale) for _ in rows(rng)]
    if style == "plain":
        return values, [numbers.format_decimal(value, locale=locale) for value in values]
    if style == "percent":
        return values, [
            numbers.format_percent(value / 100, locale=locale, decimal_quantization=False) for value in values
        ]
    currency = rng.choice(["EUR", "USD", "CHF"])
    return values, [
        numbers.format_currency(value, currency, locale=locale, format_type=style) for value in values
    ]


def date_column(rng, locale):
    style = rng.choice(["short", "medium", "medium", "long", "long", "full"])
    values = [date(1900, 1, 1) + timedelta(rng.randrange(60_000)) for _ in rows(rng)]
    return values, [dates.format_date(value, style, locale=locale) for value in values]


def rows(rng):
    return range(rng.choice([1, 2, 6]))  # Short columns are the ambiguous ones.


@pytest.mark.parametrize("language", LOCALES)
@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("write", "least_typed"), [(number_column, 0.8), (date_column, 0.5)])
def test_each_value_is_right_or_left_as_text(read, language, declared, write, least_typed):
    rng = random.Random(f"{language} {declared}")
    typed = 0
    for _ in range(COLUMNS if declared else COLUMNS // 3):
        values, texts = write(rng, language.replace("-", "_"))
        decided, got = read([*texts, "–"], language if declared else None)
        if decided.kind == "text":
            assert got == [*texts, "–"]
        else:
            assert [row[0] if isinstance(row, tuple) else row for row in got] == [*values, None], texts
            typed += 1
    if declared:
        assert typed >= least_typed * COLUMNS
