"""A table's shape: its layout, caption and labels, which decide the dataset that it belongs to."""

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
    """Brings `view_tables` up to date with the site's record sets."""
    statements = (
        """CREATE OR REPLACE TEMP TABLE site_pages AS
           SELECT url, concat(rows_hash, language) AS rows_hash FROM _melva.pages
           JOIN _melva.extractions USING (site, url) WHERE site = $site AND extractor = 'tables'""",
        """DELETE FROM _melva.view_tables old WHERE site = $site AND NOT EXISTS (
               FROM site_pages new WHERE new.url = old.url AND new.rows_hash = old.rows_hash)""",
        """INSERT INTO _melva.view_tables BY NAME
           SELECT site, url, set_index AS table_index, rows_hash,
                  json_array(layout, caption, columns)::VARCHAR AS shape
           FROM _melva.record_sets JOIN site_pages USING (url) ANTI JOIN _melva.view_tables USING (site, url)
           WHERE site = $site AND extractor = 'tables'""",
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
