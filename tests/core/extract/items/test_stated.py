import pytest

from tests.item_pages import PROSE, URL, item, ld, meta

TITLE = "Tides of the north"
STORY = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2031-03-05"}
BODY = f"<h1>{TITLE}</h1>{PROSE}"
LEEDS = {"@type": "PostalAddress", "addressLocality": "Leeds", "addressCountry": {"name": "GB"}}


def flat(thing):
    return item(f"<h1>{thing.get('name') or thing['title']}</h1>", ld(thing))


def test_a_job():
    pay = {"currency": "GBP", "value": {"minValue": 31000, "maxValue": 36000, "unitText": "YEAR"}}
    job = {
        "@type": "JobPosting",
        "title": "Lock keeper",
        "description": "&lt;p&gt;Mind the &lt;b&gt;lock&lt;/b&gt;s.&lt;/p&gt;"
        "&lt;p&gt;Oil &amp;amp; paint.&lt;/p&gt;",
        "datePosted": "2031-03-05",
        "validThrough": "soon",
        "employmentType": ["FULL_TIME", "PART_TIME"],
        "hiringOrganization": {"@type": "Organization", "name": "Canal Trust", "logo": "/l.png"},
        "jobLocation": {"@type": "Place", "address": LEEDS},
        "baseSalary": pay,
        "identifier": {"@type": "PropertyValue", "name": "Canal Trust", "value": "J7"},
    }
    assert flat(job) == {
        "type": "JobPosting",
        "title": "Lock keeper",
        "date": "2031-03-05",
        "date_posted": "2031-03-05",
        "description": "Mind the locks. Oil & paint.",
        "employment_type": ["FULL_TIME", "PART_TIME"],
        "hiring_organization": "Canal Trust",
        "job_location": "Leeds, GB",
        "address_locality": "Leeds",
        "address_country": "GB",
        "base_salary_min": "31000",
        "base_salary_max": "36000",
        "base_salary_currency": "GBP",
        "base_salary_unit": "YEAR",
        "identifier": "J7",
    }


def test_an_event():
    event = {
        "@type": "MusicEvent",
        "name": "Chants de marins",
        "startDate": "2031-03-05T20:00+0100",
        "eventStatus": "https://schema.org/EventPostponed",
        "location": {"@type": "Place", "name": "Le Quai", "address": LEEDS},
        "performer": {"name": "Les Mouettes"},
        "offers": [{"price": price, "priceCurrency": "EUR"} for price in ("25", "9.50")],
    }
    assert flat(event) == {
        "type": "Event",
        "additional_type": "MusicEvent",
        "title": "Chants de marins",
        "date": "2031-03-05T20:00+01:00",
        "start_date": "2031-03-05T20:00+01:00",
        "event_status": "EventPostponed",
        "location": "Le Quai",
        "address_locality": "Leeds",
        "address_country": "GB",
        "performer": ["Les Mouettes"],
        "price": "9.50",
        "high_price": "25",
        "currency": "EUR",
    }


def test_a_recipe_wins_over_the_article_that_tells_it():
    steps = [
        {
            "@type": "HowToSection",
            "name": "Teig",
            "itemListElement": [{"text": "Rühren."}, {"text": "Backen."}],
        }
    ]
    recipe = {
        "@type": "Recipe",
        "name": "Zwieback",
        "author": {"@id": "#ute"},
        "image": [{"url": "/a.jpg"}, "/b.jpg"],
        "recipeIngredient": ["1 Ei", "Mehl", "1 Ei"],
        "recipeInstructions": steps,
        "nutrition": {"calories": "90 kcal"},
        "aggregateRating": {"ratingValue": 4.5, "ratingCount": 12},
        "review": {"author": "Bo Ek", "name": "Gut"},
    }
    graph = {"@graph": [STORY, recipe, {"@id": "#ute", "@type": "Person", "name": "Ute Kern"}]}
    assert item(BODY, ld(graph)) == {
        "type": "Recipe",
        "title": "Zwieback",
        "author": ["Ute Kern"],
        "image": "https://harbour-post.example/a.jpg",
        "recipe_ingredient": ["1 Ei", "Mehl", "1 Ei"],
        "recipe_instructions": ["Rühren.", "Backen."],
        "calories": "90 kcal",
        "rating_value": "4.5",
        "rating_count": "12",
    }


def test_an_advert_has_the_properties_of_its_flat():
    rooms = {"@type": "Apartment", "numberOfRooms": 3, "floorSize": {"value": 71, "unitCode": "MTK"}}
    rooms["additionalProperty"] = [{"name": "Energy class", "value": "B"}, {"name": "Type", "value": "Loft"}]
    offer = {"price": 950, "priceCurrency": "EUR", "itemOffered": rooms}
    assert flat({"@type": "RealEstateListing", "name": "Piso en el puerto", "offers": offer}) == {
        "type": "RealEstateListing",
        "title": "Piso en el puerto",
        "number_of_rooms": "3",
        "floor_size": "71",
        "floor_size_unit": "MTK",
        "energy_class": "B",
        "type_2": "Loft",
        "price": "950",
        "currency": "EUR",
    }


def test_a_book_that_is_also_described_as_a_product_has_its_price():
    book = {"@type": "Book", "name": TITLE, "author": "Marsh, Ada", "datePublished": "1987"}
    product = {"@type": "Product", "name": TITLE, "offers": {"price": "7.99", "priceCurrency": "GBP"}}
    found = item(f"<h1>{TITLE}</h1>", ld(product, book) + meta(author="Bo Ek"))
    assert found == {
        "type": "Book",
        "title": TITLE,
        "author": ["Marsh, Ada"],
        "date": "1987",
        "price": "7.99",
        "currency": "GBP",
    }


def test_a_film_in_microdata():
    body = """<div itemscope itemtype="https://schema.org/Movie"><h1 itemprop="name">潮</h1>
    <p itemprop="director" itemscope itemtype="https://schema.org/Person">
    <a itemprop="name" href="/p">海野 波子</a></p>
    <time itemprop="datePublished" datetime="2031-03-05">春</time></div>"""
    assert item(body, lang="ja") == {
        "type": "Movie",
        "title": "潮",
        "date": "2031-03-05",
        "director": ["海野 波子"],
    }


def test_the_tags_of_a_films_page_do_not_sign_the_film():
    head = meta(og__type="video.movie", og__title="Ebb - Harbour Post", author="Bo Ek", date="2031-04-01")
    assert item("<h1>Ebb</h1>", head) == {"type": "Movie", "title": "Ebb"}


def test_a_type_with_no_hints_is_read_if_the_heading_names_it():
    inn = {"@type": ["Restaurant"], "name": "The Anchor", "servesCuisine": "Fish", "address": "2 Quay Lane"}
    assert flat(inn) == {
        "type": "Restaurant",
        "title": "The Anchor",
        "serves_cuisine": "Fish",
        "address": "2 Quay Lane",
    }
    assert item("<h1>Opening hours</h1>", ld(inn)) is None


def test_nodes_that_refer_to_each_other_end():
    assert flat(
        {
            "@id": "#a",
            "@type": "Course",
            "name": "Knots",
            "step": {"@id": "#b", "itemListElement": {"@id": "#b"}},
        }
    ) == {"type": "Course", "title": "Knots"}


@pytest.mark.parametrize(
    "other",
    [
        {"@type": "Organization", "name": "Harbour Post"},
        {"@type": "BreadcrumbList", "itemListElement": [{"item": {"@type": "Product", "name": TITLE}}]},
        {"@type": "Product", "name": "Subscription", "offers": {"price": "5"}},
        {"@type": "Product", "name": "Tides", "offers": {"price": "5"}},
        {"@type": "VideoObject", "name": TITLE, "uploadDate": "2030-01-01"},
        {"@type": "NewsArticle", "headline": "Gulls", "author": "Bo Ek", "url": "/news/gulls"},
        {"@type": "Event", "name": "Readers' evening", "startDate": "2031-09-09"},
    ],
)
def test_the_item_is_what_the_page_is_about(other):
    expected = {"type": "Article", "title": TITLE, "date": "2031-03-05", "additional_type": "NewsArticle"}
    assert item(BODY, ld(other, STORY)) == item(BODY, ld(STORY, other)) == expected


def test_things_of_other_pages_are_no_item():
    assert item("<h1>Contact</h1>", ld(STORY | {"url": "/news/gulls"})) is None
    assert item("<h1>Contact</h1>", ld(STORY, STORY | {"headline": "Gulls"})) is None
    assert item("<h1>Harbour Post</h1>", ld({"@type": "LocalBusiness", "name": "Harbour Post"})) is None


def test_a_listing_or_a_home_page_has_no_item():
    mugs = {"@type": "Product", "name": "Mugs", "offers": {"@type": "AggregateOffer", "lowPrice": "4"}}
    assert item("<h1>Mugs</h1>", ld(mugs), listing=0.95) is None
    assert item("<h1>News</h1>", ld(STORY), listing=0.95) is None
    assert item(BODY, ld(STORY, {"@type": "CollectionPage"}), listing=0.95) is None
    assert item("<h1>Welcome</h1>", ld(STORY), url="https://harbour-post.example/en/") is None
    assert item(BODY, ld(STORY), listing=0.95)["title"] == TITLE


@pytest.mark.parametrize(
    ("author", "names"),
    [
        ("By Ada Marsh and Bo Ek", ["Ada Marsh", "Bo Ek"]),
        ("Ada Marsh, professor of tides", ["Ada Marsh"]),
        ("Ada Marsh, Jr.", ["Ada Marsh"]),
        ("Di Neri", ["Di Neri"]),
        ("Sea and River Board", ["Sea and River Board"]),
        ({"@type": "Organization", "name": "North Sea & Baltic Press"}, ["North Sea & Baltic Press"]),
        ({"givenName": "Ada", "familyName": "Marsh"}, ["Ada Marsh"]),
        ([{"name": "Ada Marsh"}, "Ada Marsh"], ["Ada Marsh"]),
        ({"@type": "Organization", "name": "Harbour Post"}, ["Harbour Post"]),
        ("https://social.example/ada", None),
        ({"name": "10492"}, None),
        ({"@id": "#nobody"}, None),
    ],
)
def test_stated_authors(author, names):
    assert item(BODY, ld(STORY | {"author": author})).get("author") == names


def test_the_site_is_the_author_only_where_the_article_says_so_and_nobody_signs():
    signed = f"<h1>{TITLE}</h1><p>By Ada Marsh</p>{PROSE}"
    assert item(signed, ld(STORY | {"author": "Harbour Post"}))["author"] == ["Ada Marsh"]
    assert "author" not in item(BODY, ld(STORY) + meta(author="harbour-post.example"))


def test_a_date_of_change_is_not_the_date():
    found = item(BODY, ld({"@type": "Article", "headline": TITLE, "dateModified": "2031-04-01"}))
    assert found == {"type": "Article", "title": TITLE, "date_modified": "2031-04-01"}


@pytest.mark.parametrize(
    "headline", [f"{TITLE} | Sea | Harbour Post", f"Harbour Post - {TITLE}", "Tides of the…"]
)
def test_a_title_is_whole_and_without_the_site(headline):
    page = {"@type": "WebPage", "url": URL, "mainEntity": STORY | {"headline": headline}}
    assert item(BODY, ld(page))["title"] == TITLE


def test_placeholders_are_no_values():
    place = {"address": {"streetAddress": "-", "addressLocality": "Leeds", "addressRegion": "UNAVAILABLE"}}
    pay = {"currency": "GBP", "value": {"minValue": 0, "maxValue": 0}}
    job = flat({"@type": "JobPosting", "title": "Lock keeper", "jobLocation": place, "baseSalary": pay})
    assert job["job_location"] == "Leeds"
    assert job.keys().isdisjoint(("street_address", "address_region", "base_salary_min", "base_salary_max"))
    rating = {"ratingValue": 0, "reviewCount": 0}
    mug = {"@type": "Product", "name": "Mug", "sku": "null", "brand": "undefined", "aggregateRating": rating}
    assert flat(mug) == {"type": "Product", "title": "Mug", "review_count": "0"}


def test_a_salary_that_is_written_as_shown():
    pay = {"currency": "EUR", "value": {"minValue": "45.000", "maxValue": 55000.5}}
    job = item("<h1>Koch</h1>", ld({"@type": "JobPosting", "title": "Koch", "baseSalary": pay}), lang="de")
    assert (job["base_salary_min"], job["base_salary_max"]) == ("45000", "55000.5")


def test_a_property_that_is_named_twice_has_both_values():
    sizes = [{"name": "Size", "value": size} for size in "SM"]
    assert flat({"@type": "Product", "name": "Cap", "additionalProperty": sizes})["size"] == ["S", "M"]


def test_tickets_that_can_be_had():
    offers = [{"price": 5, "availability": "SoldOut"}, {"lowPrice": 10, "highPrice": 90}, {"price": 20}]
    event = flat({"@type": "Event", "name": "Shanties", "offers": offers})
    assert (event["price"], event["high_price"]) == ("10", "90")


def test_an_event_with_several_dates_has_what_they_share_or_is_the_one_at_this_address():
    tour = [
        {
            "@type": "Event",
            "name": "Shanties",
            "startDate": day,
            "location": town,
            "performer": {"name": "Bo"},
        }
        for day, town in (("2031-03-05", "Leeds"), ("2031-03-06", "York"))
    ]
    assert item("<h1>Shanties</h1>", ld(*tour)) == {"type": "Event", "title": "Shanties", "performer": ["Bo"]}
    tour[1]["url"] = URL
    found = item("<h1>Shanties</h1>", ld(*tour))
    assert (found["date"], found["location"]) == ("2031-03-06", "York")


def test_the_only_thing_in_the_metadata_may_be_a_card_or_an_advert():
    own = "<h1>Blue mug</h1><p class=price>£5.00</p><button>Add to cart</button>"
    card = (
        "<div itemscope itemtype=https://schema.org/Product><a href=/red><b itemprop=name>Red mug</b></a>"
        "<i itemprop=sku>R1</i></div>"
    )
    advert = ld({"@type": "Product", "name": "Acme kettle", "sku": "K1"})
    for found in (item(own + card), item(own, f"<title>Blue mug | Kiln</title>{advert}")):
        assert (found["title"], found.get("sku")) == ("Blue mug", None)
