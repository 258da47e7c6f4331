"""Reads the values of each card, and names the slot that each stands in."""

from typing import NamedTuple

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.groups import Group


class Piece(NamedTuple):
    """One value of a card. It is stored as JSON, and needs no page."""

    slot: str  # The same for the same field, on every card and every page of a site.
    text: str


CardPieces = tuple[Piece, ...]


def read_cards(doc: TextIndex, group: Group) -> list[CardPieces]:
    """The pieces of each of the group's cards."""
    return [
        tuple(
            Piece(doc.holder(at).tag, doc.text_nodes[at].text)
            for at in range(doc.nodes[card[0]].start, doc.nodes[card[-1]].end)
        )
        for card in group.cards
    ]
