"""The stored lists settle as all of them would, although most are not read again."""

from melva_core.document.page import Page
from melva_core.extract.lists import templates
from melva_core.extract.lists.templates import ListSignature, consensus
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.dispatch import generate
from melva_core.pipeline.stages import assign_roles, describe, parse
from melva_core.store import list_templates
from tests.refresh.shop import listing, mugs
from tests.storing import opened


def test_of_like_lists_only_the_first_are_read_and_an_odd_one_still_counts(tmp_path, monkeypatch):
    for module in (templates, list_templates):
        monkeypatch.setattr(module, "SITE_CARDS", 10)
    stock = mugs(52)
    stock[49].badge = "New"
    shelves = [*listing(stock).values(), *[listing(stock)["/mugs"]] * 2]
    pages = [Page("ferries", f"http://kiln.test/{n:02}", html.encode()) for n, html in enumerate(shelves)]
    batch = assign_roles(
        describe(parse(Batch(Job("ferries", lists="stored"), map(Item.of, pages))))
    ).computed()
    signatures = {item.url: item.lists[0].signature for item in batch.items}
    with opened(database := tmp_path / "melva.duckdb") as run:
        run.write(tables=generate(batch).tables)
    read, from_json = [], ListSignature.from_json
    monkeypatch.setattr(ListSignature, "from_json", lambda text: read.append(text) or from_json(text))

    [decided] = list_templates.decide_lists(database, "ferries", [])

    assert [decided] == consensus(signatures.values())
    assert "badge" in [column.name for column in decided.columns]
    assert len(read) < len(pages) / 2
    usual = signatures[pages[0].url].template
    for site in ([decided], [usual], []):
        expected = {url for url, signature in signatures.items() if signature.is_overturned(site)}
        assert list_templates.overturned_lists(database, "ferries", site, []) == expected
