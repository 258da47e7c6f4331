"""Metadata as JSON-LD, RDFa, OpenGraph and schema.org define it."""

import pytest

from tests.item_pages import PROSE, URL, item, ld, meta

SCHEMA = "https://schema.org/"
HEADING = "<h1>Oak stool</h1>"


def described(kind="Product", **properties):
    return item(HEADING, ld({"@type": kind, "name": "Oak stool"} | properties))


def specified(*prices):
    return {"priceSpecification": [{"priceCurrency": "EUR"} | each for each in prices]}


@pytest.mark.parametrize(
    ("offers", "price"),
    [
        (
            specified(
                {"price": 60, "priceType": "RegularPrice"}, {"price": 48, "priceType": f"{SCHEMA}SalePrice"}
            ),
            "48",
        ),
        (specified({"price": 12, "unitCode": "KGM"}, {"price": 48}), "48"),
        (
            specified(
                {"price": 40, "valueAddedTaxIncluded": False}, {"price": 48, "valueAddedTaxIncluded": True}
            ),
            "48",
        ),
        (
            specified(
                {"price": 48, "referenceQuantity": {"unitCode": "KGM", "valueReference": {"value": 1}}}
            ),
            "48",
        ),
        (specified({"price": 12, "referenceQuantity": {"unitCode": "KGM"}}), None),
        ([{"price": 31, "eligibleQuantity": {"minValue": 10}}, {"price": 48}], "48"),
        (
            [
                {"price": 31, "eligibleCustomerType": "http://purl.org/goodrelations/v1#Reseller"},
                {"price": 48},
            ],
            "48",
        ),
        ([{"price": 31, "priceValidUntil": "2001-01-31"}, {"price": 48}], "48"),
        ([{"price": 31, "validFrom": "2099-01-01T00:00"}, {"price": 48}], "48"),
        ([{"price": 31, "priceValidUntil": "2001-01-31"}], "31"),  # Templates forget this date.
        ({"@type": "AggregateOffer", "lowPrice": 48, "highPrice": 70, "offers": [{"price": 55}]}, "48"),
        ({"price": "48.99000000000001"}, "48.99"),
        ({"price": 0}, None),
        ({"price": "450K"}, None),
        ([{"price": 31, "itemCondition": f"{SCHEMA}UsedCondition"}, {"price": 48}], "48"),
        ([{"price": 48, "priceValidUntil": "2001-01-31"}, {"price": 60, "availability": "OutOfStock"}], "48"),
        (
            specified(
                {"price": 31, "priceType": "SalePrice", "validThrough": "2001"},
                {"price": 48, "priceType": "ListPrice"},
            ),
            "48",
        ),
    ],
)
def test_the_price_is_what_an_ordinary_buyer_pays_today(offers, price):
    assert described(offers=offers).get("price") == price


def test_a_number_loses_the_noise_of_floating_point():
    assert described(offers={"price": 0.1 + 48.2})["price"] == "48.3"


def test_an_event_may_be_free():
    assert described("Festival", offers={"price": 0})["price"] == "0"
    assert (
        described("Festival", offers=[{"price": 9, "priceCurrency": "EUR"}, {"price": 0}])["high_price"]
        == "9"
    )
    assert "price" not in described("Course", offers={"price": 0})


@pytest.mark.parametrize(("end", "price"), [("2001-01-01", "48"), ("2099-01-01", "31")])
def test_a_sale_holds_until_its_end(end, price):
    prices = meta(og__type="product", product__price__amount="48", product__sale_price__amount="31")
    found = item(HEADING, prices + meta(product__sale_price_dates__end=end))
    assert (found["price"], found.get("high_price")) == (price, None)


def test_features_and_shares_keep_their_names():
    features = [{"name": "Arms", "value": False}, {"name": "Back", "value": True}]
    woods = [{"name": name, "value": 50, "unitText": "%"} for name in ("Oak", "Ash")]
    found = described(amenityFeature=features, material=woods)
    assert (found["amenity_feature"], found["material"]) == ("Back", ["Oak: 50 %", "Ash: 50 %"])


def test_a_sale_price_of_nothing_is_no_sale():
    tags = meta(og__type="product", product__price__amount="48", product__sale_price__amount="0.00")
    assert item(HEADING, tags)["price"] == "48"


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        ("ConferenceEvent", "Event"),
        ("BusOrCoach", "Product"),
        ("hotelroom", "Hotelroom"),
        ("UserLikes", None),
    ],
)
def test_subtypes_are_known(written, kind):
    assert (described(written) or {}).get("type") == kind


def test_additional_properties_replace_none_and_keep_their_measures():
    pairs = [
        {"name": "Brand", "value": "B-7"},
        {"name": "Type", "value": "Milking"},
        {"name": "Felling date", "value": "Spring"},
        {"name": "Height", "minValue": 40, "maxValue": 46, "unitCode": "CMT"},
    ]
    found = described(additionalProperty=pairs, brand="Adze")
    keys = "type", "brand", "brand_2", "type_2", "felling_date", "height"
    assert [found[key] for key in keys] == ["Product", "Adze", "B-7", "Milking", "Spring", "40–46 cm"]


def test_a_property_value_stands_for_its_value():
    codes = [{"name": "Shelf", "value": "S4"}, {"name": "Batch", "value": "19"}]
    assert described(identifier=codes)["identifier"] == ["S4", "19"]


def test_steps_go_by_their_position():
    steps = [{"position": 10, "text": "Oil it."}, {"position": 9, "text": "Sand it."}]
    assert described("HowTo", step=steps)["step"] == ["Sand it.", "Oil it."]


def test_a_variant_has_what_its_group_has():
    found = described(isVariantOf={"@type": "ProductGroup", "name": "Stools", "brand": "Adze"})
    assert (found["title"], found["brand"]) == ("Oak stool", "Adze")


def test_a_role_wraps_its_value_and_an_id_names_a_member_of_an_enumeration():
    role = {"@type": "PerformanceRole", "name": "Lead", "performer": {"name": "The Joiners"}}
    found = described("Event", performer=role, eventStatus={"@id": f"{SCHEMA}EventCancelled"})
    assert (found["performer"], found["event_status"]) == (["The Joiners"], "EventCancelled")


@pytest.mark.parametrize(
    "thing",
    [
        {"@type": "schema:Product", "schema:name": "Oak stool", "schema:offers": {"schema:price": "48"}},
        {
            "@context": {"s": SCHEMA},
            "@type": "s:Product",
            "s:name": "Oak stool",
            "s:offers": {"s:price": "48"},
        },
        {
            "@context": [SCHEMA, {"cost": "schema:price"}],
            "type": "Product",
            "name": "Oak stool",
            "offers": {"cost": 48},
        },
    ],
)
def test_prefixes_and_aliases(thing):
    found = item(HEADING, ld(thing))
    assert (found["type"], found["price"]) == ("Product", "48")


def test_of_several_languages_the_pages_counts():
    texts = [{"@value": "Tabouret", "@language": "fr"}, {"@value": "A stool", "@language": "en-GB"}]
    assert described(description=texts)["description"] == "A stool"


def test_nodes_with_one_id_are_one_and_ids_may_be_relative():
    story = {"@type": "Article", "@id": "#story", "headline": "Oak stool"}
    more = {"@id": f"{URL}#story", "author": {"@id": f"{URL}#writer"}}
    writer = {"@type": "Person", "@id": "#writer", "name": "Ada Quill"}
    assert item(HEADING + PROSE, ld(story, more, writer))["author"] == ["Ada Quill"]


def test_rdfa_states_values_by_resource_and_relations_by_rel():
    found = item(
        f"""<div vocab="{SCHEMA}" typeof=Product><h1 property=name>Oak stool</h1>
        <a rel=nofollow href=/x>Share</a><div rel=offers><p typeof=Offer><meta property=price content=48>
        <span property=availability resource="{SCHEMA}SoldOut"></span></div></div>"""
    )
    assert (found["price"], found["availability"], "nofollow" in found) == ("48", "SoldOut", False)


def test_a_masked_mail_address_is_no_value():
    assert "email" not in described("Event", email="[email\xa0protected]")
