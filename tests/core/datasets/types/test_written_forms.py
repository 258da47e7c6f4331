"""Ranges, periods, scales, ratings, weekdays and clocks, as people write them."""

from datetime import date, datetime
from decimal import Decimal

import pytest


def columns(read, texts, language):
    decided, rows = read(texts, language)
    suffixes = [suffix for suffix, _ in decided.templates]
    return [dict(zip(suffixes, row if len(suffixes) > 1 else [row], strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("text", "language", "low", "high", "period"),
    [
        ("£850 pcm", "en", 850, None, "month"),
        ("£1,120 per calendar month", "en", 1120, None, "month"),
        ("$18.50/hr", "en", Decimal("18.5"), None, "hour"),
        ("€850 per month", "en", 850, None, "month"),
        ("1.250 € / Monat", "de", 1250, None, "month"),
        ("45 000 € par an", "fr", 45000, None, "year"),
        ("3 500 zł/mies.", "pl", 3500, None, "month"),
        ("85,000円/月", "ja", 85000, None, "month"),
        ("ab 89 € pro Nacht", "de", 89, None, "night"),
        ("£30,000 - £35,000 a year", "en", 30000, 35000, "year"),
        ("£30-35k p.a.", "en", 30000, 35000, "year"),
        ("$900 - $1.2K", "en", 900, 1200, None),
        ("from €12 to €15", "en", 12, 15, None),
        ("10,50 – 19,90 €", "de", Decimal("10.5"), Decimal("19.9"), None),
        ("1,980円（税込）", "ja", 1980, None, None),
        ("9,90 € inkl. MwSt.", "de", Decimal("9.9"), None, None),
        ("1,2 Mio. €", "de", 1200000, None, None),
        ("$3 million", "en", 3000000, None, None),
        ("3.5万円", "ja", 35000, None, None),
        ("150 KWD", "en", 150, None, None),
        ("$5 USD", "en", 5, None, None),
    ],
)
def test_money(read, text, language, low, high, period):
    [row] = columns(read, [text], language)
    assert (row[""], row.get("_max"), row.get("_period")) == (low, high, period)
    assert row["_currency"] in text


def test_a_plain_price_among_ranges_and_periods_has_neither(read):
    rows = columns(read, ["€9", "€12–€15", "€20 a week", "-"], "en")
    assert [tuple(row.values()) for row in rows] == [
        (9, "€", None, None),
        (12, "€", 15, None),
        (20, "€", None, "week"),
        (None, None, None, None),
    ]


@pytest.mark.parametrize(
    ("texts", "language", "values"),
    [
        (["950", "1.2K", "3M", "1,204"], "en", [950, 1200, 3000000, 1204]),
        (["1,2 Tsd.", "3 Mio."], "de", [1200, 3000000]),
        (["1.2万", "980"], "zh", [12000, 980]),
        (["10-12 kg", "5 kg"], "en", [(10, "kg", 12), (5, "kg", None)]),
        (["Rated 4.5 out of 5", "Rated 3 out of 5"], "en", [(Decimal("4.5"), 5), (3, 5)]),
        (["4,5 von 5 Sternen", "8,2/10"], "de", [(Decimal("4.5"), 5), (Decimal("8.2"), 10)]),
    ],
)
def test_counts_quantities_and_ratings(read, texts, language, values):
    assert read(texts, language)[1] == values


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("2024年1月15日（月）", "ja", date(2024, 1, 15)),
        ("2024/01/15(月)", "ja", date(2024, 1, 15)),
        ("2024년 1월 15일 월요일", "ko", date(2024, 1, 15)),
        ("Mo., 15.01.2024", "de", date(2024, 1, 15)),
        ("Mon 15/01/2024", "en", date(2024, 1, 15)),
        ("ngày 15 tháng 1 năm 2024", "vi", date(2024, 1, 15)),
        ("2024 m. sausio 15 d.", "lt", date(2024, 1, 15)),
        ("15 Ocak 2024 Pazartesi", "tr", date(2024, 1, 15)),
        ("2024年3月8日 午後3:00", "ja", datetime(2024, 3, 8, 15)),
        ("2024年3月8日 午後0:30", "ja", datetime(2024, 3, 8, 12, 30)),
        ("2024. 3. 8. 오전 9:05", "ko", datetime(2024, 3, 8, 9, 5)),
        ("15:00, 8 March 2024", "en", datetime(2024, 3, 8, 15)),
        ("Friday, March 8, 2024 at 12:15 a.m.", "en", datetime(2024, 3, 8, 0, 15)),
    ],
)
def test_dates(read, text, language, value):
    assert read([text], language)[1] == [value]


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["$1.2 mil"], "en"),
        (["1,2 B", "3,4 B"], "tr"),
        (["Rp 1,2 M"], "id"),
        (["1,2 Billion €"], "de"),
        (["512B", "1.5K", "2.3M"], "en"),
        (["273.15 K", "300 K"], "en"),
        (["0.5M", "1.5M"], "en"),
        (["$100 - $250K"], "en"),
        (["$0.85/W"], "en"),
    ],
)
def test_a_scale_or_a_period_that_is_in_doubt_stays_text(read, texts, language):
    assert read(texts, language)[1] == texts


def test_a_weekday_decides_the_order_of_day_and_month(read):
    assert read(["Thu 04/03/2021", "Fri 05/03/2021"], "en-US")[1] == [date(2021, 3, 4), date(2021, 3, 5)]
