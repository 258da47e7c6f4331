"""One card's elements with their places, and its text in runs that a reader takes as one."""

from collections.abc import Iterator
from dataclasses import dataclass

from melva_core.analysis.groups.find import Card
from melva_core.document.text_index import TextIndex, TextNode
from melva_core.errors import PageError
from melva_core.extract.lists.cards.slots import HEADINGS, TOP, Place, place_within
from melva_core.limits import MAX_CARD_ELEMENTS
from melva_core.values.date_mentions import is_bare_date, is_clock
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import names_cents, names_price
from melva_core.values.prices import is_bare_price, is_price_part, joined_price
from melva_core.values.words import COLONS, words

_DIVIDERS = frozenset("|·•")
_DRAWING = frozenset({"path", "use", "g", "circle", "rect", "polygon", "line", "br", "source"})
_MOST_DATE_PARTS = 5
_MOST_PRICE_PARTS = 5


@dataclass(slots=True)
class TextRun:
    """Text nodes that make one value."""

    owner: int  # The element that holds them, formatting aside.
    start: int
    end: int
    text: str
    struck: bool = False
    closed: bool = False  # Nothing more may join it.


class CardTree:
    """The elements of a card, in the order of the page."""

    def __init__(self, doc: TextIndex, card: Card) -> None:
        self.doc, self.card = doc, card
        self.places: dict[int, Place] = {}
        self.anchors: dict[int, int] = {}  # The link that each element stands in.
        self.unseen: set[int] = set()  # Hidden within the card. What is struck out is still seen.
        self._namesakes: dict[tuple[int, str], int] = {}  # The number of an element's children with a tag.
        for root in card:
            self._add(root)
        self.texts = [
            at
            for root in card
            for at in range(doc.nodes[root].start, self._end(root))
            if self._is_seen(doc.text_nodes[at])
        ]
        # The elements that have words of their own, beside those of their children.
        self.worded = {
            each.node
            for each in map(doc.text_nodes.__getitem__, self.texts)
            if any(map(str.isalnum, each.text))
        }

    def _add(self, root: int) -> None:
        nodes, places, anchors = self.doc.nodes, self.places, self.anchors
        top = nodes[root]
        # A card's own classes tell its state, and those of one of several siblings its field.
        places[root] = place_within(TOP, top) if len(self.card) > 1 else TOP
        places.setdefault(top.parent, TOP)
        if top.tag == "a":
            anchors[root] = root
        for at in range(root + 1, len(nodes)):
            node = nodes[at]
            if (parent := node.parent) < root:
                break
            if len(places) > MAX_CARD_ELEMENTS:
                raise PageError(f"a card of a list has more than {MAX_CARD_ELEMENTS:,} elements")
            outer = places[parent]
            self._namesakes[parent, node.tag] = node.nth
            places[at] = outer if node.tag in _DRAWING else place_within(outer, node)
            if node.tag == "a":
                anchors[at] = at
            elif parent in anchors:
                anchors[at] = anchors[parent]
            if parent in self.unseen or (node.style.hidden and not node.style.struck):
                self.unseen.add(at)

    def _end(self, root: int) -> int:
        """Where the root's text ends. Bare text between a card's siblings belongs to the card."""
        following = self.card.index(root) + 1
        end = self.doc.nodes[root].end
        while following < len(self.card) and end < self.doc.nodes[self.card[following]].start:
            if self.doc.text_nodes[end].node != self.doc.nodes[root].parent:
                break
            end += 1
        return end

    def _is_seen(self, text: TextNode) -> bool:
        if not text.hidden:
            return True
        if text.node in self.unseen:
            return False
        style, top = self.doc.nodes[text.node].style, self.doc.nodes[self.card[0]]
        return self.is_struck(text.node) or (top.hidden and not style.wordless)

    def lineage(self, at: int) -> Iterator[int]:
        """The element and its ancestors within the card, upwards."""
        while at >= self.card[0]:
            yield at
            at = self.doc.nodes[at].parent

    def position(self, at: int) -> str:
        """Where an element and its parent stand, and among how many. Equal ones have no sibling missing."""
        return f"{self._rank(self.doc.nodes[at].parent)}.{self._rank(at)}"

    def _rank(self, at: int) -> str:
        node = self.doc.nodes[at]
        if at in self.card:
            return f"{self.card.index(at)}/{len(self.card)}"
        return f"{node.nth}/{self._namesakes[node.parent, node.tag]}" if at > self.card[0] else ""

    def is_struck(self, at: int) -> bool:
        return any(self.doc.nodes[each].style.struck for each in self.lineage(at))

    def runs(self) -> list[TextRun]:
        found: list[TextRun] = []
        text_nodes, n = self.doc.text_nodes, 0
        while n < len(self.texts):
            at = self.texts[n]
            text = text_nodes[at]
            struck = bool(text.hidden) and self.is_struck(text.node)
            if len(text.text) < 16 and (split := self._date_at(n) or self._price_at(n, struck)):
                found.append(split)
                while n < len(self.texts) and self.texts[n] < split.end:
                    n += 1
                continue
            owner = self._owner(text.node)
            if text.text in _DIVIDERS and text.node not in self.worded:
                if found:
                    found[-1].closed = True
            elif found and found[-1].struck == struck and self._continues(found[-1], owner, text):
                found[-1].text += _joint(text) + text.text
                found[-1].end = at + 1
            elif found and not struck and (pair := self._counted(found[-1], at)) is not None:
                found[-1] = TextRun(
                    pair, found[-1].start, at + 1, f"{found[-1].text} {text.text}", closed=True
                )
            else:
                found.append(TextRun(owner, at, at + 1, text.text, struck))
            n += 1
        return found

    def _counted(self, figure: TextRun, at: int) -> int | None:
        """The element that holds just a figure and the word that it counts, as `3` and `beds`."""
        word = self.doc.text_nodes[at].text
        if not (
            word.islower() and word.rstrip("²³").isalpha() and figure.end == at and is_figure(figure.text)
        ):
            return None
        pair = self.doc.around(figure.owner, at)
        node = self.doc.nodes[pair]
        return (
            pair
            if (node.start, node.end) == (figure.start, at + 1) and pair > self.card[0] and node.tag != "tr"
            else None
        )

    def _owner(self, at: int) -> int:
        nodes = self.doc.nodes
        while at > self.card[0] and at not in self.card:
            node = nodes[at]
            is_bare = node.tag == "span" and self.places[at].names == self.places[node.parent].names
            if not (
                self.places[at].formatting
                or (is_bare and not self.places[at].spoken and self._is_in_phrase(at))
            ):
                break
            at = node.parent
        return at

    def _is_in_phrase(self, at: int) -> bool:
        """Whether an element is some words of a link's or a heading's text."""
        parent = self.doc.nodes[at].parent
        return parent in self.worded and (parent in self.anchors or self.doc.nodes[parent].tag in HEADINGS)

    def _continues(self, run: TextRun, owner: int, text: TextNode) -> bool:
        nodes = self.doc.nodes
        if run.closed or run.owner != owner:
            return False
        if nodes[owner].tag in HEADINGS or (nodes[owner].tag == "a" and owner not in self.card):
            return True
        if text.starts_line:
            return False
        last, holder = self.doc.text_nodes[run.end - 1].node, nodes[text.node]
        # Formatting within formatting, as in `<b>Area (km<sup>2</sup>):</b>`.
        if owner not in (last, text.node) and (holder.start < run.end or nodes[last].end > run.end):
            return True
        if text.node != owner and text.text.endswith(COLONS):
            return False
        return owner in (last, text.node) or nodes[last].tag == nodes[text.node].tag or owner in self.worded

    def _date_at(self, n: int) -> TextRun | None:
        """The date that starts at the nth text, if an element holds just its parts, as on a calendar."""
        first, nodes = self.texts[n], self.doc.nodes
        owner = nodes[self.doc.text_nodes[first].node].parent
        start, end = nodes[owner].start, nodes[owner].end
        if start != first or not 1 < end - start <= _MOST_DATE_PARTS or owner <= self.card[0]:
            return None
        if end - start > 2 and is_clock(self.doc.text_nodes[end - 1].text):
            end -= 1  # The time is a field by itself.
        spaced = " ".join(each.text for each in self.doc.text_nodes[start:end] if not each.hidden)
        return TextRun(self._owner(owner), start, end, spaced, closed=True) if is_bare_date(spaced) else None

    def _price_at(self, n: int, struck: bool) -> TextRun | None:
        """The price that starts at the nth text, if it is split over several or is set apart by `ins`."""
        text_nodes, parts = self.doc.text_nodes, list[tuple[str, str]]()
        for at in self.texts[n : n + _MOST_PRICE_PARTS]:
            text = text_nodes[at]
            if not is_price_part(text.text) or struck != (bool(text.hidden) and self.is_struck(text.node)):
                break
            parts.append((_joint(text), text.text))
        first = self.texts[n]
        for count in range(len(parts), 1, -1):
            last = self.texts[n + count - 1]
            owner = self.doc.around(text_nodes[first].node, last)
            is_all = (self.doc.nodes[owner].start, self.doc.nodes[owner].end) == (first, last + 1)
            # A whole price takes in no neighbour, such as a count of reviews, unless they are alone together.
            is_tight = not any(text_nodes[at].starts_line for at in range(first + 1, last + 1)) and not (
                is_bare_price(parts[0][1]) and parts[1][0] == " "
            )
            if not (is_all or is_tight) or owner not in self.places:
                continue
            names = words(self.places[text_nodes[last].node].names)
            has_cents = names_cents(names) and names_price((*names, *words(self.places[owner].names)))
            if price := joined_price(parts[:count], ends_in_cents=has_cents):
                return TextRun(self._owner(owner), first, last + 1, price, struck, closed=True)
        return None


def _joint(text: TextNode) -> str:
    return text.joint or " " * text.spaced
