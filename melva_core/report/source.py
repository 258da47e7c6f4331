"""The database as the report reads it: the sites in view, and lists that know what they left out."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.rows)


@dataclass(frozen=True, slots=True)
class Source:
    """In a query, `site IN $sites` keeps to the sites that the report is about."""

    connection: DuckDBPyConnection
    sites: list[str]

    def rows(self, query: str, *values: object) -> list[Row]:
        self.connection.execute(query, values)
        names = [column[0] for column in self.connection.description]
        return [dict(zip(names, row, strict=True)) for row in self.connection.fetchall()]

    def of_sites(self, query: str) -> list[Row]:
        return self.rows(query.replace("$sites", "(SELECT unnest($1::VARCHAR[]))"), self.sites)

    def first(self, most: int, query: str) -> Listing:
        rows = self.of_sites(f"{query} LIMIT {most}")
        if len(rows) < most:
            return Listing(rows, len(rows))
        return Listing(rows, self.of_sites(f"SELECT count(*) AS total FROM ({query})")[0]["total"])
