"""What a page's address and `meta` tags say of its kind, as features. A file may have neither."""

from collections.abc import Iterable
from math import log1p
from urllib.parse import urlsplit

from melva_core.document.opengraph import read_opengraph
from melva_core.document.text_index import TextIndex
from melva_core.scoring.scorer import word_features
from melva_core.values.words import words


def stated_features(doc: TextIndex, types: Iterable[str]) -> dict[str, float]:
    """`types` are those that its other metadata give."""
    tags, address = read_opengraph(doc), urlsplit(doc.url if "//" in doc.url else "")
    *folders, slug = address.path.strip("/").split("/")
    marks = (*(address.hostname or "").split(".")[:-2], *folders, slug if len(words(slug)) < 3 else "")
    return {
        "stated_slug": log1p(len(words(slug))) / 4,
        "stated_query": bool(address.query),
        "stated_date": bool(tags.values("datePublished")),
        "stated_author": bool(tags.values("author")),
        "stated_article": "article" in tags.types,
        **word_features("stated_type", (*tags.types, *map(str.lower, types))),
        **word_features("stated_path", ("0" if w.isdigit() else w for each in marks for w in words(each))),
    }
