"""Removing a site, with all its history."""

from difflib import get_close_matches
from pathlib import Path

from melva_core.datasets.catalogue import drop_views
from melva_core.errors import UsageError
from melva_core.store.connection import Busy, lock_wait, reading, writing
from melva_core.store.outbox import Outbox
from melva_core.store.pruning import drop_unused_blobs
from melva_core.store.schema import SITE_TABLES
from melva_core.store.site_lock import holding


def forget_site(database: Path, name: str) -> int:
    """Gives the number of pages removed."""
    with reading(database) as connection:
        names = [name for (name,) in connection.execute("SELECT name FROM _melva.sites").fetchall()]
    if name not in names:
        nearest = "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, names, 1, 0))
        raise UsageError(f"{database} has no site {name!r}{nearest}")
    with holding(database, [name], _refuse):
        outbox = Outbox(database)
        outbox.drain("", lock_wait())  # What still waits would bring the site back.
        if outbox.obstacle:
            raise Busy(outbox.obstacle)
        with writing(database) as connection:
            drop_views(connection, name)
            deleted = {
                table: connection.execute(f"DELETE FROM _melva.{table} WHERE site = ?", [name]).fetchall()[0][
                    0
                ]
                for table in SITE_TABLES
            }
            connection.execute("DELETE FROM _melva.sites WHERE name = ?", [name])
            connection.execute("DELETE FROM _melva.runs WHERE sites = [?]", [name])
            connection.execute("UPDATE _melva.runs SET sites = list_filter(sites, lambda s: s <> ?)", [name])
            for table in ("models", "seeds"):
                connection.execute(
                    f"""DELETE FROM _melva.{table} WHERE model NOT IN (
                            SELECT model FROM _melva.rules UNION SELECT model FROM _melva.triples)"""
                )
            drop_unused_blobs(connection)
    return int(deleted["pages"])


def _refuse(site: str) -> None:
    raise UsageError(f"{site} is being refreshed. Try again when that run has ended")
