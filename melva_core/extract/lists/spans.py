"""Records that span several siblings: `dt` and `dd`, a heading and its paragraphs, two rows of a table."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from melva_core.extract.lists.outline import Card, Outline

_LONGEST = 30  # Siblings in one record.


def spanning_cards(outline: Outline, heads: Sequence[int], sort_of: Callable[[int], Hashable]) -> list[Card]:
    """Each head with the siblings that follow it, if most heads have some. Otherwise nothing.

    `sort_of` tells siblings apart: a sort that few records have is an advert or the like, and ends its record.
    """
    runs = list(runs_from(outline, heads))
    usual = Counter(sort for run in runs for sort in {sort_of(at) for at in run[1:]})
    if 3 * max(usual.values(), default=0) < 2 * len(heads) or max(usual.values()) < 2:
        return []
    cards = []
    for run, following in pairwise([*runs, []]):
        is_last = not following or outline.doc.nodes[following[0]].parent != outline.doc.nodes[run[0]].parent
        if is_last:  # No head ends it, so it takes no more than the others do.
            del run[max(map(len, cards[-5:] or runs[1:6])) + 1 :]
        while len(run) > 1 and usual[sort_of(run[-1])] < max(2, len(heads) // 8):
            run.pop()
        cards.append(tuple(run))
    return cards


def runs_from(outline: Outline, heads: Sequence[int]) -> Iterator[list[int]]:
    """Each head and its following siblings, up to the next head."""
    stops = set(heads)
    for head in heads:
        run = [head]
        while len(run) < _LONGEST and (after := outline.following[run[-1]]) and after not in stops:
            run.append(after)
        yield run
