"""Runs of like elements: enough of a list to tell whether a control stands at the end of one."""

from collections import defaultdict
from itertools import accumulate, islice
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate
from melva_core.document.text_index import TextIndex, cached_per_page

MAIN_SHARE = 0.5  # A run with so much of the text is what the page is there to show.
_RECORD_TAGS = frozenset({"li", "tr", "article"})  # Two of these make a run, or three of any other.
_NEVER_RECORDS = frozenset({"td", "th", "option", "label", "span", "b", "i", "em", "strong", "code", "pre"})
_MOST_TEXTS_BETWEEN = 8  # Such as "Showing 20 of 95".


class RecordRun(NamedTuple):
    members: list[int]
    start: int  # The range of its text nodes.
    end: int
    share: float  # Of the page's visible text, menus and footers aside.


@cached_per_page
def runs(doc: TextIndex) -> list[RecordRun]:
    """The runs that hold a tenth of the text or more, largest first."""
    nodes = doc.nodes
    groups = defaultdict(list)
    for at, node in enumerate(nodes):
        if node.end > node.start and not node.hidden and node.tag not in _NEVER_RECORDS:
            name = node.attributes.get("class", "").lstrip().partition(" ")[0].rstrip("0123456789")
            child = nodes[at + 1].tag if at + 1 < len(nodes) and nodes[at + 1].parent == at else ""
            is_prose = node.tag == "p" and not name and child != "a"
            if not is_prose:
                groups[node.parent, node.tag, "" if node.tag in _RECORD_TAGS else name].append(at)
    counted = (
        0 if text.hidden or in_boilerplate(doc, text.node) else len(text.text) for text in doc.text_nodes
    )
    before = [0, *accumulate(counted)]
    found = []
    for (_, tag, _), members in groups.items():
        if len(members) < (2 if tag in _RECORD_TAGS else 3):
            continue
        sizes = [before[nodes[each].end] - before[nodes[each].start] for each in members]
        start, end = nodes[members[0]].start, nodes[members[-1]].end
        share = sum(sizes) / max(before[-1], 1)
        # In the blocks of a page's layout, one outweighs the others.
        if share >= 0.1 and max(sizes) <= (0.75 if tag in _RECORD_TAGS else 0.5) * sum(sizes):
            found.append(RecordRun(members, start, end, share))
    return sorted(found, key=lambda run: -run.share)


def run_before(doc: TextIndex, control: int) -> RecordRun | None:
    """The largest run that ends just before the control. One within a record follows none."""
    node = doc.nodes[control]
    for run in runs(doc):
        last = doc.nodes[run.members[-1]]
        is_last_member = (last.start, last.end) == (node.start, node.end)
        if is_last_member or (control > run.members[-1] and _is_close(doc, run.end, node.start)):
            return run
    return None


def _is_close(doc: TextIndex, end: int, start: int) -> bool:
    """Whether little is seen between two text nodes. Records that wait to be shown may stand there."""
    seen = (at for at in range(end, start) if not doc.text_nodes[at].hidden)
    return end <= start and next(islice(seen, _MOST_TEXTS_BETWEEN, None), None) is None
