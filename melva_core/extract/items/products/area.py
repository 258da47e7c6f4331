"""The part of a page around a product's heading, without what is there about other products."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from melva_core.document.text import words
from melva_core.document.text_index import Node, TextIndex
from melva_core.extract.items.products.vocabulary import BUY, BUY_NAME, ELSEWHERE

_BEFORE, _AFTER = 20, 120  # Shown texts around the heading.
_LARGEST_CARD = 40  # In texts.
_LARGEST_CONTROL = 40  # In characters.
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")


def names_of(node: Node) -> tuple[str, ...]:
    """The words by which the markup names an element."""
    get = node.attributes.get
    return words(f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid', '')}")


class Area:
    """Texts are referred to by their positions in the text index."""

    def __init__(self, doc: TextIndex, heading: int) -> None:
        self.doc = doc
        self.heading = heading
        self._around_heading = set(doc.ancestors(heading))
        self._is_other: dict[int, bool] = {}
        node = doc.nodes[heading]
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
                self._is_other[at] = self._is_frame(at) or self._is_card(at)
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
        if BUY_NAME.search(" ".join(get(name, "") for name in ("class", "id", "name", "action"))):
            return True
        text = get("value", "") if control.tag == "input" else self.doc.text(control.start, control.end)
        found = BUY.search(text) if len(text) <= _LARGEST_CONTROL else None
        # A link that says "Buy tickets" or "Buy on ..." leads to another page.
        return found is not None and (control.tag != "a" or len(found[0]) >= len(text) - 2)

    def _is_frame(self, at: int) -> bool:
        node = self.doc.nodes[at]
        if node.tag == "header":
            return self.doc.tags(at).isdisjoint(("main", "article", "section"))
        if node.tag == "footer":
            return self.doc.tags(at).isdisjoint(("article", "section", "form"))
        return node.tag == "nav" or not ELSEWHERE.isdisjoint(names_of(node))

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
        if any(link.start <= each.start < link.end for link in named for each in headings):
            return True
        pictured = {link.attributes["href"] for link in links if link.start == link.end}
        if any(link.attributes["href"] in pictured for link in named):
            return True
        return bool(named or headings) and self._has_twin(at, inner)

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

    def _has_twin(self, at: int, inner: list[Node]) -> bool:
        """Whether the element before or after it is built as it is."""
        nodes = self.doc.nodes
        node, earlier = nodes[at], at - 1
        while earlier > node.parent and nodes[earlier].parent != node.parent:
            earlier = nodes[earlier].parent
        own = set(map(_kind, inner))
        for other in (earlier, at + len(inner) + 1):
            if (
                other < len(nodes)
                and nodes[other].parent == node.parent
                and _kind(nodes[other]) == _kind(node)
            ):
                theirs = set(map(_kind, islice(self._within(other), 4 * len(inner))))
                if other not in self._around_heading and len(own & theirs) >= 0.6 * len(own | theirs):
                    return True
        return False


def _kind(node: Node) -> tuple[str, ...]:
    return node.tag, *words(node.attributes.get("class", ""))[:1]


def _leads_away(node: Node) -> bool:
    href = node.attributes.get("href", "")
    return node.tag == "a" and bool(href) and not href.startswith(("#", "javascript:"))
