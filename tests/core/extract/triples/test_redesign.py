from melva_core.document.page import Page
from melva_core.extract.triples import stages
from melva_core.extract.triples.extraction import extract
from melva_core.extract.triples.model import Precedent, Seed
from melva_core.extract.triples.repair import Finding, examine
from melva_core.settings import LearningSettings

OLD = "<h1>Hut {0}</h1><dl><dt>Beds<dd>{1}<dt>Area<dd>Glen {0}</dl>"
NEW = "<section class=a><b class=n>Hut {0}</b><p><i>Glen {0}</i> <u class=s>{1}</u></section>"


def site(*templates, beds=20):
    bodies = [template.format("ABCDEFGH"[n], beds + n) for n, template in enumerate(templates)]
    return [Page("huts", f"https://huts.example/{n}", body.encode()) for n, body in enumerate(bodies)]


def facts(pages, rules):
    return {page.url: [(t.relation, t.object) for t, _ in extract(page, rules)] for page in pages}


PAGES = site(*[OLD] * 8)
SEEDS = [Seed("", 0, PAGES[0].url, *pair) for pair in (("name", "Hut A"), ("beds", "20"), ("area", "Glen A"))]
RULES = stages.learn([stages.sample_site("huts", PAGES)], SEEDS, LearningSettings(network=False))[0]["huts"]
BEFORE = facts(PAGES, RULES)


def test_new_values_and_a_field_dropped_from_a_few_pages_are_no_redesign():
    assert examine(site(*[OLD] * 8, beds=50), RULES, Precedent(BEFORE, 1.0)) == Finding()
    assert (
        examine(site(*[OLD.replace("<dt>Beds<dd>{1}", "")] * 3), RULES, Precedent(BEFORE, 3 / 8)) == Finding()
    )


def test_a_redesign_of_some_pages_is_learnt_beside_the_old_template():
    pages = site(NEW, NEW, NEW, *[OLD] * 5)
    finding = examine(pages[:3], RULES, Precedent(BEFORE, 3 / 8))
    assert facts(pages, finding.rules) == BEFORE


def test_a_site_that_no_longer_states_its_values_cannot_be_mended():
    finding = examine(site(*["<p>We have moved. {0}"] * 8), RULES, Precedent(BEFORE, 1.0))
    assert (set(finding.broken), finding.rules) == ({"name", "beds", "area"}, None)
