"""The dates that head groups of cards, as in a programme or an archive."""

from collections import Counter
from collections.abc import Iterator, Sequence

from melva_core.analysis.groups.outline import HEADINGS, Card
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.cards.pieces import Piece
from melva_core.values.date_mentions import is_date, mentions_day
from melva_core.values.lexicon import Phrases

_SLOT = "^date"
_NEAR = 3  # Texts from a heading to its first card.
_OF_THE_PAGE = Phrases("byline.modified")


def dates_above(doc: TextIndex, cards: Sequence[Card]) -> Iterator[Piece | None]:
    """For each card, the date of its group. Any text between two cards ends a group."""
    starts = [doc.nodes[card[0]].start for card in cards]
    ends = [0, *(doc.nodes[card[-1]].end for card in cards)]
    gaps = [
        [at for at in range(max(end, start - _NEAR), start) if not doc.text_nodes[at].hidden]
        for end, start in zip(ends, starts, strict=False)
    ]
    dates = [[at for at in gap if _is_day(doc.text_nodes[at].text)] for gap in gaps]
    marks = Counter(_mark(doc, at) for each in dates for at in each)
    current = None
    for gap, found in zip(gaps, dates, strict=True):
        # A line above the whole list may date the page, unless the next groups have one like it.
        heads = [at for at in found if marks[_mark(doc, at)] > 1 or _is_subheading(doc, at)]
        if gap:
            current = Piece(_SLOT, doc.text_nodes[heads[0]].text, "date") if len(heads) == 1 else None
        yield current


def _is_day(text: str) -> bool:
    return is_date(text) and mentions_day(text) and not _OF_THE_PAGE.search(text)


def _mark(doc: TextIndex, at: int) -> tuple[str, str | None]:
    return doc.holder(at).tag, doc.holder(at).attributes.get("class")


def _is_subheading(doc: TextIndex, at: int) -> bool:
    return not (HEADINGS - {"h1"}).isdisjoint(doc.tags(doc.text_nodes[at].node, 2))
