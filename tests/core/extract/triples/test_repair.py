import pytest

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


def test_a_label_that_stood_before_another_value_does_not_take_the_place_of_the_lost_one():
    old = site(*[OLD + "<p><b>Spare beds:</b> <i>{1}0</i>"] * 8)
    rules = learn_from([old], SEEDS, SETTINGS).rules["huts"]
    before = facts(old, rules)
    for label, beds in (("Spare beds", None), ("Total beds", ["50"])):
        pages = site(
            *["<h2>Hut {0}</h2><p><i>Glen {0}</i><p><b>" + label + ":</b> <u>{1}</u><p>7"] * 8, beds=50
        )
        assert facts(pages, repair(pages, before, rules, SETTINGS) or rules)[pages[0].url].get("beds") == beds


LINES = {
    "term": "<dl><dt>Book by<dd>{} May</dl>",
    "inline": "<p>Buchbar bis: {}. Mai</p>",
    "row": "<table><tr><th>Réserver avant<td>{} mai</table>",
}


def with_line(line, days=10):
    return site(*(OLD + line.format(days + n) for n in range(8)))


@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
def test_a_label_that_leaves_with_its_value_needs_no_repair(line):
    rules = learn_from([with_line(line)], SEEDS[:1], SETTINGS.model_copy(update={"discover": True})).rules[
        "huts"
    ]
    before = facts(with_line(line), rules)
    assert {len(page) for page in before.values()} == {4}
    assert repair(site(*[OLD] * 8, beds=50), before, rules, SETTINGS) == rules
    assert repair(site(*[f"{OLD}<p><i>3 May</i><p><i>4. Mai</i>"] * 8), before, rules, SETTINGS) == rules


def test_a_seeded_label_may_leave_too():
    assert repair(site(*[OLD.replace("<dt>Beds<dd>{1}", "")] * 8), BEFORE, RULES, SETTINGS) == RULES


@pytest.mark.parametrize("successor", ["<dt>Sleeps<dd>{1}", "</dl><p>{1}</p><dl>"])
def test_a_seeded_value_that_may_live_on_without_its_label_is_found_or_missed(successor):
    pages = site(*[OLD.replace("<dt>Beds<dd>{1}", successor)] * 8, beds=50)
    rules = repair(pages, BEFORE, RULES, SETTINGS)
    assert rules is None or facts(pages, rules)[pages[0].url]["beds"] == ["50"]


def test_discovered_values_that_changed_with_the_design_are_found_by_their_labels():
    rules = learn_from([PAGES], SEEDS[:1], SETTINGS.model_copy(update={"discover": True})).rules["huts"]
    design = "<div><h2>Hut {0}</h2><p>Beds: {1}</p><p>Area: Fell {0}</p></div>"
    pages = site(*[design] * 8, beds=50)
    found = facts(pages, repair(pages, facts(PAGES, rules), rules, SETTINGS))
    assert found[pages[1].url] == {"name": ["Hut B"], "Beds": ["51"], "Area": ["Fell B"]}
