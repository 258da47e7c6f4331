"""Shorthands for the tests of a page's item."""

import json

from melva_core.document.page import Page
from melva_core.extract.items.read import read_item

URL = "https://harbour-post.example/news/tides"
SENTENCE = (
    "The water rose over the lower quay twice that night, and the keepers wrote each height into the book. "
)
PROSE = f"<p>{SENTENCE * 3}</p>" * 4


def ld(*things):
    return "".join(f'<script type="application/ld+json">{json.dumps(each)}</script>' for each in things)


def meta(**tags):
    return "".join(
        f'<meta property="{name.replace("__", ":")}" content="{text}">' for name, text in tags.items()
    )


def item(body, head="", lang="en", url=URL, listing=0.0):
    html = f'<html lang="{lang}"><head><meta charset="utf-8">{head}</head><body>{body}</body></html>'
    facts = read_item(Page("site", url, html.encode()).document, listing)
    return facts and {
        key: list(fact.value) if isinstance(fact.value, tuple) else fact.value for key, fact in facts.items()
    }
