"""Where a site's like lists keep their cards."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

Prices = Literal["none", "some", "all"]

LEAST_HELD = 0.7  # The share of a pattern's parts that a card must have.
# It looks ahead, so that a stray `class="` in a script hides no attribute. A snapshot escapes its quotes.
_CLASS = re.compile(r"""[cC][lL][aA][sS][sS](?=\s*=\s*\\?("[^"]*|'[^']*|[^\s>]{0,999}))""")
_GAP = re.compile(r"(?:\\[a-z]|[^a-zA-Z0-9])+")


def classes_in(html: str) -> str:
    """A text that holds every class of a page, found without parsing it."""
    return _spaced(" ".join(set(_CLASS.findall(html))))


def _spaced(names: str) -> str:
    """Their runs of letters and digits between spaces, so that `s` is found in `s_x1y2` and not in `sale`."""
    return f" {_GAP.sub(' ', names).strip()} "


_spaced_name = lru_cache(maxsize=2**12)(_spaced)


def _is_missing(name: str, classes: str) -> bool:
    """Letters beyond ASCII may be written as references, so such a name may be there."""
    return bool(name) and name.isascii() and _spaced_name(name) not in classes


@dataclass(frozen=True, slots=True)
class CardPattern:
    """It is stored as JSON, and finds a list again on a page that has a single card.

    It has no generated class names, ids or positions, so that it holds for all pages of a site.
    """

    tags: str  # Of the siblings that make up a card: `li`, or `dt dd`.
    name: str = ""  # The first class that all cards have.
    parts: str = ""  # What nearly all cards hold: `a>img li>a li>span span.price`.
    within: str = ""  # The cards' parent: `ul.products`.
    selector: str = ""  # By which a person has named the cards. It then says all.
    # How the list looked on the page that gave the pattern. Equal patterns may differ in these.
    prices: Prices = field(default="some", compare=False)  # How many cards show one.
    subheaded: bool = field(default=False, compare=False)  # It stood under a heading below the page's title.
    aside: bool = field(default=False, compare=False)  # It stood in what is named like a side bar.
    doubtful: bool = field(default=False, compare=False)  # Its few cards may as well be boxes of a layout.

    def is_like(self, other: "CardPattern") -> bool:
        """Whether both are of one kind of list, as on two pages or two categories of a site."""
        if self.selector or other.selector:
            return self.selector == other.selector
        if self.tags.split()[:1] != other.tags.split()[:1] or not self.agrees_on_prices(other):
            return False
        mine, theirs = set(self.parts.split()), set(other.parts.split())
        alike = len(mine & theirs) / len(mine | theirs) if mine or theirs else 1.0
        if self.name != other.name:
            return alike >= 0.8 and any("." in part for part in mine & theirs)
        return alike >= (0.5 if self.name and self.within == other.within else 0.6)

    def agrees_on_prices(self, other: "CardPattern") -> bool:
        return {self.prices, other.prices} != {"none", "all"}

    def may_match(self, classes: str) -> bool:
        """False only if a page with these `classes_in` it cannot have such a card."""
        needed = self.name or self.within.partition(".")[2]  # Cards with no class are known by their parent.
        if _is_missing(needed, classes):
            return False
        parts = self.parts.split()
        names = (part.partition(".")[2] for part in parts if ">" not in part)
        missing = sum(_is_missing(name, classes) for name in names)
        return len(parts) - missing >= LEAST_HELD * len(parts)
