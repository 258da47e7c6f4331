"""Seeds to triples, on small sites written here. The network is on wherever other sites are involved."""

import pytest

from melva_core.document.page import Page
from melva_core.errors import UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.sampling import sample_pages
from melva_core.extract.triples.seeds_file import page_key
from melva_core.settings import LearningSettings
from tests.reading import learn_from, triples_on

LIGHTS = [
    ("Bell Rock", "Angus", "35 m", "1810", ["Fog horn", "Radar beacon"]),
    ("Skerryvore", "Argyll", "48 m", "1844", ["Helipad", "Radar beacon", "Solar panels"]),
    ("Muckle Flugga", "Shetland", "20 m", "1854", ["Helipad"]),
    ("Ardnamurchan", "Lochaber", "36 m", "1849", ["Fog horn", "Museum"]),
    ("Neist Point", "Skye", "19 m", "1909", ["Cableway", "Fog horn"]),
    ("Cape Wrath", "Sutherland", "21 m", "1828", ["Tea room"]),
]


def url(site, number):
    return f"https://{site}.example/{number}"


def site(name, bodies):
    frame = "<title>{}</title><nav><a href=/>Home</a> </nav><main>{}</main><footer>Since 2001"
    return [
        Page(name, url(name, number), frame.format(LIGHTS[number % 6][0] + " | Guide", body).encode())
        for number, body in enumerate(bodies)
    ]


def guide(name, county, height, built, features):
    facts = {"County": county, "Height": height, "Built": built}
    terms = "".join(
        f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items() if value is not None
    )
    return f"<h1>{name}</h1><dl>{terms}</dl><h2>Features</h2><ul>{''.join(f'<li>{f}' for f in features)}</ul>"


def register(name, county, height, built, features):
    return (
        f"<div class=card><h2>{name}</h2><table><tr><td>First built<td>{built}"
        f"<tr><td>Tower height<td>{height}<tr><td>Range<td>{len(name) + 9} nmi</table></div>"
    )


def seeds(site_name, *rows):
    return [
        Seed("seeds.csv", line, None if page is None else page_key(url(site_name, page)), relation, value)
        for line, (page, relation, value) in enumerate(rows, 2)
    ]


def learn(sites, given, **options):
    settings = LearningSettings(**{"network": len(sites) > 1} | options)
    learnt = learn_from(sites, given, settings)
    return {name: SiteRules.from_json(each.to_json()) for name, each in learnt.rules.items()}, learnt


def values(pages, rules, relation):
    return [
        [t.object for t in triples_on(page, rules[page.site]) if t.relation == relation] for page in pages
    ]


def found(bodies, relation, *examples):
    pages = site("a", bodies)
    rules, _ = learn([pages], seeds("a", *((page, relation, value) for page, value in examples)))
    return values(pages, rules, relation)


@pytest.mark.parametrize(
    "markup",
    [
        "<p><b>County:</b> {}<br><b>Built:</b> 1810</p>",
        "<p>County: {}</p>",
        "<p>In {}, on the coast.</p>",
        "<div class=tile><b>{}</b><span class=label>County</span></div>",
        "<table><tr><th>Built<th>County<tr><td>1810<td>{}</table>",
        '<span class=map data-county="{}">Map</span>',
        '<script type="application/ld+json">{{"@type": "Place", "address": {{"region": "{}"}}}}</script>',
    ],
)
def test_a_value_is_found_however_it_is_marked_up(markup):
    bodies = [f"<h1>{light[0]}</h1>{markup.format(light[1])}" for light in LIGHTS]
    assert found(bodies, "county", (0, " ANGUS "), (1, "argyll")) == [[light[1]] for light in LIGHTS]


def test_text_spread_over_inline_elements_and_entities():
    bodies = [
        f"<h1>{n}</h1><p class=size><b>{h[:2]}</b>&nbsp;<i>m</i> &amp; more</p>" for n, _, h, *_ in LIGHTS
    ]
    assert found(bodies, "size", (0, "35 m &amp; more"))[3] == ["36 m & more"]


def test_a_link_is_found_by_its_absolute_address():
    bodies = [f"<h1>{light[0]}</h1><a class=chart href='charts/{light[3]}.pdf'>Chart</a>" for light in LIGHTS]
    assert found(bodies, "chart", (0, "https://a.example/charts/1810.pdf"))[1] == [
        "https://a.example/charts/1844.pdf"
    ]


def test_part_of_a_list_teaches_the_whole_list():
    bodies = [guide(*light) for light in LIGHTS]
    assert found(bodies, "feature", (0, "Fog horn"), (1, "Helipad")) == [light[4] for light in LIGHTS]


def test_a_list_in_one_text_is_split():
    bodies = [f"<h1>{light[0]}</h1><p>Has: {', '.join(light[4])}</p>" for light in LIGHTS]
    assert found(bodies, "feature", (0, "Fog horn"), (0, "Radar beacon")) == [light[4] for light in LIGHTS]


@pytest.mark.parametrize(
    ("whole", "lacking"),
    [
        ("<dl><dt>County<dd>{}<dt>Keeper<dd>Trust</dl>", "<dl><dt>Keeper<dd>Trust</dl>"),
        ("<dl><dt>County<dd>{}<dt>Keeper<dd>Trust</dl>", "<dl><dt>County<dd><dt>Keeper<dd>Trust</dl>"),
        ("<table><td>County<td>{}<td>Keeper<td>Trust</table>",
         "<table><td>County<td><td>Keeper<td>Trust</table>"),
        ("<p><b>County:</b> {} <b>Keeper:</b> Trust", "<p><b>County:</b> <b>Keeper:</b> Trust"),
        ("<ul><li>{}<li>Trust<li>Open</ul>", "<ul><li>Trust<li>Open</ul>"),
        ("<p class=fact>County: {}<p class=fact>Keeper: Trust", "<p class=fact>Keeper: Trust"),
        ("<div><i>County</i><span>{}</span></div><div><i>Owner</i><span>Trust</span></div>",
         "<div><i>Region</i><span>North</span></div><div><i>Owner</i><span>Trust</span></div>"),
    ],
)  # fmt: skip
def test_a_missing_field_never_gives_its_neighbour(whole, lacking):
    bodies = [
        f"<h1>{light[0]}</h1>{(lacking if n == 4 else whole).format(light[1])}"
        for n, light in enumerate(LIGHTS)
    ]
    assert found(bodies, "county", (0, "Angus"), (1, "Argyll"))[3:] == [["Lochaber"], [], ["Sutherland"]]


def test_a_value_that_occurs_twice_is_placed_by_agreement():
    bodies = [f"<h1>{n}</h1><p class=near>Angus</p><p class=where>{county}</p>" for n, county, *_ in LIGHTS]
    assert found(bodies, "county", (0, "Angus"), (1, "Argyll"))[2] == ["Shetland"]


def test_a_value_that_never_changes_is_still_data():
    bodies = [f"<h1>{light[0]}</h1><p>Owner: <a href=/t>Lights Trust</a></p>" for light in LIGHTS]
    assert found(bodies, "owner", (0, "Lights Trust")) == [["Lights Trust"]] * 6


def test_expansion_learns_another_wording_of_a_label():
    pages = site(
        "a",
        [
            guide(*light).replace("Height", "Tower height" if n > 3 else "Height")
            for n, light in enumerate(LIGHTS)
        ],
    )
    rules, _ = learn([pages], seeds("a", (0, "height", "35 m"), (1, "height", "48 m")))
    assert values(pages, rules, "height") == [[light[2]] for light in LIGHTS]
    assert [(rule.origin, rule.round) for rule in rules["a"].rules] == [("seed", 0), ("expansion", 1)]


def test_lists_and_logins_give_no_triples():
    listing = (
        "<h1>All lights</h1><ol>" + "".join(f"<li><a href=x>{light[0]}</a>" for light in LIGHTS) + "</ol>"
    )
    login = "<h1>Sign in</h1><form><label>Name</label><input></form>"
    assert found([*(guide(*light) for light in LIGHTS), listing, login], "name", (0, "Bell Rock"))[5:] == [
        ["Cape Wrath"],
        [],
        [],
    ]


def test_seeds_on_two_templates_serve_both():
    pages = site("a", [guide(*light) for light in LIGHTS[:3]] + [register(*light) for light in LIGHTS[3:]])
    rules, state = learn([pages], seeds("a", (0, "built", "1810"), (3, "built", "1849")))
    assert values(pages, rules, "built") == [[light[3]] for light in LIGHTS]
    assert not state.problems


def test_one_node_serves_two_relations_on_a_site_of_one_page():
    pages = site("a", [guide(*LIGHTS[0])])
    rules, _ = learn([pages], seeds("a", (0, "built", "1810"), (None, "lit", "1810")))
    assert [(t.subject, t.relation, t.object, t.xpath) for t in triples_on(pages[0], rules["a"])] == [
        ("Bell Rock", "built", "1810", "/html/body/main/dl/dd[3]"),
        ("Bell Rock", "lit", "1810", "/html/body/main/dl/dd[3]"),
    ]


@pytest.mark.parametrize("network", [True, False])
def test_seeds_carry_to_a_site_with_other_markup_and_wording(network):
    first, second = (
        site("a", [guide(*light) for light in LIGHTS]),
        site("b", [register(*light) for light in LIGHTS]),
    )
    rows = [
        (n, *pair)
        for n in (0, 1)
        for pair in zip(("name", "county", "height", "built"), LIGHTS[n], strict=False)
    ]
    rules, _ = learn([first, second], seeds("a", *rows), network=network)
    for column, relation in ((0, "name"), (2, "height"), (3, "built")):
        assert values(second, rules, relation) == [[light[column]] for light in LIGHTS]
    assert values(second, rules, "county") == [[]] * 6


def test_a_seed_that_is_not_found_is_named_with_the_nearest_text():
    pages = site("a", [guide(*light) for light in LIGHTS])
    rules, state = learn([pages], seeds("a", (0, "county", "Angus"), (1, "county", "Argyle")))
    [problem] = state.problems
    assert problem.message == 'seeds.csv, line 3: "Argyle" is not on the page; the nearest text is "Argyll"'
    assert (problem.url, problem.failure) == (url("a", 1), False)
    assert values(pages, rules, "county")[1] == ["Argyll"]


def test_a_contradicting_seed_is_named_and_rules_its_own_page_alone():
    pages = site("a", [guide(*light) for light in LIGHTS])
    rules, state = learn(
        [pages], seeds("a", (0, "built", "1810"), (1, "built", "1844"), (2, "built", "20 m"))
    )
    [problem] = state.problems
    assert 'line 4: "20 m" contradicts line 2, 3' in problem.message
    assert values(pages, rules, "built")[1:4] == [["1844"], ["20 m"], ["1849"]]


def test_no_usable_seed_is_a_wrong_call():
    with pytest.raises(UsageError, match=r"no seed is usable\n.*line 2"):
        learn([site("a", [guide(*LIGHTS[0])])], seeds("a", (0, "county", "Fife")))


def test_the_sample_is_bounded_and_does_not_depend_on_order():
    pages = site("a", [guide(f"Light {n}", *LIGHTS[0][1:]) for n in range(50)])
    given, settings = seeds("a", (49, "name", "Light 49")), LearningSettings(sample=5)
    picked = sample_pages(pages, given, settings)
    assert len(picked) == 6
    assert pages[49] in picked
    assert picked == sample_pages(reversed(pages), given, settings)
