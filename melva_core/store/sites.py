"""The names of sites, which stay the same from run to run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from melva_core.sources.sites import Site, distinct_name
from melva_core.store.connection import writing
from melva_core.store.parcel import encodable


def register_sites(database: Path, sites: Sequence[Site]) -> list[Site]:
    """Give each site the name that its key has in the database. A new one gets a name that no other has."""
    with writing(database) as connection:
        names: dict[str, str] = dict(connection.execute("SELECT key, name FROM _melva.sites").fetchall())
        for site in sites:
            key, name = encodable(site.key), encodable(site.name)
            # `--site NAME` makes the name the key, and means the site of that name if there is one.
            if key in names or (key == name and name in names.values()):
                continue
            taken = set(names.values())
            names[key] = encodable(distinct_name(site, taken)) if name in taken else name
            connection.execute("INSERT INTO _melva.sites VALUES (?, ?)", [key, names[key]])
    return [replace(site, name=names.get(encodable(site.key), site.name)) for site in sites]
