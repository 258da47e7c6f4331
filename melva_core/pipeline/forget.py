"""Removes a site from the database, with all its history."""

from difflib import get_close_matches
from pathlib import Path

from melva_core.datasets.catalogue import drop_views
from melva_core.datasets.topics import publish_topics
from melva_core.errors import UsageError
from melva_core.store.connection import reading, writing
from melva_core.store.locking import Busy, lock_wait
from melva_core.store.outbox import Outbox
from melva_core.store.retention import delete_site
from melva_core.store.sites import locked


def forget_site(database: Path, name: str) -> int:
    """Returns the number of pages removed."""
    with reading(database) as connection:
        names = [name for (name,) in connection.execute("SELECT site FROM sites").fetchall()]
    if name not in names:
        nearest = "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, names, 1, 0))
        raise UsageError(f"{database} has no site {name!r}{nearest}")
    with locked(database, [name], _refuse):
        outbox = Outbox(database)
        outbox.drain("", lock_wait())  # What still waits would bring the site back.
        if outbox.obstacle:
            raise Busy(outbox.obstacle)
        with writing(database) as connection:
            drop_views(connection, name)
            pages = delete_site(connection, name)
            publish_topics(connection)
    return pages


def _refuse(site: str) -> None:
    raise UsageError(f"{site} is being refreshed. Try again when that run has ended")
