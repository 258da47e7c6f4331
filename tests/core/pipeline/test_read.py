import pytest

from melva_core.document import page as page_module
from melva_core.document.page import Page
from melva_core.extract.lists import stages
from melva_core.extract.records import card_record
from melva_core.pipeline.batch import Job
from melva_core.pipeline.read import read_pages

TEAS = ("Assam", "Sencha", "Oolong", "Keemun", "Nilgiri", "Matcha")


def listing(number, extra="", count=6):
    cards = "".join(
        f'<li class="product"><a href="/{number}/{n}"><img src="/{n}.jpg"><h2>{TEAS[n % 6]} tea, lot {n}</h2>'
        f'</a><span class="price">${number + n}.50</span>{extra.format(tea=TEAS[n % 6], n=n)}</li>'
        for n in range(count)
    )
    return Page("site", f"{number}.html", f'<h1>Teas</h1><ul class="products">{cards}</ul>'.encode())


def records(*pages):
    return [
        list(map(card_record, item.main_list.rows)) for item in read_pages(pages, Job("site", lists="every"))
    ]


def calls(monkeypatch, module, name):
    made, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: made.append(args) or real(*args))
    return made


@pytest.mark.parametrize("place", range(3))
def test_pages_get_the_columns_of_their_site_with_one_parse_each(monkeypatch, place):
    parsed = calls(monkeypatch, page_module, "Tree")
    pages = [listing(n, '<span class="garden">{tea} Hill</span>' * (n == place), 60) for n in range(3)]
    found = records(*pages)
    assert len(parsed) == 3
    assert [own[59]["price"] for own in found] == ["$59.50", "$60.50", "$61.50"]
    assert [own[59]["garden"] for own in found] == ["Matcha Hill" if n == place else None for n in range(3)]


def test_a_later_page_takes_the_known_columns(monkeypatch):
    chosen = calls(monkeypatch, stages, "choose_columns")
    assert [len(own) for own in records(*map(listing, range(4)))] == [6] * 4
    assert sum(not known for _, known in chosen) == 1


def test_a_label_that_is_rare_on_the_site_keeps_its_column_on_its_own_page():
    def spec(label):
        return f'<p class="spec"><b>{label}:</b> <span>{{n}} {{tea}}</span></p>'

    pages = [listing(n, spec("Garden"), 48) for n in range(6)]
    last = records(*pages, listing(6, spec("Blend"), 48))[-1]
    assert [each["blend"] for each in last[:2]] == ["0 Assam", "1 Sencha"]


def test_a_file_is_read_alike_however_its_path_is_spelt():
    lead = b"<p>Our teas come from small gardens and are packed on the day.</p>" * 5  # It leaves some doubt.

    def reading(path):
        body = listing(1, count=2).body.replace(b'href="/1/', b'href="tea-').replace(b"<ul", lead + b"<ul")
        [item] = read_pages([Page("site", path, body)], Job("site", lists="every"))
        return [(each.main, each.records.confidence) for each in item.lists]

    assert reading("teas.html") == reading("saved/teas.html") == reading("/home/a/saved/teas.html") != []
