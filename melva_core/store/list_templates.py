"""A site's stored list templates, and the pages that were not read by them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.extract.lists.templates import ListSignature, ListTemplate, consensus
from melva_core.store.connection import reading

_SETTLED_VOTERS = 12  # Of each template. They are there to show which texts never vary, and recent records.


def stored_templates(connection: DuckDBPyConnection, site: str) -> list[ListTemplate]:
    query = "SELECT template FROM _melva.list_templates WHERE site = ? ORDER BY position"
    return [ListTemplate.from_json(text) for (text,) in connection.execute(query, [site]).fetchall()]


def load_templates(database: Path, site: str) -> list[ListTemplate]:
    with reading(database) as connection:
        return stored_templates(connection, site)


def decide_lists(database: Path, site: str, known: Sequence[ListTemplate]) -> list[ListTemplate]:
    """The consensus of the site's stored lists."""
    with reading(database) as connection:
        connection.execute(
            f"""SELECT signature FROM _melva.list_signatures WHERE site = ?
                QUALIFY claims OR NOT list_contains(?::VARCHAR[], reading)
                    OR row_number() OVER (PARTITION BY reading ORDER BY length(url), url) <= {_SETTLED_VOTERS}
                ORDER BY length(url), url""",
            [site, [template.reading for template in known]],
        )
        return consensus(_signatures(connection), known)


def page_readings(database: Path, site: str) -> dict[str, list[str]]:
    """By URL, the readings of a page's lists."""
    with reading(database) as connection:
        query = "SELECT url, list(reading) FROM _melva.list_signatures WHERE site = ? GROUP BY url"
        return dict(connection.execute(query, [site]).fetchall())


def _signatures(connection: DuckDBPyConnection) -> Iterator[ListSignature]:
    while rows := connection.fetchmany(64):
        yield from (ListSignature.from_json(text) for (text,) in rows)
