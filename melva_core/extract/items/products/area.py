"""The part of a page around a product's heading, without what is there about other products."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import is_site_frame
from melva_core.analysis.teasers import looks_like_card
from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.extract.items.products.vocabulary import BUY, BUY_NAME, ELSEWHERE, ELSEWHERE_HEADINGS

_BEFORE, _AFTER = 20, 120  # Shown texts around the heading.
_LARGEST_CONTROL = 40  # In characters.
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")


class Area:
    """Texts are referred to by their positions in the text index."""

    def __init__(self, doc: TextIndex, heading: int) -> None:
        self.doc = doc
        self.heading = heading
        self._around_heading = set(doc.ancestors(heading))
        self._is_other: dict[int, bool] = {}
        node = doc.nodes[heading]
        self._name = doc.text(node.start, node.end)
        before = list(islice(self._seen(range(node.start - 1, -1, -1)), _BEFORE))
        after = list(islice(self._seen(range(node.end, len(doc.text_nodes))), _AFTER))
        self.distance = {at: steps for side in (before, after) for steps, at in enumerate(side)}
        self.near = [*reversed(before), *after]  # The shown texts, in the page's order.

    def _seen(self, positions: range) -> Iterator[int]:
        return (at for at in positions if not self.doc.text_nodes[at].hidden)

    def is_before_heading(self, text: int) -> bool:
        return text < self.doc.nodes[self.heading].start

    def branch(self, node: int) -> list[int]:
        """The element and its ancestors, upwards, as far as they do not hold the heading."""
        return [at for at in self.doc.ancestors(node) if at not in self._around_heading]

    def is_elsewhere(self, text: int) -> bool:
        """Whether a text belongs to another product's card, or to the frame of the site."""
        return self.is_outside(self.doc.text_nodes[text].node)

    def is_outside(self, node: int) -> bool:
        for at in self.branch(node):
            if at not in self._is_other:
                self._is_other[at] = self._is_frame(at) or self._is_aside(at) or self._is_card(at)
            if self._is_other[at]:
                return True
        return False

    @cached_property
    def has_buy_control(self) -> bool:
        doc = self.doc
        if not self.near:
            return False
        for tag in ("button", "input", "form", "a"):
            controls = doc.by_tag.get(tag, [])
            first, last = (
                bisect_left(controls, at, key=lambda each: doc.nodes[each].start)
                for at in (self.near[0], self.near[-1] + 2)
            )
            if any(self._buys(doc.nodes[at]) and not self.is_outside(at) for at in controls[first:last]):
                return True
        return False

    def _buys(self, control: Node) -> bool:
        get = control.attributes.get
        if "disabled" in control.attributes:
            return False
        if BUY_NAME.search(" ".join(get(name, "") for name in ("class", "id", "name", "action", "src"))):
            return True
        text = (
            self.doc.text(control.start, control.end) or get("alt") or get("aria-label") or get("value", "")
        )
        found = BUY.search(text) if len(text) <= _LARGEST_CONTROL else None
        # A link that says "Buy tickets" or "Buy on ..." leads to another page.
        return found is not None and (control.tag != "a" or len(found[0]) >= len(text) - 2)

    def _is_frame(self, at: int) -> bool:
        return is_site_frame(self.doc, at) or not ELSEWHERE.isdisjoint(names_of(self.doc.nodes[at]))

    def _is_aside(self, at: int) -> bool:
        """Whether it opens with a heading such as "Recently viewed", or comes right after one."""
        doc, node = self.doc, self.doc.nodes[at]
        return any(
            heading.tag in _HEADINGS
            and heading.parent == parent
            and doc.text_nodes[text].node != self.heading
            and ELSEWHERE_HEADINGS.search(doc.text_nodes[text].text)
            for text, parent in ((node.start - 1, node.parent), (node.start, at))
            if 0 <= text < len(doc.text_nodes) and (heading := doc.holder(text))
        )

    def _is_card(self, at: int) -> bool:
        """A panel that repeats the heading is about this product."""
        node = self.doc.nodes[at]
        texts = self.doc.text_nodes
        return looks_like_card(self.doc, at) and all(
            each.text != self._name for each in texts[node.start : node.end]
        )


@cached_per_page
def area_around(doc: TextIndex, heading: int | None) -> Area | None:
    return None if heading is None else Area(doc, heading)
