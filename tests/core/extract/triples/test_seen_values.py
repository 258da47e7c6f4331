"""Seeds name what a person sees, and the other pages give what a person would read there."""

import json

import pytest

from melva_core.extract.triples.seeds_file import read_seeds
from tests.core.extract.triples.test_learning import found, learn, seeds, site, values
from tests.reading import triples_on

NAMES = ["Anvil", "Bellows", "Chisel", "Drawknife", "Froe", "Gimlet"]


def pages_of(usual, odd=None):
    """Six tools. The fifth has the odd markup."""
    return [
        f"<h1>{name}</h1>" + (odd if odd is not None and n == 4 else usual).format(n=n, name=name)
        for n, name in enumerate(NAMES)
    ]


def cards(names):
    return "<ul class=grid>{}</ul>".format(
        "".join(
            f"<li class=card><a href=/{name}><img src={name}.jpg></a>"
            f"<h3><a href=/{name}>{name}, forged</a></h3>"
            f"<p class=price>£9{n}.00</p><button>Add to basket</button>"
            for n, name in enumerate(names)
        )
    )


PLAIN = "<p class=price><span class=amount>£1{n}.00</span></p>"
LABELLED = "<p><b>Price:</b> <span>£1{n}.00</span></p>"


@pytest.mark.parametrize(
    ("usual", "on_sale"),
    [
        (LABELLED, "<p><b>Price:</b> <s>£30.00</s> <span>£14.00</span></p>"),
        (LABELLED, "<p><b>Price:</b> <span class=was>£30.00</span> <span>£14.00</span></p>"),
        (LABELLED, "<p><b>Price:</b> <span>Was £30.00, now £14.00</span></p>"),
        ("<p>Price: £1{n}.00</p>", "<p>Price: <s>£30.00</s> £14.00</p>"),
        (PLAIN, "<p class=price><del><span class=amount>£30.00</span></del> <ins>£14.00</ins></p>"),
        (PLAIN, "<p class=price><i class=old>£30.00</i> <b class=new>£14.00</b> <i>Save £16.00</i></p>"),
        (
            "<div><span class=price>£1{n}.00</span></div>",
            "<div><span class=price>£30.00</span> <span class=sale-price>£14.00</span></div>",
        ),
        ("<div><span class=price>£1{n}.00</span></div>", "<div><del>£30.00</del> <ins>£14.00</ins></div>"),
    ],
)
def test_a_sale_gives_the_current_price(usual, on_sale):
    prices = found(pages_of(usual, on_sale), "price", (0, "£10.00"), (1, "£11.00"))
    assert prices[3:] == [["£13.00"], ["£14.00"], ["£15.00"]]


def test_a_struck_price_alone_is_no_price():
    bodies = pages_of(LABELLED, "<p><b>Price:</b> <s>£30.00</s> Sold out</p>")
    assert found(bodies, "price", (0, "£10.00"))[4] == []


def test_a_struck_seed_asks_for_struck_prices_alone():
    bodies = pages_of("<p><b>Price:</b> <s>£3{n}.00</s> <span>£1{n}.00</span></p>", LABELLED)
    assert found(bodies, "before", (0, "£30.00"))[3:] == [["£33.00"], [], ["£35.00"]]


def test_a_seeded_list_price_is_not_replaced():
    bodies = pages_of("<p><span class=regular>£3{n}.00</span> <span class=sale>£1{n}.00</span></p>")
    assert found(bodies, "cost", (0, "£30.00"))[4] == ["£34.00"]


@pytest.mark.parametrize(
    ("classes", "written"),
    [
        ("stars {}", ["Two", "Five", "One", "Four", "Two", "Three"]),
        ("energy grade-{} small", ["a", "c", "b", "e", "a", "d"]),
        ("rating rating-{}", ["2", "5", "1", "4", "2", "3"]),
    ],
)
def test_a_value_in_a_class_name(classes, written):
    bodies = [f"<h1>{n}</h1><p class='{classes.format(w)}'></p>" for n, w in zip(NAMES, written, strict=True)]
    assert found(bodies, "mark", (0, written[0])) == [[each] for each in written]


def test_a_class_that_never_varies_is_no_value():
    pages = site("a", pages_of("<p class='button button-large'>Buy</p>"))
    rules, learnt = learn([pages], seeds("a", (0, "name", "Anvil"), (0, "size", "Large")))
    assert values(pages, rules, "size") == [[]] * 6
    assert "no pattern of size fits it" in learnt.problems[0].message


def test_stars_are_named_by_their_number():
    bodies = [
        f"<h1>{name}</h1><p class=stars><i style='width:{n * 10 + 50}%'></i>" for n, name in enumerate(NAMES)
    ]
    assert found(bodies, "rating", (0, "2.5"))[3] == ["4"]


@pytest.mark.parametrize("folder", ["", "https://a.example/"])
def test_a_lazy_image_gives_its_real_address(folder):
    bodies = pages_of("<img class=photo src={n}.jpg>", "<img class=photo src=blank.gif data-src=4.jpg>")
    assert found(bodies, "photo", (0, f"{folder}0.jpg"))[4] == [f"{folder}4.jpg"]


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        ("1,20{n}", "1200"),
        ("120{n}", "1,200"),
        ("1.20{n},50 €", "1200.50 €"),
        ("1'20{n}", "1200"),
        ("12,34,56{n}", "1234560"),
    ],
)
def test_a_number_is_found_with_or_without_its_separators(shown, typed):
    assert found(pages_of(f"<p class=sold>{shown}</p>"), "sold", (0, typed))[4] == [shown.format(n=4)]


def test_a_value_that_only_a_script_holds():
    state = {"page": {"tool": {"code": "T-{n}7"}, "others": [{"code": "T-99"}]}}
    script = "<script>window.state = " + json.dumps(state) + "</script>"
    bodies = [f"<h1>{name}</h1>{script.replace('{n}', str(n))}" for n, name in enumerate(NAMES)]
    assert found(bodies, "code", (0, "T-07"))[4] == ["T-47"]


@pytest.mark.parametrize("typed", ["The Anvil is forged by hand from", "The Anvil is for…"])
def test_the_start_of_a_long_text_gives_all_of_it(typed):
    text = "The {name} is forged by hand from one bar of steel. It is then ground, hardened and oiled."
    assert found(pages_of(f"<p class=about>{text}</p>"), "about", (0, typed))[4] == [text.format(name="Froe")]


def test_the_start_of_a_text_is_a_value_of_its_own_before_a_separator():
    bodies = pages_of(
        "<p class=by>{name} and Sons of Sheffield | Makers of edge tools since the age of steam</p>"
    )
    assert found(bodies, "maker", (0, "Anvil and Sons of Sheffield"))[4] == ["Froe and Sons of Sheffield"]


@pytest.mark.parametrize(
    ("odd", "parts"),
    [
        ("<ul><li>Head<ul><li>Eye<li>Edge</ul><li>Haft</ul>", ["Head", "Eye", "Edge", "Haft"]),
        ("<ul><li>Of steel:<ul><li>Eye<li>Edge</ul><li>Haft</ul>", ["Eye", "Edge", "Haft"]),
        ("<ul><li><b>Of steel</b><li>Eye<li>Edge<li>Of ash:<li>Haft</ul>", ["Eye", "Edge", "Haft"]),
        ("<ul><li><b>1 head</b><li>2 wedges<li>1 haft</ul>", ["1 head", "2 wedges", "1 haft"]),
        ("<p>Eye<p>Edge", ["Eye", "Edge"]),
    ],
)
def test_the_items_of_a_list_are_kept_apart(odd, parts):
    bodies = pages_of("<h2>Parts</h2><ul><li>Blade {n}<li>Grip {n}</ul>", f"<h2>Parts</h2>{odd}")
    assert found(bodies, "part", (0, "Blade 0"), (0, "Grip 0"))[4] == parts


@pytest.mark.parametrize(
    "several",
    [
        "<dt>Makers<dd><a href=/a>Ada Finch</a><dd><a href=/b>Bo Wren</a>",
        "<dt>Maker<dd><a href=/a>Ada Finch</a> and <a href=/b>Bo Wren</a>",
        "<dt>Maker<dd><ul><li>Ada Finch<li>Bo Wren</ul>",
    ],
)
def test_several_values_under_the_label_of_a_single_one_all_count(several):
    bodies = pages_of(
        "<dl><dt>Maker<dd><a href=/{n}>{name} Lark</a><dt>Steel<dd>O1</dl>",
        f"<dl>{several}<dt>Steel<dd>O1</dl>",
    )
    assert found(bodies, "maker", (0, "Anvil Lark"))[4] == ["Ada Finch", "Bo Wren"]


def test_a_single_value_stays_single():
    usual = "<div class=buy><p class=code>T-{n}7</p></div>"
    bodies = pages_of(usual, "<aside><div class=buy><p class=code>T-99</p></div>Fits it</aside>" + usual)
    assert found(bodies, "code", (0, "T-07"))[4] == ["T-47"]


@pytest.mark.parametrize("own", ["<p class=price>£14.00</p>", ""])
def test_the_values_of_cards_are_not_those_of_the_page(own):
    bodies = pages_of("<p class=price>£1{n}.00</p>", own + "<h2>Seen lately</h2>" + cards(NAMES[:4]))
    assert found(bodies, "price", (0, "£10.00"))[4] == (["£14.00"] if own else [])


def test_a_listing_is_no_entity():
    pages = site("a", [*pages_of("<p class=price>£1{n}.00</p>"), "<h1>All tools</h1>" + cards(NAMES)])
    rules, _ = learn([pages], seeds("a", (0, "name", "Anvil"), (0, "price", "£10.00")))
    assert values(pages, rules, "name")[5:] == [["Gimlet"], []]


def test_a_pattern_does_not_rest_on_the_name_of_another_page():
    bodies = pages_of(
        "<p><a href=/next>Wedge</a><span>T-{n}7</span>", "<p><a href=/z>Maul</a><span>T-47</span>"
    )
    assert found(bodies, "code", (0, "T-07"))[4] == ["T-47"]


@pytest.mark.parametrize(
    ("old", "new"), [("css-1x9k2", "css-7qq0z"), ("Tool_code__x8Kp2", "Tool_code__Q1mm7")]
)
def test_patterns_outlast_a_rebuild_of_the_classes(old, new):
    markup = "<div class={0}><h1 class={0}>{{name}}</h1><p class={0}>T-{{n}}7</p></div>"
    before, after = (
        site("a", [markup.format(name).format(n=n, name=tool) for n, tool in enumerate(NAMES)])
        for name in (old, new)
    )
    rules, _ = learn([before], seeds("a", (0, "code", "T-07")))
    assert values(after, rules, "code")[4] == ["T-47"]


def test_one_value_for_two_relations_is_named_as_ambiguous():
    route = "<p><b>Out of:</b> <i>{}</i><p><b>Bound for:</b> <i>{}</i>"
    pages = site(
        "a", [route.format(*each) for each in [("Hull", "Hull"), ("Leith", "Wick"), ("Oban", "Uig")]]
    )
    given = [(0, "start", "Hull"), (0, "end", "Hull")]
    rules, learnt = learn([pages], seeds("a", *given))
    assert (values(pages, rules, "start")[1], values(pages, rules, "end")[1]) == (["Leith"], ["Wick"])
    [problem] = learnt.problems
    assert 'line 3: "Hull" is ambiguous' in problem.message
    assert not learn([pages], seeds("a", *given, (1, "start", "Leith")))[1].problems


def test_a_composed_and_a_decomposed_accent_name_one_relation(tmp_path):
    path = tmp_path / "seeds.csv"
    path.write_text("relation,value\nqualit\u00e9,A\nqualite\u0301,B\n", encoding="utf-8")
    assert [seed.relation for seed in read_seeds(path)] == ["qualit\u00e9"] * 2


@pytest.mark.parametrize("heading", ["h1", "h2", "h3"])
def test_the_name_of_the_site_is_not_the_subject(heading):
    pages = site("a", [""] * len(NAMES))
    markup = "<title>The Forge</title><h1>The Forge</h1><{0}>{1}</{0}><p>Code: T-{2}7</p>"
    pages = [page.changed(body=markup.format(heading, NAMES[n], n).encode()) for n, page in enumerate(pages)]
    rules, _ = learn([pages], seeds("a", (0, "code", "T-07")))
    assert [triple.subject for triple in triples_on(pages[4], rules["a"])] == ["Froe"]
