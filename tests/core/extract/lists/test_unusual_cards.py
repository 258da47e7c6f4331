"""Cards that differ from their neighbours in class or wrapping, and titles that look like labelled values."""

import random
from dataclasses import replace

import pytest

from tests.refresh.shop import mugs

STOCK = mugs(12)
NAMES = [mug.name for mug in STOCK]
PRICES = [mug.price for mug in STOCK]
CLAYS = ["Stoneware", "Porcelain", "Earthenware"] * 4
CLASSED = "<h2 class=name><a href='{path}'>{name}</a></h2><p class=clay>{clay}</p><b class=price>{price}</b>"
BARE = "<h2><a href='{path}'>{name}</a></h2><p>{clay}</p><span>{price}</span>"
RENAMED = (
    "<h3 class=top-name><a href='{path}'>{name}</a></h3>"
    "<i class=top-body>{clay}</i><div class=top-price>{price}</div>"
)


def shelf(usual, odd, places=(0,), count=6):
    cards = (
        (odd if n in places else f"<li class=product>{usual}</li>").format(
            path=mug.path, name=mug.name, clay=CLAYS[n], price=mug.price
        )
        for n, mug in enumerate(STOCK[:count])
    )
    return f"<ul>{''.join(cards)}</ul>"


@pytest.mark.parametrize("places", [(0,), (1, 5), (0, 1, 2)])
@pytest.mark.parametrize(("usual", "inner"), [(CLASSED, CLASSED), (BARE, BARE), (CLASSED, RENAMED)])
@pytest.mark.parametrize(
    "wrapping",
    [
        "<li class=premium><p class=ribbon>Premium</p><div class=body>{}</div><p class=teaser>Our pick</li>",
        "<div class=top><img src=/logo.png><section><div class=inner>{}</div></section><em>Top</em></div>",
    ],
)
def test_a_featured_card_is_a_record(site, usual, inner, wrapping, places):
    before = site.columns(shelf(usual, "", ()))
    after = site.columns(shelf(usual, wrapping.format(inner), places))
    assert {name: after[name] for name in before} == before


@pytest.mark.parametrize("name", ["premium", "recommended"])
def test_a_featured_card_is_found_beside_a_lone_card(site, name):
    site.day(shelf(CLASSED, "", ()))
    featured = f"<li class={name}><i>Premium</i><div class=body>{CLASSED}</div></li>"
    assert site.columns(shelf(CLASSED, featured, count=2))["title"] == NAMES[:2]


@pytest.mark.parametrize("usual", [CLASSED, BARE])
@pytest.mark.parametrize(
    "furniture",
    [
        "<li class=promo><div><h2><a href='//x.example/mug/a'>Loans</a></h2><p>Now</p><span>£5</span></div>",
        "<li class=promo><div><h2><a href='/gifts'>Gift cards</a></h2><p>For all</p><span>£10</span></div>",
        "<li class=letter><div><h2>Our newsletter</h2><p>Join and save</p><span>£5.00</span></div>",
        "<li class=story><div><h2><a href='/mug/care'>Caring for mugs</a></h2><p>A guide</p></div>",
        "<li class=seen><h4>Seen</h4><a href='/mug/a'>Ash</a> <i>£1</i> <a href='/mug/b'>Rust</a> <i>£2</i>",
    ],
)
def test_furniture_among_the_cards_is_no_record(site, usual, furniture):
    assert site.columns(shelf(usual, furniture, (2,)))["title"] == NAMES[:2] + NAMES[3:6]


def films(markup, titles):
    return "".join(
        f"<div class=film>{markup.format(title, n)}<span class=price>£{n}.50</span></div>"
        for n, title in enumerate(titles)
    )


@pytest.mark.parametrize("prefix", ["Alien: ", "Tatort: ", "特集："])
@pytest.mark.parametrize(
    "markup",
    [
        "<h2><a href='/f/{1}'>{0}</a></h2>",
        "<h3>{0}</h3><p>Screen: {1}</p>",
        "<div class=title>{0}</div><p>Screen: {1}</p>",
        "<a href='/f/{1}'>{0}</a>",
        "<div>{0}</div>",
    ],
)
def test_a_prefix_of_all_titles_is_no_label(site, markup, prefix):
    titles = [prefix + name for name in NAMES[:6]]
    assert site.columns(films(markup, titles))["title"] == titles
    titles += ["Heat", "Dune: Part Two"]
    assert site.columns(films(markup, titles))["title"] == titles


def test_a_label_that_says_title_is_cut_and_so_is_one_in_another_heading(site):
    found = site.columns(films("<h2>Title: {0}</h2><h4>Screen: {1}</h4>", NAMES[:4]))
    assert (found["title"], found["screen"]) == (NAMES[:4], ["0", "1", "2", "3"])


def test_a_stored_label_of_titles_lasts_until_a_title_lacks_it(site):
    markup, titles = "<h2><a href='/f/{1}'>{0}</a></h2>", [f"Alien: {name}" for name in NAMES[:6]]
    site.day(films(markup, titles))
    [template] = site.templates
    title, *others = template.columns
    site.templates = [replace(template, columns=(replace(title, slots=("h2>a=Alien",)), *others))]
    assert site.columns(films(markup, titles))["title"] == NAMES[:6]
    assert site.columns(films(markup, [*titles, "Heat"]))["title"] == [*titles, "Heat"]


@pytest.mark.parametrize("wording", ["From {}", "From: {}", "ab {}", "{}〜", "<small>From</small> {}"])
def test_a_least_price_is_the_price(site, wording):
    def priced(worded):
        prices = (wording.format(price) if n in worded else price for n, price in enumerate(PRICES[:6]))
        return "".join(
            f"<div class=card><h2><a href='/p/{n}'>{NAMES[n]}</a></h2><p class=price>{price}</p></div>"
            for n, price in enumerate(prices)
        )

    for worded in (range(6), (1, 4), ()):
        found = site.columns(priced(worded))["price"]
        assert all(price in text for price, text in zip(PRICES, found, strict=False))


def makers(count):
    syllables = [consonant + vowel for consonant in "bdklmnrt" for vowel in "aeiou"]
    return random.Random(1).sample([f"{one}{other}x" for one in syllables for other in syllables], count)


def catalogue(card, names, per_page=30):
    cards = [
        card.format(
            maker=maker, shown=maker.title(), head=f"<h2><a href='/p/{maker}{n}'>Mug {n}</a></h2>", n=n
        )
        for n, maker in enumerate(names)
    ]
    return {
        f"/all?page={start // per_page + 1}": f"<ul>{''.join(cards[start : start + per_page])}</ul>"
        for start in range(0, len(cards), per_page)
    }


PRICE = "<span class=price>£{n}.50</span>"
BY_MAKER = [
    "<li class=item>{head}<span class='brand brand-{maker}'>{shown}</span>" + PRICE,
    "<li class=item>{head}<span class='brand-{maker}'>{shown}</span>" + PRICE,
    "<li class=item>{head}<span class='{maker}'>{shown}</span>" + PRICE,
    "<li class=item>{head}<div class='{maker}'><span>{shown}</span></div>" + PRICE,
    "<li class=item><div class='{maker} box'>{head}<span class=brand>{shown}</span>" + PRICE + "</div>",
    "<li class=item><div class='by-{maker}'>{head}<span class=brand>{shown}</span>" + PRICE + "</div>",
    "<li class='{maker}'>{head}<span class=brand>{shown}</span>" + PRICE,
    "<li class='{maker} item'>{head}<span class=brand>{shown}</span>" + PRICE,
]


@pytest.mark.parametrize(("card", "count"), [*((card, 60) for card in BY_MAKER), (BY_MAKER[2], 600)])
def test_a_class_for_each_maker_makes_one_column(site, card, count):
    *names, newcomer = makers(count + 1)
    for shown in (names, [*names[:5], newcomer]):
        title, _, maker, price = site.columns(catalogue(card, shown)).values()
        assert maker == [name.title() for name in shown]
        assert (title[-1], price[-1]) == (f"Mug {len(shown) - 1}", f"£{len(shown) - 1}.50")


@pytest.mark.parametrize("card", BY_MAKER)
def test_a_listing_that_is_sorted_by_maker_has_one_column_for_them(site, card):
    names = [name for name in makers(8) for _ in range(4)]
    _, _, maker, _ = site.columns(catalogue(card, names, per_page=4)).values()
    assert maker == [name.title() for name in names]


def test_a_new_field_beside_the_makers_is_not_taken_for_one(site):
    pages = catalogue(BY_MAKER[2], names := makers(20))
    site.day(pages)
    [body] = pages.values()
    found = site.columns(body.replace("</h2>", "</h2><span class=badge>New</span>", 2))
    assert found["field_1"] == [name.title() for name in names]
    assert found["badge"] == ["New"] * 2 + [None] * 18


def test_a_class_for_each_tag_makes_one_list(site):
    chance, names = random.Random(2), makers(20)
    held = [chance.sample(names, n % 3 + 1) for n in range(12)]
    tags = ("".join(f"<span class='tag tag-{tag}'>{tag}</span> " for tag in each) for each in held)
    body = "".join(
        f"<li><h2><a href='/p/{n}'>{NAMES[n]}</a></h2><div>{each}</div><b>{PRICES[n]}</b>"
        for n, each in enumerate(tags)
    )
    assert site.columns(f"<ul>{body}</ul>")["tag"] == held


def test_many_optional_fields_stay_apart(site):
    chance, names = random.Random(3), makers(14)
    held = [chance.sample(names, 3) for _ in range(12)]
    facts = (
        "".join(f"<span class='fact {name}'>{name} {n}</span> " for name in each)
        for n, each in enumerate(held)
    )
    body = "".join(
        f"<li class=item><h2><a href='/p/{n}'>{NAMES[n]}</a></h2><div>{each}</div><b>{PRICES[n]}</b>"
        for n, each in enumerate(facts)
    )
    found = site.columns(f"<ul>{body}</ul>")
    for name in {name for each in held for name in each}:
        assert found[name] == [f"{name} {n}" if name in each else None for n, each in enumerate(held)]
