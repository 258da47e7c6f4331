"""A page reduced to what finding lists needs: how much text each element holds, and what it is made of."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, compress

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.regions import Region, announced, announced_by
from melva_core.analysis.title import find_title
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import stays_on_page

Card = tuple[int, ...]  # The sibling elements that make up one record, as positions in the text index.

# A set of parts, as bits. A part is a tag within a tag, `li>a`, or a tag with its class, `span.price`.
MarkupShape = int

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# These count although they hold no text: they may be or hold a picture or a link, or part two records.
_WORDLESS = frozenset({"img", "a", "picture", "figure", "div", "td", "br", "hr"})
_CLICKABLE = frozenset({"a", "button", "label", "legend"})
_BITS = 4096  # Further parts share a bit, so that comparing shapes takes constant time.


def likeness(one: MarkupShape, other: MarkupShape) -> float:
    """The share of their parts that both have."""
    return (one & other).bit_count() / (one | other).bit_count() if one != other else 1.0


class Outline:
    """Lists by position in the text index. They cover the `shown` elements."""

    def __init__(self, doc: TextIndex) -> None:
        self.doc = doc
        count = len(doc.nodes)
        self.shown: list[int] = []  # Visible elements outside the frame that hold text, and images and links.
        self.following = [0] * count  # Its next sibling, or 0.
        self.classes: list[tuple[str, ...]] = [()] * count
        self.regions = [Region.FRAME] * count
        self.shapes: list[MarkupShape] = [0] * count  # The parts below an element.
        self.own_parts: list[MarkupShape] = [0] * count
        self.clickable = [False] * count  # It is, or stands in, a link, a button or a control's label.
        self.last = list(range(count))  # Its last descendant.
        self.links: list[int] = []  # Those that lead to another page.
        self.hrefs: list[str] = []  # Their addresses.
        self.parts: dict[str, MarkupShape] = {}
        self.title = find_title(doc)
        self._read_elements()
        self._read_texts()
        self.images = self.shape_named(name for name in self.parts if name.endswith(">img"))

    def size(self, start: int, end: int) -> int:
        """The visible characters in a range of text nodes."""
        return self._sizes[end] - self._sizes[start]

    def texts(self, start: int, end: int) -> int:
        """The number of visible text nodes in a range."""
        return self._counts[end] - self._counts[start]

    def extent(self, card: Card) -> tuple[int, int]:
        """The range of a card's text nodes."""
        return self.doc.nodes[card[0]].start, self.doc.nodes[card[-1]].end

    @cached_property
    def preceding(self) -> list[int]:
        """Each element's previous sibling, or 0."""
        found = [0] * len(self.following)
        for at in self.shown:
            found[self.following[at]] = at
        return found

    def is_picture(self, at: int) -> bool:
        """Whether it is or holds an image, and no text."""
        node = self.doc.nodes[at]
        return node.start == node.end and bool((self.shapes[at] | self.own_parts[at]) & self.images)

    def first_text(self, start: int) -> int:
        """The first visible text node from here on, or the number of all text nodes."""
        return bisect_right(self._counts, self._counts[start]) - 1

    def visible(self, start: int, end: int, most: int) -> list[str]:
        """The first visible texts of a range."""
        first = self._counts[start]
        return self._visible[first : min(first + most, self._counts[end])]

    def children(self, parent: int) -> list[int]:
        found = []
        place = bisect_right(self.shown, parent)
        at = self.shown[place] if self.last[parent] > parent else 0
        while at:
            found.append(at)
            at = self.following[at]
        return found

    def shape_of(self, card: Card) -> MarkupShape:
        shape = self.shapes[card[0]]
        for at in card[1:]:
            shape |= self.shapes[at] | self.own_parts[at]
        return shape

    def names_of(self, shape: MarkupShape) -> list[str]:
        return sorted(name for name, bit in self.parts.items() if bit & shape)

    def shape_named(self, names: Iterable[str]) -> MarkupShape:
        return sum({self.parts.get(name, 0) for name in names})

    def _read_elements(self) -> None:
        nodes, regions, clickable, own_parts = self.doc.nodes, self.regions, self.clickable, self.own_parts
        # What holds the title or the `main` element is the page itself, whatever it is called.
        centres = [*self.doc.by_tag.get("main", ())[:1], *([] if self.title is None else [self.title])]
        spine = {each for at in centres for each in self.doc.ancestors(at)}
        nearly_all = 0.9 * len(self.doc.text_nodes)
        known: dict[tuple[str, str, str], tuple[tuple[str, ...], Region, MarkupShape]] = {}
        frame, content = Region.FRAME, Region.CONTENT
        regions[0] = content
        for at, node in enumerate(nodes):
            parent, tag = node.parent, node.tag
            above = regions[parent]
            if above is frame or node.hidden or not at or (node.start == node.end and tag not in _WORDLESS):
                continue
            attributes = node.attributes
            key = (nodes[parent].tag, tag, attributes.get("class", ""))
            classes, region, parts = known.get(key) or known.setdefault(key, self._read_markup(*key))
            if "id" in attributes or "role" in attributes:
                region = announced_by(node).region
            if region and (at in spine or (node.end - node.start > nearly_all and region is not frame)):
                region = content
            if region is frame:
                continue
            regions[at] = region if region > above else above
            self.classes[at], own_parts[at], clickable[at] = classes, parts, clickable[parent]
            if tag in _CLICKABLE:
                href = attributes.get("href", "#")
                clickable[at] |= tag != "a" or "href" in attributes
                if not (stays_on_page(href) or href.startswith(("mailto:", "tel:"))):
                    self.links.append(at)
                    self.hrefs.append(href)
            self.shown.append(at)
        shapes, last, following, first_child = self.shapes, self.last, self.following, [0] * len(nodes)
        for at in reversed(self.shown):
            parent = nodes[at].parent
            shapes[parent] |= shapes[at] | own_parts[at]
            following[at], first_child[parent] = first_child[parent], at
            if not following[at]:
                last[parent] = last[at]

    def _read_markup(
        self, parent: str, tag: str, attribute: str
    ) -> tuple[tuple[str, ...], Region, MarkupShape]:
        classes = stable_classes(attribute)
        region = announced(tag, "", attribute, "").region
        if tag in ("br", "hr"):
            return classes, region, 0
        nested = self._part(f"{parent}>{tag}")
        return classes, region, nested | self._part(f"{tag}.{classes[0]}") if classes else nested

    def _part(self, name: str) -> MarkupShape:
        return self.parts.get(name) or self.parts.setdefault(name, 1 << len(self.parts) % _BITS)

    def _read_texts(self) -> None:
        regions, frame = self.regions, Region.FRAME
        # By its bytes, an ideograph counts as three letters, which is about what it says.
        self.lengths = [
            0 if text.hidden or regions[text.node] is frame else len(text.text.encode(errors="replace"))
            for text in self.doc.text_nodes
        ]
        self._visible = [text.text for text in compress(self.doc.text_nodes, self.lengths)]
        self._sizes = [0, *accumulate(self.lengths)]
        self._counts = [0, *accumulate(map(bool, self.lengths))]


def elements_of(doc: TextIndex, card: Card) -> range:
    """The card's elements, with all those within them."""
    return range(card[0], doc.nodes[card[-1]].after)
