"""Finds the groups of repeated cards on a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.candidates import find_candidates
from melva_core.extract.lists.card_pattern import CardPattern
from melva_core.extract.lists.outline import Card, Outline

__all__ = ["Card", "Group", "find_groups"]


@dataclass(frozen=True, slots=True)
class Group:
    """The cards of one list, in the order of the page."""

    cards: tuple[Card, ...]
    pattern: CardPattern
    main: bool
    confidence: float
    caption: str | None = None
    header: Card = ()  # A row of labels above the cards, marked up as they are.
    table: int | None = None  # The `table` element whose own rows the cards are.


def find_groups(doc: TextIndex, known: Sequence[CardPattern] = ()) -> list[Group]:
    """The page's lists, best first. `known` are the patterns of the site's main lists on other pages."""
    if not doc.nodes:
        return []
    outline = Outline(doc)
    return [
        Group(tuple(each.cards), CardPattern(tuple(outline.names_of(each.shape))), not place, 0.5)
        for place, each in enumerate(find_candidates(outline, 4))
    ]
