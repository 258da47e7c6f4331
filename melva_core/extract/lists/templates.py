"""One reading for a site's like lists, decided from samples of their cards and kept between refreshes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter

from melva_core.extract.lists.card_pattern import CardPattern
from melva_core.extract.lists.cards import CardPieces
from melva_core.extract.lists.columns import Column, choose_columns, refind_columns, to_row
from melva_core.extract.records import ListRecord, card_record
from melva_core.extract.tables.signatures import digest

_PAGE_CARDS = 48
_SITE_CARDS = 240
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class _Stored:
    def to_json(self) -> str:
        return _adapter(type(self)).dump_json(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored: Self = _adapter(cls).validate_json(text)
        return stored


@dataclass(frozen=True)
class Claim:
    """What the user has said of a list. It outlasts the cards that it was said of."""

    source: str  # The name of the correction.
    data: bool


@dataclass(frozen=True)
class ListTemplate(_Stored):
    """How one kind of list is found and read."""

    name: str  # Lists of one name share a typed view. It goes on after a redesign.
    host: str  # An archive may hold many sites.
    pattern: CardPattern
    columns: tuple[Column, ...] = ()
    claim: Claim | None = None
    is_main: bool = True  # Otherwise it is only known by a claim.
    records: tuple[ListRecord, ...] = ()  # Recent ones, by which its columns are found after a redesign.

    @classmethod
    def new(cls, host: str, pattern: CardPattern, *, is_main: bool) -> Self:
        return cls(digest(f"{host} {pattern!r}", 8), host, pattern, is_main=is_main)

    @property
    def reading(self) -> str:
        """A digest that differs whenever the same cards could give other rows."""
        return digest(repr((self.name, self.columns, self.claim and self.claim.data)), 12)

    def covers(self, host: str, pattern: CardPattern) -> bool:
        return self.host == host and self.pattern.is_like(pattern)


@dataclass(frozen=True)
class ListSignature(_Stored):
    """How a page's list was read, with a sample of its cards."""

    template: ListTemplate  # Without records.
    cards: tuple[CardPieces, ...]
    claims: bool = False  # The template's claim was made of this very list.


class CardSample:
    """The first cards, and each later one with a slot that is new, or that had only had one text."""

    def __init__(self, size: int = _PAGE_CARDS) -> None:
        self.cards: list[CardPieces] = []
        self._size = size
        self._texts: dict[str, set[str]] = defaultdict(set)

    def add(self, cards: Iterable[CardPieces]) -> Self:
        for card in cards:
            is_wanted = len(self.cards) < self._size
            for piece in card:
                if len(texts := self._texts[piece.slot]) < 2 and piece.text not in texts:
                    texts.add(piece.text)
                    is_wanted = True
            if is_wanted:
                self.cards.append(card)
        return self


def consensus(signatures: Iterable[ListSignature], known: Sequence[ListTemplate] = ()) -> list[ListTemplate]:
    """The site's templates. The `known` ones keep their names, and their columns keep theirs."""
    templates = list(known)
    samples: dict[int, CardSample] = defaultdict(lambda: CardSample(_SITE_CARDS))
    for signature in signatures:
        own = signature.template
        at = next((n for n, each in enumerate(templates) if each.covers(own.host, own.pattern)), None)
        if at is None:
            at = len(templates)
            templates.append(replace(own, columns=()))
        if signature.claims:
            templates[at] = replace(templates[at], claim=own.claim)
        samples[at].add(signature.cards)
    for at, sample in samples.items():
        template = templates[at] if at < len(known) else _successor(templates[at], sample.cards, known)
        columns = choose_columns(sample.cards, template.columns)
        records = tuple(card_record(to_row(card, columns)) for card in sample.cards)
        templates[at] = replace(template, columns=columns, records=records)
    return templates


def without_withdrawn(templates: Iterable[ListTemplate], sources: Iterable[str]) -> list[ListTemplate]:
    """The templates, with only the claims whose `sources` are still in force."""
    in_force = set(sources)
    return [replace(t, claim=None) if t.claim and t.claim.source not in in_force else t for t in templates]


def new_patterns(templates: Sequence[ListTemplate], known: Sequence[ListTemplate]) -> list[ListTemplate]:
    """The templates that may find, or take away, a list on a page that was read with the `known` ones."""
    before = {(each.host, each.pattern, each.claim) for each in known}
    return [each for each in templates if (each.host, each.pattern, each.claim) not in before]


def _successor(new: ListTemplate, cards: Sequence[CardPieces], known: Sequence[ListTemplate]) -> ListTemplate:
    """The new template, under the name and with the columns of a known one whose records it has."""
    for old in reversed(known):
        if old.is_main == new.is_main and (columns := refind_columns(cards, old.columns, old.records)):
            return replace(new, name=old.name, columns=columns, claim=new.claim or old.claim)
    return new
