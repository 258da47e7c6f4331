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


def decide_lists(database: Path, site: str, known: Sequence[ListTemplate]) -> list[ListTemplate] | None:
    """The consensus of the site's stored lists. None if no list has been read since the last one."""
    with reading(database) as connection:
        if not connection.execute(
            "FROM _melva.list_signatures WHERE site = ? AND NOT settled LIMIT 1", [site]
        ).fetchall():
            return None
        connection.execute(
            f"""SELECT url, signature FROM _melva.list_signatures WHERE site = ?
                QUALIFY claims OR NOT settled
                   OR row_number() OVER (PARTITION BY template ORDER BY length(url), url) <= {_SETTLED_VOTERS}
                ORDER BY length(url), url""",
            [site],
        )
        return consensus((signature for _, signature in _signatures(connection)), known)


def overturned_lists(
    database: Path, site: str, templates: Sequence[ListTemplate], known: Sequence[ListTemplate]
) -> set[str]:
    """The pages with a list that the templates read otherwise. Settled ones agree with the `known`."""
    readings = {each.reading for each in known}
    changed = [each.name for each in templates if each.reading not in readings]
    with reading(database) as connection:
        connection.execute(
            """SELECT url, signature FROM _melva.list_signatures
               WHERE site = ? AND (NOT settled OR list_contains(?::VARCHAR[], template))""",
            [site, changed],
        )
        return {url for url, signature in _signatures(connection) if signature.is_overturned(templates)}


def templates_by_page(database: Path, site: str) -> dict[str, list[str]]:
    """By URL, the names of the templates of a page's lists."""
    with reading(database) as connection:
        query = "SELECT url, list(template) FROM _melva.list_signatures WHERE site = ? GROUP BY url"
        return dict(connection.execute(query, [site]).fetchall())


def _signatures(connection: DuckDBPyConnection) -> Iterator[tuple[str, ListSignature]]:
    while rows := connection.fetchmany(64):
        yield from ((url, ListSignature.from_json(text)) for url, text in rows)
