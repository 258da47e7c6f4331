"""From a document to the record sets of its lists."""

from dataclasses import dataclass

from melva_core.document.document import Document
from melva_core.extract.lists.cards import read_cards
from melva_core.extract.lists.columns import choose_columns, to_row
from melva_core.extract.lists.groups import find_groups
from melva_core.extract.records import RecordSet


@dataclass(frozen=True, slots=True)
class FoundList:
    records: RecordSet
    main: bool


def read_lists(document: Document) -> tuple[FoundList, ...]:
    """The page's lists, best first."""
    doc, found = document.text_index, []
    for index, group in enumerate(find_groups(doc)):
        cards = read_cards(doc, group)
        columns = choose_columns(cards)
        rows = tuple(to_row(card, columns) for card in cards)
        found.append(FoundList(RecordSet(index, "list", rows, group.caption, group.confidence), group.main))
    return tuple(found)
