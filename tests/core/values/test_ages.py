from datetime import datetime

import pytest

from melva_core.values.ages import date_meant


@pytest.mark.parametrize(
    ("text", "language", "meant"),
    [
        ("a day ago", "en", "2031-03-19"),
        ("před 3 dny", "cs", "2031-03-17"),
        ("3 päivää sitten", "fi", "2031-03-17"),
        ("3日前", "ja", "2031-03-17"),
        ("vor 5 Min.", "de", "2031-03-20"),
        ("Morgen, 18:30", "de", "2031-03-21 18:30"),
        ("Today 9:00 PM EST", "en", "2031-03-20 21:00 EST"),
        ("Mañana", "es", None),
        ("five years ago", "en", None),
        ("30+ days ago", "en", None),
        ("1 year, 2 months ago", "en", None),
    ],
)
def test_a_relative_date_gives_its_day_only_where_it_is_exact(text, language, meant):
    assert date_meant(text, language, datetime(2031, 3, 20, 12)) == meant
