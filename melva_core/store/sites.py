"""The names of sites, which stay the same from run to run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.sources.sites import Site, distinct_name
from melva_core.store.connection import Busy, reading_despite_lock, writing
from melva_core.store.parcel import encodable


def register_sites(database: Path, sites: Sequence[Site]) -> list[Site]:
    """Give each site the name that its key has in the database. A new one gets a name that no other has."""
    try:
        with writing(database, wait=2.0) as connection:
            names, new = _names(connection, sites)
            for key in new:
                connection.execute("INSERT INTO _melva.sites (key, name) VALUES (?, ?)", [key, names[key]])
    except Busy:  # The run's first delivery then registers them.
        with reading_despite_lock(database) as connection:
            names, _ = _names(connection, sites)
    return [replace(site, name=names.get(encodable(site.key), site.name)) for site in sites]


def _names(connection: DuckDBPyConnection, sites: Sequence[Site]) -> tuple[dict[str, str], list[str]]:
    """All names by key, and the keys that are new."""
    names: dict[str, str] = dict(connection.execute("SELECT key, name FROM _melva.sites").fetchall())
    new = []
    for site in sites:
        key, name = encodable(site.key), encodable(site.name)
        # `--site NAME` makes the name the key, and means the site of that name if there is one.
        if key not in names and not (key == name and name in names.values()):
            taken = set(names.values())
            names[key] = encodable(distinct_name(site, taken)) if name in taken else name
            new.append(key)
    return names, new
