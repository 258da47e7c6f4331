"""The fields that make no column: controls, copies, further pictures and bits of prose."""

import re
from collections.abc import Sequence
from itertools import chain

from melva_core.extract.lists.cards.passages import PROSE_CHARS
from melva_core.extract.lists.cards.pieces import ADDRESSES
from melva_core.extract.lists.cards.slots import are_named_apart
from melva_core.extract.lists.columns.fields import CardField
from melva_core.values.currencies import is_sign
from melva_core.values.lexicon import any_of
from melva_core.values.prices import first_amount
from melva_core.values.words import COLONS, words

_ACTION = re.compile(
    r"add[-_]?to|cart|basket|wish[-_]?list|compare|quick[-_]?view|log[-_]?in|sign[-_]?(?:in|up)|share|intent/"
    r"|reply|quote|report|bookmark|vote|reaction|/hide\b|/edit$|[?&]add=|warenkorb|panier|carrito|carrello"
    r"|^mailto:\?|^whatsapp:",
    re.I,
)
_INVITATION = re.compile(
    rf"(?:{any_of('card.invitation_verb')} [a-z ]+|{any_of('card.invitation')}"
    rf"|{any_of('byline.published', 'byline.modified')}"
    rf"|.+ {any_of('card.basket')}|(?=[^a-zа-я]){any_of('card.basket')}.+)\W*",
    re.I,
)
_BEFORE_NAME = re.compile(rf"(?:\w+ ){{0,2}}{any_of('byline.by')}\W*", re.I)
_NUMBERED_PLACE = re.compile(r"#\D*\d{3,}$")  # That of a post, whichever address of its thread comes before.
_RARE = 0.2  # Of the cards.
_MOST_LIKE_LINKS = 3  # More in one slot are those of a card's colours or sizes.


def is_template(field: CardField, card_link: CardField | None) -> bool:
    """Whether it is the same on all cards, and a control or a part of the design rather than data."""
    first, slot = field.pieces[0], field.slot
    if len({tuple(piece.text for piece in cell) for cell in field.cells.values()}) > 1:
        return False
    if field.kind in ADDRESSES or first.text == "★★★★★":  # Stars that a style fills as far as the rating.
        return len(field.cells) > 1
    if first.text == slot.label:  # A cell repeats its column's label for narrow screens.
        return True
    is_label = first.text.endswith(COLONS) or _BEFORE_NAME.fullmatch(first.text)
    if (slot.label and not is_label) or field.kind != "text":
        return False
    if not any(map(str.isalpha, first.text)):
        return False
    if first.wording or _BEFORE_NAME.fullmatch(first.text) or _INVITATION.fullmatch(first.text):
        return True
    # The same words on links of their own that lead to different pages, as "Read more" does.
    if not any(step.tag == "a" for step in slot.steps[:2]):
        return False
    links = {piece.link for piece in field.pieces}
    return len(links) > 1 or links == {None} or bool(card_link and links <= card_link.texts)


def is_scrap(
    field: CardField, fields: Sequence[CardField], kept: Sequence[CardField], count: int, *, is_new: bool
) -> bool:
    """Whether it adds nothing to the `kept` fields, among which are those with a role."""
    if field.kind == "image":
        first = next((each.cells for each in kept if each.column.role == "image"), {})
        return sum(n in first for n in field.cells) > (1 - _RARE) * len(field.cells)
    if field.kind == "link":
        fuller = (e for e in fields if len(e.cells) > len(field.cells) and not is_needless_link(e, fields))
        if is_needless_link(field, fields) or any(_leads_into(field, each) for each in chain(kept, fuller)):
            return True
    if field.slot.label:
        return False
    is_bit_of_prose = (
        field.kind == "text" and field.length > PROSE_CHARS / 2 and not field.slot.steps[0].names
    )
    is_bit_of_prose &= len(field.cells) < _RARE * count and any(
        each.length > PROSE_CHARS for each in fields if each is not field
    )
    return (
        is_bit_of_prose
        or (field.length <= 2 and "avatar" in field.slot.words(2))  # Initials in place of a portrait.
        or _is_pager(field)
        or any(_labels(field, each) for each in kept if each.column.role == "old_price")
        or _is_counted_word(field, fields)
        or _is_copy(field, kept, is_new=is_new)
        or is_said_again(field, fields)
        or any(is_part_of_day(field, each) for each in kept if each.column.role == "date")
    )


def is_part_of_day(field: CardField, other: CardField) -> bool:
    """Whether it is a date with some of it left out, as "Jul 10" and "Fri" are of "Friday, July 10, 2026"."""
    may_be_part = field.kind == "date" or (field.kind == "text" and len(field.texts) > 2)
    if not (may_be_part and other.kind == "date" and field.length < other.length):
        return False
    return all(
        n in other.cells
        and any(
            word == each or (word.isalpha() and each.startswith(word))
            for each in words(other.cells[n][0].text)
        )
        for n, cell in field.cells.items()
        for word in words(cell[0].text)
    )


def is_caption(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether it is the same words on just the cards that have some varying field, as "Likes" is."""
    is_fixed = len(field.cells) > 2 and len(field.texts) == 1 and field.pieces[0].text[0].isalpha()
    return is_fixed and any(
        each.cells.keys() == field.cells.keys() and len(each.texts) > 1 for each in fields
    )


def is_needless_link(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether its links do something, as adding to a basket, or are those of a repeated field."""
    steps = field.slot.steps
    return field.kind == "link" and (
        any(each.column.repeated and each.slot.steps == steps for each in fields)
        or sum(each.column.slots == field.column.slots for each in fields) > _MOST_LIKE_LINKS
        or bool(_ACTION.search(" ".join(steps[0].names)))
        or (len(steps) > 1 and "share" in words(" ".join(steps[1].names)))
        or all(map(_ACTION.search, field.texts))
    )


def _leads_into(field: CardField, other: CardField) -> bool:
    """Whether it leads to another link's page, or to a place in that, on all cards but a few odd ones."""
    cells = other.cells if other.kind == "link" else {}
    pairs = ((cell[0].text, cells[n][0].text) for n, cell in field.cells.items() if n in cells)
    alike = (
        own.removeprefix(its)[:1] in ("", "#")
        or ((place := _NUMBERED_PLACE.search(own)) and its.endswith(place[0]))
        for own, its in pairs
    )
    return sum(map(bool, alike)) > (1 - _RARE) * len(field.cells)


def _is_counted_word(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether it is one word in the singular where a count is 1, and else in the plural."""
    if len(field.texts) != 2 or not all(map(str.isalpha, field.texts)):
        return False
    one, many = sorted(field.texts, key=len)
    counts = (each for each in fields if each.cells.keys() == field.cells.keys() and one[:3] == many[:3])
    return any(
        all((each.cells[n][0].text == "1") == (cell[0].text == one) for n, cell in field.cells.items())
        for each in counts
    )


def _labels(field: CardField, price: CardField) -> bool:
    """Whether it has only the labels of a price, which may differ from card to card: "List:", "Typical:"."""
    return field.cells.keys() <= price.cells.keys() and all(
        piece.text.endswith(COLONS) and not piece.link for piece in field.pieces
    )


def _is_pager(field: CardField) -> bool:
    """Whether it is the numbers of the pages of each card's thread."""
    return field.column.repeated and all(piece.link and piece.text.isdecimal() for piece in field.pieces)


def is_said_again(field: CardField, fields: Sequence[CardField]) -> bool:
    """Whether it is a control's or a screen reader's text around a value of the card: "Buy Blue mug"."""
    if (
        field.kind in ADDRESSES
        or field.length > 2 * PROSE_CHARS
        or not all(piece.wording for piece in field.pieces)
    ):
        return False
    shown = [
        each
        for each in fields
        if not each.pieces[0].wording and each.kind not in ADDRESSES and each.length > 4
    ]
    return any(
        all(n in other.cells and other.cells[n][0].text in cell[0].text for n, cell in field.cells.items())
        for other in shown
    )


def _is_copy(field: CardField, others: Sequence[CardField], *, is_new: bool) -> bool:
    """Whether on every card it only says again what one of the others says."""
    if field.kind == "price":
        prices = [other for other in others if other.kind == "price"]
        amounts = {(n, first_amount(cell[0].text)) for each in prices for n, cell in each.cells.items()}
        if all((n, first_amount(cell[0].text)) in amounts for n, cell in field.cells.items()):
            return True
    if len(field.texts) == 1 and is_sign(sign := field.pieces[0].text):
        priced = {
            n for e in others if e.kind == "price" for n, cell in e.cells.items() if sign in cell[0].text
        }
        if field.cells.keys() <= priced:
            return True
    if is_new and len(field.texts) == 1 and len(field.pieces[0].text) < 4:  # Two counts may both be 0.
        return False
    return any(
        all(
            [p.text for p in cell] == [p.text for p in other.cells.get(n, ())]
            for n, cell in field.cells.items()
        )
        for other in others
        if field.texts <= other.texts and not _are_named_apart(field, other)
    )


def _are_named_apart(field: CardField, other: CardField) -> bool:
    """Whether the markup says that two texts are different facts, which may happen to be equal."""
    is_plain = all(each.kind == "text" and each.column.role is None for each in (field, other))
    return is_plain and not field.pieces[0].wording and are_named_apart(field.slot, other.slot)
