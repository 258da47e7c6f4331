"""Reads the database for the report: capped lists, short addresses, and previews of typed views."""

from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import PurePath
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.datasets.names import quoted
from melva_core.report.column_order import by_worth
from melva_core.sources.sites import is_url

QueryRow = dict[str, Any]

_NUMBERS = ("BIGINT", "HUGEINT", "INTEGER", "DECIMAL", "DOUBLE")
# Without those that only say where a row is from.
_COLUMNS = """
SELECT column_name AS name, type, doubt,
       c.kind = 'money' OR (view_id, lower(label)) IN (SELECT (view_id, lower(name)) FROM _melva.own_columns)
           AS is_wanted
FROM _melva.view_columns c JOIN _melva.views USING (view_id)
WHERE view_name = ? AND (field IS NOT NULL OR column_name NOT IN ('url', 'table_index', 'caption'))
ORDER BY position"""


@dataclass(frozen=True, slots=True)
class Excerpt:
    rows: list[QueryRow]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.rows)


@dataclass(frozen=True, slots=True)
class Source:
    """Runs the report's queries. In one, `site IN $sites` keeps to the sites that the report is about."""

    connection: DuckDBPyConnection
    sites: list[str]

    def rows(self, query: str, *values: object) -> list[QueryRow]:
        self.connection.execute(query, values)
        names = [column[0] for column in self.connection.description]
        return [dict(zip(names, row, strict=True)) for row in self.connection.fetchall()]

    def of_sites(self, query: str) -> list[QueryRow]:
        return self.rows(query.replace("$sites", "(SELECT unnest($1::VARCHAR[]))"), self.sites)

    def first(self, most: int, query: str) -> Excerpt:
        rows = self.of_sites(f"{query} LIMIT {most}")
        if len(rows) < most:
            return Excerpt(rows, len(rows))
        return Excerpt(rows, self.of_sites(f"SELECT count(*) AS total FROM ({query})")[0]["total"])


@dataclass(frozen=True, slots=True)
class Addresses:
    """Names a file from its site's folder, since a report gets passed around."""

    folders: Mapping[str, str]  # By site: the one that holds all its files, with its last slash.

    def shown(self, site: str, text: str) -> str:
        """Returns an address, or a message that may hold some, without the site's folder."""
        folder = self.folders.get(site, "")
        return text.replace(folder, "") if len(folder) > 1 else text

    def ending(self, site: str, url: str) -> str:
        """Returns enough of the address to tell `index.html` from `teas/index.html`."""
        folder = self.folders.get(site)
        if not folder or is_url(url) or not url.startswith(folder):
            return url
        return f"{PurePath(folder).name}/{url.removeprefix(folder)}".removeprefix("/")


def addresses_of(source: Source) -> Addresses:
    # What the first and the last address have in common, all have.
    ends = source.of_sites(
        """SELECT site, [min(url), max(url)] AS urls
           FROM (SELECT site, url FROM pages
                 UNION ALL SELECT site, url FROM changes
                 UNION ALL SELECT site, url FROM problems WHERE site NOT IN (SELECT site FROM pages))
           WHERE site IN $sites AND starts_with(url, '/') GROUP BY site"""
    )
    return Addresses({row["site"]: commonprefix(row["urls"]).rpartition("/")[0] + "/" for row in ends})  # noqa: RUF071


class Preview(NamedTuple):
    columns: Excerpt  # Each with its name, type, whether it is `numeric`, and any `doubt` that kept it text.
    rows: list[QueryRow]  # Each with its `url`, and its `values` as text.
    own_rows: int  # How many of them are from the sample table.


def preview(
    source: Source, view: str, sample: tuple[str, int] | None = None, first_of: str | None = None
) -> Preview:
    """Returns a typed view's first rows, led by those of the `sample` table or by the `first_of` a page."""
    found = {row["name"]: row for row in source.rows(_COLUMNS, view)}
    columns = [
        found[name] for name in by_worth([*found], [name for name in found if found[name]["is_wanted"]])
    ]
    shown = [
        row | {"numeric": row["type"].startswith(_NUMBERS)} for row in columns[: limits.REPORT_VIEW_COLUMNS]
    ]
    texts = (f"left({quoted(row['name'])}::VARCHAR, {limits.REPORT_TEXT_CHARS})" for row in shown)
    query = f'SELECT url, [{", ".join(texts)}] AS "values" FROM {_qualified(source, view)}'
    most = limits.REPORT_VIEW_ROWS
    if sample is None:
        rows = source.rows(f"{query} LIMIT {most}")
        own_rows = int(bool(rows) and rows[0]["url"] == first_of)
        own, others = rows[:own_rows], rows[own_rows:]
    else:
        own = source.rows(f"{query} WHERE url = ? AND table_index = ? LIMIT {most}", *sample)
        others = source.rows(f"{query} WHERE url <> ? LIMIT {most - len(own)}", sample[0])
    return Preview(Excerpt(shown, len(columns)), own + others, len(own))


def _qualified(source: Source, view: str) -> str:
    """Returns the view's full name, because `data` alone is ambiguous in a file called data.duckdb."""
    [row] = source.rows("SELECT current_database() AS name")
    return f"{quoted(row['name'])}.data.{quoted(view)}"
