import json

import pytest

from melva_core.document.json_data import parse_json, scalars_in
from melva_core.feeds.formats import UnknownValue, learn_wording


def record(value, **others):
    return scalars_in(parse_json(json.dumps({"value": value, **others})))


def learnt(shown):
    return learn_wording([text for _, text in shown], [record(value) for value, _ in shown], "en-GB")


POUNDS = [(5, "£5.00"), (12.5, "£12.50"), (999.99, "£999.99")]
STOCK = [(True, "In stock"), (False, "Sold out")] * 3


@pytest.mark.parametrize(
    ("shown", "value", "text"),
    [
        ([*POUNDS, (1200, "£1,200.00")], 25000.5, "£25,000.50"),
        ([(150, "1,50 €"), (120099, "1.200,99 €"), (20, "0,20 €")], 7, "0,07 €"),
        ([*POUNDS, (None, "On request")], None, "On request"),
        ([("2026-03-04", "04/03/2026"), ("2026-11-25", "25/11/2026")], "2027-01-02", "02/01/2027"),
        ([("a b", "/find?q=a%20b"), ("c", "/find?q=c")], "d/e", "/find?q=d%2Fe"),
        (STOCK, False, "Sold out"),
    ],
)
def test_a_new_value_is_written_as_the_page_would(shown, value, text):
    assert learnt(shown).write(record(value)) == text


@pytest.mark.parametrize(
    ("shown", "value"),
    [
        (POUNDS, 1200),
        (POUNDS, -5),
        (POUNDS, None),
        (POUNDS, 1.005),
        (STOCK, "soon"),
        ([("2026-03-03", "03/03/2026"), ("2026-04-04", "04/04/2026")], "2026-05-06"),
        ([("Cup", "Cup"), ("Mug", "Mug")], "<b>Jug</b>"),
    ],
)
def test_what_the_page_has_not_shown_is_not_guessed(shown, value):
    with pytest.raises(UnknownValue):
        learnt(shown).write(record(value))


def test_a_text_may_hold_several_values():
    records = [record(town, code=code) for town, code in (("Ely", "CB7"), ("Wells", "BA5"))]
    wording = learn_wording(["Ely (CB7)", "Wells (BA5)"], records, None)
    assert wording.write(record("Ripon", code="HG4")) == "Ripon (HG4)"


def test_a_text_that_the_data_do_not_give_has_no_wording():
    assert learnt([(10, "£12.00"), (20, "£24.00"), (35, "£42.00")]) is None
