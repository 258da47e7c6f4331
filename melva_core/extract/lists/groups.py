"""Finds the groups of repeated cards on a page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from melva_core.document.boilerplate import in_boilerplate
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.card_pattern import CardPattern

Card = tuple[int, ...]  # The sibling elements that make up one record, as positions in the text index.


@dataclass(frozen=True, slots=True)
class Group:
    """The cards of one list, in the order of the page."""

    cards: tuple[Card, ...]
    pattern: CardPattern
    main: bool
    confidence: float
    caption: str | None = None
    header: Card = ()  # A row of labels above the cards, marked up as they are.
    table: int | None = None


def find_groups(doc: TextIndex, known: Sequence[CardPattern] = ()) -> list[Group]:
    """The page's lists, best first. `known` are the patterns of the site's main lists on other pages."""
    siblings: dict[tuple[int, str], list[int]] = defaultdict(list)
    for at, node in enumerate(doc.nodes):
        if node.end - node.start > 1 and not node.hidden and not in_boilerplate(doc, at):
            siblings[node.parent, node.tag].append(at)
    runs = [run for run in siblings.values() if len(run) > 2]
    runs.sort(key=lambda run: -len(run) * sorted(doc.nodes[at].end - doc.nodes[at].start for at in run)[1])
    return [
        Group(tuple((at,) for at in run), CardPattern(tuple(sorted(doc.tags(run[0])))), True, 0.5)
        for run in runs[:1]
    ]
