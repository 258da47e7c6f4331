"""Thirty days of a paginated site that is edited, and goes wrong, at random."""

from random import Random

import pytest

from tests.refresh.origin import answer, redirect
from tests.refresh.pages import table

DAYS, PER_PAGE = 30, 4
# Each of these keeps the day's data from being known.
FAULTS = ("maintenance", "login", "one page down", "one page stands in", "prices withheld")
HARMLESS = ("nothing", "session ids", "label reworded", "pages move", "typo")


def document(body):
    return f"<!doctype html><html lang=de><title>Saatgut Lenz</title>{body}"


class Catalogue:
    def __init__(self, random):
        self.random, self.label, self.folder = random, "Preis", "saat"
        self.names = (f"Sorte {first}{second}" for first in "ABCDEFGH" for second in "aeiouy")
        self.prices = {next(self.names): self.price() for _ in range(14)}

    def price(self):
        return self.random.randint(100, 250_000)

    def edit(self):
        rows = list(self.prices.items())
        for kind in self.random.choices(["price", "insert", "remove", "move"], k=self.random.randint(0, 3)):
            place = self.random.randrange(len(rows))
            if kind == "price":
                rows[place] = rows[place][0], self.price()
            elif kind == "insert":
                rows.insert(place, (next(self.names), self.price()))
            elif kind == "move":
                rows.insert(0, rows.pop(place))
            elif len(rows) > 10:
                del rows[place]
        self.prices = {name: cents or self.price() for name, cents in rows}

    def pages(self, event, day):
        if event == "label reworded":
            self.label = "Preis je Tüte" if self.label == "Preis" else "Preis"
        elif event == "pages move":
            self.folder = "katalog"
        elif event == "typo":
            self.prices[self.random.choice(list(self.prices))] = None
        rows = [(name, "Gemüse", self.written(cents, event)) for name, cents in self.prices.items()]
        count = -(-len(rows) // PER_PAGE)
        paths = [f"/{self.folder}?seite={n + 1}" for n in range(count)]
        session = f"&PHPSESSID={day * 7919:032x}" if event == "session ids" else ""
        menu = "".join(f"<a href='{path}{session}'>{path[-1]}</a> " for path in paths)
        pages = {}
        for n, path in enumerate(paths):
            listing = table(("Sorte", "Art", self.label), rows[n * PER_PAGE :][:PER_PAGE])
            pages[path] = document(
                f"<header><a href=/>Saatgut Lenz</a></header><main><h1>Katalog</h1>{listing}"
                f"<nav>{menu}</nav></main><footer><p>Versand innerhalb von drei Tagen.</p></footer>"
            )
        self.spoil(pages, event, day)
        moved = {
            f"/saat?seite={n + 1}": answer(301, headers={"Location": path}) for n, path in enumerate(paths)
        }
        return moved | pages | {path + session: page for path, page in pages.items()}

    def spoil(self, pages, event, day):
        notice = document(f"<h1>Wir sind gleich zurück</h1><p>Vorgang {day}")
        one = self.random.choice(list(pages))
        if event == "maintenance":
            pages |= dict.fromkeys(pages, notice)
        elif event == "login":
            pages |= dict.fromkeys(pages, redirect("/anmelden"))
            pages["/anmelden"] = document("<form><input name=n><input type=password name=p></form>")
        elif event == "one page down":
            pages[one] = answer(503)
        elif event == "one page stands in":
            pages[one] = notice

    @staticmethod
    def written(cents, event):
        if event == "prices withheld":
            return "auf Anfrage"
        return f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,")) if cents else "1.4,50 €"


@pytest.mark.slow
@pytest.mark.parametrize("seed", [11])
def test_the_view_is_true_or_the_run_fails_and_the_history_holds_the_edits(project, origin, seed):
    random = Random(seed)
    catalogue, site = Catalogue(random), origin({})
    project.configure(seeds={"start": f"{site.url}/saat?seite=1", "sitemaps": False})
    events = [*FAULTS, *HARMLESS] * 3
    random.shuffle(events)
    good, began, versions = {}, {}, set()
    for day, event in enumerate(["nothing", *events[: DAYS - 2], "nothing"], 1):
        catalogue.edit()
        site.pages = catalogue.pages(event, day)
        assert project.run(expect=None).returncode == (event in FAULTS), (day, event)
        if event not in FAULTS:
            good = dict(catalogue.prices)
            versions |= {(*row, began.pop(row), day) for row in began.keys() - good.items()}
            began = dict.fromkeys(good.items(), day) | began
        shown = project.rows("select sorte, (100 * preis)::integer from data.katalog")
        assert sorted(shown) == sorted(good.items()), (day, event)
    history = project.rows(
        """select sorte, (100 * preis)::integer, a.run_id, b.run_id from history.katalog
           join runs a on a.started_at = valid_from left join runs b on b.started_at = valid_to"""
    )
    assert sorted(history, key=str) == sorted(
        versions | {(*row, day, None) for row, day in began.items()}, key=str
    )
    assert len(versions) > 10
