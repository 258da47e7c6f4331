"""All that is known of particular types of item, as data. Products have a package of their own besides."""

from typing import NamedTuple

from melva_core.document.schema_types import lineage
from melva_core.document.structured_data import Thing

_MADE_BY = ("author", "creator")
_PUBLISHED = ("datePublished", "dateCreated")


class ItemKind(NamedTuple):
    """A schema.org type with its subtypes. Each tuple of properties is best first."""

    type: str
    alike: str = ""  # Types that sites use for it, though they are no subtypes. Apart by spaces, as the next.
    og_types: str = ""
    title: tuple[str, ...] = ("name", "headline")
    author: tuple[str, ...] = _MADE_BY
    date: tuple[str, ...] = _PUBLISHED
    # Where a page describes itself as several things, the highest wins: a product over an article.
    rank: int = 3
    is_one_type: bool = False  # Sites mix its subtypes at will, so an item has this type for them all.
    is_incidental: bool = False  # It is as often a part of a page, or its owner, so the heading must name it.
    is_told_as_article: bool = False  # An article that holds one is about it, whatever its headline.
    parts: tuple[str, ...] = ()  # Properties that hold more of the same thing, as an advert does its flat.
    is_sold: bool = False  # With an offer, it is read as a product too.
    may_be_free: bool = False  # Elsewhere a price of 0 is a placeholder.
    has_byline: bool = False  # An author and a date that stand by the heading are its own.


ARTICLE = ItemKind(
    "Article",
    "",
    "article og:article",
    ("headline", "name"),
    date=(*_PUBLISHED, "date"),
    rank=2,
    is_one_type=True,
    has_byline=True,
)
PRODUCT = ItemKind(
    "Product",
    "",
    "product og:product product.item",
    author=(),
    date=(),
    is_one_type=True,
    parts=("isVariantOf",),
)
OTHER = ItemKind("Thing", date=(*_PUBLISHED, "uploadDate"), rank=0, is_incidental=True)

KINDS = (
    ARTICLE,
    PRODUCT,
    ItemKind("Recipe", "", "recipe", rank=4, is_told_as_article=True, has_byline=True),
    ItemKind(
        "JobPosting",
        title=("title", "name"),
        author=(),
        date=("datePosted", "datePublished"),
        rank=4,
        is_told_as_article=True,
    ),
    ItemKind("Book", "", "book books.book", date=("datePublished",), rank=4, is_sold=True),
    ItemKind(
        "Event",
        author=(),
        date=("startDate",),
        may_be_free=True,
        rank=4,
        is_one_type=True,
    ),
    ItemKind("Movie", "", "video.movie movie", author=("author",), date=("datePublished",)),
    ItemKind(
        "RealEstateListing",
        author=(),
        date=("datePosted", "datePublished"),
        rank=4,
        parts=("mainEntity", "about", "itemOffered"),
    ),
    ItemKind("Accommodation", "Residence VacationRental"),
    ItemKind("SoftwareApplication", is_incidental=True),
    *(ItemKind(name) for name in ("Course", "Dataset", "TVSeries", "TVEpisode", "MusicAlbum", "Thesis")),
    ItemKind("Review", title=("headline", "name"), rank=1, is_incidental=True, has_byline=True),
    ItemKind("HowTo", rank=1, is_incidental=True, has_byline=True),
)

# Types that stand for the page, and may hold its item. The first are those of a listing.
LISTING_TYPES = frozenset({"CollectionPage", "SearchResultsPage"})
PAGE_TYPES = LISTING_TYPES | {"WebPage", "ItemPage", "ProfilePage", "MedicalWebPage", "AboutPage", "Blog"}
PAGE_PARTS = ("mainEntity", "mainContentOfPage", "blogPost", "blogPosts", "hasPart")
# No page is about one of these, nor about a type that ends so.
_NEVER = (
    *("page", "site", "list", "listitem", "breadcrumb", "element", "action", "rating", "offer", "catalog"),
    *("wpheader", "wpfooter", "wpsidebar", "wpadblock", "imageobject", "mediaobject", "gallery", "blog"),
    *("address", "contactpoint", "specification", "comment", "forumposting", "question", "answer", "table"),
    *("thing", "creativework", "brand", "policy", "value", "counter", "coordinates"),
)
# Nor about a subtype of these.
_NEVER_BELOW = frozenset({"discussionforumposting", "userinteraction", "structuredvalue", "courseinstance"})

# Properties that are not read: they tell of the page or of other things, or are the item's under another key.
UNREAD = frozenset(
    {"url", "same_as", "main_entity", "main_entity_of_page", "is_part_of", "has_part", "breadcrumb", "about"}
    | {"potential_action", "speakable", "review", "reviews", "comment", "mentions", "subject_of", "video"}
    | {"is_related_to", "is_similar_to", "has_variant", "is_variant_of", "varies_by", "item_list_element"}
    | {"associated_media", "thumbnail", "thumbnail_url", "logo", "interaction_statistic", "live_blog_update"}
    | {"has_merchant_return_policy", "shipping_details", "is_accessory_or_spare_part_for", "site_name"}
    | {"type", "context", "id", "title", "name", "headline", "author", "date", "date_published", "offers"}
)
# Properties that are lists even of one.
LISTS = frozenset({"actor", "director", "performer", "recipe_ingredient", "recipe_instructions", "step"})
# Older or narrower names of properties.
SYNONYMS = {"ingredients": "recipe_ingredient", "actors": "actor", "performers": "performer"} | dict.fromkeys(
    ("gtin8", "gtin12", "gtin13", "gtin14"), "gtin"
)
# For a key that a page may show, the keys under which an item has the same from its metadata.
SAID_AS = {
    "company": ("hiring_organization",),
    "location": ("job_location", "address"),
    "address": ("job_location", "street_address"),
    "rating": ("rating_value",),
    "salary": ("base_salary", "base_salary_min"),
    "currency": ("price",),
    "high_price": ("price",),
}
# Properties whose own properties are the item's, with no prefix.
MERGED = frozenset({"aggregate_rating", "review_rating", "nutrition", "geo"})
# Properties that say where an item is. The first that has an address gives `postal_code` and the like.
PLACES = ("address", "job_location", "location")

_BY_TYPE = {name.lower(): kind for kind in KINDS for name in (kind.type, *kind.alike.split())}
_BY_OG_TYPE = {name: kind for kind in KINDS for name in kind.og_types.split()}


def kind_of(node: Thing) -> tuple[ItemKind, str] | None:
    """Its kind, and the type that makes it so. None for what no page is about, such as a breadcrumb."""
    if node.syntax == "opengraph":
        found = [(kind, kind.type) for name in node.types if (kind := _BY_OG_TYPE.get(name))]
    else:
        found = [
            (kind, name[0].upper() + name[1:]) for name in node.type_names if (kind := _kind_of_type(name))
        ]
    return max(found, key=lambda each: each[0].rank, default=None)


def _kind_of_type(name: str) -> ItemKind | None:
    types = lineage(name)
    if not name.isalnum() or _NEVER_BELOW.intersection(types):
        return None
    kind = next((_BY_TYPE[each] for each in types if each in _BY_TYPE), None)
    return kind or (None if types[0].endswith(_NEVER) else OTHER)
