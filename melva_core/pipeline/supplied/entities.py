"""Joins a page's item with what the site's patterns find on it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from melva_core.analysis.spans import ELEMENT, Span, xpath_of
from melva_core.document.text_index import TextIndex
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.kinds import ARTICLE
from melva_core.extract.items.read import UNTYPED, in_item_form
from melva_core.extract.records import RecordSet, Row, Value
from melva_core.extract.triples.model import Supply
from melva_core.values.prices import first_amount
from melva_core.values.words import words

# Their values are not the page's words, so a pattern cannot be found again by them.
REWORDED = frozenset({"type", "currency", "availability", "date"})
_CONFIDENCE_IF_SHOWN = 0.9


def with_item(
    doc: TextIndex, found: tuple[RecordSet, ...], item: Facts | None, supply: Supply, language: str | None
) -> tuple[RecordSet, ...]:
    """The page's entity, if it is one. The item has the first word, and patterns give what it lacks."""
    row = found[0].rows[0] if found else Row(())
    if item and item["type"].value in supply.types:
        own = [value for key, fact in item.items() for value in _values(doc, key, fact)]
    elif len({value.column for value in row.values}) >= _least(item, supply):
        own = [Value("type", supply.types[0])] if len(supply.types) == 1 else []
    else:
        return ()
    stated, values = {value.column for value in own}, list[Value]()
    for value in row.values:
        key = "_".join(words(value.column))
        if key == "type":  # The page's label, as in "Type: Oolong", and not schema.org's word.
            values.append(value._replace(column="Type"))
        elif key not in stated:
            # A key of the item is written in one way, whichever of the two has found it.
            plain = in_item_form(key, value.text or "", language)
            if plain == {key: value.text} and key not in ("title", "sku", "old_price", "high_price"):
                values.append(value)
            else:
                values += (
                    value._replace(column=k, text=text) for k, text in plain.items() if k not in stated
                )
    distinct = {(value.column, value.text): value for value in reversed(values)}
    price = next((value.text for value in (*own, *values) if value.column == "price"), None)
    own += (value for value in reversed(distinct.values()) if _goes_with(price, value))
    title = next((value.text for value in own if value.column == "title"), row.label)
    return (RecordSet(0, "entity", (Row(tuple(own), title, key=doc.url),)),)


def with_text(found: tuple[RecordSet, ...], text: str | None) -> tuple[RecordSet, ...]:
    """The entity of a site with seeds, and its main text, unless a seed has that name."""
    row = found[0].rows[0]
    if not text or any(value.column == "text" for value in row.values):
        return found
    value = Value("text", text, confidence=_CONFIDENCE_IF_SHOWN, round=0)
    return (replace(found[0], rows=(row._replace(values=(*row.values, value)),)),)


def _goes_with(price: str | None, value: Value) -> bool:
    """Where there is no sale or range, the pattern of an old or a high price may find the price itself."""
    if value.column not in ("old_price", "high_price"):
        return True
    return 0 < (first_amount(price or "") or 0) < (first_amount(value.text or "") or 0)


def _least(item: Facts | None, supply: Supply) -> float:
    """The relations that patterns must find, to make an entity of a page with no item of the site's types."""
    if item is None or item["type"] == UNTYPED:
        return supply.least
    # With no metadata, a recipe looks like an article and an event like a product.
    kind = item["type"]
    is_guess = kind.origin == "shown" or (kind.origin, kind.value) == ("opengraph", ARTICLE.type)
    return 2 * supply.least if is_guess else math.inf


def _values(doc: TextIndex, key: str, fact: Fact) -> Iterator[Value]:
    xpath = None if fact.node is None else xpath_of(doc, Span(ELEMENT, fact.node, 0, 0))
    value = Value(
        key, None, xpath=xpath, confidence=_CONFIDENCE_IF_SHOWN if fact.origin == "shown" else 1.0, round=0
    )
    if isinstance(fact.value, str):
        yield value._replace(text=fact.value)
    else:
        yield from (value._replace(text=text, cell=n) for n, text in enumerate(fact.value))
