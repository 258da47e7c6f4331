"""What each site has been taught by commands and deployments."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter

from melva_core.extract.triples.taught import Taught
from melva_core.store.connection import reading_despite_lock, writing

_ADAPTER = TypeAdapter(Taught)


def stored_taught(database: Path) -> dict[str, Taught]:
    """By site. One that has never been learnt with a record of this kind is left out."""
    with reading_despite_lock(database, migrated=True) as connection:
        rows = connection.execute("SELECT site, request FROM _melva.taught").fetchall()
    return {site: _ADAPTER.validate_json(text) for site, text in rows}


def store_taught(database: Path, sites: Iterable[str], taught: Taught, wait: float | None = None) -> None:
    """For those of these sites that the database has."""
    names = list(sites)
    with writing(database, wait) as connection:
        connection.execute("DELETE FROM _melva.taught WHERE list_contains(?, site)", [names])
        connection.execute(
            "INSERT INTO _melva.taught SELECT name, ? FROM _melva.sites WHERE list_contains(?, name)",
            [_ADAPTER.dump_json(taught).decode(), names],
        )
