import pytest

from melva_core.extract.items.read import in_item_form
from melva_core.values.dates import stated_date


@pytest.mark.parametrize(
    ("text", "language", "iso"),
    [
        ("2031-05-01T09:00:00+01:00", None, "2031-05-01T09:00:00+01:00"),
        ("2031-05-01 09:00:00.0000000+0100", None, "2031-05-01T09:00:00+01:00"),
        ("2031-05-01T09:00:00 UTC", None, "2031-05-01T09:00:00Z"),
        ("2031-05-01T25:00:00", None, "2031-05-01"),
        ("20310501", None, "2031-05-01"),
        ("1987", None, "1987"),
        ("Thu, 01 May 2031 09:00:00 GMT", "de", "2031-05-01"),
        ("Thu May 01 09:00:00 CEST 2031", None, "2031-05-01"),
        ("Sept. 3rd, 2031", "en", "2031-09-03"),
        ("1er février 2031", "fr", "2031-02-01"),
        ("3 de março de 2031", "pt-BR", "2031-03-03"),
        ("5. März 2031", None, "2031-03-05"),
        ("5 marca 2031", "en-US", "2031-03-05"),
        ("5 listopada 2031", "pl", "2031-11-05"),
        ("5. listopada 2031.", "hr", "2031-10-05"),
        ("5 мая 2031 г.", "ru", "2031-05-05"),
        ("5 Μαρτίου 2031", "el", "2031-03-05"),
        ("5 Şubat 2031", "tr", "2031-02-05"),
        ("5. maaliskuuta 2031", "fi", "2031-03-05"),
        ("2031. március 5.", "hu", "2031-03-05"),
        ("2031 m. kovo 5 d.", "lt", "2031-03-05"),
        ("٥ مارس ٢٠٣١", "ar", "2031-03-05"),
        ("5 במרץ 2031", "he", "2031-03-05"),
        ("5 मार्च 2031", "hi", "2031-03-05"),
        ("5 มีนาคม 2574", "th", "2031-03-05"),
        ("5 มี.ค. 2574", "th", "2031-03-05"),
        ("ngày 5 tháng 3 năm 2031", "vi", "2031-03-05"),
        ("2031年3月5日21:07", "ja", "2031-03-05"),
        ("2031. 3. 5.", "ko", "2031-03-05"),
        ("05.03.2031", "en-US", "2031-03-05"),
        ("05.03.31", "de", "2031-03-05"),
        ("03/05/2031", "en-US", "2031-03-05"),
        ("05/03/2031", "en-GB", "2031-03-05"),
        ("25/03/2031", "en", "2031-03-25"),
        ("03/25/2031", "fr", "2031-03-25"),
    ],
)
def test_a_date_is_read_in_its_language(text, language, iso):
    assert stated_date(text, language) == iso


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("05/03/2031", "en"),
        ("05/03/2031", None),
        ("31.03.05", "ko"),
        ("5 March", "en"),
        ("3 hours ago", "en"),
        ("9-10 May 2031", "en"),
        ("1 May 2031 to 3 May 2031", "en"),
        ("2031-02-30", None),
        ("1970-01-01T00:00:00Z", None),
        ("0001-01-01T00:00:00", None),
        ("1410/03/05", "fa"),
        ("12 boats 2031", "en"),
    ],
)
def test_a_date_in_doubt_is_left_out(text, language):
    assert stated_date(text, language) is None


def test_a_date_that_a_pattern_finds_takes_the_form_of_the_items():
    assert in_item_form("date", "Publié le 5 mars 2031", "fr") == {"date": "2031-03-05"}
    assert in_item_form("date", "hier", "fr") == {}
