"""What is particular to the view of a list: its name, and that a record on several pages is one row."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from duckdb import DuckDBPyConnection

from melva_core.datasets.catalogue import View
from melva_core.datasets.grouping import TableGroup
from melva_core.datasets.names import identifier, joined
from melva_core.document.urls import is_web
from melva_core.store.entities import pages_of_links
from melva_core.store.list_templates import stored_templates

_SHORT_TITLE = 3  # Words. A longer one is more often a sentence, such as "Showing 20 of 113 results".
_WORDS = re.compile(r"[^\W\d_]{2,}")
_NO_NAMES = frozenset({"index", "default", "page", "pages", "search", "list", "category", "collections"})
# In the order in which a person would page through them.
PAGE_ORDER = "length(url), url"
_CONTENT = "md5_number(list_sort([[f.name, f.text] FOR f IN fields IF f.text IS NOT NULL])::JSON::VARCHAR)"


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
    names = {t.name: dict(t.seeding.names) for t in stored_templates(connection, site) if t.seeding}
    return {view_id: names.get(each.shapes[0].template or "", {}) for view_id, each in datasets.items()}


def index_cards(connection: DuckDBPyConnection) -> None:
    """Notes what tells the copied cards apart, as their fields are costly to hash and to sort."""
    connection.execute(
        f"""CREATE TABLE _melva.cards AS
            SELECT rowid AS place, view_id, url, set_index, row_index, key, valid_from, valid_to,
                   {_CONTENT} AS content, md5_number(concat(key, fields[1].text)) AS link
            FROM _melva.view_rows WHERE extractor = 'lists'"""
    )


def current_records(connection: DuckDBPyConnection, view: View) -> str:
    """A query for the view's current rows, with each record once."""
    connection.execute(f"CREATE OR REPLACE TEMP TABLE chosen AS {distinct_records(view)}")
    return """SELECT place, v.* REPLACE (chosen.valid_from AS valid_from)
              FROM _melva.view_rows v JOIN chosen ON v.rowid = place"""


def distinct_records(view: View, valid: str = "valid_to IS NULL") -> str:
    """A query for the `place` of each record among the view's cards that were `valid` at one time.

    A link names a record only if no page uses it for two. Then the record's first page has the say.
    Without such a link, only rows that say the same are one, and twins on one page stay two.
    """
    return f"""
        WITH own AS (FROM _melva.cards WHERE view_id = {view.view_id} AND {valid}),
        links AS (SELECT bool_and(n = 1) AS name_records FROM (
            SELECT count(DISTINCT content) AS n FROM own WHERE key IS NOT NULL GROUP BY url, key)),
        named AS (
            SELECT *, if(name_records AND key IS NOT NULL, link, content) AS id,
                if(key IS NULL, row_number() OVER (PARTITION BY url, content ORDER BY row_index), 1) AS twin
            FROM own, links)
        SELECT place, content, min(valid_from) OVER (PARTITION BY content, twin) AS valid_from FROM named
        QUALIFY row_number() OVER (PARTITION BY id, twin ORDER BY {PAGE_ORDER}, set_index, row_index) = 1"""


def link_to_entities(connection: DuckDBPyConnection, site: str, labels: Sequence[str]) -> None:
    """Gives each staged `link` the address of its entity, so that the two views join despite redirects."""
    query = "SELECT url FROM _melva.record_sets WHERE site = ? AND extractor = 'triples'"
    if "link" not in labels or not (
        entities := {url for (url,) in connection.execute(query, [site]).fetchall()}
    ):
        return
    column = f"c{labels.index('link')}"
    links = connection.execute(f"SELECT DISTINCT {column} FROM staged WHERE {column} IS NOT NULL").fetchall()
    pages = pages_of_links(connection, site, (link for (link,) in links if isinstance(link, str)))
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
    return next((words for words in reversed(shared) if not _NO_NAMES.issuperset(words)), [])
