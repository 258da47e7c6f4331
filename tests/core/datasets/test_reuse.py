"""A large view types only its changed pages, and comes out as if it had been built whole."""

import random

import pytest

from melva_core import limits
from melva_core.datasets import refresh, reuse
from tests import storing
from tests.core.datasets.conftest import Store

PAGES = 9


def record_sets(kind, page, rows):
    if kind == "entities":
        return [storing.entity(name, ("price", price), ("made", day)) for name, price, day in rows[:1]]
    if kind == "list":
        linked = ({"title": n, "price": p, "date": d, "link": f"https://shop.test/{n}"} for n, p, d in rows)
        return [storing.cards(*linked)]
    total = [("Total", "£1,000.00", None)] * (page % 4 == 0)
    return [Store.table(["Mug", "Price", "Made"], *rows, *total, caption="Stock")]


def edit(rows, others, chance):
    """Changes a page's rows in one of the ways that sites do."""
    place = chance.randrange(len(rows))
    name, _, day = rows[place]
    match chance.choice(["price", "price", "new", "gone", "shuffled", "copied", "word", "finer"]):
        case "price":
            rows[place] = name, f"£{chance.randrange(5, 90)}.50", day
        case "new":
            rows.insert(0, (f"Mug-{chance.getrandbits(24):x}", "£3.00", "13/05/2026"))
        case "gone" if len(rows) > 2:
            del rows[place]
        case "shuffled":
            chance.shuffle(rows)
        case "copied":
            rows.append(chance.choice(others))
        case "word":
            rows[place] = name, "Sold out", day
        case "finer":
            rows[place] = name, "£4.1255", "02/03/2026"


def published(store):
    return [
        store.rows("from data.stock"),
        store.rows("select * exclude (valid_from, valid_to), valid_to is null from history.stock"),
        store.rows("select * exclude (changed_at) from diff.stock order by all"),
        store.rows("select * exclude (changed_at) from changes order by all"),
        *(store.rows(f"from {view} order by all") for view in ("misfits", "data_columns", "data_views")),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["list", "tables", "entities"])
def test_it_equals_the_view_that_is_built_whole(tmp_path, monkeypatch, kind):
    chance, reuses, add_kept_rows = random.Random(kind), [], reuse.add_kept_rows
    monkeypatch.setattr(
        reuse, "add_kept_rows", lambda *given: reuses.append(add_kept_rows(*given)) or reuses[-1]
    )
    patches, patch = [], refresh.patch
    monkeypatch.setattr(refresh, "patch", lambda *given: patches.append(patch(*given)) or patches[-1])
    monkeypatch.setattr(limits, "PATCHED_SHARE", 0.3)
    stores = {size: Store(tmp_path / f"{size}.duckdb") for size in (0, 10**9)}
    site = {
        page: [(f"Mug-{page}x{n}", f"£{10 + page + n}.25", f"{14 + n}/04/2026") for n in range(4)]
        for page in range(PAGES)
    }
    changed = list(site)
    for _ in range(9):
        pages = {f"https://shop.test/?page={n + 1}": record_sets(kind, n, site[n]) for n in changed}
        for size, store in stores.items():
            monkeypatch.setattr(limits, "LARGE_VIEW_ROWS", size)
            store.land(pages, site="stock" if kind == "entities" else "shop", lang="en-GB")
        assert published(stores[0]) == published(stores[10**9])
        changed = [chance.randrange(PAGES)]
        for _ in range(2):
            edit(site[changed[0]], site[(changed[0] + 1) % PAGES], chance)
    assert sum(reuses) >= 2
    assert any(patches)
