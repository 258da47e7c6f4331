"""Which cards are records, and that their fields have the names that a person would query."""

import json

import pytest

from melva_core.extract.lists.cards.pieces import Piece
from melva_core.extract.lists.columns.features import leads_to_person
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.rows import Column

NAMES = ["Reed trio", "Harp and fiddle", "Youth choir", "Late piano", "Tango night", "Organ recital"]
PEOPLE = ["Maud Fenn", "Joss Harker", "Pia Durn", "Maud Fenn", "Edda Marlowe", "Tam Vole"]
TOWNS = ["Ely", "March", "Soham", "Wells", "Ely", "Holt"]
LINKS = [f"https://shop.example/e/{n}" for n in range(1, 7)]
TITLE = "<h3><a href=/e/{n}>{name}</a></h3>"
SENTENCE = "The {name} played until the tide came over the lower quay, and nobody in the hall went home."


def cards(markup, numbers=range(6), tag="li"):
    values = ({"n": n + 1, "name": NAMES[n], "who": PEOPLE[n], "town": TOWNS[n]} for n in numbers)
    return "".join(f"<{tag} class=card>{markup.format(**each)}</{tag}>" for each in values)


def test_a_post_has_an_author_a_date_and_a_text_whatever_its_classes(site):
    post = (
        "<div class=bbp-meta><span class=bbp-reply-post-date>1{n} May 2026</span></div>"
        "<a class=bbp-author-name href='/users/{who}'>{who}</a>"
        f"<div class=bbp-reply-content><p>{SENTENCE}</p></div>"
    )
    found = site.columns(cards(post))
    assert list(found) == ["date", "author_link", "author", "text"]
    assert found["author"] == PEOPLE
    assert found["text"] == [SENTENCE.format(name=name) for name in NAMES]


@pytest.mark.parametrize("quoting", [1, 5, 6])
@pytest.mark.parametrize(
    "quote",
    [
        "<blockquote><div class=head><a href=/goto/{n}>{town} said:</a></div><p>Wet?</p></blockquote>",
        "<blockquote><div><cite>{town} said:</cite> Wet?</div></blockquote>",
        "<div class=bbcode_quote><div class=by>{town} said:</div><div class=message>Wet?</div></div>",
    ],
)
def test_a_quote_is_part_of_its_post_however_many_posts_have_one(site, quote, quoting):
    post = "<a class=author href='/users/{who}'>{who}</a><div class=content>%s" + SENTENCE + "</div>"
    found = site.columns("".join(cards(post % (quote * (n < quoting)), [n]) for n in range(6)))
    assert list(found) == ["author_link", "author", "text"]
    assert found["text"][0] == f"Ely said: Wet? {SENTENCE.format(name=NAMES[0])}"


def test_a_quote_with_only_its_source_beside_it_is_a_field(site):
    body = f"<div><blockquote class=said>{SENTENCE}</blockquote><p>{{who}}</p></div>"
    assert PEOPLE in site.columns(cards(TITLE + body)).values()


def test_a_thread_s_author_is_who_started_it_and_not_who_wrote_last(site):
    people = "<p><a href='/members/{who}'>{who}</a></p><div><a href='/members/{town}'>{town}</a></div>"
    assert site.columns(cards(TITLE + people + "<time>1{n} May 2026</time>"))["author"] == PEOPLE


def test_authors_with_and_without_a_link_are_one_column(site):
    rest = f"<time>1{{n}} May 2026</time><p>{SENTENCE}</p>"
    ways = ("<a class=author-site href='//{town}.example/'>{who}</a>", "<cite class=username>{who}</cite>")
    body = "".join(cards(f"<header>{ways[n % 2]}</header>{rest}", [n]) for n in range(6))
    assert site.columns(body)["author"] == PEOPLE


def test_a_framework_s_prefix_is_no_part_of_a_name(site):
    parts = {"author": "{who}", "rank": "Level {n}", "date": "1{n} May 2026", "body": SENTENCE}
    post = "".join(f"<div class=xq-{name}>{value}</div>" for name, value in parts.items())
    assert list(site.columns(cards(post))) == ["author", "rank", "date", "text"]


def test_two_links_to_one_person_make_one_column(site):
    person = "<a class=photo href=/u/{town}><i></i></a> <a class=author href=/u/{town}>{who}</a>"
    found = site.columns(cards(TITLE + person + f"<p>{SENTENCE}</p>"))
    assert list(found) == ["title", "link", "author_link", "author", "text"]


def test_a_linked_word_above_a_headline_is_its_category(site):
    kicker = "<a class=kicker href='/topic/{town}'>{town}</a>"
    assert site.columns(cards(kicker + TITLE + f"<p>{SENTENCE}</p>"))["category"] == TOWNS


def test_a_day_goes_before_a_time_of_day(site):
    when = (
        "<time datetime=2026-05-1{n}T19:30>19:30</time> <p><time datetime=2026-05-1{n}>1{n} May 2026</time>"
    )
    assert site.columns(cards(when + TITLE))["date"][0] == "11 May 2026"


@pytest.mark.parametrize("badge", ["<span class=status>New</span>", "<a class=button href=/e/{n}>Choose</a>"])
def test_what_stands_before_a_title_is_not_therefore_a_brand(site, badge):
    assert "brand" not in site.columns(cards(badge + TITLE + "<b class=price>£{n}.50</b>"))


@pytest.mark.parametrize(
    ("markup", "name", "first"),
    [
        ("<span class=card__vendor>{who}</span>", "brand", "Maud Fenn"),
        ("<span class=produkt-marke>{who}</span>", "brand", "Maud Fenn"),
        ("<p><a href='/brands/{town}'>{town}</a></p>", "brand", "Ely"),
        ("<span class=pos-right>#{n}</span>", "number", "#1"),
        ("<span class=employer-name>{who}</span>", "company", "Maud Fenn"),
        ("<span class=job-town>{town}</span>", "location", "Ely"),
        ("<span>0151 22{n} 3344</span>", "telephone", "0151 221 3344"),
        ("<span>4059{n} {town}</span>", "location", "40591 Ely"),
        ("<span class=stars>4.{n} stars</span> <span class=count>({n}7)</span>", "review_count", "(17)"),
        ("<span class=review-count>{n}7</span>", "review_count", "17"),
        ("<span class=rating>8{n}</span>", "rating", "81"),
        ("<span class=availability>{n}2</span>", "availability", "12"),
        ("<span class=company-size>{n}0 people</span>", "company_size", "10 people"),
        ("<p>Hersteller: <span class=vendor>{who}</span></p>", "hersteller", "Maud Fenn"),
    ],
)
def test_a_label_comes_first_then_the_usual_name_then_a_class(site, markup, name, first):
    assert site.columns(cards(TITLE + markup + "<b class=price>£{n}.50</b>"))[name][0] == first


@pytest.mark.parametrize(
    "scrap",
    [
        "<img class=hover src=/back{n}.jpg>",
        "<span class=sr-only>Buy {name} now</span>",
        "<a href='mailto:?subject={name}'>Send</a>",
        "<span class=lead>Letzter Beitrag von</span>",
        "<p class=pages><a href=/e/{n}/2>2</a> <a href=/e/{n}/3>3</a> <a href=/e/{n}/4>4</a></p>",
        "<span class=avatar>{name[0]}</span>",
        "<a class=jump href=/e/{n}#notes><i></i></a>",
        "<ul class=actions><li><button>Reply</button><li><button>Quote</button></ul>",
        "".join(f"<a class=dot href=/e/{{n}}?colour={colour}></a>" for colour in range(5)),
    ],
)
def test_a_scrap_makes_no_column(site, scrap):
    found = site.columns(cards("<img src=/{n}.jpg>" + TITLE + "<b class=price>£{n}.50</b>" + scrap))
    assert list(found) == ["title", "link", "image", "price"]


@pytest.mark.parametrize(
    "way",
    [
        "<a href='mailto:?subject={name}'>Share</a> <a href=/e/{n}>Details</a>",
        "<button onclick=\"location.href='/e/{n}'\">Zum Exposé</button>",
        "<button onclick=\"window.open('/e/{n}', '_blank')\">Voir</button>",
    ],
)
def test_the_link_is_the_card_s_own_page(site, way):
    assert site.columns(cards("<h2>{name}</h2><b class=price>£{n}.50</b> " + way))["link"] == LINKS


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<span class=time>{n}5 min</span>", "date"),
        ("<time datetime=PT{n}5M>{n}5 min</time>", "date"),
        ("<p>Version 1.{n}.</p>", "date"),
        ("<p class=salary>£3{n},000</p>", "price"),
        ("<p class=shipping-price>£{n}.95</p>", "price"),
        ("<p class=budget>£3{n},000</p>", "price"),
        ("<p>{n}2 comments</p><p class=price>£{n}.99</p>", "review_count"),
        ("<p class=reviews>4,{n} (1{n} reviews)</p><p class=price>£{n}.99</p>", "review_count"),
        ("<p class=review-count>4.{n}</p>", "review_count"),
        ("<p itemprop=reviewCount>Note 4,{n}</p>", "review_count"),
        ("<p class=card__review-count>{who}</p>", "review_count"),
        ("<p class=rating>({n}7)</p>", "rating"),
        ("<p class=rating>{n} Bewertungen</p>", "rating"),
        ("<p class=isbn>{who}</p>", "isbn"),
        ("<p class=telephone>{town}</p>", "telephone"),
        ("<p class=author>{n}2</p>", "author"),
        ("<p class=price>£{n}.99</p><p class=brand>£{n}2.00</p>", "brand"),
        ("<p class=speaker>{who}</p><p class=date>1{n} May 2026</p>", "author"),
    ],
)
def test_what_only_looks_like_a_usual_field_has_not_its_name(site, markup, name):
    found = site.columns(cards(TITLE + markup))
    assert name not in found
    assert len(found) > 2


def test_an_address_that_a_script_puts_together_is_no_link(site):
    button = "<button onclick=\"location.href='/e/' + ids[{n}]\">Open</button>"
    assert "link" not in site.columns(cards("<h2>{name}</h2><b class=price>£{n}.50</b>" + button))


def test_a_lazy_picture_may_have_its_address_on_its_wrapper(site):
    found = site.columns(cards("<figure data-srcset='/{n}.jpg 1x'><img src=/blank.gif></figure>" + TITLE))
    assert found["image"] == [f"https://shop.example/{n}.jpg" for n in range(1, 7)]


@pytest.mark.parametrize(
    ("markup", "first"),
    [
        ("2{n},00€ €", "21,00€"),
        ("2{n},00 € <b>€</b>", "21,00 €"),
        ("2{n},00€ <span class=currency>€</span>", "21,00€"),
        ("2{n},00 zł zł", "21,00 zł"),
        ("$$2{n}.00", "$21.00"),
    ],
)
def test_a_price_has_its_sign_once(site, markup, first):
    found = site.columns(cards(f"{TITLE}<p class=price>{markup}</p>"))
    assert (list(found), found["price"][0]) == (["title", "link", "price"], first)


@pytest.mark.parametrize("labels", [("List:", "Typical:"), ("UVP:", "Statt:"), ("Was:", "RRP:")])
def test_the_labels_of_old_prices_make_no_column(site, labels):
    old = [*(f"<p><span class=note>{label}</span> <s>€2{{n}}.00</s></p>" for label in labels), ""]
    found = site.columns(
        "".join(cards(TITLE + "<b class=price>€1{n}.00</b>" + old[n % 3], [n]) for n in range(6))
    )
    assert list(found) == ["title", "link", "price", "old_price"]
    assert found["old_price"][:3] == ["€21.00", "€22.00", None]


def test_the_only_amount_is_the_price_though_its_block_is_also_named_for_delivery(site):
    price = "<div class=ad__price-shipping><p class=ad__price-shipping--price>{n}0 €</p></div>"
    assert site.columns(cards(TITLE + price))["price"] == [f"{n}0 €" for n in range(1, 7)]


@pytest.mark.parametrize(
    "tile",
    [
        "<div class=fact><div class=top>{1} m²</div><div class=bottom>{0}</div></div>",
        "<div class=flex><span class=text-xs>{0}</span>"
        "<span class=font-bold>{1}<span class=text-xs> m²</span></span></div>",
    ],
)
def test_a_figure_goes_under_its_own_caption_when_another_is_missing(site, tile):
    facts = [{"Living": 95, "Plot": 624}, {"Living": 61}, {"Plot": 910}, *[{"Living": 28, "Plot": 70}] * 3]
    tiles = ("".join(tile.format(*each) for each in own.items()) for own in facts)
    found = site.columns("".join(cards(f"{TITLE}<div>{each}</div>", [n]) for n, each in enumerate(tiles)))
    assert found["living"][:3] == ["95 m²", "61 m²", None]
    assert found["plot"][:3] == ["624 m²", None, "910 m²"]


@pytest.mark.parametrize("heading", ["<h2>{}</h2>", "<p class=day>{}</p>"])
def test_cards_have_the_date_of_their_group_and_none_in_a_group_with_no_date(site, heading):
    groups = {"4 May 2026": [0, 1], "5 May 2026": [2, 3], "Later": [4, 5]}
    card = TITLE + "<span class=venue>{town}</span>"
    found = site.columns(
        "".join(f"{heading.format(day)}<ul>{cards(card, own)}</ul>" for day, own in groups.items())
    )
    assert found["title"] == NAMES
    assert found["date"] == ["4 May 2026"] * 2 + ["5 May 2026"] * 2 + [None] * 2


@pytest.mark.parametrize("line", ["<p>4 May 2026</p>", "<h2>Updated 4 May 2026</h2>", "<h2>May 2026</h2>"])
def test_the_date_of_a_page_or_a_month_is_not_that_of_its_cards(site, line):
    assert "date" not in site.columns(f"{line}<ul>{cards(TITLE + '<span class=venue>{town}</span>')}</ul>")


def test_entries_in_small_groups_are_the_records(site):
    job = "<a href=/e/{n}>{name}</a> <span class=town>{town}</span>"
    body = "".join(
        f"<h2>{name}</h2><ul>{cards(job, [2 * n, 2 * n + 1])}</ul>" for n, name in enumerate("ABC")
    )
    assert site.columns(body)["link"] == LINKS


def test_a_reply_within_a_reply_is_a_record(site):
    def post(n, replies=""):
        own = cards(
            f"<a class=user href=/u/{{n}}>{{who}}</a> <time>1{{n}} May 2026</time><p>{SENTENCE}</p>",
            [n],
            "div",
        )
        return f"<li>{own}<ol>{replies}</ol></li>"

    assert (
        site.columns(f"<ol>{post(0, post(1, post(2)) + post(3))}{post(4, post(5))}</ol>")["author"] == PEOPLE
    )


def test_a_card_that_calls_itself_an_advert_is_a_record_only_with_the_fields_of_one(site):
    card = "<img src=/{n}.jpg>" + TITLE + "<b class=price>{n}0 €</b>"
    advert = "<li class=card><img src=/x.png><span class=label>Werbung</span><h3><a href=/x>Plus</a></h3>"
    body = (
        cards(card, range(3))
        + advert
        + cards("<span class=label>Anzeige</span>" + card, [3])
        + cards(card, [4, 5])
    )
    assert site.columns(body)["title"] == NAMES


def test_the_colon_of_a_time_ends_no_label(site):
    columns = site.columns(cards(TITLE + "<p class=hours>Open until 5:{n}0 PM</p><p>{town}</p>"))
    assert "Open until 5:10 PM" in [values[0] for values in columns.values()]


MAKERS = ["Orla", "Benwick", "Tarn & Co", "Orla", "Benwick", "Upwell"]
FILTER = "<div><h4>{label}</h4><ul><li>Orla (12)</li><li>Benwick (7)</li><li>Upwell (1)</li></ul></div>"


def goods():
    return "".join(
        cards(f"<p>{maker}</p>{TITLE}<span class=price>£1{{n}}.50</span>", [n])
        for n, maker in enumerate(MAKERS)
    )


@pytest.mark.parametrize(
    ("label", "name"), [("Brand", "brand"), ("Marken", "brand"), ("Employer:", "company")]
)
def test_a_filter_that_offers_a_field_s_values_names_it(site, label, name):
    found = site.columns(FILTER.format(label=label) + f"<ul>{goods()}</ul>")
    assert found[name] == MAKERS
    assert found["title"] == NAMES


def test_a_filter_ends_at_the_next_one_s_label(site):
    rest = "<h4>Designer</h4><ul><li>Orla</li><li>Benwick</li><li>Upwell</li></ul>"
    filters = f"<div><h4>Brand</h4><ul><li>Acme</li><li>Zenith</li></ul>{rest}</div>"
    assert "brand" not in site.columns(f"{filters}<ul>{goods()}</ul>")


@pytest.mark.parametrize(("owner", "is_named"), [("Product", True), ("Organization", False)])
def test_the_brands_of_the_products_in_the_metadata_name_a_field(site, owner, is_named):
    things = [{"@type": owner, "brand": {"@type": "Brand", "name": maker}} for maker in MAKERS]
    script = f"<script type=application/ld+json>{json.dumps(things)}</script>"
    assert site.columns(f"{script}<ul>{goods()}</ul>").get("brand") == (MAKERS if is_named else None)


def test_a_company_is_named_by_its_links_though_one_leads_elsewhere(site):
    folders = ["company"] * 5 + ["school"]
    body = "".join(
        cards(
            f"{TITLE}<p><a href='/{folder}/{{town}}'>{{town}} Works</a></p><time>1{{n}} May 2026</time>", [n]
        )
        for n, folder in enumerate(folders)
    )
    assert site.columns(body)["company"] == [f"{town} Works" for town in TOWNS]


def test_a_short_name_is_the_title_and_not_the_description_after_it(site):
    card = (
        "<a href='/p/{town}-stool-{n}'><img src=/{n}.jpg alt='{town} Stool, oak'><h3>"
        "<span class=name>{town}</span> <span class=description>Stool, oiled oak, 4{n}x30 cm</span>"
        "</h3></a><span class=price>£1{n}.50</span>"
    )
    assert site.columns(cards(card))["title"] == TOWNS


def test_the_stars_to_vote_with_are_no_rating(site):
    ballot = "".join(f"<a class=star-{n} href='#'>{n} of 5 stars</a>" for n in range(1, 6))
    found = site.columns(cards(f"{TITLE}<div>{ballot}</div><p class=rating>4.{{n}} of 5 stars</p>"))
    assert list(found) == ["title", "link", "rating"]
    assert found["rating"] == [f"4.{n} of 5 stars" for n in range(1, 7)]


def test_empty_stars_beside_a_rating_in_words_are_no_rating(site):
    stars = "<span class=stars aria-label='0 out of 5 stars'></span><span class=rating>Average: 4.{n}</span>"
    assert not any(
        "0 out of" in value for column in site.columns(cards(TITLE + stars)).values() for value in column
    )


def test_a_percentage_tells_the_old_price_from_the_new(site):
    body = "".join(
        cards(f"{TITLE}<p>£{n + 1}0.00</p><p>£{8 * (n + 1)}.00</p><b>-20%</b>", [n]) for n in range(6)
    )
    found = site.columns(body)
    assert (found["price"][0], found["old_price"][0]) == ("£8.00", "£10.00")


def test_a_day_that_is_shown_in_short_too_is_one_column(site):
    found = site.columns(cards(f"<p class=badge>Jul 1{{n}}</p>{TITLE}<p class=when>July 1{{n}}, 2026</p>"))
    assert list(found) == ["title", "link", "date"]
    assert found["date"] == [f"July 1{n}, 2026" for n in range(1, 7)]


def test_the_words_beside_a_count_are_no_column(site):
    found = site.columns(
        cards(f"{TITLE}<div><p class=votes>{{n}}</p></div><div><i>Likes</i></div><p class=town>{{town}}</p>")
    )
    assert ["Likes"] * 6 not in found.values()


def test_a_post_s_link_is_not_its_author_s(site):
    post = f"<a href='/members/{{n}}'>{{who}}</a><time>1{{n}} May 2026</time><p>{SENTENCE}</p>"
    assert "link" not in site.columns(cards(post))


@pytest.mark.parametrize(
    ("parts", "date"),
    [
        (("Donnerstag,", "1{n}.", "Sep.", "2026,", "19:00 Uhr"), "Donnerstag, 11. Sep. 2026"),
        (("Mar", "1{n}", "2026", "Tue"), "Mar 11 2026 Tue"),
    ],
)
def test_the_parts_of_a_calendar_leaf_are_one_date(site, parts, date):
    leaf = " ".join(
        f"<span class=part-{name}>{part}</span>" for name, part in zip("abcde", parts, strict=False)
    )
    assert site.columns(cards(f"<div class=leaf>{leaf}</div>{TITLE}"))["date"][0] == date


def test_a_date_is_the_shown_one_and_not_its_copy_for_screen_readers(site):
    date = "<p><span class=sr-only>Published On 1{n} Mar 2026</span><span class=day>1{n} Mar 2026</span></p>"
    found = site.columns(cards(TITLE + date))
    assert (list(found), found["date"][0]) == (["title", "link", "date"], "11 Mar 2026")


def test_a_header_labels_the_cells_of_rows_that_have_other_wrappers(site):
    header = "<dl><dt>Board</dt><dd class=a>Topics</dd><dd class=b>Posts</dd></dl>"
    row = "<dl><dt><a href=/e/{n}>{name}</a></dt><dd class=a>{n} <dfn>Topics</dfn><dd class=b>{n}0</dl>"
    found = site.columns(f"<ul><li class=header>{header}</li></ul><ul>{cards(row)}</ul>")
    assert list(found) == ["title", "link", "topics", "posts"]
    assert (found["topics"][0], found["posts"][0]) == ("1", "10")


def test_a_poster_s_name_is_no_label_of_a_rank(site):
    post = (
        "<dl><dt><a href='/members/{who}'>{who}</a></dt><dd>{town}</dd></dl>"
        f"<time>1{{n}} May 2026</time><p>{SENTENCE}</p>"
    )
    found = site.columns(cards(post, [0, 1, 0, 1, 0, 1]).replace("Reed trio", "band", 1))
    assert found["author"] == PEOPLE[:2] * 3
    assert TOWNS[:2] * 3 in found.values()


def test_a_portrait_s_link_and_a_second_address_of_a_post_are_no_columns(site):
    post = (
        "<a class=who href='/members/{n}'>{who}</a><h3><a href='/thread/7#p10{n}'>{name}</a></h3>"
        f"<a class=jump href='/post/10{{n}}#p10{{n}}'></a><p>{SENTENCE}</p>"
    )
    portrait = "<a class=face href='/members/{n}'><img src=/{n}.jpg></a>"
    found = site.columns(cards(portrait + post, range(3)) + cards(post, range(3, 6)))
    assert [name for name in found if "link" in name] == ["link", "author_link"]


def test_the_word_that_a_count_counts_is_no_column(site):
    count = "<p class=count>{n}</p><p class=unit>Rating"
    found = site.columns(cards(TITLE + count, [0]) + cards(f"{TITLE}{count}s", range(1, 6)))
    assert ["Rating", *["Ratings"] * 5] not in found.values()


def test_a_time_and_a_file_with_no_names_get_those(site):
    found = site.columns(cards(f"{TITLE}<p>{{n}}:30 PM</p><p>{SENTENCE}</p><a href=/{{n}}.pdf></a>"))
    assert (found["time"][0], found["file_link"][0]) == ("1:30 PM", "https://shop.example/1.pdf")


def test_names_with_a_legal_form_are_companies(site):
    assert site.columns(cards(f"{TITLE}<p>{{town}} GmbH</p>"))["company"] == [
        f"{town} GmbH" for town in TOWNS
    ]


@pytest.mark.parametrize(("logo", "is_board"), [("<img src=/{town}.png>", True), ("", False)])
def test_the_name_beside_a_job_is_its_company_only_on_a_board_of_several(site, logo, is_board):
    found = site.columns(cards(f"{logo}<h3><a href=/jobs/{{n}}>{{name}}</a></h3><p>{{town}}</p>"))
    assert found.get("company") == (TOWNS if is_board else None)


def test_the_folder_of_a_country_is_not_that_of_users():
    def field(link):
        return CardField(Column(None, ("a",)), {0: [Piece("a", "Ann", link=f"https://shop.example{link}")]})

    assert [leads_to_person(field(each)) for each in ("/u/ann", "/users/ann", "/us/ann")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("score", ["5.0 / 5.0", "4.666666667 / 5.0"])
def test_a_score_over_the_best_one_is_a_rating(site, score):
    assert site.columns(cards(f"{TITLE}<p>{score}</p>"))["rating"] == [score] * 6
