"""What a table looks like from outside: all that decides which view it belongs to."""

import json
import re
import sys
from dataclasses import dataclass
from typing import Self

from duckdb import DuckDBPyConnection

_UNNAMED = re.compile(r"column_\d+|column|section")  # Keys that Melva made up.


def folded(label: str) -> str:
    return sys.intern(" ".join(label.casefold().split()))


@dataclass(frozen=True, slots=True)
class Shape:
    key: str  # As it is stored.
    layout: str
    caption: str
    labels: tuple[str, ...]  # Of a matrix, those of its columns.
    tables: int  # How many the site now has.

    @classmethod
    def parse(cls, key: str, tables: int) -> Self:
        layout, caption, labels = json.loads(key)
        return cls(key, layout, caption or "", tuple(map(sys.intern, dict.fromkeys(labels))), tables)

    @property
    def named(self) -> list[str]:
        """The labels that the page wrote."""
        return [label for label in self.labels if not _UNNAMED.fullmatch(label)]


def note_shapes(connection: DuckDBPyConnection, site: str) -> None:
    """Brings `view_tables` up to date. Only the records of changed pages are read."""
    statements = (
        """CREATE OR REPLACE TEMP TABLE site_pages AS
           SELECT url, concat(rows_hash, language) AS rows_hash FROM _melva.pages WHERE site = $site""",
        """DELETE FROM _melva.view_tables old WHERE site = $site AND NOT EXISTS (
               FROM site_pages new WHERE new.url = old.url AND new.rows_hash = old.rows_hash)""",
        """INSERT INTO _melva.view_tables BY NAME
           WITH fresh AS MATERIALIZED (
               SELECT * FROM _melva.tables JOIN site_pages USING (url)
               ANTI JOIN _melva.view_tables USING (site, url) WHERE site = $site
           ), key_lists AS (
               SELECT url, table_index, min(record_index) AS first,
                      CASE WHEN layout = 'matrix' THEN [data->>'column'] ELSE json_keys(data) END AS keys
               FROM _melva.records JOIN fresh USING (site, url, table_index)
               WHERE site = $site AND valid_to IS NULL GROUP BY url, table_index, keys
           ), labelled AS (
               SELECT url, table_index, flatten(list(keys ORDER BY first)) AS labels
               FROM key_lists GROUP BY url, table_index
           )
           SELECT site, url, table_index, rows_hash,
                  json_array(layout, caption, coalesce(labels, []))::VARCHAR AS shape
           FROM fresh LEFT JOIN labelled USING (url, table_index)""",
    )
    for statement in statements:
        connection.execute(statement, {"site": site})


def site_shapes(connection: DuckDBPyConnection, site: str) -> list[tuple[Shape, int | None]]:
    """The shapes that the site has or that a view remembers, each with its view if it has one."""
    rows = connection.execute(
        """SELECT shape, coalesce(tables, 0), view_id
           FROM (SELECT shape, count(*) AS tables FROM _melva.view_tables WHERE site = $1 GROUP BY shape)
           FULL JOIN (FROM _melva.view_shapes WHERE site = $1) USING (shape) ORDER BY 2 DESC, shape""",
        [site],
    ).fetchall()
    return [(Shape.parse(key, tables), view_id) for key, tables, view_id in rows]
