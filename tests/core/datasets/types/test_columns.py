from datetime import date, datetime
from decimal import Decimal as D

import pytest

from melva_core.datasets.types.columns import decide_types
from melva_core.datasets.types.model import TypeSettings

MARCH_4, APRIL_3 = date(2021, 3, 4), date(2021, 4, 3)


@pytest.mark.parametrize(
    ("texts", "language", "kind", "values"),
    [
        (["12", "-3", "0", "-", "n/a", "", None, "NaN"], None, "integer", [12, -3, 0, *[None] * 5]),
        (["1.320,00", "7", "—", "n.a."], "en", "decimal", [1320, 7, None, None]),
        (["1,320.00", ".417", "0.05", ".05"], "de", "decimal", [1320, D(".417"), D(".05"), D(".05")]),
        (["1 320", "1\xa0320", "1\u202f320", "1'320", "1’320", " 1320 "], None, "integer", [1320] * 6),
        (["12,34,567", "1,000"], None, "integer", [1234567, 1000]),
        (
            ["(45)", "−45", "+3", "△45", "１２", "-", ".."],
            "ja",
            "integer",
            [-45, -45, 3, -45, 12, None, None],
        ),
        (["٤٬٠٦١", "۱۲", "-"], "ar", "integer", [4061, 12, None]),
        (["١٫٩١١"], "de", "decimal", [D("1.911")]),
        (["2.400,75-", "3,00", "4,-"], "de", "decimal", [D("-2400.75"), 3, 4]),
        (["Rp 15.000"], "id", "money", [(15000, "Rp")]),
        (["$3.459", "$3.45"], "en", "money", [(D("3.459"), "$"), (D("3.45"), "$")]),
        (["CLP 15.000"], "en", "money", [(15000, "CLP")]),
        (["03.04.2021"], "en-US", "date", [APRIL_3]),
        (["4/3/2564"], "th", "date", [MARCH_4]),
        (["1.125", "2", "12"], "en", "decimal", [D("1.125"), 2, 12]),
        (["1.299,90 TL"], "tr", "money", [(D("1299.9"), "TL")]),
        (["03/04/2021 2:05 PM", "-"], "en-US", "timestamp", [datetime(2021, 3, 4, 14, 5), None]),
        (["March 4, 2021 at 12:05 a.m."], "en", "timestamp", [datetime(2021, 3, 4, 0, 5)]),
        (["4.3.2021, 9:05 Uhr"], "de", "timestamp", [datetime(2021, 3, 4, 9, 5)]),
        (
            [
                "2021-03-04T09:00:00-05:30",
                "2021-03-04T09:00Z",
                "2021-03-04 09:00 CST",
                "2021-03-04 9:00 +0100",
            ],
            None,
            "timestamp",
            [
                (datetime(2021, 3, 4, 9), "-05:30", datetime(2021, 3, 4, 14, 30)),
                (datetime(2021, 3, 4, 9), "Z", datetime(2021, 3, 4, 9)),
                (datetime(2021, 3, 4, 9), "CST", None),
                (datetime(2021, 3, 4, 9), "+0100", datetime(2021, 3, 4, 8)),
            ],
        ),
        (["▲45"], "ja", "integer", [-45]),
        (["1,320"], "en", "integer", [1320]),
        (["1,320"], "de", "decimal", [D("1.32")]),
        (["1.320"], "de-AT-x-private", "integer", [1320]),
        (["0,320", "1,320"], "en", "decimal", [D(".32"), D("1.32")]),
        (["3.5", "4.25"], None, "decimal", [D("3.5"), D("4.25")]),
        (["12.5%", "-3 %", "(2)%", "0"], None, "percent", [D("12.5"), -3, -2, 0]),
        (
            ["$5", "-€7", "$(2)", "9 USD", "4"],
            None,
            "money",
            [(5, "$"), (-7, "€"), (-2, "$"), (9, "USD"), (4, None)],
        ),
        (["Rs.500", "$.50", "–"], None, "money", [(500, "Rs."), (D(".5"), "$"), (None, None)]),
        (["12,50 €*", "1,50 € *", "3,00 €"], None, "money", [(D("12.5"), "€"), (D("1.5"), "€"), (3, "€")]),
        (["1.209,90 TL", "5,00 TL"], "tr", "money", [(D("1209.9"), "TL"), (5, "TL")]),
        (["١٥٠٫٥٠ ر.س", "٢٥ ر.س"], "ar", "money", [(D("150.5"), "ر.س"), (25, "ر.س")]),
        (["1 209:-", "99:-"], "sv", "integer", [1209, 99]),
        (["12,- €", "-1,50 €"], None, "money", [(12, "€"), (D("-1.5"), "€")]),
        (["205 lbs.", "41 m", "3km2"], None, "quantity", [(205, "lbs."), (41, "m"), (3, "km2")]),
        (["2 Stunden", "1 Tag"], "de", "quantity", [(2, "Stunden"), (1, "Tag")]),
        (["2021-03-04", "2021年3月4日", "2021. 3. 4.", "-"], None, "date", [*[MARCH_4] * 3, None]),
        (["March 4th, 2021", "Thu, 04-MAR-2021", "2021/3/4", "?"], "fr", "date", [*[MARCH_4] * 3, None]),
        (["4 de marzo de 2021"], "es", "date", [MARCH_4]),
        (["03/04/2021", "13/04/2021"], "en-US", "date", [APRIL_3, date(2021, 4, 13)]),
        (["03/04/2021"], "en-US", "date", [MARCH_4]),
        (["03/04/2021"], "en-GB", "date", [APRIL_3]),
        (["03/03/2021"], None, "date", [date(2021, 3, 3)]),
        (["Yes", "NO", "-", "✔️", "✗"], None, "boolean", [True, False, None, True, False]),
        (["ja", "Nein"], "de", "boolean", [True, False]),
    ],
)
def test_reads(read, texts, language, kind, values):
    decided, got = read(texts, language)
    assert (decided.kind, got, decided.doubt) == (kind, values, None)


@pytest.mark.parametrize(
    "column",
    [
        *[
            "00120|12345",
            "NA",
            "NO",
            "NO|NA",
            "NO|SE",
            "NO|SI",
            "N",
            "-|n/a",
            "6-5",
            "3rd",
            "1st",
            "12-10 kg",
        ],
        *["△3|0", "2010-|1999", "¥1,000-|¥500", "1.50-|2.50-", "4120^2|85", "12^m|15", "^1|5", "12m|15|18g"],
        *["12:30", "2010-11", "1.2.3", "3.9|3.10", "+4915112345678", "612 345 678", "555-1234", "1e5"],
        *[
            "9780306406157",
            "192.168.100.200",
            "2010 Audi",
            "12 Main Street",
            "4K|8K",
            "12B|14",
            "4/5",
            "3 of 10",
        ],
        *[
            "5k",
            "12A",
            "1990s",
            "80s|90s",
            "TOP 10",
            "RS-232",
            "3 pm",
            "▲4",
            "<5",
            "5+",
            "(5",
            "--5",
            "1.|2.",
        ],
        *["Fr. -.50|Fr. 12.-", "-,99 €|1,49 €"],
        *["5%|0.5", "$5|5 kg", "1,23,4", "6'5\"", "3/4/21", "March 2021", "3-4 May 2021", "2021年"],
        *[
            "2021-03-04 09:00-10:00",
            "2021-03-04 25:30",
            "2021-03-04 13:30 pm",
            "'; DROP TABLE page; --",
            "5 \0",
            "5\n",
        ],
    ],
)
def test_is_not_misread(read, column):
    texts = column.split("|")
    decided, got = read(texts, "en")
    assert (decided.kind, got) == ("text", texts)


@pytest.mark.parametrize(
    ("texts", "language", "named"),
    [
        (["1,320", "5"], None, "decimal_mark"),
        (["$3.459"], "en", "decimal_mark"),
        (["(1950)", "1951"], "en", "brackets"),
        (["△3", "▲2"], "ja", "negative"),
        (["€1.299", "€99"], "en", "decimal_mark"),
        (["1,250 g", "900 g"], "de", "decimal_mark"),
        (["1,320"], "es", "decimal_mark"),
        (["1.320"], "fr", "decimal_mark"),
        (["1,320"], "../unknown", "decimal_mark"),
        (["1,5", "2.5"], "en", "'2.5', '1,5'"),
        (["03/04/2021"], "en", "date_order"),
        (["03/04/2021"], "en-JP", "date_order"),
        (["13/04/2021", "04/13/2021"], "de", "'04/13/2021', '13/04/2021'"),
        (["2021-02-28", "2021-02-30"], None, "'2021-02-30'"),
        (["4/3/2564"], "de", "'4/3/2564'"),
        (["1", "9" * 19], None, "too many digits"),
        (["(1998)", "(2004)"], None, "brackets"),
        (["1", "2", "3", "4", "5 or so\x1b"], None, r"1 of 5, such as '5 or so\x1b'"),
    ],
)
def test_says_why_it_stays_text(read, texts, language, named):
    decided, got = read(texts, language)
    assert got == texts
    assert named in decided.doubt


def test_settings_come_first(read):
    assert read(["1,320"], "en", decimal_mark=",")[1] == [D("1.32")]
    assert read(["03/04/2021"], "en-US", date_order="dmy")[1] == [APRIL_3]
    assert read(["4. März 2021"], "en", language="de")[1] == [MARCH_4]
    assert 'decimal_mark = ","' in read(["1.5"], decimal_mark=",")[0].doubt
    assert 'date_order = "mdy"' in read(["13/04/2021"], date_order="mdy")[0].doubt


def test_peers_come_before_the_language_unless_they_disagree(connection):
    def kinds(*texts):
        queries = {text: f"SELECT '{text}'" for text in texts}
        types = decide_types(connection, queries, language="en", settings=TypeSettings())
        return [decided.kind for decided in types.values()]

    assert kinds("1.320") == ["decimal"]
    assert kinds("1.320", "2,5") == ["integer", "decimal"]
    assert kinds("1.320", "2,5", "2.5") == ["text", "decimal", "decimal"]
    assert kinds("03/04/2021", "13/04/2021") == ["date", "date"]


@pytest.mark.parametrize(
    ("texts", "peer", "language", "first"),
    [
        (["1.299 €", "849 €"], "4.5", "de", 1299),
        (["1.250 g", "900 g"], "15.6", "it", 1250),
        (["Rp 15.000"], "4.5", "id", 15000),
        (["2,301", "849"], "1,2", "en", 2301),
        (["2.301", "24.219"], "1.1", "de", "2.301"),
        (["1.299 €", "2.450 €"], "4.5", "es", "1.299 €"),
        (["1.250 g", "900 g"], "4.5", None, "1.250 g"),
        (["1.125", "2.375"], "4.5", None, D("1.125")),
        (["1,799 €", "1,659 €"], "4,5", "en", D("1.799")),
    ],
)
def test_a_peer_does_not_make_decimals_of_thousands(connection, texts, peer, language, first):
    queries = {"own": f"SELECT unnest({texts})", "peer": f"SELECT '{peer}'"}
    decided = decide_types(connection, queries, language=language, settings=TypeSettings())["own"]
    [(_, sql), *_] = decided.columns(repr(texts[0]))
    assert connection.execute(f"SELECT {sql}").fetchall() == [(first,)]
    assert (decided.kind == "text") == ("decimal_mark" in (decided.doubt or ""))


def test_one_misfit_in_a_long_column_is_found(connection):
    query = "SELECT if(i = 29999, '3 or 4', i::VARCHAR) FROM range(30000) AS numbers(i)"
    decided = decide_types(connection, {"n": query}, language=None, settings=TypeSettings())["n"]
    assert decided.kind == "text"
    assert "'3 or 4'" in decided.doubt
