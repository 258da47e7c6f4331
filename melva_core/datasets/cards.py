"""What is particular to the view of a list: its name, and that a record on several pages is one row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from babel import Locale
from duckdb import DuckDBPyConnection

from melva_core.datasets.addresses import is_address, untracked
from melva_core.datasets.catalogue import PublishedView
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.names import identifier, joined
from melva_core.datasets.staging import PAGE_ORDER
from melva_core.document.urls import is_web
from melva_core.store.entities import pages_of_links
from melva_core.store.list_templates import stored_templates
from melva_core.store.lookup import Lookup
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
    connection: DuckDBPyConnection, site: str, datasets: Mapping[int | None, TableGroup]
) -> dict[int | None, dict[str, str]]:
    """By view, the name that seeds give to each of some labels."""
    names = {
        t.name: dict(t.seeding.names) for t in stored_templates(Lookup.on(connection), site) if t.seeding
    }
    return {view_id: names.get(each.shapes[0].template or "", {}) for view_id, each in datasets.items()}


def index_cards(connection: DuckDBPyConnection) -> None:
    """Notes what tells the copied cards apart, as their fields are costly to hash and to sort."""
    connection.execute(
        f"""CREATE TABLE _melva.cards AS
            SELECT row_id, view_id, url, set_index, row_index, key, valid_from, valid_to,
                   {_CONTENT} AS content,
                   hash(split_part(key, '?', 1), fields[1].text) AS likeness
            FROM _melva.view_rows WHERE extractor = 'lists'"""
    )


def distinct_records(
    connection: DuckDBPyConnection, view: PublishedView, valid: str, locale: Locale | None
) -> str:
    """A query for the `row_id` of each record among the view's cards that were `valid` at one time.

    Cards are one record if they say the same, or if one has the link of another and all else that it says.
    Twins with no link on one page stay two. The query holds until this is called again.
    """
    order = f"{PAGE_ORDER}, set_index, row_index"
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE records AS
            WITH own AS (FROM _melva.cards WHERE view_id = {view.view_id} AND {valid})
            SELECT row_id, key, likeness FROM own ANTI JOIN (
                SELECT row_id FROM (
                    SELECT *, if(key IS NULL,
                        row_number() OVER (PARTITION BY url, content ORDER BY row_index), 1) AS twin
                    FROM own WHERE content IN (SELECT content FROM own GROUP BY content HAVING count(*) > 1))
                QUALIFY row_number() OVER (PARTITION BY content, twin ORDER BY {order}) > 1) USING (row_id)"""
    )
    alike = connection.execute(
        f"""SELECT list((row_id, key, [(f.name, f.text) FOR f IN fields IF f.text IS NOT NULL])
                        ORDER BY {order})
            FROM (SELECT row_id, likeness FROM records WHERE key IS NOT NULL
                  QUALIFY count(*) OVER (PARTITION BY likeness) > 1)
            JOIN (FROM _melva.view_rows WHERE view_id = {view.view_id}) USING (row_id)
            GROUP BY likeness"""
    ).fetchall()
    if copies := [row_id for (group,) in alike for row_id in _copies(group, locale)]:
        connection.execute("DELETE FROM records WHERE row_id IN (SELECT unnest(?))", [copies])
    return "SELECT row_id FROM records"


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


def link_to_entities(connection: DuckDBPyConnection, site: str, labels: Sequence[str]) -> None:
    """Gives each staged `link` the address of its entity, so that the two views join despite redirects."""
    query = "SELECT url FROM _melva.record_sets WHERE site = ? AND extractor = 'triples'"
    if "link" not in labels or not (
        entities := {url for (url,) in connection.execute(query, [site]).fetchall()}
    ):
        return
    column = f"c{labels.index('link')}"
    links = connection.execute(f"SELECT DISTINCT {column} FROM staged WHERE {column} IS NOT NULL").fetchall()
    pages = pages_of_links(Lookup.on(connection), site, (link for (link,) in links if isinstance(link, str)))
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
