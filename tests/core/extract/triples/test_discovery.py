import pytest

from melva_core.document.page import Page
from melva_core.extract.triples.discovery import discover
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import sample_site
from melva_core.extract.triples.seeds_file import page_key
from melva_core.settings import LearningSettings
from tests.reading import learn_from

LANDS = ["Norway", "Chile", "Ghana", "Nepal", "Spain", "Tonga"]
KEEPERS = ["Ada Brook", "Ben Cole", "Cy Dunn", "Di East", "Ed Frost", "Flo Gray"]
FRAME = """<title>{title}</title><nav><b>Section:</b> <span>{title}</span></nav>
<div><b>Go to:</b> <a href=/>Home</a> | <a href=/map>Map</a></div>
<main><h1>{title}</h1>{body}</main>
<form><p><label>Your name:</label> <input> <span>for {title}</span></p></form>
<footer><p><b>Printed:</b> {title}</p></footer>"""


def page(site, title, body):
    return Page(site, f"https://{site}.test/{title}", FRAME.format(title=title, body=body).encode())


def site(name, bodies):
    return sample_site(name, [page(name, f"Light{n}", body) for n, body in enumerate(bodies)])


def rows(*pairs):
    return "<table>" + "".join(f"<tr><th>{k}</th><td>{v}</td></tr>" for k, v in pairs) + "</table>"


def read(doc, rules):
    return {name: [found.text for found, _ in each] for name, each in page_values(doc, rules).items()}


def facts(*sites):
    rules = discover(sites, {}, 1)
    stored = {name: SiteRules.from_json(each.to_json()) for name, each in rules.items()}
    return [[read(doc, stored[each.site]) for doc in each.docs] for each in sites]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Land</th><td>{0}</td></tr><tr><th>Keeper</th><td>{1}</td></tr></table>",
        "<table><tr><td>Land</td><td>{0}</td></tr><tr><td>Keeper</td><td>{1}</td></tr></table>",
        "<table><tr><th>Land</th><th>Keeper</th></tr><tr><td>{0}</td><td>{1}</td></tr></table>",
        "<dl><dt>Land</dt><dd>{0}</dd><dt>Keeper</dt><dd>{1}</dd></dl>",
        "<p><b>Land:</b> {0}<br><b>Keeper:</b> {1}</p>",
        "<ul><li>Land: {0}</li><li>Keeper: {1}</li></ul>",
    ],
)
def test_labels_name_relations_and_the_frame_gives_none(markup):
    [pages] = facts(site("a", map(markup.format, LANDS, KEEPERS)))
    assert pages == [{"Land": [a], "Keeper": [b]} for a, b in zip(LANDS, KEEPERS, strict=True)]


def test_constant_and_rare_facts_count_among_others():
    bodies = [
        rows(("Land", land), ("Lamp", "Electric"), *[("Horn", "Two blasts")] * (land == "Chile"))
        for land in LANDS
    ]
    [pages] = facts(site("a", bodies))
    assert pages[0] == {"Land": ["Norway"], "Lamp": ["Electric"]}
    assert pages[1]["Horn"] == ["Two blasts"]


def test_an_empty_field_does_not_take_its_neighbours_value():
    bodies = [
        f"<p><b>Land:</b> {a}<br><b>Keeper:</b> {b}</p>"
        for a, b in zip(["", *LANDS[1:]], KEEPERS, strict=True)
    ]
    assert facts(site("a", bodies))[0][0] == {"Keeper": ["Ada Brook"]}


def test_each_of_many_values_is_given_without_the_link_to_more():
    bodies = [
        "".join(
            f"<p><b>{label}:</b> <a>{label} {n}</a>, <a>{keeper}{label}</a> <a>See more</a></p>"
            for label in ("Crew", "Boats", "Wrecks")
        )
        for n, keeper in enumerate(KEEPERS)
    ]
    assert facts(site("a", bodies))[0][0]["Boats"] == ["Boats 0", "Ada BrookBoats"]


def test_listings_logins_and_linked_data_give_nothing():
    log = "<table><tr><th>Year</th><th>Ships</th></tr>" + "<tr><td>19{0}</td><td>{0}</td></tr>" * 2
    data = '<script type="application/ld+json">{{"@type": "Place", "slogan": "{0}"}}</script>'
    bodies = [
        rows(("Land", land)) + log.format(n + 10) + "</table>" + data.format(land)
        for n, land in enumerate(LANDS)
    ]
    listing = "".join(f"<div class=card><b>Land:</b> {land}</div>" for land in LANDS)
    login = "<form><label>User:</label><input><label>Password:</label><input><button>Enter</button></form>"
    [pages] = facts(site("a", [*bodies, listing, login]))
    assert pages == [*({"Land": [land]} for land in LANDS), {}, {}]


def test_a_site_of_one_page():
    assert (
        facts(site("a", [rows(("Land", "Chile"), ("Height", "41 m"))]))[0][0].items()
        >= {
            "Land": ["Chile"],
            "Height": ["41 m"],
        }.items()
    )


def test_wordings_merge_by_number_and_by_shared_values():
    labels = ["Keeper"] * 4 + ["Keepers"] * 2
    one = site("a", [rows(("Land", a), (k, b)) for a, k, b in zip(LANDS, labels, KEEPERS, strict=True)])
    other = site("b", [rows(("Country", land), ("Range", f"{n} miles")) for n, land in enumerate(LANDS[:4])])
    first, second = facts(one, other)
    assert first[5] == {"Land": ["Tonga"], "Keeper": ["Flo Gray"]}
    assert second[0] == {"Land": ["Norway"], "Range": ["0 miles"]}


def test_fields_of_one_page_never_merge_nor_does_an_ambiguous_one():
    one = site(
        "a", [rows(("Built in", a), ("Stands in", b)) for a, b in zip(LANDS, LANDS[::-1], strict=True)]
    )
    other = site("b", [rows(("Country", land)) for land in LANDS])
    assert [set(pages[0]) for pages in facts(one, other)] == [{"Built in", "Stands in"}, {"Country"}]


@pytest.mark.parametrize("network", [False, True])
def test_seeded_values_are_not_discovered_again(network):
    bodies = [rows(("Land", a), ("Keeper", b)) for a, b in zip(LANDS, KEEPERS, strict=True)]
    sites = [[page(name, f"Light{n}", body) for n, body in enumerate(bodies)] for name in "ab"]
    seeds = [Seed("seeds.csv", n, page_key(f"https://a.test/Light{n}"), "country", LANDS[n]) for n in (0, 1)]
    rules = learn_from(sites, seeds, LearningSettings(discover=True, network=network)).rules
    earlier = learn_from(sites, seeds, LearningSettings(network=network)).rules["a"].rules
    assert rules["a"].rules[: len(earlier)] == earlier
    assert {rule.origin for rule in rules["a"].rules[len(earlier) :]} == {"discovery"}
    unseen = page("a", "New", rows(("Land", "Peru"), ("Keeper", "Gus Hale"))).document.text_index
    assert read(unseen, rules["a"]) == {"country": ["Peru"], "Keeper": ["Gus Hale"]}


def test_lines_are_values_where_their_number_varies():
    bodies = [
        rows(("Seen from", "<br>".join(LANDS[n : 2 * n + 1])), ("Post", f"Quay {n}<br>Port"))
        for n in range(3)
    ]
    assert facts(site("a", bodies))[0][1] == {"Seen from": ["Chile", "Ghana"], "Post": ["Quay 1 Port"]}
