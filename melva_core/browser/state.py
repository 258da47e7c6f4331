"""What a page in a tab shows at one moment, with the way back from its text index to its elements."""

from collections import Counter
from collections.abc import Iterator, Sequence

from melva_core.document.document import Document
from melva_core.document.snapshot import Snapshot
from melva_core.document.tree import Element

_POSITION = "data-melva-position"


class PageState:
    def __init__(self, snapshot: Snapshot, url: str) -> None:
        self.snapshot = snapshot
        self._elements = list(snapshot.root.iter())
        for position, element in enumerate(self._elements):
            element.set(_POSITION, str(position))
        self.document = Document(url, snapshot.root, snapshot)
        self.doc = self.document.text_index
        for element in self._elements:
            del element.attrib[_POSITION]
        self._positions = [int(node.attributes.pop(_POSITION)) for node in self.doc.nodes]

    def position(self, node: int | None) -> int | None:
        """Among the elements of the snapshot, by which the tab's scripts know it too."""
        return None if node is None else self._positions[node]

    def node_at(self, position: int) -> int:
        return self._positions.index(position)

    def element(self, node: int) -> Element:
        return self._elements[self._positions[node]]

    def shown(self, node: int = 0) -> list[int]:
        """The text nodes within an element that are seen."""
        own = self.doc.nodes[node]
        return [at for at in range(own.start, own.end) if not self.doc.text_nodes[at].hidden]

    def not_in(self, other: "PageState") -> list[int]:
        """The text nodes that are seen here, and nowhere there."""
        theirs = {other.doc.text_nodes[at].text for at in other.shown()}
        return [at for at in self.shown() if self.doc.text_nodes[at].text not in theirs]

    def children(self, node: int) -> Iterator[int]:
        at, nodes = node + 1, self.doc.nodes
        while at < nodes[node].after:
            yield at
            at = nodes[at].after

    def holder_of(self, texts: Sequence[int]) -> int:
        """The lowest element that holds two thirds of these text nodes: their list, if they are records'."""
        held = Counter(each for at in texts for each in self.doc.ancestors(self.doc.text_nodes[at].node))
        return max(node for node, count in held.items() if 3 * count >= 2 * len(texts))
