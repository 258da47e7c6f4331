"""What a page as a whole says of being a listing: its address, its metadata and the names of its body."""

from math import log1p
from urllib.parse import urlsplit

from melva_core.analysis.title import stated_titles
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import term
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import is_web
from melva_core.scoring.scorer import word_features
from melva_core.values.words import words


@cached_per_page
def page_features(doc: TextIndex) -> dict[str, float]:
    def tagged(*tags: str) -> list[dict[str, str]]:
        return [doc.nodes[at].attributes for tag in tags for at in doc.by_tag.get(tag, ())]

    address = urlsplit(doc.url if is_web(doc.url) else "")
    *folders, slug = address.path.rstrip("/").split("/")
    title, tags = words(" ".join(stated_titles(doc)[-1:])), read_opengraph(doc)
    types = [datum.path.partition(".")[0] for datum in doc.data]
    types += (term(each["itemtype"]) for each in tagged("body", "main", "article") if "itemtype" in each)
    body = " ".join(each.get("class", "") for each in tagged("html", "body"))
    return {
        "slug": log1p(len(words(slug))) / 2,
        "number_in_slug": any(len(word) > 4 and word.isdecimal() for word in words(slug)),
        "query": bool(address.query),
        "title_counts": any(len(word) < 3 and word.isdecimal() for word in title[:3]),
        "next_link": any("next" in each.get("rel", "") for each in tagged("link", "a")),
        "published": bool(tags.values("datePublished")),
        **word_features("folder", filter(str.isalpha, words(" ".join(folders) + " " + address.query))),
        **word_features("host", words(address.netloc)[:1]),
        **word_features("type", (*types, *tags.types)),
        **word_features("body", filter(str.isalpha, words(body)[:60])),
        **word_features("title", filter(str.isalpha, title[:16])),
    }
