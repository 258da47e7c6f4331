"""All that is known of particular types of item, as data. Products have a package of their own besides."""

from typing import NamedTuple

from melva_core.document.structured_data import Node


class Kind(NamedTuple):
    """A schema.org type with its subtypes. Each tuple of properties is best first."""

    type: str
    subtypes: str = ""  # Apart by spaces, as are the next.
    og_types: str = ""
    title: tuple[str, ...] = ("name", "headline")
    author: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    # Where a page describes itself as several things, the highest wins: a recipe within an article.
    rank: int = 3
    has_byline: bool = False  # An author and a date that stand by the heading are its own.


ARTICLE = Kind(
    "Article",
    "NewsArticle AnalysisNewsArticle AskPublicNewsArticle BackgroundNewsArticle OpinionNewsArticle "
    "ReportageNewsArticle ReviewNewsArticle BlogPosting LiveBlogPosting SocialMediaPosting Report "
    "ScholarlyArticle MedicalScholarlyArticle TechArticle APIReference SatiricalArticle "
    "AdvertiserContentArticle",
    "article",
    ("headline", "name"),
    ("author", "creator"),
    ("datePublished", "dateCreated"),
    rank=2,
    has_byline=True,
)
PRODUCT = Kind(
    "Product",
    "ProductGroup ProductModel IndividualProduct SomeProducts Vehicle Car Motorcycle",
    "product og:product product.item product.group",
)
_MADE_BY = ("author", "creator")
_PUBLISHED = ("datePublished", "dateCreated")

KINDS = (
    ARTICLE,
    PRODUCT,
    Kind("Recipe", "", "recipe", author=_MADE_BY, date=_PUBLISHED, rank=4, has_byline=True),
    Kind("JobPosting", title=("title", "name"), date=("datePosted", "datePublished"), rank=4),
    Kind("Book", "Audiobook", "book books.book", author=_MADE_BY, date=("datePublished",), rank=4),
    Kind(
        "Event",
        "BusinessEvent ChildrensEvent ComedyEvent DanceEvent EducationEvent ExhibitionEvent Festival "
        "FoodEvent Hackathon LiteraryEvent MusicEvent SaleEvent ScreeningEvent SocialEvent SportsEvent "
        "TheaterEvent VisualArtsEvent",
        date=("startDate",),
    ),
    Kind("Movie", "", "video.movie movie", date=("datePublished",)),
    Kind("RealEstateListing", date=("datePosted", "datePublished")),
    Kind("Accommodation", "Apartment House SingleFamilyResidence Residence ApartmentComplex VacationRental"),
    Kind(
        "SoftwareApplication", "MobileApplication WebApplication VideoGame", author=_MADE_BY, date=_PUBLISHED
    ),
    *(
        Kind(name, author=_MADE_BY, date=_PUBLISHED)
        for name in ("Course", "Dataset", "TVSeries", "TVEpisode", "MusicAlbum", "MusicRecording", "Thesis")
    ),
    # The next ones are as often a part of a page, or its owner.
    *(
        Kind(name, author=_MADE_BY, date=("datePublished", "uploadDate"), rank=1)
        for name in ("VideoObject", "PodcastEpisode", "HowTo", "Review")
    ),
    Kind(
        "LocalBusiness",
        "Restaurant CafeOrCoffeeShop BarOrPub Bakery FoodEstablishment Hotel LodgingBusiness Hostel Store "
        "Dentist Physician MedicalClinic Hospital AutoDealer AutoRepair LegalService Attorney",
        rank=0,
    ),
    Kind("Place", "TouristAttraction Museum Park LandmarksOrHistoricalBuildings", rank=0),
    Kind("Person", rank=0),
)

_BY_TYPE = {name.lower(): kind for kind in KINDS for name in (kind.type, *kind.subtypes.split())}
_BY_OG_TYPE = {name: kind for kind in KINDS for name in kind.og_types.split()}


def kind_of(node: Node) -> Kind | None:
    """None for what no page is about, such as a breadcrumb."""
    if node.syntax == "opengraph":
        kinds = [_BY_OG_TYPE.get(name) for name in node.types]
    else:
        kinds = [_BY_TYPE.get(name.lower()) for name in node.type_names]
    return max(filter(None, kinds), key=lambda kind: kind.rank, default=None)
