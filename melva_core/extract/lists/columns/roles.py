"""Finds the fields that are a card's title, link, image, price, date, author and the like."""

from collections.abc import Sequence
from math import inf
from statistics import fmean

from melva_core.extract.lists.cards.markup_names import word_set
from melva_core.extract.lists.columns.features import FieldFeatures, is_named_as_date, leads_to_person
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.scraps import is_part_of_day, is_said_again
from melva_core.scoring.scorer import Choice
from melva_core.scoring.shipped import scorer_of
from melva_core.values.date_mentions import hints_at_time, is_clock, mentions_day
from melva_core.values.fields import fields_named
from melva_core.values.lexicon import listed
from melva_core.values.price_roles import names_price
from melva_core.values.ratings import counts_votes, opens_with_mean
from melva_core.values.words import words

# The fields that have a scorer, with the kinds of value that each may have.
FITTED = {
    "title": ("text", "date"),
    "link": ("link",),
    "price": ("price",),
    "date": ("date", "text"),
    "author": ("text",),
    "text": ("text",),
    "review_count": ("text", "rating"),
    **dict.fromkeys(("category", "location"), ("text",)),
}
_NOT_IMAGES = word_set("icon badge flair flag emoji smilie rating swatch")
_SINGLE = word_set("title link price date text review_count")
_OF_FIGURES = word_set("review_count telephone isbn")
_OF_LETTERS = word_set("author brand company director genre publisher")  # A category may be a number.
_RARE = 0.1  # A field that a smaller share of the cards have is none of the usual ones.
_NO_PRICES = frozenset(listed("markup.no_price"))
_LENGTHS = {"title": (0, 400), "text": (15, inf)}  # Any other field is short.
_SURELY = 0.5


def says_title(label: str) -> bool:
    """Whether a label is one for a title, as "Name" and "Job title" are."""
    return any(word == "name" or "title" in fields_named(word) for word in words(label)[-1:])


def cannot_be(name: str, field: CardField) -> bool:
    """Whether its values rule out a usual field, whatever its markup says. `may_be` asks for more."""
    if name == "rating":
        return fmean(map(counts_votes, field.texts)) > 0.5
    if name == "review_count" and fmean(map(opens_with_mean, field.texts)) > 0.5:
        return True
    if name not in (*_OF_FIGURES, *_OF_LETTERS):
        return False
    is_needed = str.isdecimal if name in _OF_FIGURES else str.isalpha
    return field.kind in ("price", "date") or not any(any(map(is_needed, text)) for text in field.texts)


def may_be(name: str, field: CardField) -> bool:
    """Whether a field's values have the form that a usual field needs."""
    if field.kind not in FITTED.get(name, (name, "text")) or (field.column.repeated and name in _SINGLE):
        return False
    if name == "link":
        return not field.pieces[0].text.startswith(("mailto:", "tel:"))
    if name == "price":
        is_other = not _NO_PRICES.isdisjoint(field.words) and not names_price(field.words)
        return not is_other and 2 * sum(piece.aside for piece in field.pieces) <= len(field.pieces)
    if name == "date" and field.kind == "date":
        return not field.is_duration
    if name == "date":
        is_named = is_named_as_date(field) and all(
            hints_at_time(text) and not is_clock(text) for text in field.texts
        )
        return field.length < 60 and (is_named or all(map(mentions_day, field.texts)))
    if name in _OF_FIGURES:
        has_figures = fmean(any(map(str.isdecimal, text)) for text in field.texts) > 0.8
        return field.length < 60 and has_figures and not cannot_be(name, field)
    least, most = _LENGTHS.get(name, (0, 100))
    is_control = len(field.texts) == 1 and len(field.cells) > 2 and field.pieces[0].wording
    if is_control or not least < field.letters or field.length > most:
        return False
    return field.kind != "text" or any(character.isalpha() for text in field.texts for character in text)


class RoleScorer:
    """Chooses among the fields of one list."""

    def __init__(self, fields: Sequence[CardField], count: int) -> None:
        self._fields, self._count, self._features = fields, count, FieldFeatures(fields, count)

    def best(self, name: str, candidates: Sequence[CardField], *, surely: bool = False) -> CardField | None:
        """The candidate that plainly is that field, if any. Of equals, the first on the card."""
        if name == "link":  # Where the title has one, that is the card's.
            titles = [each.pieces[0].link for each in self._fields if each.column.role == "title"]
            links = (each for each in candidates if may_be(name, each) and each.variety >= 0.5)
            if own := next((each for each in links if not each.texts.isdisjoint(titles)), None):
                return own
            if not titles:  # A post's link is not that of its author.
                candidates = [each for each in candidates if not leads_to_person(each)]
        if name == "date":
            dated = [each for each in candidates if not each.pieces[0].wording and each.has_year]
            candidates = [
                each
                for each in candidates
                if each.has_year or not any(is_part_of_day(each, it) for it in dated)
                if not (each.pieces[0].wording and is_said_again(each, dated))
            ]
        if name in FITTED:
            choice = self.choice(name, candidates)
            author = choice and name == "title" and self.choice("author", [choice.candidate])
            if choice and author and author.probability > choice.probability:  # A post has only its author.
                return None
            return choice.candidate if choice and (not surely or choice.probability > _SURELY) else None
        fitting = [each for each in candidates if each.kind == name and not each.column.repeated]
        if name == "rating":
            fitting = [each for each in fitting if not cannot_be(name, each)]
            return max(fitting, key=lambda each: (each.has_figures, len(each.cells)), default=None)
        return max(filter(_is_picture, fitting), key=self._as_image, default=None)

    def choice(self, name: str, candidates: Sequence[CardField]) -> Choice[CardField] | None:
        fitting = (
            each for each in candidates if len(each.cells) >= _RARE * self._count and may_be(name, each)
        )
        describe = self._features.of if name == "title" else self._features.beside_title
        return scorer_of(f"lists.{name}").choose((each, describe(each)) for each in fitting)

    def _as_image(self, field: CardField) -> float:
        """The corpus has no labels for it. It is on most cards, differs, and is no portrait of an author."""
        is_portrait = any(word == "avatar" or "author" in fields_named(word) for word in field.slot.words(3))
        is_linked = bool(field.pieces[0].link)
        return len(field.cells) / self._count + field.variety + is_linked / 2 - is_portrait - field.place / 5


def _is_picture(field: CardField) -> bool:
    return field.words.isdisjoint(_NOT_IMAGES) and not len(field.texts) == 1 < len(field.pieces)
