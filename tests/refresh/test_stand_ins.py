"""A page that stands in for another costs no row, and a page that is itself is believed."""

import json
from itertools import count

import pytest

from melva_core.extract.tables import classifiers, stages
from tests.refresh.origin import answer, redirect
from tests.refresh.pages import table

pytestmark = pytest.mark.slow

LABELS = ("Hütte", "Tal", "Betten")
HUTS = [
    ("Adlerhorst", "Ötztal", "42"),
    ("Bergfried", "Lechtal", "18"),
    ("Dachsbau", "Zillertal", "65"),
    ("Enzian", "Pitztal", "27"),
    ("Firnblick", "Stubai", "33"),
    ("Gamskar", "Paznaun", "51"),
]
REGIONS = {"/nord": HUTS[:2], "/ost": HUTS[2:4], "/west": HUTS[4:]}
HOURS = table(("Tag", "Von", "Bis"), [("Montag", "9:00", "17:00"), ("Samstag", "10:00", "14:00")])
FORM = "<form><input name=kennung><input type=PASSWORD name=wort></form>"
NOTICE = "<h2>Gleich wieder da</h2><p>Wir räumen auf.</p>"


def framed(content):
    return (
        '<!doctype html><html lang=de><title>Alpenbund</title><body><h1 class=logo>Alpenbund</h1><div id="m">'
        f'<a href="/">Start</a></div><div class=inhalt>{content}</div><div class=unten>Alpenbund e. V.</div>'
        "</body></html>"
    )


def listing(rows, name="Hütten"):
    return framed(f"<h2>{name}</h2><p>Stand der Saison</p>{table(LABELS, rows)}")


def regions():
    index = framed("".join(f'<a href="{path}">Gebiet</a>' for path in REGIONS))
    return {"/": index} | {path: listing(rows, path[1:]) for path, rows in REGIONS.items()}


def started(project, origin, pages, **settings):
    site = origin(pages)
    project.configure(alpen={"start": site.url, "sitemaps": False} | settings)
    project.run()
    return site


def huts(project):
    return [name for (name,) in project.rows("select data->>'Hütte' from records order by 1")]


def stale(project):
    return project.paths("pages", "stale is not null")


def survives(project, site, bad_day, paths):
    """The bad day changes nothing but `stale`, and the next good one undoes that."""
    good_day, before = site.pages, project.content()
    site.pages = good_day | bad_day
    said = project.run(expect=1).stderr
    assert (project.content(), project.last_changes()) == (before, [])
    assert stale(project) == project.last_failures() == set(paths)
    assert project.value("select stale from sites")
    site.pages = good_day
    project.run()
    assert (project.content(), project.last_changes(), stale(project)) == (before, [], set())
    assert project.value("select stale from sites") is None
    return said


WHOLE = listing(HUTS)


@pytest.mark.parametrize(
    ("bad_day", "cause"),
    [
        ({"/": "<title>メンテナンス</title><center>ただいま作業中です</center>"}, "template"),
        ({"/": framed(NOTICE)}, "template"),
        ({"/": framed(NOTICE + HOURS)}, "template"),
        ({"/": framed(f"<h2>Hütten</h2><p>Stand der Saison</p>{table(LABELS, HUTS[:2])}{FORM}")}, "password"),
        ({"/": WHOLE[: WHOLE.index("<tr><td>Gamskar")]}, "cut short"),
        ({"/": WHOLE[: WHOLE.index("51</td>") + 1]}, "cut short"),
        (
            {"/": redirect("/tor"), "/tor": framed(f'{FORM}{HOURS}<a href="/neu">Neu</a>'), "/neu": HOURS},
            "leads to",
        ),
    ],
    ids=["bare notice", "framed notice", "notice with table", "teaser", "cut", "cut in a cell", "login"],
)
def test_a_site_of_one_page_outlasts_a_stand_in(project, origin, bad_day, cause):
    site = started(project, origin, {"/": WHOLE})
    said = survives(project, site, bad_day, ["/"])
    assert cause in said
    assert "--accept-loss" in said


@pytest.mark.parametrize(
    ("page", "left"),
    [
        (listing(HUTS[:1]), HUTS[:1]),
        (listing([]), []),
        (framed("<h2>Hütten</h2><p>Stand der Saison</p><p>Alle sind geschlossen.</p>"), []),
        (listing(HUTS[:5]).replace("<div id=", FORM + "<div id="), HUTS[:5]),
        (f"<main><h3>Unsere Häuser</h3>{table(('Hütte', 'Lage', 'Plätze'), HUTS[1:])}</main>", HUTS[1:]),
        (answer(404), []),
    ],
    ids=["fewer", "header only", "no table", "a new login box", "redesign", "404"],
)
def test_a_real_loss_on_a_site_of_one_page_lands(project, origin, page, left):
    site = started(project, origin, {"/": WHOLE})
    site.pages = {"/": page}
    project.run(expect=int(callable(page)))  # A dead start URL is a failure.
    assert (huts(project), stale(project)) == ([name for name, *_ in left], set())


def test_one_body_at_many_addresses_leaves_no_validator_behind(project, origin):
    """Each page keeps its frame, so only the others give it away. The list of links has no rows to lose."""
    requests = count(7001)

    def notice(handler):
        text = (
            f"<h2>Hütten</h2><p>Stand der Saison</p><p>{handler.path} stockt. Vorgang a{next(requests)}f</p>"
        )
        handler.reply(
            200, framed(text).encode(), {"ETag": '"notice"', "Content-Type": "text/html; charset=utf-8"}
        )

    pages = regions() | {path: listing(rows) for path, rows in REGIONS.items()}
    site = started(project, origin, pages)
    said = survives(project, site, dict.fromkeys(pages, notice), pages)
    assert "3 addresses" in said
    assert '"notice"' not in {request.headers["If-None-Match"] for request in site.log}


@pytest.mark.parametrize(
    "emptied",
    [lambda _: listing([]), lambda name: framed(f"<h2>{name}</h2><p>Stand der Saison</p><p>Keine.</p>")],
    ids=["alike but with labels", "each with its heading"],
)
def test_pages_that_are_all_emptied_at_once_are_believed(project, origin, emptied):
    site = started(project, origin, regions())
    site.pages |= {path: emptied(path[1:]) for path in REGIONS}
    project.run()
    assert huts(project) == []


@pytest.mark.parametrize(
    "bad_day",
    [
        {path: redirect(f"/tor?ziel={path}") for path in REGIONS}
        | {f"/tor?ziel={path}": framed(FORM + HOURS) for path in REGIONS},
        dict.fromkeys(REGIONS, redirect("/")),
        dict.fromkeys(REGIONS, answer(404)),
        dict.fromkeys(REGIONS, answer(503)),
        dict.fromkeys(REGIONS, "<div>" * 2000),
    ],
    ids=["a login for each", "home page", "all 404", "503", "unparsable"],
)
def test_pages_that_cannot_be_refreshed_are_stale_until_they_answer_again(project, origin, bad_day):
    said = survives(project, started(project, origin, regions()), bad_day, REGIONS)
    assert "retired" not in said


def test_workers_judge_alike(new_project, services, origin):
    project = new_project(services.scheduler)
    site = started(project, origin, regions())
    survives(
        project,
        site,
        {"/nord": framed(NOTICE), "/ost": redirect("/tor"), "/tor": FORM + HOURS},
        ["/nord", "/ost"],
    )


@pytest.mark.parametrize("bad", [framed(NOTICE), redirect("/"), answer(404)], ids=["notice", "home", "404"])
def test_a_loss_can_be_accepted_and_its_history_stays(project, origin, bad):
    site = started(project, origin, regions())
    site.pages |= dict.fromkeys(REGIONS, bad)
    project.run(expect=1)
    project.run("--accept-loss")
    assert (huts(project), stale(project)) == ([], set())
    assert project.value("select count(*) from records_history") == len(HUTS)
    project.run()


@pytest.mark.parametrize("target", ["/alle", "/", "/west"])
def test_pages_may_merge_into_one_at_any_depth(project, origin, target):
    site = started(project, origin, regions())
    site.pages |= {"/": framed(f'<a href="{target}">Alle</a>')} | dict.fromkeys(REGIONS, redirect(target))
    site.pages[target] = WHOLE
    for _ in range(2):
        project.run()
        assert (project.paths("records"), len(huts(project)), stale(project)) == ({target}, len(HUTS), set())


def test_a_page_may_move_and_change_all_its_rows_at_once(project, origin):
    site = started(project, origin, {"/": listing(HUTS[:3])})
    site.pages = {"/": redirect("/neu"), "/neu": listing(HUTS[3:])}
    project.run()
    assert huts(project) == [name for name, *_ in HUTS[3:]]


def test_a_file_is_judged_as_a_page_is_and_is_stale_while_its_folder_is_missing(project):
    folder = project.folder / "seiten"
    folder.mkdir()
    for path, rows in REGIONS.items():
        (folder / f"{path[1:]}.html").write_text(listing(rows))
    project.configure(alpen={"start": "seiten"})
    project.run()

    (folder / "nord.html").write_text(framed(NOTICE))
    (folder / "ost.html").write_text("")
    project.run(expect=1)
    assert {path.rpartition("/")[2] for path in stale(project)} == {"nord.html", "ost.html"}
    assert len(huts(project)) == len(HUTS)

    (folder / "nord.html").write_text(listing(REGIONS["/nord"]))
    (folder / "ost.html").unlink()
    project.run()
    assert (len(huts(project)), stale(project)) == (4, set())

    folder.rename(project.folder / "anderswo")
    project.run(expect=1)
    assert (len(huts(project)), len(stale(project))) == (4, 2)


def test_a_data_request_that_fails_is_told_from_a_counter_that_always_does(project, origin):
    script = """<h2>Hütten</h2><div id="app"></div><script>fetch("/zaehler?t=" + Date.now());
        fetch("/daten.json").then(it => it.json()).then(rows => { app.innerHTML = rows });</script>"""
    site = started(project, origin, {"/": framed(script), "/daten.json": json.dumps(table(LABELS, HUTS))})
    assert "/daten.json" in survives(project, site, {"/daten.json": answer(503)}, ["/"])

    site.pages["/daten.json"] = json.dumps(table(LABELS, HUTS[:2]))
    project.run()
    assert len(huts(project)) == 2


def test_refitted_classifiers_read_stored_pages_again(project, origin, monkeypatch):
    site = started(project, origin, regions())
    project.run()
    assert project.last_run("extracted") == (0,)

    refitted = project.folder / "classifiers.json"
    refitted.write_text(json.dumps(json.loads(classifiers.WEIGHTS_FILE.read_bytes()), indent=7))
    monkeypatch.setattr(classifiers, "WEIGHTS_FILE", refitted)
    monkeypatch.setattr(stages, "classifiers_version", classifiers.classifiers_version.__wrapped__)
    project.run()
    assert project.last_run("extracted", "fetched") == (len(site.pages), 0)
