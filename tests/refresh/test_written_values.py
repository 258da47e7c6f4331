"""Values as people write them, from a page to its typed view."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.core.sources.test_warc import record, response
from tests.refresh.shop import card, listing, mugs, page

pytestmark = pytest.mark.slow


def mugs_with(markup, texts):
    stock = mugs(len(texts))
    own = {mug.name: markup.format(text) for mug, text in zip(stock, texts, strict=True)}
    return listing(stock, 99, card=lambda mug: card(mug).replace("<button", own[mug.name] + "<button"))[
        "/mugs"
    ]


def run_on(project, html, day=None):
    name = "site.warc" if day else "site.html"
    (project.folder / name).write_bytes(
        record("mugs", response(html.encode()), day) if day else html.encode()
    )
    assert project.melva("run", name).returncode == 0


def dated(*texts):
    return mugs_with('<p class="date">{}</p>', texts)


def test_a_relative_date_counts_from_when_its_page_was_served_and_ageing_is_no_change(project):
    run_on(project, dated("Today", "Yesterday, 18:30", "6 days ago", "2 weeks ago", "3 March 2031"), day=20)
    assert project.rows("select date, date_written from data.mugs order by title") == [
        (date(2031, 5, 20), "Today"),
        (date(2031, 5, 19), "Yesterday, 18:30"),
        (date(2031, 5, 14), "6 days ago"),
        (date(2031, 5, 6), "2 weeks ago"),
        (date(2031, 3, 3), None),
    ]
    run_on(project, dated("Yesterday", "Today", "14 May 2031", "2 weeks ago", "3 March 2031"), day=21)
    changed = "select after->>'title' from changes where run_id = (select max(run_id) from runs)"
    assert project.rows(changed) == [("Celadon beaker",)]


def test_a_relative_date_in_a_saved_file_stays_text(project):
    run_on(project, dated("Today", "Yesterday", "6 days ago", "2 weeks ago"))
    assert project.value("select date from data.mugs order by title limit 1") == "Today"


def test_a_unix_time_in_an_attribute_is_the_date(project):
    run_on(project, mugs_with('<p data-timestamp="{}">3 days ago</p>', [1936000000 + n for n in range(4)]))
    assert project.value("select min(date)::timestamp from data.mugs") == datetime(2031, 5, 8, 9, 46, 40)


def test_stars_of_ten_are_no_rating_of_one(project):
    run_on(project, mugs_with('<p class="rating star-{}"></p>', [10, 8, 9, 7]))
    assert "1" not in map(str, project.rows("select * from data.mugs order by title")[0])


def test_a_word_among_the_years_that_name_the_rows_is_kept(project):
    rows = "".join(f"<tr><td>{name}<td>40" for name in (*range(2031, 2036), "Later"))
    run_on(project, page(f"<table><tr><th>Due<th>Loan{rows}<tr><td>Total<td>240</table>", "Loans"))
    assert project.rows("select due, is_total from data.loans offset 5") == [
        ("Later", False),
        ("Total", True),
    ]


def test_tables_that_share_only_their_years_are_apart_typed_and_marked(project):
    def table(lead_in, *rows):
        body = "".join(f"<tr><td>{row.replace('|', '<td>')}" for row in rows)
        return f"<p>{lead_in}:</p><table><tr><th><th>2031<th>2030{body}</table>"

    sales = table("Sales by kiln", "Old|$30|$20", "New|15|10", "Wood|5|4", "Total net sales|$50|$34")
    run_on(project, page(sales + table("Clay", "Bought|$9|$8", "Wasted|2.5%|3.1%"), "Accounts"))
    assert project.value("select sum(_2031) from data.sales_by_kiln where not is_total") == Decimal(50)
    assert project.value("select count(*) from data.clay") == 2
