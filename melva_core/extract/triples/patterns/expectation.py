"""What the seed pages show a relation to be like, which its values are held to on every other page."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.analysis.anchors import further_definitions, stretches
from melva_core.analysis.spans import JSON, Found, Span, is_hidden, is_struck, text_at
from melva_core.analysis.teasers import card_around
from melva_core.analysis.text_keys import name_similarity
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.items import are_items, in_a_row, items_of, subheadings
from melva_core.extract.triples.patterns.paths import Step, TagPath, lineage, names_of, nodes_on
from melva_core.extract.triples.patterns.pattern import Pattern, distinct
from melva_core.extract.triples.patterns.sales import current_price, price_on_sale
from melva_core.values.price_roles import names_price
from melva_core.values.words import words

_LONGEST_ITEM = 200


class Expectation(NamedTuple):
    """The defaults ask nothing, as suits patterns that were stored without one."""

    single: bool = False  # One value on each page.
    shown: bool = False  # No value is hidden or struck out.
    price: Literal["", "current", "struck"] = ""
    items: tuple[str, ...] = ()  # Tags of which no value holds several: they are then values of their own.
    no_subheadings: bool = False  # A list, in which no value looks like the heading of the next ones.
    no_cards: bool = False  # No value stands in a card of another page.
    no_listings: bool = False  # No seed page is a listing.
    lineages: tuple[int, ...] = ()  # Of the values' elements.

    def values(self, doc: TextIndex, pattern: Pattern) -> list[Found]:
        """What the pattern finds, as a reader of the seed pages would take it."""
        found = pattern.find_all(doc) or self._on_sale(doc, pattern) or self._retyped(doc, pattern)
        if self.no_cards:
            found = [each for each in found if not self._is_of_a_card(doc, pattern, each.span)]
        if self.items and not pattern.delimiters and not pattern.first:
            found = [item for each in found for item in self._items(doc, pattern, each)]
        if self.price == "current":
            found = [now for each in found if (now := current_price(doc, each))]
        elif self.price == "struck":
            found = [each for each in found if _is_struck(doc, each.span)]
        if self.shown:
            found = [each for each in found if not _is_struck(doc, each.span)]
            if self.single:  # The rest of a list may be folded away, and any value may be in a closed tab.
                found = [each for each in found if not is_hidden(doc, each.span)] or found
        if self.no_subheadings:
            headings = subheadings(doc, [each.span for each in found])
            found = [each for each in found if each.span not in headings]
        return distinct(found)[: 1 if pattern.first else None]

    def allows_several(self, doc: TextIndex, relation: str, pattern: Pattern, found: list[Found]) -> bool:
        """Whether the seed pages have several values, or this page plainly lists these under one label."""
        if not self.single or (pattern.anchor and pattern.anchor.how == "column"):
            return True
        if self.price:
            return False
        if pattern.delimiters.split if pattern.delimiters else pattern.kind == JSON:
            return True
        spans = [each.span for each in found]
        names = (name for at in doc.ancestors(spans[0].node, 3) for name in names_of(doc.nodes[at]))
        is_labelled = pattern.anchor is not None or any(
            name_similarity(relation, name) >= 0.5 for name in names
        )
        is_alike = len({(doc.nodes[each.node].tag, doc.nodes[each.node].parent) for each in spans}) == 1
        return is_labelled and in_a_row(doc, spans) and (is_alike or are_items(doc, spans))

    def likeliest(self, doc: TextIndex, found: list[Found]) -> Found:
        """The first of several values that stands where the seeds did, or else the first."""
        return next((each for each in found if lineage(doc, each.span.node) in self.lineages), found[0])

    def _is_of_a_card(self, doc: TextIndex, pattern: Pattern, span: Span) -> bool:
        if lineage(doc, span.node) in self.lineages or (card := card_around(doc, span)) is None:
            return False
        # The items of the page's own list may each be a link.
        top = doc.nodes[min(at for at in doc.ancestors(span.node) if at in card)]
        is_item = span.is_text and (span.start, span.end) == (top.start, top.end)
        return not (is_item and (pattern.anchor or not self.single))

    def _retyped(self, doc: TextIndex, pattern: Pattern) -> list[Found]:
        """Under one heading, an author may type paragraphs on one page and a list on the next."""
        anchor, steps = pattern.anchor, pattern.path.steps
        if self.single or not (anchor and anchor.how == "under" and steps and steps[0].tag in ("p", "li")):
            return []
        if steps[0].tag == "p":
            other = TagPath((Step("li"), Step("ul"), *steps[1:]), pattern.path.within)
        else:
            other = TagPath((Step("p"), *steps[2:]), pattern.path.within)
        found = pattern._replace(path=other).find_all(doc)
        spans = [each.span for each in found]
        is_short = all(len(each.text) <= _LONGEST_ITEM for each in found)
        # A list ends by its markup. Paragraphs may run on into the text that follows.
        is_ended = steps[0].tag == "p" or any(
            s.end == each.stop for s in spans for each in stretches(doc, anchor)
        )
        return found if len(found) > 1 and is_short and is_ended and in_a_row(doc, spans) else []

    def _items(self, doc: TextIndex, pattern: Pattern, found: Found) -> Iterator[Found]:
        is_beside = pattern.anchor is not None and pattern.anchor.how == "after"
        spans = [found.span, *(further_definitions(doc, found.span) if is_beside else ())]
        for tag in self.items if pattern.anchor or not self.single else ():
            spans = [item for span in spans for item in items_of(doc, span, tag)]
        return (Found(text_at(doc, span), span) for span in spans)

    def _on_sale(self, doc: TextIndex, pattern: Pattern) -> list[Found]:
        """A sale may replace the element of the price with two others, within the same parent."""
        above = pattern.path._replace(steps=pattern.path.steps[1:])
        if self.price != "current" or not above.steps:
            return []
        if not names_price(word for step in pattern.path.steps[:2] for n in step.names for word in words(n)):
            return []
        return [now for holder in nodes_on(doc, above) if (now := price_on_sale(doc, holder))]


def _is_struck(doc: TextIndex, span: Span) -> bool:
    return is_hidden(doc, span) and is_struck(doc, span.start)
