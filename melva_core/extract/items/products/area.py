"""The part of a page around a product's heading, without what is there about other products."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import is_site_frame
from melva_core.document.text_index import Node, TextIndex
from melva_core.extract.items.products.vocabulary import BUY, BUY_NAME, ELSEWHERE, ELSEWHERE_HEADINGS
from melva_core.values.prices import mentions_money
from melva_core.values.words import words

_BEFORE, _AFTER = 20, 120  # Shown texts around the heading.
_LARGEST_CARD = 40  # In texts.
_LARGEST_CONTROL, _LONGEST_PRICE = 40, 70  # In characters.
_IMAGE = re.compile(r"\.(?:jpe?g|png|webp|gif)(?:\?|$)", re.I)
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
        """Whether it comes right after a heading such as "Recently viewed"."""
        doc, node = self.doc, self.doc.nodes[at]
        before = doc.text_nodes[node.start - 1] if node.start else None
        if before is None or before.node == self.heading or doc.nodes[before.node].tag not in _HEADINGS:
            return False
        return doc.nodes[before.node].parent == node.parent and bool(ELSEWHERE_HEADINGS.search(before.text))

    def _is_card(self, at: int) -> bool:
        """Whether it shows a name and more, and either links to that thing's page or is one of several."""
        node = self.doc.nodes[at]
        if node.end - node.start > _LARGEST_CARD:
            return False
        inner = list(self._within(at))
        links = [each for each in inner if _leads_away(each)]
        if _leads_away(node):
            return node.end - node.start > 1 and (not node.attributes.get("onclick")) and self._has_name(node)
        headings = [each for each in inner if each.tag in _HEADINGS and self._has_name(each)]
        named = [link for link in links if self._has_name(link)]
        texts = [each.text for each in self.doc.text_nodes[node.start : node.end]]
        is_priced = self._is_priced(node)
        leads_with_link = any(link.start <= node.start + 1 for link in named)
        if self._name in texts or not (leads_with_link or is_priced):
            return False  # A panel about this product.
        if any(link.start <= each.start < link.end for link in named for each in headings):
            return True
        is_entry = node.tag in ("li", "article", "tr") or node.attributes.get("itemtype", "").endswith(
            "/Product"
        )
        if is_entry and any(link.start == node.start and link.end < node.end for link in named):
            return True
        pictured = _pictured(links)
        if any(link.attributes["href"] in pictured for link in named):
            return True
        has_button = node.end - node.start > 2 and any(
            each.tag == "button" or (each.tag in ("a", "input") and self._buys(each)) for each in inner
        )
        return bool(named or headings or has_button or pictured) and self._has_twin(at, inner, is_priced)

    def _is_priced(self, node: Node) -> bool:
        texts = self.doc.text_nodes[node.start : min(node.end, node.start + _LARGEST_CARD)]
        return any(mentions_money(each.text) for each in texts if len(each.text) < _LONGEST_PRICE)

    def _has_name(self, node: Node) -> bool:
        return any(
            sum(map(str.isalpha, each.text)) > 2 for each in self.doc.text_nodes[node.start : node.end]
        )

    def _within(self, at: int) -> Iterator[Node]:
        nodes = self.doc.nodes
        for inner in range(at + 1, len(nodes)):
            if nodes[inner].parent < at:
                return
            yield nodes[inner]

    def _has_twin(self, at: int, inner: list[Node], is_priced: bool) -> bool:
        """Whether a neighbour is built as it is, and is no mere copy for a small screen."""
        nodes = self.doc.nodes
        node, earlier = nodes[at], at - 1
        while earlier > node.parent and nodes[earlier].parent != node.parent:
            earlier = nodes[earlier].parent
        own, text = set(map(_kind, inner)), self.doc.text(node.start, node.end)
        for other in (earlier, at + len(inner) + 1):
            if (
                other < len(nodes)
                and nodes[other].parent == node.parent
                and _kind(nodes[other]) == _kind(node)
                and (not is_priced or self._is_priced(nodes[other]))
                and self.doc.text(nodes[other].start, nodes[other].end) != text
            ):
                within = list(islice(self._within(other), 4 * len(inner)))
                theirs = set(map(_kind, within))
                # Badges and buttons make cards unlike, but each has a picture that leads to its own page.
                pictures = _pictured(inner), _pictured(within)
                is_alike = len(own & theirs) >= 0.6 * len(own | theirs)
                is_alike |= is_priced and all(pictures) and pictures[0].isdisjoint(pictures[1])
                if is_alike and other not in self._around_heading:
                    return True
        return False


def _pictured(nodes: list[Node]) -> set[str]:
    """The addresses of the links that have no text."""
    return {each.attributes["href"] for each in nodes if _leads_away(each) and each.start == each.end}


def _kind(node: Node) -> tuple[str, ...]:
    return node.tag, *words(node.attributes.get("class", ""))[:1]


def _leads_away(node: Node) -> bool:
    href = node.attributes.get("href", "")
    return (
        node.tag == "a"
        and bool(href)
        and not href.startswith(("#", "javascript:"))
        and not _IMAGE.search(href)
    )
