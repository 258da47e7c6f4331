"""One amount or date, written in many locales, is read alike wherever it stands."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency

pytestmark = pytest.mark.slow

CURRENCIES = {"en_GB": "GBP", "de_DE": "EUR", "de_CH": "CHF", "fr_FR": "EUR", "pl_PL": "PLN", "pt_BR": "BRL"}
CURRENCIES |= {"sv_SE": "SEK", "tr_TR": "TRY", "ru_RU": "RUB", "ja_JP": "JPY", "en_IN": "INR", "ar_KW": "KWD"}
WOODS = ("Alder", "Birch", "Cedar", "Elder", "Hazel")


def save_site(folder, locale, amounts, days):
    """The same values in a table, on cards, on a page for each product, and as seeds."""

    def save(name, title, body):
        html = (
            f"<!doctype html><html lang={locale.replace('_', '-')}><meta charset=utf-8><title>{title}</title>"
        )
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(f"{html}<main><h1>{title}</h1>{body}</main>", encoding="utf-8")

    written = list(zip(WOODS, amounts, days, strict=True))
    rows = "".join(f"<tr><td>{name}<td>{price}<td>{day}" for name, price, day in written)
    save("shop/table.html", "Cells", f"<table><tr><th>Title<th>Price<th>Date{rows}</table>")
    cards = (
        f"<li class=bowl><h3><a href={name}.html>{name}</a></h3>"
        f"<p class=price>{price}</p><p class=date>{day}</p>"
        for name, price, day in written
    )
    save("shop/cards.html", "Cards", f"<ul>{''.join(cards)}</ul>")
    for name, price, day in written:
        save(f"items/{name}.html", name, f"<p class=price>{price}</p><button>Add to cart</button>")
        save(f"seeded/{name}.html", name, f"<dl><dt>Cost<dd>{price}<dt>Turned<dd>{day}</dl>")
    seeds = (
        f'page,relation,value\nseeded/Alder.html,price,"{amounts[0]}"\nseeded/Alder.html,date,"{days[0]}"\n'
    )
    (folder / "seeds.csv").write_text(seeds, encoding="utf-8")


@pytest.mark.parametrize("locale", CURRENCIES)
def test_a_value_is_the_same_in_a_cell_on_a_card_on_its_page_and_by_a_seed(project, locale):
    draw = random.Random(locale)
    amounts = [
        Decimal(draw.randrange(10**size)) / (1 if locale == "ja_JP" else 100) for size in (3, 4, 6, 7, 8)
    ]
    days = [date(2031, 1, 14) + timedelta(draw.randrange(340)) for _ in WOODS]
    width = draw.choice(["medium", "long", "full"])
    save_site(
        project.folder,
        locale,
        [format_currency(each, CURRENCIES[locale], locale=locale) for each in amounts],
        [format_date(each, width, locale) for each in days],
    )
    for arguments in (["shop", "items"], ["seeded", "--seeds", "seeds.csv", "--learning", "network=false"]):
        done = project.melva("run", *arguments)
        assert done.returncode == 0, done.stderr

    for view, name in {"cells": "title", "cards": "title", "seeded": "subject"}.items():
        assert project.rows(f"select price, date from data.{view} order by {name}") == list(
            zip(amounts, days, strict=True)
        ), view
    assert project.rows("select price from data.items order by subject") == [(each,) for each in amounts]
