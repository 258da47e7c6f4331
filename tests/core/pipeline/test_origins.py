import pytest

from melva_core.document.page import Page
from melva_core.pipeline.batch import Job
from melva_core.pipeline.read import read_pages

TEAS = ("Assam", "Sencha", "Oolong", "Keemun", "Nilgiri", "Matcha")


def saved(name, teas, host):
    link = f'<link rel="canonical" href="https://{host}/{name}">' if host else ""
    cards = "".join(
        f'<li class="product"><a href="/{tea}"><img src="/{tea}.jpg"><h2>{tea} tea, loose</h2></a>'
        f'<span class="price">${len(tea)}.50</span></li>'
        for tea in teas
    )
    return Page("site", f"{name}.html", f'{link}<h1>Teas</h1><ul class="products">{cards}</ul>'.encode())


def sizes(*pages):
    items = read_pages(pages, Job("site", lists="every"))
    return [len(item.main_list.rows) if item.main_list else 0 for item in items]


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("a.example", "a.example"),
        ("www.a.example", "a.example"),
        ("a.example", None),
        (None, "a.example"),
        (None, None),
    ],
)
def test_a_lone_card_is_read_by_the_template_of_its_folder(first, last):
    assert sizes(saved("1", TEAS, first), saved("2", ["Rooibos"], last)) == [6, 1]


def test_a_template_holds_only_for_the_pages_of_its_own_host():
    others = [saved(f"b{n}", [f"Mate {n}"], "b.example") for n in range(3)]
    own = [saved("1", TEAS, "a.example"), saved("2", ["Rooibos"], "a.example")]
    assert sizes(*own, *others, saved("c", ["Chai"], "c.example")) == [6, 1, 0, 0, 0, 0]
