"""What a command teaches lasts until it is withdrawn, and one site's failure to learn costs no other."""

import csv
import json

import duckdb
import pytest

from melva_core import refresh
from melva_core.pipeline import expand
from tests.refresh.project import OF_LAST_COMMAND
from tests.refresh.shop import listing, mugs, page

pytestmark = pytest.mark.slow

NAMES = ("Alder", "Birch", "Cedar", "Damson", "Elder")
FACTS = {"oven": "{} bakehouse", "grain": "{} spelt", "salt": "{} flakes"}
QUICK = {"learning": {"network": False}}


def write_site(project, name, facts=FACTS):
    (folder := project.folder / name).mkdir(exist_ok=True)
    for n, tree in enumerate(NAMES):
        pairs = "".join(f"<dt>{key.title()}<dd>{text.format(tree)}" for key, text in facts.items())
        (folder / f"{n}.html").write_text(f"<title>{tree}</title><h1>{tree} loaf</h1><dl>{pairs}</dl>")


def write_seeds(project, file, site="loaves", pages=(0, 1), **relations):
    """Each relation takes the values of the fact that it names."""
    lines = (
        f"{site}/{n}.html,{relation},{FACTS[fact].format(NAMES[n])}"
        for relation, fact in relations.items()
        for n in pages
    )
    (project.folder / file).write_text("\n".join(["page,relation,value", *lines]))


def expanded(project, *arguments, expect=0):
    done = project.melva("expand", "--engine", "inline", *arguments)
    assert done.returncode == expect, done.stderr
    return done


def last_loaf(project, site="loaves"):
    query = f"select relation, object from triples where site = '{site}' and url like '%4.html'"
    return {relation: text.split()[1] for relation, text in project.rows(query)}


def taught(project):
    rows = csv.DictReader(expanded(project, "--taught", "--format", "csv").stdout.splitlines())
    return {(row["site"], row["name"]) for row in rows}


def failures(project):
    return dict(project.rows(f"select site, message from problems where failure and {OF_LAST_COMMAND}"))


@pytest.fixture
def bakery(project):
    write_site(project, "loaves")
    write_seeds(project, "seeds.csv", oven="oven")
    write_seeds(project, "more.csv", grain="grain")
    project.configure(loaves={"start": "loaves", "seeds": "seeds.csv", **QUICK})
    project.run()
    return project


def test_taught_seeds_outlast_refreshes_their_file_and_edits_until_they_are_withdrawn(bakery):
    expanded(bakery, "--seeds", "more.csv")
    (bakery.folder / "more.csv").unlink()
    assert "Learning" not in bakery.run().stderr
    assert refresh(bakery.folder / "melva.toml").changes == 0
    assert (last_loaf(bakery), taught(bakery)) == (
        {"oven": "bakehouse", "grain": "spelt"},
        {("loaves", "grain")},
    )

    write_seeds(bakery, "seeds.csv", salt="salt")
    bakery.run()
    assert last_loaf(bakery) == {"salt": "flakes", "grain": "spelt"}

    assert "did you mean grain" in expanded(bakery, "--withdraw", "grian", expect=2).stderr
    expanded(bakery, "--withdraw", "more.csv")
    assert "Learning" not in bakery.run().stderr
    assert (last_loaf(bakery), taught(bakery)) == ({"salt": "flakes"}, set())


def test_the_options_of_a_run_last_and_forget_clears_them(bakery):
    bakery.run("--seeds", "more.csv", "--discover")
    assert "Learning" not in bakery.run().stderr
    assert last_loaf(bakery).keys() == {"oven", "grain", "Salt"}
    assert bakery.melva("forget", "loaves").returncode == 0
    bakery.run()
    assert (last_loaf(bakery).keys(), taught(bakery)) == ({"oven"}, set())


def test_a_new_value_for_a_relation_corrects_it_and_unusable_seeds_teach_nothing(bakery):
    write_seeds(bakery, "fix.csv", pages=(2, 3), oven="salt")
    expanded(bakery, "--seeds", "fix.csv")
    (bakery.folder / "wrong.csv").write_text("page,relation,value\nloaves/0.html,yeast,Atlantis\n")
    assert "Atlantis" in expanded(bakery, "--seeds", "wrong.csv", expect=2).stderr
    bakery.run()
    assert (last_loaf(bakery), taught(bakery)) == ({"oven": "flakes"}, {("loaves", "oven")})
    expanded(bakery, "--withdraw", "oven")
    assert last_loaf(bakery) == {"oven": "bakehouse"}


def test_with_no_record_of_teaching_the_stored_patterns_tell(bakery):
    expanded(bakery, "--seeds", "more.csv", "--subject", "grain")
    with duckdb.connect(bakery.database) as connection:
        connection.execute("delete from _melva.taught")
    bakery.run()
    write_seeds(bakery, "seeds.csv", salt="salt")
    bakery.run()
    assert last_loaf(bakery).keys() == {"salt", "grain"}
    assert taught(bakery) == {("loaves", "grain"), ("loaves", "subject")}


def test_a_topic_is_taught_as_a_whole_and_a_site_that_joins_it_too(bakery):
    sites = {"loaves": {"start": "loaves", "seeds": "seeds.csv", "topic": "bread", **QUICK}}
    expanded(bakery, "--seeds", "more.csv")
    write_site(bakery, "rolls")
    bakery.configure(**sites, rolls={"start": "rolls", "topic": "bread"})
    bakery.run("--site", "rolls")
    assert last_loaf(bakery, "rolls") == last_loaf(bakery) == {"oven": "bakehouse", "grain": "spelt"}
    expanded(bakery, "--site", "rolls", "--withdraw", "all")
    bakery.run()
    assert last_loaf(bakery, "rolls") == last_loaf(bakery) == {"oven": "bakehouse"}


def write_products(project):
    (folder := project.folder / "mugs").mkdir()
    for n, mug in enumerate(mugs(4)):
        node = json.dumps({"@type": "Product", "name": mug.name, "sku": f"M{n}7"})
        (folder / f"{n}.html").write_text(
            page(f'<script type="application/ld+json">{node}</script>', mug.name)
        )


def test_sources_keep_their_seeds_and_an_unrelated_site_supplies_its_own(project):
    write_site(project, "loaves")
    write_seeds(project, "seeds.csv", oven="oven")
    write_seeds(project, "more.csv", grain="grain")
    write_products(project)
    for call in (["loaves", "--seeds", "seeds.csv", "--learning", "network=false"], ["mugs"]):
        assert project.melva("run", "--engine", "inline", *call).returncode == 0
    expanded(project)
    assert "left alone" in expanded(project, "--seeds", "more.csv").stderr
    assert project.melva("run", "--engine", "inline", "loaves", "--seeds", "seeds.csv").returncode == 0
    assert last_loaf(project).keys() == {"oven", "grain"}
    assert project.value("select count(sku) from data.mugs") == 4

    (project.folder / "mug.csv").write_text(f"page,relation,value\nmugs/0.html,mug,{mugs(1)[0].name}")
    expanded(project, "--seeds", "mug.csv", "--learning", "rounds=0")
    assert project.rows("select distinct relation from triples where site = 'mugs'") == [("mug",)]
    expanded(project, "--withdraw", "mug")
    assert project.value("select count(sku) from data.mugs") == 4


def test_seeds_on_cards_last_beside_the_configured_ones(project, origin):
    stock = mugs(4)
    site = origin(listing(stock))
    for file, row in {"seeds.csv": f"mug,{stock[0].name}", "more.csv": f"cost,{stock[1].price}"}.items():
        (project.folder / file).write_text(f"page,relation,value\n{site.url}/mugs,{row}")
    project.configure(kiln={"start": f"{site.url}/mugs", "depth": 0, "seeds": "seeds.csv"})
    project.run()
    expanded(project, "--seeds", "more.csv")
    project.run()
    assert project.rows("select count(mug), count(cost) from data.mugs") == [(4, 4)]
    expanded(project, "--withdraw", "cost")
    assert ("Learning" in project.run().stderr, taught(project)) == (False, set())


def test_expand_accepts_only_a_loss_that_it_has_shown(bakery):
    (bakery.folder / "loaves/0.html").write_text(
        "<h1>Alder loaf</h1><dl><dt>Oven<dd>Alder bakehouse</dl><em>Peat</em>"
    )
    bakery.run()
    (bakery.folder / "fix.csv").write_text("page,relation,value\nloaves/0.html,oven,Peat")
    call = "--seeds", "fix.csv", "--learning", "rounds=0", "--accept-loss"
    assert "oven on 1 pages, not 5" in expanded(bakery, *call, expect=1).stderr
    assert last_loaf(bakery) == {"oven": "bakehouse"}
    expanded(bakery, "--site", "loaves", "--accept-loss")
    assert bakery.rows("select object from triples") == [("Peat",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("page;what\n", "the header lacks"),
        ("page,relation,value\nloaves/0.html,oven,Atlantis", "no seed is usable"),
    ],
)
def test_bad_seeds_cost_their_site_its_learning_and_nothing_else(bakery, content, cause):
    (bakery.folder / "seeds.csv").write_text(content)
    write_site(bakery, "loaves", FACTS | {"oven": "{} kiln"})
    write_site(bakery, "rolls")
    write_seeds(bakery, "rolls.csv", "rolls", salt="salt")
    bakery.configure(
        loaves={"start": "loaves", "seeds": "seeds.csv", **QUICK},
        rolls={"start": "rolls", "seeds": "rolls.csv", **QUICK},
    )
    bakery.run(expect=1)
    assert list(failures(bakery)) == ["loaves"]
    assert cause in failures(bakery)["loaves"]
    assert (last_loaf(bakery), last_loaf(bakery, "rolls")) == ({"oven": "kiln"}, {"salt": "flakes"})


def test_a_bad_seeds_file_of_one_site_does_not_keep_another_from_withdrawing(bakery):
    expanded(bakery, "--seeds", "more.csv")
    write_site(bakery, "rolls")
    bakery.configure(
        loaves={"start": "loaves", "seeds": "seeds.csv", **QUICK},
        rolls={"start": "rolls", "seeds": "lost.csv"},
    )
    bakery.run(expect=1)
    expanded(bakery, "--withdraw", "grain")
    assert last_loaf(bakery) == {"oven": "bakehouse"}


@pytest.mark.parametrize("step", ["pages_to_learn_from", "check_corrections"])
def test_an_unexpected_error_costs_one_site_of_a_topic(project, monkeypatch, step):
    def pages_to_learn_from(database, site, seeds):
        if site == "buns":
            raise KeyError("crumb")
        yield from real(database, site, seeds)

    def check_corrections(run, site):
        if site == "buns":
            raise KeyError("crumb")

    real = expand.pages_to_learn_from
    monkeypatch.setattr(expand, step, locals()[step])
    sites = {name: {"start": name, "topic": "bread"} for name in ("buns", "loaves", "rolls")}
    for name in sites:
        write_site(project, name)
    write_seeds(project, "seeds.csv", oven="oven")
    sites["loaves"] |= {"seeds": "seeds.csv", **QUICK}
    project.configure(**sites)
    project.run(expect=1)
    assert [(site, "KeyError" in message) for site, message in failures(project).items()] == [("buns", True)]
    assert project.value("select count(oven) from data.rolls") == 5
