"""Reduces cards and pages to their values by column, and tells in which column two such states differ."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from melva_core.crawl.urls import address_key, page_url
from melva_core.datasets.addresses import is_address, untracked
from melva_core.datasets.grouping import folded
from melva_core.datasets.settings import ViewSettings
from melva_core.document.urls import is_web, without_session
from melva_core.store.packing import digest
from melva_core.store.signs import KnownSigns, RowValues, Signs
from melva_core.values.ages import has_only_aged
from melva_core.values.locales import find_locale

_EXTRACTORS = {"list": "lists", "tables": "tables", "entities": "triples"}  # By the kind of view.
_LINKS = " (link)"
_LONGEST = 48  # Shorter texts are kept as they are, as they may be relative dates.


class Card(NamedTuple):
    """A record of a list or a table."""

    links: set[str]  # As by `link_key`.
    signs: Signs


def link_key(link: str) -> str:
    """The same for a card's link and the address that the crawl has made of it."""
    return address_key(without_session(page_url(link)))


def cards_in(rows: Iterable[RowValues]) -> dict[str, list[Card]]:
    """By the page that has them."""
    cards = defaultdict(list)
    for row in rows:
        if row["extractor"] == "lists":
            links = [row["key"] or ""]
        elif row["extractor"] == "tables":
            cells = (row["label_links"], *(field["links"] for field in row["fields"]))
            links = [link for cell in cells for link in cell or ()]
        else:
            continue
        if keys := {link_key(link) for link in links if is_web(link)}:
            cards[row["url"]].append(Card(keys, signs_of([row])))
    return cards


def signs_by_link(cards: Iterable[Card]) -> dict[str, Signs]:
    """What all the cards that lead to a page say of it, whatever their order."""
    said: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for card in cards:
        for link in card.links:
            for column, texts in card.signs.items():
                said[link][column].update(texts)
    return {link: {column: sorted(texts) for column, texts in own.items()} for link, own in said.items()}


def signs_of(rows: Iterable[RowValues]) -> Signs:
    """A column is named `extractor:label`."""
    signs = defaultdict(list)
    for row in rows:
        for label, text in _values(row):
            # The query of an image or a link is often a signature or a search id, and new each time.
            bare = untracked(text).partition("?")[0] if is_address(text) else text
            short = bare if len(bare) <= _LONGEST else digest(bare.encode())[:12]
            signs[f"{row['extractor']}:{label}"].append(short)
    return dict(signs)


def _values(row: RowValues) -> Iterator[tuple[str, str]]:
    if row["label"] and row["extractor"] == "tables":
        yield "", row["label"]
    for field in row["fields"]:
        if field["text"]:
            yield folded(field["name"]), field["text"]
        yield from ((folded(field["name"]) + _LINKS, link) for link in field["links"] or ())


def ignored_columns(known: KnownSigns, settings: ViewSettings | None) -> set[str]:
    """Those that a contract ignores. With no `settings`, the stored ones hold."""
    contracts = (settings or ViewSettings.model_validate_json(known.view_settings)).contracts
    ignored = set()
    for view, kind, name, label, suffix in known.columns:
        if view in contracts and name in contracts[view].ignore:
            column = f"{_EXTRACTORS[kind]}:{folded(label)}"
            ignored |= {column + _LINKS} if suffix in ("", "_link", "_links") else set()
            ignored |= set() if suffix else {column}
    return ignored


def difference(old: Signs, new: Signs, ignored: Collection[str], language: str | None) -> str | None:
    """The first column that has changed. A relative date that has only grown older has not."""
    for column in sorted(old.keys() | new.keys()):
        before, after = old.get(column, []), new.get(column, [])
        if before == after or column in ignored:
            continue
        pairs, locale = zip(before, after, strict=False), find_locale(language)
        if len(before) != len(after) or not all(a == b or has_only_aged(a, b, locale) for a, b in pairs):
            return column
    return None
