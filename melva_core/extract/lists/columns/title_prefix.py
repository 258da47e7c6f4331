"""Tells the words that open titles, as in "Alien: Romulus", from a label, however many titles share them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from melva_core.extract.lists.cards.pieces import CardPieces, Piece
from melva_core.extract.lists.cards.slots import HEADINGS
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import RoleScorer, says_title
from melva_core.extract.lists.columns.rows import Column


def prefixed_titles(cards: Sequence[CardPieces], labelled: Collection[str]) -> set[str]:
    """Those of the `labelled` slots that hold the cards' titles, and whose labels are part of them."""
    if not labelled:
        return set()
    fields = _by_slot(cards)
    single = [field for field in fields if len(field.pieces) == len(field.cells)]
    scorer = RoleScorer(fields, len(cards))
    # Mostly no labelled field could be a title, and then the others need no scores.
    title = scorer.best("title", [each for each in single if each.column.slots[0] in labelled])
    title = title and scorer.best("title", single)
    if title is None or title.column.slots[0] not in labelled:
        return set()
    opened = [piece for piece in title.pieces if piece.label]
    if any(says_title(piece.label) for piece in opened):
        return set()
    if not all(piece.cut for piece in opened):
        is_prefix = not HEADINGS.isdisjoint(title.slot.tags)
    else:  # Among other labels, or set apart by markup, that of a plain text is a label too.
        is_alone = len(labelled) == 1 and all(piece.is_one_text for piece in opened)
        is_prefix = is_alone or title.stands_out or any(map(says_title, title.slot.words(1)))
    return set(title.column.slots) if is_prefix else set()


def with_whole_titles(columns: Sequence[Column], cards: Sequence[CardPieces]) -> list[Column]:
    """The columns, where a title that lacks the label of the title's column shows that it was no label."""
    taken = {slot for column in columns for slot in column.slots}

    def uncut(slot: str) -> str:
        bare, _, label = slot.partition("=")
        if not label or says_title(label) or sum(each.partition("=")[0] == bare for each in taken) > 1:
            return slot
        held = [[piece for piece in card if piece.slot == bare and not piece.covers] for card in cards]
        is_disproved = any(pieces and pieces[0].label != label for pieces in held)
        return bare if is_disproved and all(len(pieces) < 2 for pieces in held) else slot

    return [
        replace(column, slots=tuple(map(uncut, column.slots))) if column.role == "title" else column
        for column in columns
    ]


def _by_slot(cards: Sequence[CardPieces]) -> list[CardField]:
    cells: defaultdict[str, dict[int, list[Piece]]] = defaultdict(dict)
    for number, card in enumerate(cards):
        for piece in card:
            if not piece.covers:
                cells[piece.slot].setdefault(number, []).append(piece)
    return [
        CardField(Column(None, (slot,)), held, n / len(cells)) for n, (slot, held) in enumerate(cells.items())
    ]
