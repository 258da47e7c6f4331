"""The columns of a view that a person has defined: which are new, and which have stopped matching."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import PublishedView
from melva_core.datasets.contracts import Breach
from melva_core.datasets.names import identifier
from melva_core.errors import accept_advice
from melva_core.expressions import as_written
from melva_core.extract.own_matches import CARDS, definition_of, definition_of_cards, described
from melva_core.settings import OwnSettings
from melva_core.store.lookup import Lookup

_TELLING = 3  # So many records do not all lose a field by chance.


class _Count(NamedTuple):
    records: int
    found: int


Pages = Mapping[str, _Count]  # By URL.


class ShownDefinition(NamedTuple):
    """A definition whose values a view shows, or has shown."""

    definition: str
    pages: Pages


class OwnColumns(NamedTuple):
    # By name, once it is published. None if there never were any.
    shown: Mapping[str, ShownDefinition] | None = None
    redefined: frozenset[str] = frozenset()  # The names of the columns that are now read another way.
    withdrawn: frozenset[str] = frozenset()  # Of those, the ones that are no longer defined.
    breaches: tuple[Breach, ...] = ()


def own_columns(lookup: Lookup[str], view: PublishedView, own: OwnSettings) -> OwnColumns:
    """Holds what the site's definitions now match in the view's rows against what it was published with."""
    connection, before = lookup.connect(), _stored(lookup, view)
    if not (before or own.fields or own.cards):
        return OwnColumns()
    urls, matches, replaced = _matches(connection, view)
    shown: dict[str, ShownDefinition] = {}
    breaches = []
    kind = {"list": "card", "entities": "item", "tables": "table"}[view.kind]
    fields = [field for field in own.fields if kind in field.kinds]
    for field in fields:
        definition, old = definition_of(field), before.get(field.name)
        pages = dict.fromkeys(urls, _Count(0, 0)) | matches.get(definition, {})
        is_same = old is not None and old.definition == definition
        if is_same or any(count.found for count in pages.values()):
            shown[field.name] = ShownDefinition(definition, pages)
        if field.optional:
            continue
        url = old and _lost_page(old.pages, pages, only_wholly=not is_same)
        # A list keeps Melva's column in that case, but a page cannot tell whether its view has any match.
        url = url or (replaced.get(definition) if field.name not in shown and kind != "card" else None)
        if url:
            advice = "Mend it, or give it optional = true if it may well be missing"
            if len(field.kinds) > 1 and not is_same:
                advice = 'Mend it, or say what it is meant for, as with of = "card"'
            reason = f"{described(field)} {'no longer matches' if is_same else 'matches nothing'} on {url}"
            loss = f"field {definition} of view {view.view_id}"
            breaches.append(Breach(f"{reason}. {advice}. {accept_advice(view.site)}", loss))
    if own.cards and view.kind == "list":
        definition = definition_of_cards(own.cards)
        pages = matches.get(definition, {})
        if any(pages[url].found for url in urls & pages.keys()) or CARDS in before:
            shown[CARDS] = ShownDefinition(definition, {})
        for url in _without_cards(connection, view, pages, is_emptied=not urls):
            reason = f"cards = {as_written(own.cards)} matches nothing on {url}, which had some of its rows"
            breaches.append(Breach(f"{reason}. {accept_advice(view.site)}", f"cards of view {view.view_id}"))
            break
    was, now = ({name: each.definition for name, each in side.items()} for side in (before, shown))
    redefined = {name for name in was.keys() | now.keys() if was.get(name) != now.get(name)} - {CARDS}
    return OwnColumns(shown, _names(redefined), _names(redefined - now.keys()), tuple(breaches))


def added_labels(lookup: Lookup[str], site: str, own: OwnSettings) -> frozenset[str]:
    """Those that fields add to tables, or did until now. They have no say in which view a table gets."""
    earlier = lookup.rows(
        site,
        """SELECT site, name FROM _melva.own_columns JOIN _melva.views USING (site, view_id)
           WHERE site IN $keys AND kind = 'tables'""",
    )
    names = {field.name for field in own.fields_of("table")}.union(name for (name,) in earlier)
    return frozenset(names - {field.column for field in own.fields})


def note_published(connection: DuckDBPyConnection, view: PublishedView, own: OwnColumns) -> None:
    if own.shown is None:
        return
    connection.execute("DELETE FROM _melva.own_columns WHERE view_id = ?", [view.view_id])
    for name, (definition, pages) in own.shown.items():
        connection.execute(
            "INSERT INTO _melva.own_columns VALUES (?, ?, ?, ?, ?)",
            [view.site, view.view_id, name, definition, json.dumps(pages)],
        )


def _lost_page(before: Pages, now: Pages, *, only_wholly: bool) -> str | None:
    """A page that shows that a field is broken, and not only missing from some records.

    It matches nowhere, or no longer on most of its pages, or not on a page where every record had it.
    """
    had = sorted(url for url, count in before.items() if count.found)
    if had and now and not any(count.found for count in now.values()):
        return min(now, key=lambda url: (url not in before, len(url), url))
    lost = [] if only_wholly else [url for url in had if url in now and not now[url].found]
    if len(lost) >= _TELLING and 2 * len(lost) > sum(url in now for url in had):
        return lost[0]
    return next((url for url in lost if before[url].found == before[url].records >= _TELLING), None)


def _without_cards(
    connection: DuckDBPyConnection, view: PublishedView, pages: Pages, *, is_emptied: bool
) -> Iterator[str]:
    """The view's pages on which `cards` matches nothing. A last page may well become empty."""
    if view.is_published:
        for (url,) in connection.execute(f"SELECT DISTINCT url FROM {view.table} ORDER BY url").fetchall():
            if url in pages and not pages[url].found and (is_emptied or pages[url].records):
                yield url


def _names(names: set[str]) -> frozenset[str]:
    return frozenset(identifier(name, "_") for name in names)


def _stored(lookup: Lookup[str], view: PublishedView) -> dict[str, ShownDefinition]:
    query = "SELECT site, view_id, name, definition, pages FROM _melva.own_columns WHERE site IN $keys"
    return {
        name: ShownDefinition(definition, {url: _Count(*count) for url, count in json.loads(pages).items()})
        for view_id, name, definition, pages in lookup.rows(view.site, query)
        if view_id == view.view_id
    }


def _matches(
    connection: DuckDBPyConnection, view: PublishedView
) -> tuple[set[str], dict[str, dict[str, _Count]], dict[str, str]]:
    """The view's pages; by definition, what its rows matched, and a page where a column was replaced."""
    sets = (
        "SELECT url, extractor, set_index FROM _melva.record_sets WHERE site = $1 AND extractor = 'triples'"
        if view.kind == "entities"
        else f"""SELECT url, extractor, table_index AS set_index FROM _melva.view_tables
                 WHERE site = $1 AND view_id = {view.view_id}"""
    )
    urls = connection.execute(f"SELECT DISTINCT url FROM ({sets})", [view.site]).fetchall()
    rows = connection.execute(
        f"""SELECT definition, url, bool_or(replaces), sum(records), sum(found) FROM _melva.own_matches
            WHERE site = $1 AND (set_index IS NULL OR (url, extractor, set_index) IN ({sets}))
            GROUP BY ALL ORDER BY url""",
        [view.site],
    ).fetchall()
    matches: dict[str, dict[str, _Count]] = defaultdict(dict)
    for definition, url, _, *count in rows:
        matches[definition][url] = _Count(*count)
    replaced = {definition: url for definition, url, replaces, *_ in reversed(rows) if replaces}
    return {url for (url,) in urls}, matches, replaced
