"""What a field of a person's own reads in cards, or in a whole page."""

from collections.abc import Sequence
from typing import NamedTuple

from melva_core.document.content import read_content
from melva_core.document.document import Document
from melva_core.document.search import Language, Match, find_parts, select
from melva_core.document.tree import Element
from melva_core.errors import PageError
from melva_core.expressions import is_absolute
from melva_core.extract.copied_paths import from_numbered_id, loosened
from melva_core.settings import OwnField
from melva_core.values.prices import plain_price
from melva_core.values.words import collapse

Scope = Sequence[Element]  # The siblings that make up one card, or the page's root alone.

_ADDRESSES = ("href", "src", "data-src", "data-href", "poster")


class OwnValue(NamedTuple):
    text: str
    datetime: str | None = None  # Of the `time` element that the whole text is.
    links: tuple[str, ...] = ()  # The one that the whole text is, or those of the value that it is cut from.


def read_field(field: OwnField, document: Document, scopes: Sequence[Scope]) -> list[list[OwnValue]]:
    """Every value that a field with no `column` finds in each of the scopes, in the page's order.

    Raises `PageError` if its selector or expression takes too long.
    """
    found = [
        [reading for match in matches if (reading := _read(match, field.attribute, document)).text]
        for matches in _matches(field, document, scopes)
    ]
    if not (field.css or field.xpath or field.attribute):
        found = [[OwnValue(" ".join(each.text for each in texts))] if texts else [] for texts in found]
    if field.regex is None:  # An expression is written for the text that the page shows.
        found = [[reading._replace(text=plain_price(reading.text)) for reading in each] for each in found]
    return parts_of(field, found)


def parts_of(field: OwnField, found: Sequence[Sequence[OwnValue]]) -> list[list[OwnValue]]:
    """Each record's values, cut to what the field's regular expression finds in them."""
    if field.regex is None:
        return [list(each) for each in found]
    parts = iter(find_parts(field.regex, [reading.text for each in found for reading in each]))
    most = None if field.all else 1
    return [
        [
            OwnValue(part, links=whole.links)
            for whole in each
            for part in [*filter(None, map(str.strip, next(parts)))][:most]
        ]
        for each in found
    ]


def _matches(field: OwnField, document: Document, scopes: Sequence[Scope]) -> list[list[Match]]:
    if (copied := _from_each_id(field, document, scopes)) is not None:
        return copied
    if field.xpath and not is_absolute(field.xpath):
        found = iter(select(document, "xpath", field.xpath, [top for scope in scopes for top in scope]))
        return [list(dict.fromkeys(match for _ in scope for match in next(found))) for scope in scopes]
    if field.xpath:
        path = _for_each_card(document, "xpath", field.xpath, scopes)
        return _by_scope(select(document, "xpath", path, [document.root])[0], scopes)
    if field.css is None:
        return [[Match(top) for top in scope] for scope in scopes]
    selector = _for_each_card(document, "css", field.css, scopes)
    found = iter(select(document, "css", selector, [top for scope in scopes for top in scope]))
    # With `div`, a card that lacks the one meant must not give all its own text.
    means_card = field.attribute is not None or ":scope" in field.css
    return [
        [
            each
            for top in scope
            for each in next(found)
            if means_card or len(scope) > 1 or each.element is not top
        ]
        for scope in scopes
    ]


def _from_each_id(field: OwnField, document: Document, scopes: Sequence[Scope]) -> list[list[Match]] | None:
    """For a path from an id that each card has with another number, the matches from each of those."""
    language: Language = "css" if field.css else "xpath"
    copied = from_numbered_id(language, field.css or field.xpath or "")
    if copied is None or any(document.root in scope for scope in scopes):
        return None
    starts = [
        [each for top in scope for each in top.iter() if copied.like_ids.fullmatch(each.get("id", ""))]
        for scope in scopes
    ]
    ids = [each.get("id") for own in starts for each in own]
    if not ids or len(set(ids)) < len(ids) or any(len(own) > 1 for own in starts):
        return None
    found = iter(select(document, language, copied.rest, [each for own in starts for each in own]))
    return [next(found) if own else [] for own in starts]


def _for_each_card(document: Document, language: Language, path: str, scopes: Sequence[Scope]) -> str:
    """The path as it is, unless it leads through one of the cards by its position."""
    tops = {top for scope in scopes for top in scope}
    if document.root in tops or len(tops) > len(scopes):  # In a card of siblings, it tells those apart.
        return path
    for head, rest in loosened(language, path):
        try:
            [found] = select(document, language, head, [document.root])
        except PageError:  # It was cut within a call.
            continue
        elements = [match.element for match in found]
        is_inner = any(not tops.isdisjoint(each.iterancestors()) for each in elements if each not in tops)
        if not (tops.isdisjoint(elements) or is_inner):
            return head + rest
    return path


def _by_scope(matches: Sequence[Match], scopes: Sequence[Scope]) -> list[list[Match]]:
    """Gives each of the page's matches to the scope that it stands in."""
    owners = {top: at for at, scope in enumerate(scopes) for top in scope}
    found: list[list[Match]] = [[] for _ in scopes]
    for match in matches:
        around = (match.element, *match.element.iterancestors())
        if (at := next((owners[each] for each in around if each in owners), None)) is not None:
            found[at].append(match)
    return found


def _read(match: Match, attribute: str | None, document: Document) -> OwnValue:
    element, text = match.element, match.text
    if text is None and attribute is None:
        content = read_content(document, element)
        stated = element.get("datetime", "").strip() if element.tag == "time" else ""
        is_link = content.link_share == 1 and len(content.links) == 1
        return OwnValue(content.text, stated or content.datetime, content.links if is_link else ())
    if text is None and attribute:
        text = element.get(attribute) or element.get(attribute.lower())
    is_address = (match.attribute or attribute or "").lower() in _ADDRESSES
    text = (text or "").strip()
    return OwnValue(document.resolve(text) if text and is_address else collapse(text))
