"""Joins the records of a page's states into its first one, as if the page had shown them all at once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.browser.state import PageState
from melva_core.document.text_index import TextIndex
from melva_core.pagination.labels import Says, says
from melva_core.pagination.scripted import is_pager

_FEWEST_TEXTS = 3  # That go when a page is turned. Fewer may be its number and its count.


class _Child(NamedTuple):
    """An element of a list: a record, a part of one, or a header."""

    node: int
    content: tuple[str, ...]  # Its texts, with those that follow it, and its addresses.
    markup: tuple[object, ...]


class Gathering:
    def __init__(self, first: PageState) -> None:
        self.whole = self._last = first
        self.page_size = 0  # The records in the first state.
        self._lists: list[GatheredList] = []
        self.turned: GatheredList | None = None  # The last that had a new record.

    def watch(self, holder: int) -> None:
        """Names an element of the first state whose children are records."""
        self._lists.append(found := GatheredList(self.whole, holder))
        self.page_size = self.page_size or found.size

    def add(self, state: PageState) -> bool:
        """Whether it had a new record. A list shows itself by the texts that have gone from it."""
        last, self._last = self._last, state
        if grown := [each for each in self._lists if each.extend(state)]:
            self.turned = grown[0]
            return True
        if len(gone := last.not_in(state)) < _FEWEST_TEXTS:
            has_grown = not self._lists and len(state.not_in(last)) >= _FEWEST_TEXTS
            self.whole = state if has_grown else self.whole
            return has_grown
        holder = counterpart(last.doc, last.holder_of(gone), self.whole.doc)
        if holder is None or any(each.overlaps(holder) for each in self._lists):
            return False
        self.watch(holder)
        if not self._lists[-1].extend(state):
            return False
        self.turned = self._lists[-1]
        return True


class GatheredList:
    def __init__(self, whole: PageState, holder: int) -> None:
        self._whole, self._holder = whole, holder
        children = _children(whole, holder)
        for node in set(whole.children(holder)).difference(each.node for each in children):
            whole.element(holder).remove(whole.element(node))
        self._seen = Counter(each.content for each in children)
        self.size = sum(bool(each.content) for each in children)
        markups = Counter(each.markup for each in children if each.content)
        repeated = [markup for markup, count in markups.items() if count > 1]
        self._parts = repeated if len(repeated) > 1 else []  # Of a record that has several elements.
        self._is_rich = 2 * sum(len(each.content) > 1 for each in children) > self.size

    def overlaps(self, node: int) -> bool:
        doc = self._whole.doc
        return node in doc.ancestors(self._holder) or self._holder in doc.ancestors(node)

    def gap_to(self, state: PageState, control: int) -> int:
        """How many texts that no pager would have stand between it and a control."""
        doc, holder = state.doc, counterpart(self._whole.doc, self._holder, state.doc)
        if holder is None:
            return 0
        own, other = doc.nodes[holder], doc.nodes[control]
        between = doc.text_nodes[min(own.end, other.end) : max(own.start, other.start)]
        return sum(not each.hidden and Says.UNKNOWN in says(each.text) for each in between)

    def extend(self, state: PageState) -> int:
        """Appends the children that are new, and counts them."""
        holder = counterpart(self._whole.doc, self._holder, state.doc)
        children = [] if holder is None else _children(state, holder)
        new = [each for each in children if each.content and each.content not in self._seen]
        is_one_text = len({text for each in new for text in each.content}) == 1
        if not new or (self._is_rich and is_one_text):  # "Nothing was found", or rows of "…".
            return 0
        # A part such as "In stock" may well come again, also as the first of its record.
        start = children.index(new[0])
        start = max((n for n in range(start + 1) if children[n].markup in self._parts[:1]), default=start)
        met: Counter[tuple[str, ...]] = Counter()
        for child in children[start:]:
            met[child.content] += 1
            is_part = child.markup in self._parts
            if met[child.content] > self._seen[child.content] or is_part or not child.content:
                copy = self._whole.snapshot.copy_of(state.element(child.node), state.snapshot)
                self._whole.element(self._holder).append(copy)
        self._seen |= met
        return len(new)


def _children(state: PageState, holder: int) -> list[_Child]:
    """Those that are shown, without a pager."""
    doc, nodes = state.doc, list(state.children(holder))
    ends = [*(doc.nodes[each].start for each in nodes[1:]), doc.nodes[holder].end]
    found = []
    for at, end in zip(nodes, ends, strict=False):
        node = doc.nodes[at]
        if not (node.hidden or is_pager(doc, at)):
            texts = [each.text for each in doc.text_nodes[node.start : end] if not each.hidden]
            links = [each.attributes.get("href") for each in doc.nodes[at : node.after]] if texts else []
            content = (*texts, *(each for each in links if each and not each.startswith("javascript:")))
            # The class of a whole record may be a stripe or a state. That of a part names it.
            name = stable_classes(node.attributes.get("class", ""))[:1] if len(texts) < _FEWEST_TEXTS else ()
            kind = len(state.element(at)) if node.tag == "tr" else name
            found.append(_Child(at, content, (node.tag, kind)))
    return found


def counterpart(doc: TextIndex, node: int, other: TextIndex) -> int | None:
    """The element that is shown in its place in another state of the page."""

    def path(index: TextIndex, at: int) -> Sequence[tuple[str, object, object, int]]:
        nodes = (index.nodes[each] for each in index.ancestors(at))
        return [
            (
                each.tag,
                each.attributes.get("id"),
                stable_classes(each.attributes.get("class", ""))[:1],
                each.nth,
            )
            for each in nodes
        ]

    own, likeness = path(doc, node), {}
    for at in other.by_tag.get(doc.nodes[node].tag, ()):
        theirs = [] if other.nodes[at].hidden else path(other, at)
        if [each[0] for each in theirs] == [each[0] for each in own] and theirs[0][2] == own[0][2]:
            steps = zip(own, theirs, strict=True)
            likeness[at] = sum(2 * (a[1:3] == b[1:3]) + (a[3] == b[3]) for a, b in steps)
    return max(likeness, key=likeness.__getitem__, default=None)
