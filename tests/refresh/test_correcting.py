"""Odd pages are named, and a person drops or pins a pattern, or says which pages are entities."""

import csv
import json
import re
from io import StringIO

import pytest

from tests.refresh.shop import listing, mugs, page

pytestmark = pytest.mark.slow

STOCK = mugs(12)
OWN_ITEM = "the page's own item"


def name_of(mug):
    return f"{mug.path[1:]}.html"


def detail(number, mug, *, metadata):
    facts = {"Height": f"{80 + number} mm", "Potter": mug.name[::-1].title()}
    if number == 3:
        del facts["Height"]
    if number == 4:
        facts["Height"] = "Ring us before 5 to hear more"
    pairs = "".join(f"<p><b>{name}:</b> <span>{value}</span></p>" for name, value in facts.items())
    node = {"@type": "Product", "name": mug.name, "sku": f"K-{number}00"}
    script = f'<script type="application/ld+json">{json.dumps(node)}</script>' if metadata else ""
    return page(f'<p class="price">{mug.price}</p><div class="facts">{pairs}</div>{script}', mug.name)


def write_site(project, *, metadata=False):
    """The sixth mug's page is broken. The listing stands among the mugs."""
    pages = {name_of(mug): detail(n, mug, metadata=metadata) for n, mug in enumerate(STOCK)}
    pages[name_of(STOCK[5])] = "<title>Kiln Lane</title><p>Please try again.</p>"
    pages["mug/all.html"] = listing(STOCK, 12)["/mugs"]
    pages["about.html"] = "<title>About us</title><p>We dig our own clay.</p>"
    (project.folder / "kiln/mug").mkdir(parents=True)
    for name, html in pages.items():
        (project.folder / "kiln" / name).write_text(f"<meta charset=utf-8>{html}", "utf-8")
    lines = (
        f"kiln/{name_of(mug)},{fact}"
        for n, mug in enumerate(STOCK[:2])
        for fact in (f"height,{80 + n} mm", f"potter,{mug.name[::-1].title()}")
    )
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]))


def seeded(project, **settings):
    project.configure(kiln={"start": "kiln", "seeds": "seeds.csv", "learning": {"rounds": 0}} | settings)


def correct(project, key, relation, pattern):
    with (project.folder / "melva.toml").open("a") as file:
        file.write(f"\n[[sites.kiln.{key}]]\nrelation = '{relation}'\npattern = {json.dumps(pattern)}")


def drop_potter(project, said):
    """Copies the pattern off the summary."""
    lines = said.splitlines()
    at = next(at for at, line in enumerate(lines) if line.startswith("  potter:"))
    correct(project, "drop", "potter", lines[at + 1].strip())


def coverage(project):
    return dict(project.rows("select relation, count(distinct url) from triples group by all"))


def odd_lines(said, folder=""):
    lines = said.replace(str(folder), "").splitlines()
    start = next(at for at, line in enumerate(lines) if line.startswith("kiln, 14 pages"))
    end = next(at for at, line in enumerate(lines) if at > start and "such as" in line)
    return [line.strip() for line in lines[start + 1 : end]]


ODD = [
    "odd: nothing found on 1 of 12 pages that are alike",
    "kiln/mug/ochre-beaker.html",
    "odd: height has another shape than “80 mm” on 1 of 10 pages",
    "kiln/mug/moss-beaker.html: Ring us before 5 to hear more",
    "odd: height is missing on 1 of 11 pages",
    "kiln/mug/honey-beaker.html",
]


def test_by_page_has_a_row_for_each_entity_and_obeys_the_file(project):
    write_site(project)
    seeded(project)
    done = project.melva("triples", "kiln", "--config", "melva.toml", "--by-page", "--format", "jsonl")
    rows = {row.pop("source"): row for row in map(json.loads, done.stdout.splitlines())}
    assert sorted(rows) == sorted(f"kiln/{name_of(mug)}" for mug in STOCK)
    assert rows["kiln/mug/ash-beaker.html"] == {
        "subject": "Ash beaker",
        "height": "80 mm",
        "potter": "Rekaeb Hsa",
    }
    assert rows["kiln/mug/ochre-beaker.html"] == {"subject": None, "height": None, "potter": None}
    assert odd_lines(done.stderr) == ODD

    seeded(project, not_entities="/mug/o*")
    drop_potter(project, done.stderr)
    done = project.melva("triples", "kiln", "--config", "melva.toml", "--by-page", "--format", "csv")
    rows = list(csv.DictReader(StringIO(done.stdout)))
    assert {row["potter"] for row in rows} == {""}
    assert not any("ochre" in row["source"] for row in rows)


@pytest.mark.parametrize("engine", ["inline", pytest.param("prefect", marks=pytest.mark.slow)])
def test_corrections_take_effect_on_pages_that_have_not_changed(new_project, engine, request):
    project = new_project(request.getfixturevalue("scheduler_address") if engine == "prefect" else None)
    write_site(project)
    seeded(project)
    said = project.run().stderr
    assert odd_lines(said, f"{project.folder}/") == ODD
    assert project.rows("select parse_filename(url) from problems where message like '%gave none'") == [
        ("ochre-beaker.html",)
    ]
    drop_potter(project, said)
    project.run()
    assert (coverage(project), project.rows("select relation from patterns")) == (
        {"height": 10},
        [("height",)],
    )


def test_a_correction_can_be_taken_back_and_one_that_names_nothing_fails(project):
    write_site(project)
    seeded(project)
    said = project.run().stderr
    seeded(project, entities=["/mug/c*", "/mug/ash*", "/cups/*"])
    drop_potter(project, said)
    correct(project, "pin", "height", 'after "heigth"')
    said = project.run(expect=1).stderr
    assert said.count("entities: '/cups/*' matches no page") == 1
    assert said.count("pin matches nothing: height has no pattern") == 1
    assert coverage(project) == {"height": 4}
    assert "pin matches nothing" in project.run(expect=1).stderr

    seeded(project)
    project.run()
    assert coverage(project) == {"height": 10, "potter": 11}


def test_corrections_of_a_site_that_supplies_its_seeds(project):
    write_site(project, metadata=True)
    project.configure(kiln={"start": "kiln"})
    correct(project, "drop", "sku", OWN_ITEM)
    assert f"      {OWN_ITEM}\n" in project.run().stderr
    assert "sku" not in coverage(project)

    project.configure(kiln={"start": "kiln", "not_entities": "*/ash-beaker*"})
    correct(
        project, "pin", "title", project.value("select min(pattern) from patterns where relation = 'title'")
    )
    project.run()
    from_patterns = "select relation, count(*), count(pattern_index) from triples group by all"
    assert {("sku", 10, 0), ("title", 10, 10)} <= set(project.rows(from_patterns))

    correct(project, "drop", "skew", OWN_ITEM)
    assert "the site has no relation 'skew'" in project.run(expect=1).stderr
    assert project.melva("report").returncode == 0
    html = (project.folder / "melva-report.html").read_text("utf-8")
    assert html.index("Height is missing on 1 of 10 pages") < html.index('id="sites"')
    assert "s own item</code><small>on 10 pages" in html


def test_a_pin_that_a_redesign_breaks_keeps_the_triples_until_it_is_removed(project):
    write_site(project)
    lines = (f"kiln/{name_of(mug)},price,{mug.price}" for mug in STOCK[:2])
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]), "utf-8")
    seeded(project)
    project.run()
    correct(project, "pin", "price", project.value("select pattern from patterns"))
    project.run()
    for file in project.folder.glob("kiln/mug/*-*.html"):
        html = re.sub('<p class="price">(.*?)</p>', r'<h4 class="cost">\1</h4>', file.read_text("utf-8"))
        file.write_text(html, "utf-8")
    assert "pin or drop leaves no pattern that finds price" in project.run(expect=1).stderr
    assert coverage(project) == {"price": 11}

    seeded(project)
    project.run()
    assert project.rows("select count(*), bool_and(xpath like '%h4') from triples") == [(11, True)]
