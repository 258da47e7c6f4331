"""Product pages made of a few parts, and what is read of them."""

import json

from melva_core.document.page import Page
from melva_core.extract.items.products import complete_product
from melva_core.extract.items.read import read_item

BUY = '<form action="/cart/add"><input name="quantity" value="1"><button>+</button></form>'


def document(body, head="", lang="en", url="https://shop.example/blue-mug", title="Blue mug"):
    markup = f"""<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>{title} | Kiln</title>{head}
    <header><a href="/">Kiln</a> <p>Free delivery over £40</p> <a href="/cart">Basket: £12.00</a></header>
    <main>{body}</main><footer>Gift cards from £10</footer>"""
    return Page("shop", url, markup.encode()).document


def values(facts):
    return facts and {key: fact.value for key, fact in facts.items()}


def shown(body, **page):
    """The product of a page that has no metadata."""
    return values(complete_product(document(body, **page), {}, None))


def mug(details, **page):
    """That of a page with a heading, these details and a way to buy."""
    return shown(f'<div class="summary"><h1>Blue mug</h1>{details}{BUY}</div>', **page) or {}


def stated(properties, details="", **page):
    """That of a page with JSON-LD."""
    product = {"@context": "https://schema.org", "@type": "Product", "name": "Blue mug", **properties}
    head = f'<script type="application/ld+json">{json.dumps(product)}</script>'
    return values(read_item(document(f"<h1>Blue mug</h1>{details}", head, **page)))


def cards(card='<a href="/mug-{n}">Mug number {n}</a> <span class="price">£{n}.25</span>', count=4):
    return "<ul>" + "".join(f"<li>{card.format(n=n)}</li>" for n in range(1, count + 1)) + "</ul>"
