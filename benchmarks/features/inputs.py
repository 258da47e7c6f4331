"""An invented site for each feature, of any number of pages."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.refresh.pages import harbour_page, prose

_RECORDS = 40  # To a page.
_WOODS = ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel")
_OWN_FIELD = 'fields = [{ name = "stock", attribute = "data-stock" }]'


class Feature(NamedTuple):
    """`write` fills a folder with that many pages, or with one file of as many records as they have."""

    write: Callable[[Path, int], None]
    settings: str = ""  # Of its site in melva.toml.


def _record(n: int) -> dict[str, str]:
    chance = Random(n)
    return {
        "title": f"{chance.choice(_WOODS)} kettle {n}",
        "price": f"£{chance.uniform(9, 90):.2f}",
        "maker": f"{chance.choice(_WOODS)} Works",
        "added": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    }


def _framed(n: int, title: str, body: str) -> str:
    menu = "".join(f'<li><a href="/topics/{k}">{_WOODS[k % 8]} range {k}</a>' for k in range(120))
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{body}</main><footer>{prose(Random(n), 3)}</footer>"
    )


def _listing(page: int) -> str:
    cards = (
        '<li class="card" data-stock="{n}"><img src="/{n}.jpg"><h2><a href="/k/{n}">{title}</a></h2>'
        '<p class="brand">{maker}</p><p class="price">{price}</p>'.format(n=n, **_record(n))
        for n in range(page * _RECORDS, (page + 1) * _RECORDS)
    )
    return _framed(page, "Kettles", f"<ul>{''.join(cards)}</ul>")


def _product(n: int) -> str:
    facts = (
        '<p class="price">{price}</p><button>Add to basket</button>'
        "<dl><dt>Maker<dd>{maker}<dt>Added<dd>{added}</dl>"
    )
    return _framed(n, _record(n)["title"], facts.format(**_record(n)) + prose(Random(-n), 4))


def _article(n: int) -> str:
    byline = f'<p class="byline">By Staff Writer, <time>{_record(n)["added"]}</time></p>'
    return _framed(n, f"What became of quay {n}", f"<article>{byline}{prose(Random(-n), 20)}</article>")


def _pages(page: Callable[[int], str]) -> Callable[[Path, int], None]:
    def write(folder: Path, count: int) -> None:
        for n in range(count):
            (folder / f"{n}.html").write_text(page(n))

    return write


def _seeded(folder: Path, count: int) -> None:
    _pages(_product)(folder, count)
    seeds = (f"{folder.name}/0.html,{relation},{value}\n" for relation, value in _record(0).items())
    (folder.parent / "seeds.csv").write_text(f"page,relation,value\n{''.join(seeds)}")


def _json(folder: Path, count: int) -> None:
    (folder / "kettles.json").write_text(json.dumps(list(map(_record, range(count * _RECORDS)))))


def _csv(folder: Path, count: int) -> None:
    lines = (_record(0), *(_record(n).values() for n in range(count * _RECORDS)))
    (folder / "kettles.csv").write_text("\n".join(map(",".join, lines)))


FEATURES = {
    "lists": Feature(_pages(_listing)),
    "own fields": Feature(_pages(_listing), _OWN_FIELD),
    "tables": Feature(_pages(lambda n: harbour_page(Random(n)))),
    "products": Feature(_pages(_product)),
    "articles": Feature(_pages(_article), "text = true"),
    "seeds": Feature(_seeded, 'seeds = "seeds.csv"'),
    "JSON": Feature(_json),
    "CSV": Feature(_csv),
}
