"""What stands around a list: its heading, the page's own subject, a pager."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from melva_core.analysis.groups.outline import HEADINGS, Card, Outline
from melva_core.analysis.regions import Region
from melva_core.document.opengraph import read_opengraph
from melva_core.values.prices import mentions_money

_ITEM_NAME = re.compile(
    r"(?:Product\w*|\w*Article|BlogPosting|Recipe|JobPosting|Movie|Book|Vehicle|Car)\.(?:name|headline|title)"
)
_OTHER_SUM = re.compile(r"(?:[^\W\d]+\W+){3}|^[^1-9]*0[^1-9]*$")
_OF = r"(?:[a-zà-ÿα-ωа-я]{1,3}|out of|/)"
_COUNT = re.compile(
    rf"(?<![\d.,])(?:(\d{{1,6}}) ?(?:[-–]|{_OF}) ?)?(\d{{1,6}}) {_OF} (\d{{1,6}}(?:[.,]\d{{3}})?)"
)
PROSE = 100  # Characters from which a text node is running text.
_LONGEST_PRICE = 28  # Bytes.
_MOST_STARS = 5
_NEAR = 12  # Text nodes.


class Surroundings:
    """Answers for the lists of one page."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._doc = outline.doc

    def lead(self, cards: Sequence[Card]) -> tuple[int, int]:
        """The range of text nodes between the page's title and the list."""
        start, title = self._doc.nodes[cards[0][0]].start, self.outline.title
        return (
            self._doc.nodes[title].end if title is not None and self._doc.nodes[title].end <= start else 0
        ), start

    def plain(self, start: int, end: int) -> int:
        """The characters of a range that are content, and no link."""
        return self._plain[1][end] - self._plain[1][start]

    def prose(self, start: int, end: int) -> int:
        """Those of them that are running text."""
        return self._prose[end] - self._prose[start]

    def has_own_price(self, cards: Sequence[Card]) -> bool:
        """Whether a price stands soon after the title and before the list, as that of a product does."""
        start, end = self.lead(cards)
        if not start:
            return False
        texts, lengths = self._doc.text_nodes, self._plain[0]
        near = (
            texts[at].text for at in range(start, min(end, start + 60)) if 0 < lengths[at] <= _LONGEST_PRICE
        )
        # Neither "Free post over £50" nor an empty basket's "£0.00".
        prices = sum(mentions_money(text) and not _OTHER_SUM.search(text) for text in near)
        return 0 < prices < 5

    def subheading(self, first: int, reach: int = 3) -> int | None:
        """The heading within a few text nodes above an element, unless that is the page's title."""
        nodes, place = self._doc.nodes, bisect_left(self._headings, first)
        if not place or (at := self._headings[place - 1]) == self.outline.title:
            return None
        is_near = (
            nodes[at].end <= nodes[first].start
            and self.outline.texts(nodes[at].end, nodes[first].start) <= reach
        )
        # The last heading of a carousel or side bar says nothing of what follows that.
        is_outside = self.outline.regions[at] > max(self.outline.regions[first], Region.COMMENTS)
        return at if is_near and not is_outside else None

    def has_sections(self, cards: Sequence[Card]) -> bool:
        """Whether a heading stands between two of the cards."""
        return any(
            bisect_left(self._headings, self.outline.last[before[-1]] + 1)
            < bisect_left(self._headings, after[0])
            for before, after in pairwise(cards)
        )

    def has_pager(self, cards: Sequence[Card]) -> bool:
        """Whether two consecutive numbers follow the list closely."""
        end = self._doc.nodes[cards[-1][-1]].end
        texts = [
            text.text
            for text in self._doc.text_nodes[end : end + 16]
            if len(text.text) > 1 or text.text.isdigit()
        ]
        numbers = [int(text) if text.isdecimal() and len(text) < 5 else -2 for text in texts]
        return any(after == before + 1 for before, after in pairwise(numbers))

    def is_counted(self, cards: Sequence[Card]) -> bool:
        """Whether a text close by gives the number of the cards, and then a greater total."""
        if len(cards) <= _MOST_STARS:  # "4 of 5" is a rating.
            return False
        start, end = self.outline.extent(cards[0])[0], self.outline.extent(cards[-1])[1]
        for first, last in ((max(start - _NEAR, 0), start), (end, end + _NEAR)):
            text = " ".join(each.text[:PROSE] for each in self._doc.text_nodes[first:last] if not each.hidden)
            for low, high, total in _COUNT.findall(text):
                if int(high) - int(low or 1) + 1 == len(cards) < int(re.sub(r"\D", "", total)):
                    return True
        return False

    @cached_property
    def declares_item(self) -> bool:
        """Whether the page's metadata describe one product, article or the like."""
        names = Counter(datum.path for datum in self._doc.data if _ITEM_NAME.fullmatch(datum.path))
        is_product = any(each.endswith(("product", "item")) for each in read_opengraph(self._doc).types)
        return is_product or 0 < max(names.values(), default=0) <= 2

    @cached_property
    def _headings(self) -> list[int]:
        outline = self.outline
        found = (at for tag in HEADINGS for at in self._doc.by_tag.get(tag, ()))
        return sorted(at for at in found if outline.size(*outline.extent((at,))))

    @cached_property
    def _plain(self) -> tuple[list[int], list[int]]:
        clickable, regions = self.outline.clickable, self.outline.regions
        lengths = [
            length if length and not clickable[text.node] and regions[text.node] <= Region.COMMENTS else 0
            for length, text in zip(self.outline.lengths, self._doc.text_nodes, strict=True)
        ]
        return lengths, [0, *accumulate(lengths)]

    @cached_property
    def _prose(self) -> list[int]:
        return [0, *accumulate(length if length >= PROSE else 0 for length in self._plain[0])]
