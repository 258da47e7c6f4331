"""One reading for a site's like lists, decided from samples of their cards and kept between refreshes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Any, Self

from pydantic import TypeAdapter

from melva_core.analysis.groups.card_pattern import CardPattern
from melva_core.extract.corrections import digest
from melva_core.extract.lists.cards.read import CardPieces
from melva_core.extract.lists.columns.choose import Column, choose_columns, to_rows
from melva_core.extract.lists.columns.known_values import refind_columns, reunited, under_old_names
from melva_core.extract.lists.columns.other_design import match_columns
from melva_core.extract.lists.columns.seeded_parts import SeededPart
from melva_core.extract.lists.listing_address import listing_address
from melva_core.extract.own_matches import definition_of
from melva_core.extract.records import ListRecord, card_record
from melva_core.settings import OwnSettings

_PAGE_CARDS = 48
SITE_CARDS = 240
_LISTINGS = 48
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
class Seeding:
    """What seeds on its cards have said of a list. It outlasts those cards too."""

    seeds: tuple[tuple[str | None, str, str], ...]  # Each as page, relation and value.
    names: tuple[tuple[str, str], ...]  # Each column that they rename, with its new name.
    is_applied: bool = True  # The site's pages have been read since.
    parts: tuple[SeededPart, ...] = ()  # The columns that they cut out of others.


@dataclass(frozen=True)
class ListTemplate(_Stored):
    """How one kind of list is found and read."""

    name: str  # Lists of one name share a typed view. Each design of a listing has it.
    host: str  # An archive may hold many sites.
    pattern: CardPattern
    columns: tuple[Column, ...] = ()
    claim: Claim | None = None
    seeding: Seeding | None = None
    own: tuple[str, ...] = ()  # The definitions of a person's fields that have matched in its cards.
    is_main: bool = True  # Otherwise it is only known because the user has asked for it.
    records: tuple[ListRecord, ...] = ()  # Recent ones, by which its columns are found after a redesign.
    listings: tuple[str, ...] = field(default=(), compare=False)  # Some that have shown it, the latest first.

    @classmethod
    def new(cls, host: str, pattern: CardPattern, *, is_main: bool) -> Self:
        """Its name is mostly the one that the site's other pages give, which spares reading them again."""
        name = digest(f"{host} {pattern.tags} {pattern.name} {pattern.within} {is_main}", 8)
        return cls(name, host, pattern, is_main=is_main)

    @property
    def reading(self) -> str:
        """A digest that differs whenever the same cards could give other rows."""
        return digest(repr((self.name, self.columns, self.is_data, self.own, self.parts)), 12)

    @property
    def parts(self) -> tuple[SeededPart, ...]:
        return self.seeding.parts if self.seeding else ()

    @property
    def is_data(self) -> bool | None:
        """The user's word, if there is one."""
        return self.claim.data if self.claim else True if self.seeding else None

    @property
    def is_chosen(self) -> bool:
        """Whether it is the main list even where another looks more like it."""
        return self.is_main and self.seeding is not None and self.is_data is True

    def name_of(self, column: str) -> str:
        """The name that people see."""
        return dict(self.seeding.names).get(column, column) if self.seeding else column

    def pattern_on(self, url: str) -> CardPattern:
        """A listing that has shown it is in no doubt, or it could come and go with its cards' texts."""
        is_shown = self.pattern.doubtful and listing_address(url) in self.listings
        return replace(self.pattern, doubtful=False) if is_shown else self.pattern

    def covers(self, host: str, pattern: CardPattern) -> bool:
        return self.host == host and self.pattern.is_like(pattern)


@dataclass(frozen=True)
class ListSignature(_Stored):
    """How a page's list was read, with a sample of its cards."""

    template: ListTemplate  # Without records.
    cards: tuple[CardPieces, ...]
    claims: bool = False  # The template's claim was made of this very list.
    addresses: tuple[str, ...] = ()  # Of its page, and of the listing's first page if that led to it.

    @property
    def likeness(self) -> str:
        """Equal for lists of one pattern that have the same slots, with the same unvarying texts."""
        own = self.template
        texts: dict[str, str | None] = {}
        for piece in chain.from_iterable(self.cards):
            texts[piece.slot] = piece.text if texts.get(piece.slot, piece.text) == piece.text else None
        return digest(repr((own.host, own.pattern, own.own, sorted(texts.items()))), 12)

    def like_but_for_columns(self, templates: Sequence[ListTemplate]) -> ListTemplate | None:
        """The site's template of this list, unless it has another view, claim or field of one's own."""
        own = self.template
        site = next((each for each in templates if each.covers(own.host, own.pattern)), None)
        return (
            site if site and replace(site, columns=()).reading == replace(own, columns=()).reading else None
        )

    def is_read_as(self, templates: Sequence[ListTemplate]) -> bool:
        """Whether the site's template is its own, so that it is not overturned, whatever its cards."""
        site = self.like_but_for_columns(templates)
        return site is not None and site.columns == self.template.columns

    def is_overturned(self, templates: Sequence[ListTemplate]) -> bool:
        """Whether the site's template gives these cards other rows, or another view."""
        own = self.template.columns
        if (site := self.like_but_for_columns(templates)) is None:
            return True
        return site.columns != own and to_rows(self.cards, site.columns) != to_rows(self.cards, own)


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
    samples: dict[int, CardSample] = defaultdict(lambda: CardSample(SITE_CARDS))
    lone: dict[int, tuple[Column, ...]] = {}  # The columns of a new template that one page alone has.
    listings: dict[int, dict[str, None]] = defaultdict(dict)
    for signature in signatures:
        own = signature.template
        at = next((n for n, each in enumerate(templates) if each.covers(own.host, own.pattern)), None)
        if at is None:
            at = len(templates)
            is_taken = any(each.name == own.name for each in templates)
            name = digest(f"{own.name} {own.pattern!r}", 8) if is_taken else own.name
            templates.append(replace(own, name=name, columns=()))
            lone[at] = own.columns
        else:
            lone.pop(at, None)
        if signature.claims:
            templates[at] = replace(templates[at], claim=own.claim)
        if not set(own.own).issubset(templates[at].own):
            templates[at] = replace(templates[at], own=tuple(sorted({*templates[at].own, *own.own})))
        samples[at].add(signature.cards)
        listings[at] |= dict.fromkeys(map(listing_address, signature.addresses))
    for at, sample in sorted(samples.items()):
        shown_by = tuple(listings[at] | dict.fromkeys(templates[at].listings))[:_LISTINGS]
        template = replace(templates[at], listings=shown_by)
        if at >= len(known):
            template = _successor(template, sample.cards, known, templates[:at])
        columns = _with_shared_columns(template, templates).columns
        columns = (not columns and lone.get(at)) or choose_columns(sample.cards, columns)
        for other in (each for n, each in enumerate(known) if each.name == template.name and n != at):
            columns = reunited(sample.cards, columns, other.columns, other.records)
        records = tuple(map(card_record, to_rows(sample.cards, columns)))
        templates[at] = replace(template, columns=columns, records=records)
    return [_with_shared_columns(template, templates) for template in templates]


def in_force(
    templates: Iterable[ListTemplate], corrections: Collection[str], own: OwnSettings | None = None
) -> list[ListTemplate]:
    """The templates as a run applies them, without what is left of settings that have been withdrawn."""
    own = own or OwnSettings()
    definitions = set(map(definition_of, own.fields))
    return [
        replace(
            each,
            pattern=each.pattern
            if each.pattern.selector == own.cards
            else replace(each.pattern, selector=""),
            own=tuple(filter(definitions.__contains__, each.own)),
            claim=each.claim if each.claim and each.claim.source in corrections else None,
            seeding=each.seeding and replace(each.seeding, is_applied=True),
        )
        for each in templates
    ]


def new_patterns(templates: Sequence[ListTemplate], known: Sequence[ListTemplate]) -> list[ListTemplate]:
    """The templates that may find, or take away, a list on a page that was read with the `known` ones."""
    applied = (each for each in known if not each.seeding or each.seeding.is_applied)
    before = {(each.host, each.pattern, each.is_data, each.is_main) for each in applied}
    return [each for each in templates if (each.host, each.pattern, each.is_data, each.is_main) not in before]


def _successor(
    new: ListTemplate,
    cards: Sequence[CardPieces],
    known: Sequence[ListTemplate],
    decided: Sequence[ListTemplate],
) -> ListTemplate:
    """The new template, under the name and with the columns of another design of its list, if there is one.

    That is a `known` template whose records it has, or else one of the same listing whose columns match.
    """
    rivals = [each for each in reversed(decided) if _are_of_one_listing(each, new)]
    for find, olds in ((refind_columns, [*reversed(known), *rivals]), (match_columns, rivals)):
        for old in olds:
            if old.is_main == new.is_main and (columns := find(cards, old.columns, old.records)):
                claim = new.claim or old.claim
                return replace(new, name=old.name, columns=columns, claim=claim, seeding=old.seeding)
    return _in_place_of_chosen(new, cards, known) if new.pattern.selector else new


def _in_place_of_chosen(
    named: ListTemplate, cards: Sequence[CardPieces], known: Sequence[ListTemplate]
) -> ListTemplate:
    """The cards that a person has named take over the view of the list that Melva had chosen there."""
    mains = (each for each in reversed(known) if each.is_main and each.is_data is None)
    if not (old := next((each for each in mains if not set(each.listings).isdisjoint(named.listings)), None)):
        return named
    fresh, names = choose_columns(cards), {column.name: column for column in old.columns if column.name}
    same = {column.name: n for n, column in enumerate(fresh) if column.name and column.name in names}
    return replace(named, name=old.name, columns=under_old_names(fresh, names, same))


def _are_of_one_listing(one: ListTemplate, other: ListTemplate) -> bool:
    if not all(each.is_main and each.is_data is not False for each in (one, other)):
        return False
    if one.pattern.aside != other.pattern.aside:  # Suggestions may stand in for a listing that is empty.
        return False
    return one.pattern.agrees_on_prices(other.pattern) and not set(one.listings).isdisjoint(other.listings)


def _with_shared_columns(template: ListTemplate, templates: Sequence[ListTemplate]) -> ListTemplate:
    """With an empty column for each that only its other designs have, so that no new field gets its name."""
    columns, fields = list(template.columns), set(template.own)
    for other in (each for each in templates if each.name == template.name):
        fields.update(other.own)
        for column in other.columns:
            if column.name and all(column.name != own.name for own in columns):
                role = None if any(column.role == own.role for own in columns) else column.role
                columns.append(Column(column.name, (), column.repeated, role=role))
    return replace(template, columns=tuple(columns), own=tuple(sorted(fields)))
