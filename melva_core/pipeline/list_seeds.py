"""Seeds on a listing: they choose its list and name its columns, and then stand for all its cards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from melva_core.analysis.groups.find import Card, Group, groups_around
from melva_core.analysis.groups.outline import elements_of
from melva_core.analysis.spans import ELEMENT, Span, xpath_of
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import is_web
from melva_core.errors import PageError, Problem
from melva_core.extract.lists.cards.read import CardPieces, read_cards
from melva_core.extract.lists.columns.choose import Column, choose_columns, to_rows
from melva_core.extract.lists.columns.known_values import SeedValue, name_columns
from melva_core.extract.lists.columns.seeded_parts import SeededPart, learn_part
from melva_core.extract.lists.stages import host_of, known_groups, read_lists
from melva_core.extract.lists.templates import CardSample, ListTemplate, Seeding
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.induction.seed_rules import seed_notice
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.sampling import sample_pages, values_on
from melva_core.extract.triples.seeds_file import page_key
from melva_core.pipeline.own_fields import with_seeded_parts
from melva_core.results import Triple
from melva_core.settings import LearningSettings, Settings


class SeededLists(NamedTuple):
    templates: list[ListTemplate]
    used: set[Seed]  # Those of listings, from which no pattern is to be learnt.
    notices: list[Problem]


def seed_lists(pages: Iterable[Page], seeds: Sequence[Seed], known: Sequence[ListTemplate]) -> SeededLists:
    """A site's templates under these seeds. `pages` must include those that they stand on."""
    templates = [_without_withdrawn(template, seeds) for template in known]
    taken = {key: each for each in templates if each.seeding for key in each.seeding.seeds}
    used = {seed for seed in seeds if seed.example in taken and taken[seed.example].is_main}
    notices: list[Problem] = []
    for page, own in _homes(pages, [seed for seed in seeds if seed.example not in taken], templates):
        doc = page.document.text_index
        groups = known_groups(doc, templates)
        if any(group.main and _are_of_the_page(doc, group, own) for group, _ in groups):
            continue
        is_listing = any(group.main for group, _ in groups)
        if not (is_listing or _are_several_records(own)):
            continue
        offers = (
            _seeded(doc, group, template, own, is_listing)
            for group, template in chain(groups, _other_groups(doc, own, is_listing))
        )
        if not (offer := next(filter(None, offers), None)):
            continue
        template, missing = offer
        templates = list({(each.host, each.pattern): each for each in (*templates, template)}.values())
        if is_listing:
            used.update(own)
            notices += (
                seed_notice(page.site, seed, f'"{seed.value}" is on none of the cards') for seed in missing
            )
    return SeededLists(templates, used, notices)


def seed_stored_lists(
    database: Path, site: str, seeds: Sequence[Seed], known: Sequence[ListTemplate]
) -> list[ListTemplate]:
    """The same for a site's stored pages."""
    from melva_core.store.pages import stored_pages, stored_urls  # `melva triples` has no use for DuckDB.

    named = {seed.page for seed in seeds}
    urls = [url for url in stored_urls(database, site) if None in named or page_key(url) in named]
    pages = sample_pages(stored_pages(database, site, urls), seeds, LearningSettings(sample=2))
    return seed_lists(pages, seeds, known).templates


def card_triples(source: str, page: Page, templates: Sequence[ListTemplate]) -> Iterator[Triple]:
    """The seeded fields of each card of the page's chosen list, under the card's title."""
    if not any(template.is_chosen for template in templates):
        return
    doc = page.document.text_index
    page.release()
    for found in map(with_seeded_parts, read_lists(doc, Settings(), templates, every=False)):
        template = found.signature and found.signature.template
        if not (template and template.seeding and template.is_chosen):
            continue
        relations = {relation for _, relation, _ in template.seeding.seeds}
        for (first, *_), row in zip(found.cards, found.records.rows, strict=True):
            subject = next((value.text for value in row.values if value.column == "title"), None)
            xpath = xpath_of(doc, Span(ELEMENT, first, 0, 0))
            for value in row.values:
                if value.text and (relation := template.name_of(value.column)) in relations:
                    yield Triple(source, subject, relation, value.text, found.records.confidence, xpath)


def _without_withdrawn(template: ListTemplate, seeds: Sequence[Seed]) -> ListTemplate:
    if template.seeding is None:
        return template
    kept = tuple(filter({seed.example for seed in seeds}.__contains__, template.seeding.seeds))
    relations = {relation for _, relation, _ in kept}
    names = tuple((label, name) for label, name in template.seeding.names if name in relations)
    parts = tuple(part for part in template.parts if part.relation in relations)
    seeding = replace(template.seeding, seeds=kept, names=names, parts=parts)
    return replace(template, seeding=seeding if kept else None)


def _homes(
    pages: Iterable[Page], seeds: Sequence[Seed], templates: Sequence[ListTemplate]
) -> Iterator[tuple[Page, list[Seed]]]:
    """The pages with their seeds. One with no page is a listing's only if no other page has its value."""
    unplaced = [seed for seed in seeds if seed.page is None]
    homes: list[tuple[Page, list[Seed]]] = []
    elsewhere: set[Seed] = set()
    for page in pages if seeds else ():
        values = {value for value, _ in values_on(page, [seed.value for seed in unplaced])}
        key = page_key(page.url)
        if not (
            own := [seed for seed in seeds if seed.page == key or (not seed.page and seed.value in values)]
        ):
            continue
        try:
            doc = page.document.text_index
        except PageError:
            continue  # Learning reports it.
        if values and not any(group.main for group, _ in known_groups(doc, templates)):
            elsewhere.update(seed for seed in own if seed.page is None)
        homes.append((page, own))
    for page, own in homes:
        if left := [seed for seed in own if seed not in elsewhere]:
            elsewhere.update(left)
            yield page, left


def _are_of_the_page(doc: TextIndex, main: Group, seeds: Sequence[Seed]) -> bool:
    """Whether they are one record that is shown outside the lists too, as a job is above its firm's jobs."""
    if not 1 < len({seed.relation for seed in seeds}) == len(seeds):
        return False
    listed = elements_of(doc, main.cards[0] + main.cards[-1])
    spans = ((span for span, _ in occurrences(doc, seed.value) if span.is_text) for seed in seeds)
    places = [[span for span in own if span.node not in listed] for own in spans]
    if not all(places):
        return False

    def is_their_card(card: Card) -> bool:
        elements = elements_of(doc, card)
        has_title = any(at in elements for at in doc.by_tag.get("h1", ()))
        return not has_title and all(any(span.node in elements for span in own) for own in places)

    others = groups_around(doc, [span.start for span in places[0]])
    return not any(len(group.cards) > 2 and any(map(is_their_card, group.cards)) for group in others)


def _are_several_records(seeds: Sequence[Seed]) -> bool:
    """On a page about one thing, one repeated relation is that thing's, as a recipe's ingredients are."""
    return 1 < len({seed.relation for seed in seeds}) < len(seeds)


def _other_groups(doc: TextIndex, seeds: Sequence[Seed], is_listing: bool) -> Iterator[tuple[Group, None]]:
    """Those that hold a seed, although they hardly look like a list."""
    if is_listing or len({seed.relation for seed in seeds}) < len(seeds):
        texts = [span.start for span, _ in occurrences(doc, seeds[0].value) if span.is_text]
        yield from ((group, None) for group in groups_around(doc, texts))


def _seeded(
    doc: TextIndex, group: Group, known: ListTemplate | None, seeds: Sequence[Seed], is_listing: bool
) -> tuple[ListTemplate, list[Seed]] | None:
    """The group's template, if every seed that is on the page is on its cards; and the seeds that are not."""
    template = known or ListTemplate.new(host_of(doc.url), group.pattern, is_main=is_listing)
    cards = read_cards(doc, group)
    columns = choose_columns(CardSample().add(cards).cards, template.columns)
    shown = [replace(column, name=column.name and template.name_of(column.name)) for column in columns]
    named, unmatched = name_columns(cards, shown, [(seed.relation, seed.value) for seed in seeds])
    parts = _parts(cards, columns, seeds, unmatched)
    if cut := {part.relation for part in parts}:
        wholes = [(seed.relation, seed.value) for seed in seeds if seed.relation not in cut]
        named, unmatched = name_columns(cards, shown, wholes)
    missing = [seed for seed in seeds if (seed.relation, seed.value) in unmatched]
    matched = [seed for seed in seeds if seed not in missing]
    if not matched or any(occurrences(doc, seed.value) for seed in missing):
        return None
    if not (is_listing or _are_several_records(matched)):
        return None
    columns, names = _renamed(columns, named)
    earlier = template.seeding.seeds if template.seeding else ()
    kept = [part for part in template.parts if part.relation not in cut]
    seeding = Seeding((*earlier, *(seed.example for seed in seeds)), names, parts=(*kept, *parts))
    return replace(template, columns=columns, seeding=seeding, is_main=is_listing), missing


def _parts(
    cards: Sequence[CardPieces],
    columns: Sequence[Column],
    seeds: Sequence[Seed],
    unmatched: Sequence[SeedValue],
) -> list[SeededPart]:
    """For each relation with a seed that is no whole value, how it is cut out of a column, if it can be."""
    texts: dict[str, list[str]] = defaultdict(list)
    for value in (value for row in to_rows(cards, columns) for value in row.values) if unmatched else ():
        if value.text and not is_web(value.text):
            texts[value.column].append(value.text)
    parts = (
        learn_part(relation, [seed.value for seed in seeds if seed.relation == relation], texts)
        for relation in dict.fromkeys(relation for relation, _ in unmatched)
    )
    return list(filter(None, parts))


def _renamed(
    columns: Sequence[Column], named: Sequence[Column]
) -> tuple[tuple[Column, ...], tuple[tuple[str, str], ...]]:
    """Stored rows keep their labels, so that a new name changes no record. Only a new column gets one."""
    labels = {column.slots: column.name for column in columns if column.name}
    kept, names = [], []
    for column in named:
        label = labels.get(column.slots) or column.name
        if label and column.slots not in labels and label in labels.values():
            label += " (seed)"
        kept.append(replace(column, name=label))
        if label and column.name and label != column.name:
            names.append((label, column.name))
    return tuple(kept), tuple(names)
