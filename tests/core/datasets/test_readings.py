"""A version keeps the reading of its day, when a site writes its numbers or dates another way."""

import pytest


@pytest.fixture
def sailings(store):
    def sailings(*texts, ships="ABCD", **options):
        rows = [(f"Ship {ship}", text) for ship, text in zip(ships, texts, strict=False)]
        return store.land({"a": [store.table(["Ship", "Value"], *rows, caption="Sailings")]}, **options)

    return sailings


def history(store):
    return store.column("select value::varchar from history.sailings order by valid_from, ship")


@pytest.mark.parametrize(
    ("before", "after", "languages"),
    [
        (["12.50", "7.25", "3.00"], ["12,50", "7,25", "3,00"], (None, None)),
        (["€1,250", "€2,300", "€950"], ["1.250 €", "2.300 €", "950 €"], ("en", "en")),
        (
            ["03/04/2026", "03/05/2026", "03/06/2026"],
            ["04/03/2026", "05/03/2026", "06/03/2026"],
            ("en-US", "en-GB"),
        ),
        (
            ["03/04/2026", "03/05/2026", "03/06/2026"],
            ["04/03/2026", "05/03/2026", "06/03/2026"],
            ("en-US", "en-US"),
        ),
        (["03/04/2026 09:15", "03/05/2026 10:30"], ["04/03/2026 09:15", "05/03/2026 10:30"], ("en-US", "fr")),
    ],
)
def test_the_same_values_written_another_way_are_no_change(store, sailings, before, after, languages):
    sailings(*before, lang=languages[0])
    first = history(store)
    [notice] = sailings(*after, lang=languages[1])
    assert not notice.failure and "is now read by" in notice.message
    assert (store.changes(), history(store)) == ([], first)


def test_new_rows_under_a_new_language_are_read_by_it_and_the_past_is_not(store, sailings):
    sailings("03/04/2026", "03/05/2026", lang="en-US")
    sailings("07/03/2026", "08/03/2026", ships="CD", lang="en-GB")
    sailings("07/03/2026", "09/03/2026", ships="CD", lang="en-GB")
    assert history(store) == [f"2026-03-0{day}" for day in (4, 5, 7, 8, 9)]


def test_a_new_language_with_the_old_texts_changes_nothing(store, sailings):
    sailings("03/04/2026", "03/05/2026", lang="en-US")
    assert sailings("03/04/2026", "03/05/2026", lang="en-GB") == []
    assert history(store) == ["2026-03-04", "2026-03-05"]


def test_a_third_decimal_is_not_taken_for_thousands(store, sailings):
    sailings("1.25", "1.31", "1.48")
    [problem] = sailings("1.253", "1.318", "1.479")
    assert problem.failure
    assert history(store) == ["1.25", "1.31", "1.48"]


@pytest.mark.parametrize("how", [{"retype": True, "decimal_mark": ","}, {"decimal_mark": ","}])
def test_a_new_setting_for_new_texts_leaves_the_past_as_it_was_read(store, sailings, how):
    sailings("1,320.50", "2.55", decimal_mark=".")
    sailings("1,400.50", "2.55", decimal_mark=".")
    sailings("1.400,50", "2,60", **how)
    assert history(store) == ["1320.50", "2.55", "1400.50", "2.60"]
    assert store.changes() == ["changed"]


def test_a_new_setting_for_the_same_texts_corrects_the_past_too(store, sailings):
    sailings("03/04/2026", "03/05/2026", "03/06/2026", lang="en-US")
    sailings("03/07/2026", "03/05/2026", "03/06/2026", lang="en-US")
    sailings("03/07/2026", "03/05/2026", "03/06/2026", lang="en-US", date_order="dmy")
    assert history(store) == [f"2026-0{month}-03" for month in (4, 5, 6, 7)]
    assert store.changes() == []


def test_retyping_keeps_past_values_that_the_new_type_would_not_read(store, sailings):
    sailings("€12.50", "€7.25")
    sailings("13 kg", "8 kg", retype=True)
    assert history(store) == ["12.50", "7.25", "13.00", "8.00"]
    assert store.column("select value_currency from history.sailings order by valid_from") == [
        "€",
        "€",
        None,
        None,
    ]


def test_retyping_a_text_column_types_its_past(store, sailings):
    sailings("4", "few")
    sailings("5", "6", retype=True)
    assert history(store) == ["4", None, "5", "6"]
