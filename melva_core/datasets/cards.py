"""What is particular to the view of a list: its name, and that a record on several pages is one row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from babel import Locale
from duckdb import DuckDBPyConnection

from melva_core.datasets.addresses import is_address, untracked
from melva_core.datasets.copy import Copy
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.names import identifier, joined
from melva_core.datasets.staging import PAGE_ORDER
from melva_core.document.urls import is_web
from melva_core.store.entities import pages_of_links
from melva_core.store.list_templates import stored_templates
from melva_core.store.lookup import Lookup, execute_for, insert_rows
from melva_core.values.ages import age_in

_SHORT_TITLE = 3  # Words. A longer one is more often a sentence, such as "Showing 20 of 113 results".
_WORDS = re.compile(r"[^\W\d_]{2,}")
_NO_NAMES = frozenset({"index", "default", "page", "pages", "search", "list", "category", "collections"})
_MOST_RIVALS = 100  # Of one link. It bounds the time for a listing whose cards all have the same.
# Each is hashed twice, or two fields could swap their texts unnoticed.
_CONTENT = "list_sum([if(f.text IS NULL, 0, hash(hash(f.name, f.text))) FOR f IN fields])"


def list_names(connection: DuckDBPyConnection, site: str, dataset: TableGroup) -> list[str]:
    """Names for its view, best first: the title of its pages, or the path that they share."""
    urls = connection.execute(
        f"SELECT url FROM _melva.view_tables WHERE site = ? AND shape IN ? ORDER BY {PAGE_ORDER}",
        [site, [shape.key for shape in dataset.shapes]],
    ).fetchall()
    title, path = dataset.shared_title(), _shared_path([url for (url,) in urls])
    offers = [title, path] if len(title) <= _SHORT_TITLE else [path, title]
    names = [identifier(" ".join(words), "listing") for words in offers if words]
    return [*names, joined(names[0], "list")] if names else ["listing"]


def seeded_names(
    lookup: Lookup[str], site: str, datasets: Mapping[int | None, TableGroup]
) -> dict[int | None, dict[str, str]]:
    """By view, the name that seeds give to each of some labels."""
    names = {t.name: dict(t.seeding.names) for t in stored_templates(lookup, site) if t.seeding}
    return {view_id: names.get(each.shapes[0].template or "", {}) for view_id, each in datasets.items()}


def index_cards(connection: DuckDBPyConnection, locales: Mapping[int, Locale | None]) -> None:
    """Notes what tells the copied cards apart, as their fields are costly to hash, and sets `is_copy`."""
    connection.execute(
        f"""CREATE TABLE _melva.cards AS
            SELECT row_id, view_id, url, set_index, row_index, key, valid_from, valid_to,
                   {_CONTENT} AS content,
                   hash(split_part(key, '?', 1), fields[1].text) AS likeness
            FROM _melva.view_rows WHERE extractor = 'lists'"""
    )
    find_copies(connection, locales, "valid_to IS NULL")
    connection.execute(
        """UPDATE _melva.view_rows r SET is_copy = true FROM copies c
           WHERE r.view_id = c.view_id AND r.row_id = c.row_id"""
    )


def find_copies(connection: DuckDBPyConnection, locales: Mapping[int, Locale | None], valid: str) -> None:
    """Fills the table `copies` with the cards that repeat a record, of those that were `valid` at one time.

    Cards are one record if they say the same, or if one has the link of another and all else that it says.
    Twins with no link on one page stay two. `locales` has that of each view.
    """
    order = f"{PAGE_ORDER}, set_index, row_index"
    own = f"FROM _melva.cards WHERE view_id IN $keys AND {valid}"
    execute_for(
        connection,
        locales,
        f"""CREATE OR REPLACE TEMP TABLE copies AS
            SELECT view_id, row_id FROM (
                SELECT *, if(key IS NULL,
                    row_number() OVER (PARTITION BY view_id, url, content ORDER BY row_index), 1) AS twin
                FROM ({own}) SEMI JOIN (SELECT view_id, content {own} GROUP BY ALL HAVING count(*) > 1)
                USING (view_id, content))
            QUALIFY row_number() OVER (PARTITION BY view_id, content, twin ORDER BY {order}) > 1""",
    )
    alike = execute_for(
        connection,
        locales,
        f"""SELECT view_id, list((row_id, key, [(f.name, f.text) FOR f IN fields IF f.text IS NOT NULL])
                                 ORDER BY {order})
            FROM (SELECT view_id, row_id, likeness FROM ({own}) ANTI JOIN copies USING (view_id, row_id)
                  WHERE key IS NOT NULL QUALIFY count(*) OVER (PARTITION BY view_id, likeness) > 1)
            JOIN _melva.view_rows USING (view_id, row_id) GROUP BY view_id, likeness""",
    ).fetchall()
    found = ((view, row) for view, group in alike for row in _copies(group, locales[view]))
    insert_rows(connection, "copies", found)


def _copies(cards: Sequence[tuple[int, str, list[tuple[str, str]]]], locale: Locale | None) -> Iterator[int]:
    """The cards that say no more than another with their link, such as a featured copy with its badge."""

    def lasting(text: str, key: str) -> str:
        """Two pages are two requests, which may differ in an image's signature or in "5 minutes ago"."""
        if is_address(text):
            return untracked(text) if text == key else text.partition("?")[0]
        return age.rest if (age := age_in(text, locale)) and age.is_past else text

    said = [
        (row_id, untracked(key), {(n, lasting(t, key)) for n, t in values}) for row_id, key, values in cards
    ]
    fullest: dict[str, list[set[tuple[str, str]]]] = defaultdict(list)
    for row_id, link, values in sorted(said, key=lambda card: -len(card[2])):
        if any(values <= other for other in fullest[link][:_MOST_RIVALS]):
            yield row_id
        else:
            fullest[link].append(values)


def link_to_entities(copy: Copy, site: str, labels: Sequence[str]) -> None:
    """Gives each staged `link` the address of its entity, so that the two views join despite redirects."""
    connection = copy.connection
    query = "SELECT site, url FROM _melva.record_sets WHERE site IN $keys AND extractor = 'triples'"
    if "link" not in labels or not (entities := {url for (url,) in copy.by_site.rows(site, query)}):
        return
    column = f"c{labels.index('link')}"
    links = connection.execute(f"SELECT DISTINCT {column} FROM staged WHERE {column} IS NOT NULL").fetchall()
    pages = pages_of_links(copy.by_site, site, (link for (link,) in links if isinstance(link, str)))
    # Where several lead to one page, as a product's colours do, each is a record of its own.
    uses = Counter(pages.values())
    if moved := {
        link: url for link, url in pages.items() if link != url and url in entities and uses[url] == 1
    }:
        connection.execute(
            f"""UPDATE staged SET {column} = url FROM (SELECT unnest(?) AS link, unnest(?) AS url)
                WHERE {column} = link""",
            [list(moved), list(moved.values())],
        )


def _shared_path(urls: Sequence[str]) -> list[str]:
    """The words of the last step of the path that all these pages have, if it says anything."""
    paths = [PurePosixPath(unquote(urlsplit(url).path) if is_web(url) else url) for url in urls]
    steps = [[_WORDS.findall(step.casefold()) for step in (*path.parent.parts, path.stem)] for path in paths]
    shared = []
    for first, *others in zip(*steps, strict=False):
        if any(other != first for other in others):
            break
        shared.append(first)
    if shared and not any(map(is_web, urls)):  # The folders above theirs say nothing of the site.
        common = (up for up in paths[0].parents if all(path.is_relative_to(up) for path in paths))
        shared = shared[max(len(next(common, PurePosixPath()).parts) - 1, 0) :]
    return next((words for words in reversed(shared) if not _NO_NAMES.issuperset(words)), [])
