"""Finds the fields that plainly are a card's title, link, image, price, date or rating."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from melva_core.extract.lists.cards.markup_names import word_set
from melva_core.extract.lists.cards.slots import HEADINGS
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.rows import ColumnRole
from melva_core.values.price_roles import role_named
from melva_core.values.words import words

_TITLES = word_set("title headline heading subject titel titre titulo titolo")
_NAMES = _TITLES | {"name"}
_PEOPLE = word_set("author user username member poster byline avatar profile creator")
_NOT_TITLES = _PEOPLE | word_set("""
    brand vendor company category subtitle sub kicker badge tag tags description summary excerpt location
    seller message comment
""")
_NOT_PRICES = word_set("salary pay compensation stipend wage budget revenue funding tax discount")
_NOT_DATES = word_set("joined join registered last edited modified expires deadline delivery")
_NOT_IMAGES = word_set("icon badge flair flag emoji smilie rating swatch")
_LARGE = re.compile(r"text-(?:lg|xl)|font-(?:semi)?bold|fw-bold")
_SIDE_PAGE = re.compile(r"\w+://[^/]+/(?:author|user|profile|member|company|brand|tag|categor)[\w-]*/")
_PLAINLY = 2.0  # The score from which a field has a role.
_SURELY = {"title": 3.5, "image": _PLAINLY}  # A heading that links to a page of its own has 3.5.


def is_marked_as_title(field: CardField) -> bool:
    """Whether it is a heading or a link, or has the name or the size of a title."""
    slot = field.slot
    return (
        not HEADINGS.isdisjoint(slot.tags)
        or any(piece.link for piece in field.pieces)
        or bool(slot.words(1) & _NAMES)
        or any(_LARGE.fullmatch(name) for name in slot.steps[0].names)
    )


def says_title(label: str) -> bool:
    """Whether a label is one for a title, as "Name" and "Job title" are."""
    return not _NAMES.isdisjoint(words(label)[-1:])


class RoleScorer:
    """Scores fields for each role. The title is to be found before the link."""

    def __init__(self, fields: Sequence[CardField], count: int) -> None:
        self._fields, self._count = fields, count
        self._links: Counter[tuple[int, str]] = Counter(
            (n, cell[0].text) for field in fields if field.kind == "link" for n, cell in field.cells.items()
        )
        self._scores: dict[ColumnRole, Callable[[CardField], float]] = {
            "title": self._title,
            "link": self._link,
            "image": self._image,
            "price": self._price,
            "date": self._date,
            "rating": self._rating,
        }

    def best(
        self, role: ColumnRole, candidates: Sequence[CardField], *, surely: bool = False
    ) -> CardField | None:
        """The candidate that plainly has the role, if any. Of equals, the first on the card."""
        kinds = ("text", "date") if role == "title" else (role,)
        scored = [
            (self._scores[role](field) - 0.02 * n, field)
            for n, field in enumerate(
                each for each in candidates if each.kind in kinds and not each.column.repeated
            )
        ]
        score, field = max(scored, key=lambda each: each[0], default=(0.0, None))
        return field if score >= (_SURELY.get(role, 2 * _PLAINLY) if surely else _PLAINLY) else None

    def _share(self, field: CardField) -> float:
        return len(field.cells) / self._count

    def _title(self, field: CardField) -> float:
        slot, pieces = field.slot, field.pieces
        lettered = fmean(any(map(str.isalpha, piece.text)) for piece in pieces[:20])
        if lettered < 0.5 or field.length > 300 or (len(field.texts) == 1 and len(pieces) > 1):
            return 0.0
        linked = [(n, cell[0].link) for n, cell in field.cells.items() if cell[0].link]
        own_pages = len({link for _, link in linked}) / len(field.cells)
        near, own = slot.words(2) | field.words, field.words
        clues = (
            (2.0, not HEADINGS.isdisjoint(slot.tags)),
            (1.0, bool(near & _NAMES)),
            (0.5, bool(own & _NAMES)),
            (0.5, bool(own & _TITLES)),
            (1.0, any(_LARGE.fullmatch(name) for name in slot.steps[0].names)),
            (0.5, slot.attribute == "alt"),
            (1.2, self._leads(field)),
            (1.0, self._is_only_text(field)),
            (1.5, own_pages**3),
            (0.5, any(self._links[n, link or ""] > 1 for n, link in linked)),
            (1.6, min(field.letters / 40, 1)),
            (-1.0, field.length > 140),
            (-1.0, bool(linked) and all(_SIDE_PAGE.match(link or "") for _, link in linked)),
            (-1.0, field.column.whole and not linked),
            (-2.5, bool(own & _NOT_TITLES)),
            (-2.0, bool(near & _PEOPLE)),
            (-2.0, field.kind == "date"),
            (-1.0, pieces[0].wording and slot.attribute != "alt"),
            (-0.5, bool(slot.label) and not own & _NAMES),
        )
        score = sum(weight * clue for weight, clue in clues)
        return score * self._share(field) * min(1.0, 0.3 + field.variety)

    def _leads(self, field: CardField) -> bool:
        """Whether it is the first text that nearly every card has, and that differs among them."""
        usual = (
            each
            for each in self._fields
            if each.kind == "text" and self._share(each) > 0.8 and each.variety > 0.9 and each.letters > 5
        )
        return next(usual, None) is field

    def _is_only_text(self, field: CardField) -> bool:
        """Whether the cards have a price, and no other words that differ among them."""
        others = [each for each in self._fields if each is not field]
        has_price = any(each.kind == "price" for each in others)
        return has_price and not any(each.kind == "text" and each.variety > 0.5 for each in others)

    def _link(self, field: CardField) -> float:
        title = next((each for each in self._fields if each.column.role == "title"), None)
        titled = title.cells if title else {}
        agreement = fmean(
            n in titled and titled[n][0].link == cell[0].text for n, cell in field.cells.items()
        )
        if field.variety < (0.5 if agreement > 0.5 else 0.9):
            return 0.0
        if agreement <= 0.5 and (field.slot.words(2) & _PEOPLE or field.is_needless_link(self._fields)):
            return 0.0
        echoes = fmean(self._links[n, cell[0].text] > 1 for n, cell in field.cells.items())
        return (3 + 4 * agreement + echoes) * self._share(field)

    def _image(self, field: CardField) -> float:
        if field.words & _NOT_IMAGES or (len(field.texts) == 1 and len(field.pieces) > 1):
            return 0.0
        linked = fmean(self._links[n, cell[0].link or ""] > 1 for n, cell in field.cells.items())
        return (
            2 + self._share(field) + field.variety + 0.5 * linked - 0.8 * bool(field.slot.words(2) & _PEOPLE)
        )

    def _price(self, field: CardField) -> float:
        asides = fmean(piece.aside for piece in field.pieces)
        if asides > 0.5 or (field.words & _NOT_PRICES and "price" not in field.words):
            return 0.0
        return (
            2.5
            + 2 * self._share(field)
            + 0.5 * ("price" in field.slot.words(3) | field.words)
            - 0.4 * field.pieces[0].wording
            + 0.3 * (role_named(field.words) == "current")
        )

    def _date(self, field: CardField) -> float:
        return (
            2.5
            + self._share(field)
            + 0.3 * field.variety
            - 1.5 * bool(field.words & _NOT_DATES)
            - 0.5 * bool(field.slot.label)
        )

    def _rating(self, field: CardField) -> float:
        return 2.5 + self._share(field) + any(map(str.isdecimal, field.pieces[0].text))
