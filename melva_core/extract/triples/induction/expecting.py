"""Works out from the seed pages what to expect of a relation on the others."""

from collections import Counter
from collections.abc import Sequence

from melva_core.analysis.spans import Found, is_hidden, is_struck
from melva_core.analysis.teasers import in_card
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.items import items_of, subheadings
from melva_core.extract.triples.patterns.paths import lineage
from melva_core.extract.triples.patterns.sales import current_price
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import names_price, role_named
from melva_core.values.prices import is_price
from melva_core.values.words import words

Seen = Sequence[tuple[TextIndex, Found]]


def expectation_of(relation: str, seeded: Seen, found: Seen, no_listings: bool) -> Expectation:
    """`found` is all that the relation's patterns find on the seed pages, and `seeded` what seeds name."""
    single = max(Counter(doc.url for doc, _ in found).values()) == 1
    items = [] if any(len(items_of(doc, each.span, "li")) > 1 for doc, each in seeded) else ["li"]
    if items and all(_is_link(doc, each) for doc, each in seeded):
        items.append("a")
    expected = Expectation(
        single=single,
        shown=not any(is_hidden(doc, each.span) for doc, each in seeded),
        items=tuple(items),
        no_subheadings=not single and not _names_subheading(seeded, found),
        no_cards=not any(in_card(doc, each.span) for doc, each in seeded),
        no_listings=no_listings,
        lineages=tuple(sorted({lineage(doc, each.span.node) for doc, each in seeded})),
    )
    if not single or not all(_is_price(relation, each.text) for _, each in seeded):
        return expected
    if (
        all(each.span.is_text and is_struck(doc, each.span.start) for doc, each in seeded)
        and not expected.shown
    ):
        return expected._replace(price="struck")
    is_other = role_named(words(relation)) not in ("plain", "current")  # Such as a list price, or postage.
    is_paid = not is_other and all(current_price(doc, each) == each for doc, each in seeded)
    return expected._replace(price="current") if is_paid else expected


def _names_subheading(seeded: Seen, found: Seen) -> bool:
    for url, doc in {doc.url: doc for doc, _ in seeded}.items():
        headings = subheadings(doc, [each.span for other, each in found if other.url == url])
        if any(other.url == url and each.span in headings for other, each in seeded):
            return True
    return False


def _is_price(relation: str, text: str) -> bool:
    return is_price(text) or (is_figure(text) and names_price(words(relation)))


def _is_link(doc: TextIndex, found: Found) -> bool:
    span = found.span
    return span.is_text and span.end - span.start == 1 and "a" in doc.tags(doc.text_nodes[span.start].node, 2)
