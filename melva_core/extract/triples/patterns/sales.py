"""Finds the price that a buyer pays now, where a sale has put another in the usual place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from melva_core.analysis.amounts import marked_role, wrappers_of
from melva_core.analysis.spans import ELEMENT, TEXT, Found, Span, is_struck, text_at
from melva_core.document.text_index import TextIndex
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import PriceRole, role_named
from melva_core.values.prices import first_amount, is_bare_price, is_price, split_sale, without_label
from melva_core.values.words import words

_MOST_TEXTS = 12  # In the element that holds the prices of one thing.
_MOST_PARTS = 4  # Text nodes of one price.
_LONGEST_LABEL = 24
_DIGIT = re.compile(r"\d")


class _Price(NamedTuple):
    found: Found
    role: PriceRole


def current_price(doc: TextIndex, found: Found) -> Found | None:
    """The value itself, unless it is an old price or holds one. Then the price that replaces it, if any."""
    span = found.span
    if not span.is_text:
        return found
    box = _box(doc, span)
    near = list(_prices_in(doc, box)) if box else []
    own = [each for each in near if each.found.span.start < span.end and span.start < each.found.span.end]
    if len(own) > 1 and found.text != text_at(doc, span):  # Delimiters have cut one of them out.
        own = [each for each in own if found.text in each.found.text] or own
    shown = [each for each in own if each.role != "struck"]
    is_over = all(is_struck(doc, at) for at in range(span.start, span.end))
    if len(shown) == 1:
        is_reduced = any(each.role == "current" and _is_less(each, shown[0]) for each in near)
        is_over = (shown[0].role == "old" and len(near) > 1) or (is_reduced and shown[0].role != "current")
        if not is_over:
            is_clean = is_price(found.text) if len(own) == 1 else is_bare_price(found.text)
            return found if is_clean or is_figure(found.text) else shown[0].found
    elif not shown and not is_over:
        return found
    paid = [each for each in near if each.role not in ("struck", "old", "other")]
    for roles in (("current",), ("plain",), ("regular",)):
        if chosen := [each.found for each in paid if each.role in roles]:
            return chosen[0] if len({each.text for each in chosen}) == 1 else None if is_over else found
    return None if is_over else found


def price_on_sale(doc: TextIndex, holder: int) -> Found | None:
    """The current price in an element that shows an old one beside it."""
    node = doc.nodes[holder]
    if node.end - node.start > _MOST_TEXTS:
        return None
    near = _prices_in(doc, Span(ELEMENT, holder, node.start, node.end))
    old = next((each for each in near if each.role in ("struck", "old", "regular")), None)
    now = current_price(doc, old.found) if old else None
    return now if old and now != old.found else None


def _is_less(one: _Price, other: _Price) -> bool:
    return (first_amount(one.found.text) or 0) < (first_amount(other.found.text) or 0)


def _box(doc: TextIndex, span: Span) -> Span | None:
    """The lowest small element around a span that has a second price, or else the highest."""
    box = None
    for at in doc.ancestors(span.node):
        node = doc.nodes[at]
        if node.end - node.start > _MOST_TEXTS:
            break
        box = Span(ELEMENT, at, node.start, node.end)
        figures = sum(bool(_DIGIT.search(each.text)) for each in doc.text_nodes[node.start : node.end])
        if figures > 1 and sum(1 for _ in _prices_in(doc, box)) > 1:
            break
    return box


def _prices_in(doc: TextIndex, box: Span) -> Iterator[_Price]:
    at = last = box.start
    while at < box.end:
        span = _widest_price(doc, at, box)
        text, struck = text_at(doc, span), is_struck(doc, at)
        if _DIGIT.search(text) and (struck or not doc.text_nodes[at].hidden):
            label = doc.text_nodes[at - 1].text if at > last else ""
            for part in split_sale(text) or ([text] if is_price(text) else []):
                role = "struck" if struck else _role(doc, span, box, part, label)
                yield _Price(Found(without_label(part), span), role)
                last = span.end
        at = span.end


def _widest_price(doc: TextIndex, at: int, box: Span) -> Span:
    """The element of the price that starts at a text node, if markup has split it. Else the text node."""
    span = Span(TEXT, doc.text_nodes[at].node, at, at + 1)
    index = span.node
    while index >= box.node and (node := doc.nodes[index]).start == at and node.end <= at + _MOST_PARTS:
        is_even = len({each.hidden for each in doc.text_nodes[at : node.end]}) == 1
        if is_even and node.end > span.end and is_bare_price(doc.text(at, node.end)):
            span = Span(ELEMENT, index, at, node.end)
        index = node.parent
    return span


def _role(doc: TextIndex, span: Span, box: Span, text: str, label: str) -> PriceRole:
    """By its own words, else by its classes, else by the label before it."""
    marked = marked_role(wrappers_of(doc, span.start, span.end, box.node))
    roles = (
        role_named(words(text)),
        marked,
        role_named(words(label if len(label) <= _LONGEST_LABEL else "")),
    )
    return next((role for role in roles if role != "plain"), "plain")
