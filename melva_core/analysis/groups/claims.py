"""Keeps cards from overlapping."""

from collections.abc import Sequence

from melva_core.analysis.groups.outline import Card, Outline


class Claims:
    """The text nodes of a page that belong to a card already."""

    def __init__(self, outline: Outline) -> None:
        self._extent = outline.extent
        self._taken = bytearray(len(outline.doc.text_nodes))

    def is_free(self, card: Card) -> bool:
        return self._taken.find(1, *self._extent(card)) < 0

    def take(self, card: Card) -> bool:
        """Takes a card if it is free, and says whether it was."""
        return self.take_all([card])

    def take_all(self, cards: Sequence[Card]) -> bool:
        """Takes the cards if all are free, and says whether they were."""
        if not all(map(self.is_free, cards)):
            return False
        for start, end in map(self._extent, cards):
            self._taken[start:end] = b"\1" * (end - start)
        return True
