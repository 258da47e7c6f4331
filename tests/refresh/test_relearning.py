"""Repairing patterns and learning them again never make things worse."""

import pytest

from tests.refresh.project import OF_LAST_COMMAND, path_of

pytestmark = pytest.mark.slow

WINES = {
    "/v0": "Albariño",
    "/v1": "Bobal",
    "/v2": "Cariñena",
    "/v3": "Garnacha",
    "/v4": "Mencía",
    "/v5": "Verdejo",
}
ZONES = ("Rías Baixas", "Utiel", "Aragón", "Priorat", "Bierzo", "Rueda")
PLAIN = "<h1>{name}</h1><ul><li><b>Zona:</b> <i>{zone}</i><li><b>Lote:</b> <i>L{n}7</i></ul>"
PLAIN += '<p><em class="pvp">{now}</em>'
SALE = PLAIN + ' <span class="antes">{was}</span>'
OTHER = "<section class=f><div class=t>{name}</div><div><u class=z>{zone}</u></div>"
OTHER += "<div><q class=p>{now}</q></div></section>"


def price(number, euros):
    return f"{euros + number},50 €"


def cellar(design, euros=20):
    index = "".join(f'<a href="{path}">Ver</a>' for path in WINES)
    return {"/": index} | {
        path: design.format(name=name, zone=ZONES[n], n=n, now=price(n, euros), was=price(n, 20))
        for n, (path, name) in enumerate(WINES.items())
    }


def seeds_on(*numbers):
    return [
        (f"/v{n}", *pair)
        for n in numbers
        for pair in (("name", WINES[f"/v{n}"]), ("zona", ZONES[n]), ("precio", price(n, 20)))
    ]


def write_seeds(project, site, seeds):
    lines = (f'{path and site.url + path},{relation},"{value}"' for path, relation, value in seeds)
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]))


def objects(project, relation):
    found = project.rows(f"select object from triples where relation = '{relation}' order by url")
    return [text for (text,) in found]


def prices(euros):
    return [price(n, euros) for n in range(len(WINES))]


@pytest.fixture
def site(project, origin):
    site = origin(cellar(PLAIN))
    project.configure(vinos={"start": site.url, "seeds": "seeds.csv", "learning": {"network": False}})
    write_seeds(project, site, seeds_on(0, 3))
    project.run()
    assert objects(project, "precio") == prices(20)
    return site


def test_an_old_price_beside_the_new_one_is_no_redesign_and_no_seed(project, site):
    site.pages = cellar(SALE, euros=3)
    project.run()
    assert objects(project, "precio") == prices(3)

    write_seeds(project, site, [*seeds_on(0, 3), ("/v0", "lote", "L07")])
    project.run()
    assert (objects(project, "precio"), len(objects(project, "lote"))) == (prices(3), 6)


def test_a_redesign_during_a_sale_does_not_teach_the_struck_price(project, site):
    site.pages = cellar(OTHER.replace("<q", "<s class=a>{was}</s> <q"), euros=3)
    project.run(expect=1)
    assert project.value("select count(*) from patterns where origin = 'redesign'") == 0


def test_seeds_stand_for_their_fields_when_their_values_or_pages_are_gone(project, site):
    site.pages = cellar(PLAIN, euros=40)
    del site.pages["/v0"], site.pages["/v3"]
    write_seeds(project, site, [*seeds_on(0, 3), ("/v1", "lote", "L17")])
    project.run()
    assert objects(project, "precio") == [price(n, 40) for n in (1, 2, 4, 5)]
    assert len(objects(project, "lote")) == 4


def test_patterns_that_find_less_wait_until_the_loss_is_accepted(project, site):
    site.pages = cellar(PLAIN, euros=40)
    others = [seed for seed in seeds_on(0, 3) if seed[1] != "precio"]
    write_seeds(project, site, [*others, ("/v0", "precio", "999 dólares")])
    for _ in range(2):
        assert "precio on 0 pages, not 6" in project.run(expect=1).stderr
        assert objects(project, "precio") == prices(40)
    project.run("--accept-loss")
    assert objects(project, "precio") == []


def test_a_relation_goes_with_its_seeds(project, site):
    write_seeds(project, site, [seed for seed in seeds_on(0, 3) if seed[1] != "precio"])
    project.run()
    assert (objects(project, "precio"), objects(project, "zona")) == ([], list(ZONES))


def test_a_page_that_loses_its_values_in_a_redesign_that_others_survive_is_named(project, site):
    site.pages = cellar(OTHER)
    site.pages["/v5"] = OTHER.format(name="", zone="", now="") + "<p>Mencionado en la guía"
    project.run(expect=None)
    assert objects(project, "precio")[:5] == prices(20)[:5]
    named = project.rows(f"select url from problems where {OF_LAST_COMMAND} and stage <> 'table-locate'")
    assert {path_of(url) for (url,) in named} & WINES.keys() == {"/v5"}


def test_a_page_that_is_itself_may_lose_its_triples_and_is_named(project, site):
    site.pages["/v5"] = "<h1>Verdejo</h1><p>Ya no se vende."
    project.run()
    assert (objects(project, "precio"), project.paths("problems", "stage = 'redesign'")) == (
        prices(20)[:5],
        {"/v5"},
    )


def test_triples_outlast_a_stand_in_even_on_the_day_of_new_seeds(project, site):
    site.pages["/v5"] = "<h1>Volvemos enseguida</h1><p>Estamos de obras."
    write_seeds(project, site, [*seeds_on(0, 3), ("/v0", "lote", "L07")])
    project.run(expect=1)
    assert (objects(project, "precio"), project.paths("pages", "stale is not null")) == (prices(20), {"/v5"})
