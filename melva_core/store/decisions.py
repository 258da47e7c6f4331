"""The stored signatures of a site's tables, and the structure that was decided for each table template."""

from collections.abc import Collection, Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.extract.tables.signatures import Decision, Signature
from melva_core.extract.tables.templates import MOST_VOTERS, consensus, is_overturned
from melva_core.store.connection import reading


def stored_decisions(
    connection: DuckDBPyConnection, site: str, corrections: Collection[str]
) -> dict[str, Decision]:
    """The site's decisions, without those of corrections that have been withdrawn."""
    rows = connection.execute("SELECT template, decision FROM _melva.decisions WHERE site = ?", [site])
    decisions = ((template, Decision.from_json(text)) for template, text in rows.fetchall())
    return {key: each for key, each in decisions if not each.correction or each.correction in corrections}


def decide(database: Path, site: str, corrections: Collection[str]) -> tuple[dict[str, Decision], list[str]]:
    """The consensus of all the site's stored tables, and the pages that were read otherwise."""
    with reading(database) as connection:
        stored = stored_decisions(connection, site, corrections)
        connection.execute(
            f"""SELECT url, signature FROM _melva.signatures WHERE site = ? QUALIFY claims
                OR dense_rank() OVER (PARTITION BY template, content = '' ORDER BY content)
                   <= {MOST_VOTERS}""",
            [site],
        )
        corrected = {key: decision for key, decision in stored.items() if decision.correction}
        decisions = consensus((signature for _, signature in _signatures(connection)), corrected)
        connection.execute("SELECT url, signature FROM _melva.signatures WHERE site = ?", [site])
        overturned = {
            url for url, signature in _signatures(connection) if is_overturned(signature, decisions)
        }
    return decisions, sorted(overturned)


def _signatures(connection: DuckDBPyConnection) -> Iterator[tuple[str, Signature]]:
    while rows := connection.fetchmany(2048):
        yield from ((url, Signature.from_json(text)) for url, text in rows)
