"""How each family of a site's tables is read, and which stored pages were read otherwise."""

from collections.abc import Collection, Iterator
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.extract.tables.signatures import Decision, Signature
from melva_core.extract.tables.templates import MOST_VOTERS, Decisions, consensus, is_overturned
from melva_core.store.connection import reading
from melva_core.store.parcel import to_arrow


def stored_readings(
    connection: DuckDBPyConnection, site: str, corrections: Collection[str]
) -> dict[str, Decision]:
    """Without those of corrections that have been withdrawn."""
    rows = connection.execute("SELECT family, verdict FROM _melva.readings WHERE site = ?", [site]).fetchall()
    verdicts = ((family, Decision.from_json(text)) for family, text in rows)
    return {
        family: each for family, each in verdicts if not each.correction or each.correction in corrections
    }


def resettle(
    database: Path, site: str, corrections: Collection[str]
) -> tuple[dict[str, Decision], list[str]]:
    """The readings by all the site's tables, and the pages that they overturn."""
    with reading(database) as connection:
        earlier = {
            key: v for key, v in stored_readings(connection, site, corrections).items() if v.correction
        }
        connection.execute(
            f"""SELECT url, trace FROM _melva.traces WHERE site = ?
                QUALIFY claims OR dense_rank() OVER (PARTITION BY family, content = ''
                    ORDER BY content) <= {MOST_VOTERS}""",
            [site],
        )
        readings = consensus((trace for _, trace in _traces(connection)), earlier)
        connection.execute("SELECT url, trace FROM _melva.traces WHERE site = ?", [site])
        return readings, sorted({url for url, trace in _traces(connection) if is_overturned(trace, readings)})


def readings_table(site: str, readings: Decisions) -> pa.Table:
    rows = [(site, family, verdict.to_json()) for family, verdict in readings.items()]
    return to_arrow(rows, dict.fromkeys(("site", "family", "verdict"), pa.string()))


def _traces(connection: DuckDBPyConnection) -> Iterator[tuple[str, Signature]]:
    while rows := connection.fetchmany(2048):
        yield from ((url, Signature.from_json(text)) for url, text in rows)
