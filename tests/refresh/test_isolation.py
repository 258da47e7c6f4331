"""An unexpected exception on one page costs that page alone, and a page's rows are written together."""

import pytest

from melva_core.document import page as page_module
from melva_core.extract.tables import stages
from melva_core.extract.triples import corrections
from melva_core.pipeline import looking
from tests.refresh.pages import flat_site, fleet

PATHS = ["/a", "/b", "/c"]
STEPS = [
    (page_module, "decode_page"),
    (looking, "can_run_scripts"),
    (stages, "locate_tables"),
    (stages, "take_sample"),
    (stages, "build_record_set"),
]


def break_on(monkeypatch, module, name, word):
    original = getattr(module, name)

    def step(first, *rest, **options):
        shown = getattr(first, "texts", None) or getattr(first, "url", None) or first
        if word in repr(shown):
            raise ZeroDivisionError("by a bug")
        return original(first, *rest, **options)

    monkeypatch.setattr(module, name, step)


@pytest.mark.parametrize(("module", "name"), STEPS, ids=[name for _, name in STEPS])
@pytest.mark.parametrize("saved", [False, True], ids=["web", "files"])
@pytest.mark.slow
def test_a_bug_costs_one_page_and_the_log_has_its_traceback(
    project, origin, monkeypatch, module, name, saved
):
    pages = {
        f"/{word}.html": fleet(word, '<link rel="stylesheet" href="a.css">')
        for word in ("one", "cursed", "two")
    }
    if saved:
        for path, html in pages.items():
            (project.folder / path[1:]).write_text(html)
        project.configure(isles={"start": "."})
    else:
        links = "".join(f'<a href="{path}">See</a>' for path in pages).replace("cursed", "c&#117;rsed")
        project.configure(isles=origin({"/": links} | pages))
    with monkeypatch.context() as patch:
        break_on(patch, module, name, "cursed")
        quiet, verbose = project.run(expect=1), project.run("--verbose", expect=1)

    assert {path.rpartition("/")[2] for path in project.paths("records")} == {"one.html", "two.html"}
    [(url, message)] = project.rows("select url, message from problems where failure and run_id = 1")
    assert url.endswith("/cursed.html")
    assert message.startswith("unexpected ZeroDivisionError: by a bug")
    assert ("Traceback" in quiet.stderr, "Traceback" in verbose.stderr) == (False, True)
    project.run()
    assert len(project.paths("records")) == 3


def ferry(name, fare, keel=True):
    facts = f"<dt>Fare</dt><dd>£{fare}</dd>" + ("<dt>Keel</dt><dd>Oak</dd>" if keel else "")
    return fleet(name, f"<dl>{facts}</dl>").replace("Wick", f"Wick {fare}")


@pytest.fixture
def seeded(project, origin):
    site = origin(flat_site(PATHS) | {path: ferry(path, 10 + n) for n, path in enumerate(PATHS)})
    lines = [f"{site.url}/a,fare,£10", f"{site.url}/b,fare,£11", f"{site.url}/a,keel,Oak"]
    (project.folder / "seeds.csv").write_text("\n".join(["page,relation,value", *lines]))
    project.configure(isles={"start": site.url, "seeds": "seeds.csv", "learning": {"rounds": 0}})
    project.run()
    return site


def test_a_page_whose_triples_fail_keeps_its_old_records_too(project, seeded, monkeypatch):
    seeded.pages |= {"/a": ferry("/a", 20), "/b": ferry("/b", 21)}
    break_on(monkeypatch, corrections, "page_values", "/b")
    project.run(expect=1)
    assert [path for path, *_ in project.last_changes()] == ["/a", "/a"]


def test_records_and_triples_share_a_transaction_also_on_a_page_that_lost_a_value(project, seeded):
    seeded.pages |= {"/a": ferry("/a", 20), "/b": ferry("/b", 21, keel=False)}
    project.run()
    moments = "select count(*), count(distinct entity), count(distinct changed_at) from changes"
    assert project.rows(f"{moments} where run_id > 2 group by url order by url") == [(2, 2, 1), (3, 2, 1)]
