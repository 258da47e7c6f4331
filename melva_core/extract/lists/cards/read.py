"""Reads the values of each card, and names the slot that each stands in."""

from collections.abc import Mapping, Sequence

from melva_core.analysis.groups.find import Group
from melva_core.document.text_index import TextIndex
from melva_core.errors import PageError
from melva_core.extract.lists.cards.attributes import attribute_pieces, picture_names
from melva_core.extract.lists.cards.card_tree import CardTree
from melva_core.extract.lists.cards.date_headings import dates_above
from melva_core.extract.lists.cards.filed_values import filed_values
from melva_core.extract.lists.cards.labels import Header, header_labels
from melva_core.extract.lists.cards.passages import with_passages
from melva_core.extract.lists.cards.pieces import CardPieces, Piece, PlacedPiece
from melva_core.extract.lists.cards.texts import text_pieces
from melva_core.limits import MAX_LIST_CARDS

__all__ = ["CardPieces", "Piece", "read_cards"]


def read_cards(doc: TextIndex, group: Group) -> list[CardPieces]:
    """The pieces of each of the group's cards. Undated ones get the date of their group."""
    if len(group.cards) > MAX_LIST_CARDS:
        raise PageError(f"a list has more than {MAX_LIST_CARDS:,} cards")
    header = header_labels(CardTree(doc, group.header)) if group.header else {}
    start, end = doc.nodes[group.cards[0][0]].start, doc.nodes[group.cards[-1][-1]].end
    filed = filed_values(doc, start, end) if group.main else {}
    cards = [_read_card(CardTree(doc, card), header, filed) for card in group.cards]
    if 2 * sum(any(piece.kind == "date" for piece in card) for card in cards) > len(cards):
        return cards
    return [
        (*card, date) if date else card
        for card, date in zip(cards, dates_above(doc, group.cards), strict=True)
    ]


def _read_card(tree: CardTree, header: Header, filed: Mapping[str, str]) -> CardPieces:
    alts = picture_names(tree)
    texts = [_with_echoes(each, alts, filed) for each in text_pieces(tree, header)]
    # An element's attributes come before its text.
    found = sorted([*attribute_pieces(tree, texts), *texts], key=lambda each: each.start)
    return with_passages(tree, found)


def _with_echoes(placed: PlacedPiece, alts: Sequence[str], filed: Mapping[str, str]) -> PlacedPiece:
    """With what the card's pictures and the rest of the page say of the same text."""
    text = placed.piece.text.casefold()
    pictured = len(text) > 2 and any(alt.startswith(text) for alt in alts)
    field = filed.get(text, "")
    if not (pictured or field):
        return placed
    return placed._replace(piece=placed.piece._replace(pictured=pictured, filed=field))
