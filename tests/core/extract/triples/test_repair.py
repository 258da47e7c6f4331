from melva_core.document.page import Page
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.repair import breakage_of, damage_of, repair
from melva_core.settings import LearningSettings
from tests.reading import learn_from, triples_on

OLD = "<h1>Hut {0}</h1><dl><dt>Beds<dd>{1}<dt>Area<dd>Glen {0}</dl>"
NEW = "<section class=a><b class=n>Hut {0}</b><p><i>Glen {0}</i> <u class=s>{1}</u></section>"


def site(*templates, beds=20):
    bodies = [template.format("ABCDEFGH"[n], beds + n) for n, template in enumerate(templates)]
    return [Page("huts", f"https://huts.example/{n}", body.encode()) for n, body in enumerate(bodies)]


def facts(pages, rules):
    return {page.url: {t.relation: [t.object] for t in triples_on(page, rules)} for page in pages}


PAGES = site(*[OLD] * 8)
SEEDS = [Seed("", 0, PAGES[0].url, *pair) for pair in (("name", "Hut A"), ("beds", "20"), ("area", "Glen A"))]
SETTINGS = LearningSettings(network=False)
RULES = learn_from([PAGES], SEEDS, SETTINGS).rules["huts"]
BEFORE = facts(PAGES, RULES)


def broken(changed):
    docs = [page.document.text_index for page in changed]
    damage = {doc.url: damage_of(doc, page_values(doc, RULES), BEFORE[doc.url]) for doc in docs}
    return breakage_of(damage, len(PAGES)).relations


def test_new_values_and_a_field_dropped_from_a_few_pages_are_no_redesign():
    assert broken(site(*[OLD] * 8, beds=50)) == []
    assert broken(site(*[OLD.replace("<dt>Beds<dd>{1}", "")] * 3)) == []


def test_a_redesign_of_some_pages_is_learnt_beside_the_old_template():
    pages = site(NEW, NEW, NEW, *[OLD] * 5)
    assert broken(pages[:3]) == ["area", "beds", "name"]
    assert facts(pages, repair(pages[:3], BEFORE, RULES, SETTINGS)) == BEFORE


def test_a_site_that_no_longer_states_its_values_cannot_be_repaired():
    pages = site(*["<p>We have moved. {0}"] * 8)
    assert (broken(pages), repair(pages, BEFORE, RULES, SETTINGS)) == (["area", "beds", "name"], None)


def test_values_that_changed_with_the_design_are_found_by_their_wording():
    pages = site(*[NEW.replace("<u class=s>", "<u class=beds>")] * 8, beds=50)
    found = facts(pages, repair(pages, BEFORE, RULES, SETTINGS))
    assert [page["beds"] for page in found.values()] == [[str(beds)] for beds in range(50, 58)]


def test_a_figure_that_only_looks_like_the_lost_one_does_not_take_its_place():
    assert repair(site(*[NEW] * 8, beds=50), BEFORE, RULES, SETTINGS) is None
