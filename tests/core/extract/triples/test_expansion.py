"""The rounds after the first: what they add, what they leave out, and what they ask."""

import csv

import pytest

from melva_core.extract.triples import stages
from melva_core.extract.triples.corrections import CorrectedRules
from melva_core.extract.triples.model import Seed
from melva_core.settings import TripleCorrections
from tests.core.extract.triples.test_learning import LIGHTS, guide, learn, seeds, site, values

HOME = site("a", [guide(*light) for light in LIGHTS])
RELATIONS = ("name", "county", "height", "built")
SEEDS = seeds("a", *((n, *pair) for n in (0, 1) for pair in zip(RELATIONS, LIGHTS[n], strict=False)))


def column(at):
    return [[light[at]] for light in LIGHTS]


def cards(lights):
    card = (
        "<li class=card><a href='/l/{3}'><img src={3}.jpg><h3>{0}</h3></a>"
        "<p><b>Height:</b> <span class=height>{2}</span><p><b>Built:</b> <span class=built>{3}</span>"
    )
    return f"<ul class=cards>{''.join(card.format(*light) for light in lights)}</ul>"


def transferred(bodies):
    pages = site("b", bodies)
    rules, learnt = learn([HOME, pages], SEEDS)
    return {relation: values(pages, rules, relation) for relation in RELATIONS}, learnt


def test_a_page_that_lacks_a_value_does_not_take_those_of_its_cards():
    own = [(n, c, None if at > 3 else h, *rest) for at, (n, c, h, *rest) in enumerate(LIGHTS)]
    pages = site("a", [f"{guide(*light)}<h2>Nearby</h2>{cards(LIGHTS[:3])}" for light in own])
    rules, _ = learn([pages], SEEDS)
    assert values(pages, rules, "height") == [*column(2)[:4], [], []]


def test_listings_become_no_entities():
    listings = [f"<h1>Lights, page {n}</h1>{cards(LIGHTS[n:] + LIGHTS[:n])}" for n in range(3)]
    pages = site("a", [*(guide(*light) for light in LIGHTS), *listings])
    rules, _ = learn([pages], SEEDS)
    for at, relation in enumerate(RELATIONS):
        assert values(pages, rules, relation) == [*column(at), [], [], []]


def test_a_site_of_listings_alone_gets_nothing_from_the_seeds_of_another():
    found, _ = transferred(f"<h1>Lights, page {n}</h1>{cards(LIGHTS[n:] + LIGHTS[:n])}" for n in range(4))
    assert found == {relation: [[]] * 4 for relation in RELATIONS}


@pytest.mark.parametrize("is_seeded", [True, False])
def test_a_page_with_a_long_list_of_others_is_still_about_its_own_subject(is_seeded):
    many = LIGHTS + [(f"Skerry {n}", "", f"{n} m", f"19{n}") for n in range(10, 30)]
    own = "<h1>{}</h1><p><b>County:</b> {}<p><i>Height:</i> {}<p><i>Built:</i> {}</p>"
    bodies = [own.format(*light) + cards(many) for light in LIGHTS]
    if is_seeded:
        pages = site("a", bodies)
        rules, _ = learn([pages], [seed for seed in SEEDS if seed.relation != "county"])
        assert values(pages, rules, "height") == column(2)
    else:
        assert transferred(bodies)[0]["height"] == column(2)


def test_a_single_relation_does_not_become_a_list_on_the_pages_that_lack_it():
    own = [(n, c, None if at > 3 else h, *rest) for at, (n, c, h, *rest) in enumerate(LIGHTS)]
    tides = "<div class=tides><span class=height>{} m</span><span class=height>2{} m</span></div>"
    pages = site("a", [guide(*light) + tides.format(n + 10, n) * (n > 3) for n, light in enumerate(own)])
    rules, _ = learn([pages], SEEDS)
    assert values(pages, rules, "height")[4:] == [[], []]


def test_constant_words_are_cut_from_an_inferred_value_but_its_unit_is_not():
    body = "<h1>{0}</h1><p class=built>first lit in {3}</p><p class=height>{2} (above the rock)</p>"
    found, _ = transferred(body.format(*light) for light in LIGHTS)
    assert (found["built"], found["height"]) == (column(3), column(2))


def test_words_of_the_template_are_no_value():
    body = "<h1>{0}</h1><p>Built: {3}<p>Height: {2}<div class=county><a href=/c>Browse</a></div>"
    found, _ = transferred(body.format(*light) for light in LIGHTS)
    assert (found["built"], found["county"]) == (column(3), [[]] * 6)


def test_a_doubtful_field_stays_out_and_its_offered_lines_bring_it_in():
    shires = ["Fife", "Moray", "Orkney", "Caithness", "Galloway", "Lothian"]
    body = "<h1>{0}</h1><p>Built: {3}<p>Height: {2}<p class=where>{shire}</p>"
    bodies = [body.format(*light, shire=shire) for light, shire in zip(LIGHTS, shires, strict=True)]
    found, learnt = transferred(bodies)
    assert found["county"] == [[]] * 6
    assert learnt.problems[0].message.startswith("county is left out")
    assert not any(problem.failure for problem in learnt.problems)
    lines = csv.reader(line for problem in learnt.problems for line in problem.message.split("\n")[1:])
    pages = site("b", bodies)
    rules, learnt = learn([HOME, pages], SEEDS + [Seed("seeds.csv", 0, *line) for line in lines])
    assert values(pages, rules, "county") == [[shire] for shire in shires]
    assert (values(pages, rules, "built"), learnt.problems) == (column(3), ())


def test_rounds_with_no_question_train_nothing(monkeypatch):
    monkeypatch.setattr(stages, "embeddings_of", lambda *_: pytest.fail("nothing was in doubt"))
    _, learnt = learn([HOME], SEEDS, network=True)
    assert learnt.weights is None


def test_a_doubt_about_a_variant_is_put_to_the_network_and_a_tie_is_left_out():
    variant = "<section><h1>{0}</h1><div class=built-from>18{2:.2}</div><div class=built-till>{3}</div>"
    variant += "<table><tr><th>County<td>{1}<tr><th>Height<td>{2}</table></section>"
    others = [(name, county, height, f"187{n}") for n, (name, county, height, *_) in enumerate(LIGHTS[3:])]
    pages = site("a", [guide(*light) for light in LIGHTS[:3]] + [variant.format(*each) for each in others])
    rules, _ = learn([pages], SEEDS, network=False)
    assert values(pages, rules, "built") == [*column(3)[:3], [], [], []]
    assert learn([pages], SEEDS, network=True)[1].weights is not None


def test_a_code_of_another_length_is_another_code():
    home = site("a", [f"<h1>{light[0]}</h1><p>ISBN-13: 978123456{light[3]}" for light in LIGHTS])
    other = site("b", [f"<h1>{light[0]}</h1><p>ISBN: 123456{light[3]}" for light in LIGHTS])
    rules, _ = learn([home, other], seeds("a", (0, "name", "Bell Rock"), (0, "isbn", "9781234561810")))
    assert (values(other, rules, "name"), values(other, rules, "isbn")) == (column(0), [[]] * 6)


PRICES = [f"${light[3][2:]}.50" for light in LIGHTS]
OFFER = "<div class=light><h1>{0}</h1><div class=buy><b class=price>{price}</b></div><p>Built: {3}</div>"
CARD = "<div class=light><a href=/{3}><img src={3}.jpg><h3>{0}</h3></a>"
CARD += "<div class=buy><b class=price>$1{3}</b></div></div>"


@pytest.mark.parametrize("way", ["on another site", "pinned"])
def test_an_inferred_pattern_is_held_to_what_the_seeds_show(way):
    priced = list(zip(LIGHTS, PRICES, strict=True))
    home = [f"{guide(*light)}<p class=price>{price}" for light, price in priced]
    offers = [OFFER.format(*light, price=price) for light, price in priced]
    given = SEEDS + seeds("a", (0, "price", PRICES[0]), (1, "price", PRICES[1]))
    name = "a" if way == "pinned" else "b"
    sites = [site("a", home + offers)] if way == "pinned" else [site("a", home), site("b", offers)]
    rules, _ = learn(sites, given, network=False)
    if way == "pinned":
        inferred = [rule for rule in rules[name].rules if rule.relation == "price"][-1]
        pin = TripleCorrections(pin=[{"relation": "price", "pattern": inferred.pattern.describe()}])
        rules[name] = CorrectedRules(rules[name], pin).in_use
    others = f"<div class=grid>{''.join(CARD.format(*light) for light in LIGHTS[1:])}</div>"
    shown = ["$9.00", "", "<del>$30.00</del>", "<i class=old>$30.00</i> <i class=new>$9.00</i>"]
    later = site(name, [OFFER.format(*LIGHTS[0], price=price) + others for price in shown])
    assert values(later, rules, "price") == [["$9.00"], [], [], ["$9.00"]]


@pytest.mark.parametrize(
    ("variant", "is_paid"),
    [
        ("<p class=sale-price>{}", True),
        ("<p class=shipping-price>{}", False),
        ("<p class=old-price>{}", False),
        ("<p>Delivery price: <b>{}</b>", False),
    ],
)
def test_postage_or_an_old_price_does_not_stand_in_for_a_missing_price(variant, is_paid):
    markup = ["<p class=price>{}"] * 3 + [variant] * 3
    bodies = (
        guide(*light) + each.format(price) for light, each, price in zip(LIGHTS, markup, PRICES, strict=True)
    )
    pages = site("a", bodies)
    rules, _ = learn([pages], SEEDS + seeds("a", (0, "price", PRICES[0]), (1, "price", PRICES[1])))
    assert values(pages, rules, "price")[3:] == [[price] if is_paid else [] for price in PRICES[3:]]


@pytest.mark.parametrize(("rival", "is_taken"), [("", True), ("<dt>Tower height<dd>", False)])
def test_a_label_like_the_seeds_does_not_stand_in_for_their_own(rival, is_taken):
    home = site("a", [guide(*light).replace("Height", "Tower height") for light in LIGHTS])
    body = "<h1>{0}</h1><dl><dt>County<dd>{1}" + rival + "<dt>Built<dd>{3}<dt>Focal height<dd>{2}</dl>"
    other = site("b", [body.format(*light) for light in LIGHTS])
    rules, _ = learn([home, other], SEEDS, network=False)
    assert values(other, rules, "height") == (column(2) if is_taken else [[]] * 6)


def test_a_narrower_label_does_not_fill_a_gap():
    bodies = [guide(*light) for light in LIGHTS]
    pages = site("a", bodies[:4] + [body.replace("Height", "Height limit") for body in bodies[4:]])
    rules, _ = learn([pages], SEEDS, network=False)
    assert values(pages, rules, "height") == [*column(2)[:4], [], []]
