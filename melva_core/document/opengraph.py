"""A page's OpenGraph and kindred `meta` tags, as one node in schema.org's words."""

import html

from melva_core.document.structured_data import PropertyValue, Thing
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.values.words import collapse

# For each property, the tags that state it, best first.
_PROPERTIES = {
    "name": "og:title twitter:title citation_title dc.title dcterms.title",
    "url": "og:url",
    "description": "og:description",
    "image": "og:image og:image:url og:image:secure_url",
    "siteName": "og:site_name application-name",
    "author": "citation_author article:author og:article:author parsely-author sailthru.author "
    "dc.creator dcterms.creator byl author",
    "datePublished": "article:published_time og:article:published_time og:published_time "
    "citation_publication_date citation_date parsely-pub-date dc.date.issued "
    "dcterms.issued datepublished pubdate publishdate publish-date publish_date publication_date "
    "published-date published_on published_at published_time article:published sailthru.date dcterms.created",
    "date": "dc.date dcterms.date date",  # Of publishing or of the last change.
    "dateModified": "article:modified_time og:article:modified_time",
    "articleSection": "article:section",
    "isbn": "book:isbn books:isbn",
    "brand": "product:brand og:brand",
    "sku": "product:sku product:retailer_item_id",
}
# On the page of a book or a film, the tags above tell who wrote the page and when.
_WORKS = frozenset({"book", "books.book", "movie", "video.movie"})
_OF_WORK = {
    "author": "book:author books:author",
    "datePublished": "book:release_date books:release_date video:release_date",
    "date": "",
    "dateModified": "",
}
_OFFER = {
    "price": "product:price:amount og:price:amount og:product:price:amount",
    "priceCurrency": "product:price:currency og:price:currency og:product:price:currency",
    "availability": "product:availability og:availability og:product:availability",
    "sku": "product:retailer_item_id og:retailer_item_id product:sku og:sku",
}
_SALE = {
    "price": "product:sale_price:amount og:sale_price:amount og:product:sale_price:amount",
    "validFrom": "product:sale_price_dates:start",
    "validThrough": "product:sale_price_dates:end",
}


@cached_per_page
def read_opengraph(doc: TextIndex) -> Thing:
    """Its type is `og:type` as written, in lower case. `siteName` and `date` are not schema.org's words."""
    tags: dict[str, list[str]] = {}
    for at in doc.by_tag.get("meta", ()):
        attributes = doc.nodes[at].attributes
        name = attributes.get("property") or attributes.get("name")
        if name and (content := attributes.get("content", "").strip()):
            tags.setdefault(name.strip().lower(), []).append(content)
    types = tuple(map(str.lower, tags.get("og:type") or (["article"] if "citation_title" in tags else [])))
    properties = _stated(_PROPERTIES if _WORKS.isdisjoint(types) else _PROPERTIES | _OF_WORK, tags)
    offer, sale = _stated(_OFFER, tags), _stated(_SALE, tags)
    if "price" in sale and str(sale["price"][0]).strip("0.,"):  # A price of 0 stands for no sale.
        prices: list[dict[str, list[PropertyValue]]] = [
            sale | {"priceType": ["SalePrice"]},
            {"price": offer.pop("price", [])},
        ]
        offer["priceSpecification"] = [Thing(None, properties=each) for each in prices]
    if offer:
        properties["offers"] = [Thing(None, ("Offer",), offer, "opengraph")]
    return Thing(None, types, properties, "opengraph")


def _stated(properties: dict[str, str], tags: dict[str, list[str]]) -> dict[str, list[PropertyValue]]:
    found: dict[str, list[PropertyValue]] = {}
    for name, sources in properties.items():
        for source in filter(tags.__contains__, sources.split()):
            texts = [_unescaped(text) for text in tags[source]]
            # The standard wants the address of an author's profile, which names nobody.
            if stated := [text for text in texts if name != "author" or "//" not in text]:
                found[name] = [*stated]
                break
    return found


def _unescaped(text: str) -> str:
    """Many templates escape twice."""
    return collapse(html.unescape(text) if ";" in text else text)
