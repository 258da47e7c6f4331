"""Records that span several siblings: `dt` and `dd`, a heading and its paragraphs, two rows of a table."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby, pairwise

from melva_core.analysis.groups.outline import HEADINGS, Card, Outline
from melva_core.analysis.regions import Region

SortOf = Callable[[int], Hashable]  # Tells siblings apart: equal for those that play one part in a record.

_LONGEST = 30  # Siblings in one record.
_LONGEST_REMARK = 30
_MOST_LEADING = 3  # Siblings before a record's head.
_HEADS = HEADINGS | {"dt"}


def spanning_cards(outline: Outline, heads: Sequence[int], sort_of: SortOf) -> list[Card]:
    """Each head with the siblings that belong to it, if most heads have some. Otherwise nothing."""
    nodes = outline.doc.nodes
    if nodes[heads[0]].tag == "td":
        return []
    runs = runs_from(outline, heads)
    usual = Counter(sort for run in runs for sort in {sort_of(at) for at in run[1:]})
    commonest = max(usual.values(), default=0)
    if commonest < 2 or 3 * commonest < 2 * len(heads):
        return []
    headed = sum(any(nodes[at].tag in _HEADS for at in run[1:]) for run in runs)
    if nodes[heads[0]].tag not in _HEADS and 2 * headed > len(runs):
        return []  # Those are the heads. From here the records would be cut askew.
    filled = (sum(nodes[at].start < nodes[at].end or outline.is_picture(at) for at in run) for run in runs)
    if 2 * sum(count > 1 for count in filled) <= len(runs):
        return []  # Beside an anchor or a divider, an element is a card by itself.
    cards, rare = [], max(2, len(heads) // 8)
    for _, siblings in groupby(runs, lambda run: nodes[run[0]].parent):
        section = list(siblings)
        take_leading(outline, section, sort_of)
        # No head ends the last record, so it takes no more than the others do.
        if nodes[section[-1][-1]].tag != "dd":
            del section[-1][max(map(len, section[:-1] or runs[:5])) :]
        for run in section:
            while len(run) > 1 and 0 < usual[sort_of(run[-1])] < rare and not _is_remark(outline, run):
                run.pop()  # What few records have is an advert or the like.
            cards.append(tuple(run))
    return cards


def _is_remark(outline: Outline, run: Sequence[int]) -> bool:
    """Whether the last sibling is a `dd`, or a few plain words in the tag of another, as a badge is."""
    nodes, last = outline.doc.nodes, outline.doc.nodes[run[-1]]
    is_plain = not outline.shapes[run[-1]] and 0 < outline.size(last.start, last.end) <= _LONGEST_REMARK
    return last.tag == "dd" or (is_plain and any(nodes[at].tag == last.tag for at in run[1:-1]))


def runs_from(outline: Outline, heads: Sequence[int]) -> list[list[int]]:
    """Each head and its following siblings, up to the next head, a higher heading or another region."""
    nodes, regions, stops, runs = outline.doc.nodes, outline.regions, set(heads), []
    for head in heads:
        run, rank = [head], nodes[head].tag if nodes[head].tag in HEADINGS else ""
        while len(run) < _LONGEST and (after := outline.following[run[-1]]) and after not in stops:
            if regions[after] > max(regions[head], Region.COMMENTS) or (
                nodes[after].tag in HEADINGS and nodes[after].tag < rank
            ):
                break
            run.append(after)
        runs.append(run)
    return runs


def take_leading(outline: Outline, runs: list[list[int]], sort_of: SortOf) -> None:
    """Gives each run of one parent what stands before its head, such as a picture, if that is the order.

    It is so when the last run does not end with such a sibling, and the first head has one before it.
    """
    before = outline.preceding
    for _ in range(_MOST_LEADING):
        leaders = [before[run[0]] for run in runs]
        sorts = Counter(sort_of(run[-1]) for run in runs[:-1] if len(run) > 1)
        if not sorts:
            return
        ((sort, _),) = sorts.most_common(1)
        is_first = leaders[0] and sort_of(leaders[0]) == sort
        is_picture = any(at and sort_of(at) == sort and outline.is_picture(at) for at in leaders)
        if sort in map(sort_of, runs[-1]) or not (is_first or is_picture):
            return
        if is_first:
            runs[0].insert(0, leaders[0])
        for run, following in pairwise(runs):
            if len(run) > 1 and sort_of(run[-1]) == sort and before[following[0]] == run[-1]:
                following.insert(0, run.pop())
