"""Thirty days of a shop of cards and item pages that is edited, and goes wrong, at random."""

import json
import re
from collections import Counter
from random import Random
from urllib.parse import urlsplit

import pytest

from tests.refresh.origin import answer
from tests.refresh.project import eventually
from tests.refresh.test_sharing import open_client

DAYS, PER_PAGE = 30, 5
# Each of these keeps some of the day's data from being known.
FAULTS = ("maintenance", "no pager", "later pages gone", "item pages gone", "a page down", "cards hidden")
HARMLESS = ("campaign", "ranks in links", "signed images", "new paths", "other design", "reordered", "German")
EVENTS = (*FAULTS, *HARMLESS, "kill", "reader")
WOODS = (
    "Alder",
    "Beech",
    "Cherry",
    "Elm",
    "Holly",
    "Larch",
    "Maple",
    "Oak",
    "Pear",
    "Rowan",
    "Walnut",
    "Yew",
)


class Shop:
    """Its `stock` has each product's price in cents, or None while it is sold out."""

    def __init__(self, random):
        self.random, self.day, self.event, self.folder = random, 0, None, "p"
        self.names = (
            f"{wood} {thing}" for thing in ("spoon", "bowl", "ladle", "tray", "box") for wood in WOODS
        )
        self.stock = {next(self.names): self.price() for _ in range(13)}
        self.edits = [("added", name, None, cents) for name, cents in self.stock.items()]
        self.fresh = set(self.stock)  # Edited since a run last saw all. Another edit might never be seen.

    def price(self):
        return self.random.randint(500, 9000)

    def edit(self, *kinds):
        for kind in kinds:
            name = self.random.choice([name for name in self.stock if name not in self.fresh])
            before = self.stock[name]
            if kind == "added":
                name, rows = next(self.names), list(self.stock.items())
                rows.insert(self.random.randrange(len(rows)), (name, self.price()))
                self.stock, before = dict(rows), None
            elif kind == "removed":
                if len(self.stock) <= 11:
                    continue
                del self.stock[name]
            else:
                self.stock[name] = None if kind == "sold out" and before else self.price()
            self.fresh.add(name)
            self.edits.append((kind.replace("sold out", "changed"), name, before, self.stock.get(name)))

    def next_day(self, event):
        self.day, self.event = self.day + 1, event
        self.folder = "goods" if event == "new paths" and self.folder == "p" else self.folder
        if event == "reordered":
            self.stock = dict(self.random.sample(list(self.stock.items()), len(self.stock)))
        if self.day > 1:
            kinds = ["changed", "changed", "added", "removed", "sold out"]
            self.edit(*self.random.choices(kinds, k=self.random.randint(0, 2)))

    def get(self, path, _default=None):
        """The page at a path, as an `Origin` asks for it."""
        number, (folder, _, slug) = (
            re.search(r"page=(\d+)|$", path)[1],
            urlsplit(path).path[1:].partition("/"),
        )
        if path == "/robots.txt":
            return answer(404)
        if self.event == "maintenance":
            return "<title>Back soon</title><h1>We are sweeping the workshop</h1>"
        if folder == "shop":
            return self.listing(int(number or 1))
        name = slug.replace("-", " ").capitalize()
        if name not in self.stock or self.event == "item pages gone":
            return answer(404)
        return (
            self.item(name) if folder == self.folder else answer(301, headers={"Location": self.path(name)})
        )

    def path(self, name):
        return f"/{self.folder}/{name.lower().replace(' ', '-')}"

    def written(self, cents):
        if cents is None:
            return "Sold out"
        return f"{cents / 100:.2f} €".replace(".", ",") if self.event == "German" else f"€{cents / 100:.2f}"

    def listing(self, number):
        names, start = list(self.stock), (number - 1) * PER_PAGE
        shown = names[start : start + PER_PAGE]
        if not shown or (number > 1 and self.event == "later pages gone"):
            return answer(404)
        if number == 2 and self.event == "a page down":
            return answer(503)
        cards = "".join(self.card(name, place, number) for place, name in enumerate(shown, start + 1))
        has_next = start + PER_PAGE < len(names) and (number > 1 or self.event != "no pager")
        pager = f'<a rel="next" href="/shop?page={number + 1}">Next</a>' * has_next
        count = f"<p>{start + 1}-{start + len(shown)} / {len(names)}</p>"
        return self.document("Woodware", f'{count}<ul class="goods">{cards}</ul><nav>{pager}</nav>')

    def card(self, name, place, number):
        queries = {
            "campaign": f"?utm_campaign=d{self.day}",
            "ranks in links": f"?pos={place}&amp;q={self.day}",
        }
        link, price = self.path(name) + queries.get(self.event, ""), self.written(self.stock[name])
        signature = f"?expires={self.day}&amp;sig={len(name)}{self.day}" * (self.event == "signed images")
        image = f'<img src="/img/{name.replace(" ", "")}.jpg{signature}" alt="">'
        age = f"{self.day + len(name)} days ago"
        if self.event == "other design" and number == 2:
            return (
                f'<li class="tile"><a href="{link}">{image}<b class="tile-cost">{price}</b>'
                f'<h3 class="tile-name">{name}</h3></a><small class="tile-age">{age}</small></li>'
            )
        hidden = " hidden" * (self.event == "cards hidden" and (place - 1) % PER_PAGE > 2)
        return (
            f'<li class="good"{hidden}>{image}<h2><a href="{link}">{name}</a></h2>'
            f'<span class="price">{price}</span><p class="listed">{age}</p></li>'
        )

    def item(self, name):
        cents = self.stock[name]
        data = {"@context": "https://schema.org", "@type": "Product", "name": name}
        if cents:
            data["offers"] = {"@type": "Offer", "price": f"{cents / 100:.2f}", "priceCurrency": "EUR"}
        facts = f"<dl><dt>Wood</dt><dd>{name.split()[0]}</dd><dt>Length</dt><dd>{len(name) + 9} cm</dd></dl>"
        script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return self.document(name, f'{script}<p class="price">{self.written(cents)}</p>{facts}')

    def document(self, title, body):
        language = "de" if self.event == "German" else "en"
        return (
            f"<!doctype html><html lang={language}><title>{title}</title><header><a href=/shop>Shop</a>"
            f"</header><main><h1>{title}</h1>{body}</main><footer><p>Carved in Clun.</p></footer></html>"
        )


def kill_a_run(project, site, shop):
    """It dies between two pages of the listing, which then shifts."""
    gate = site.gate("/shop?page=3")
    process = project.start()
    eventually(lambda: gate.reached.is_set() or process.poll() is not None, "the third page")
    process.kill()
    process.wait()
    gate.opened.set()
    shop.edit("removed", "added", "added")


def edits_in_history(project, view):
    versions = project.rows(
        f"select title, (100 * price)::integer, valid_from, valid_to from history.{view} order by valid_from"
    )
    starts, ends = ({(row[0], row[side]): row[1] for row in versions if row[side]} for side in (2, 3))
    kinds = {(True, True): "changed", (False, True): "added", (True, False): "removed"}
    return Counter(
        (kinds[at in ends, at in starts], at[0], ends.get(at), starts.get(at)) for at in starts | ends
    )


def edits_in_changes(project):
    def cents(side):
        return f"try_cast(regexp_replace({side}->>'price', '\\D', '', 'g') as integer)"

    title = "coalesce(after, before)->>'title'"
    query = f"select kind, {title}, {cents('before')}, {cents('after')} from changes where entity = 'card'"
    return Counter(project.rows(query))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [5])
def test_the_views_are_true_or_stale_and_history_and_changes_hold_the_edits(
    project, origin, monkeypatch, seed
):
    random = Random(seed)
    shop, site = Shop(random), origin({})
    site.pages = shop
    project.configure(wood={"start": f"{site.url}/shop", "depth": 0, "follow": "items", "sitemaps": False})
    events = [*EVENTS, *random.sample(EVENTS, DAYS - 2 - len(EVENTS))]
    random.shuffle(events)
    for event in (None, *events, None):
        shop.next_day(event)
        if event == "reader":
            with monkeypatch.context() as patched, open_client(project) as client:
                patched.setenv("MELVA_LOCK_WAIT", "0")
                project.run(expect=1)
                client.kill()
            continue
        if event == "kill":
            kill_a_run(project, site, shop)
        done = project.run(expect=None)
        assert done.returncode == (event in FAULTS), (shop.day, event, done.stderr)
        stale = dict(project.rows("select view_name, stale from data_views"))
        assert stale.keys() == {"woodware", "wood"}
        assert any(stale.values()) == (event in FAULTS), (shop.day, event)
        for view in (name for name, reason in stale.items() if not reason):
            shown = project.rows(f"select title, (100 * price)::integer from data.{view}")
            assert sorted(shown) == sorted(shop.stock.items()), (shop.day, event, view)
        if event not in FAULTS:
            shop.fresh.clear()
            counted = "select stated_rows, complete from data_views where view_name = 'woodware'"
            assert project.rows(counted) == [(len(shop.stock), True)], (shop.day, event)

    edits = Counter(shop.edits)
    assert {kind for kind, *_ in shop.edits[13:]} == {"added", "changed", "removed"}
    assert edits_in_history(project, "woodware") == edits
    assert edits_in_history(project, "wood") == edits
    assert edits_in_changes(project) == edits
    moments = """select title, unnest([valid_from, valid_to]) from history.wood"""
    logged = (
        "select distinct coalesce(after, before)->>'subject', changed_at from changes where entity = 'triple'"
    )
    assert set(project.rows(logged)) == {moment for moment in project.rows(moments) if moment[1]}
