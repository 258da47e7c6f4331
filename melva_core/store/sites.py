"""The sites of a database: names that last from run to run, and locks that keep two runs apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from melva_core.errors import UsageError
from melva_core.sources.sites import Site, distinct_name
from melva_core.store.connection import reading_despite_lock, writing
from melva_core.store.locking import Busy
from melva_core.store.packing import digest, encodable


def register_sites(database: Path, sites: Sequence[Site]) -> list[Site]:
    """Gives each site the name that its key has in the database. A new one gets a name that no other has."""
    try:
        with writing(database, wait=2.0) as connection:
            names, new = _names(connection, sites)
            for key in new:
                connection.execute("INSERT INTO _melva.sites (key, name) VALUES (?, ?)", [key, names[key]])
    except Busy:  # The run's first package then registers them.
        with reading_despite_lock(database) as connection:
            names, _ = _names(connection, sites)
    return [replace(site, name=names.get(encodable(site.key), site.name)) for site in sites]


def stored_names(database: Path, sites: Sequence[Site]) -> list[str]:
    with reading_despite_lock(database) as connection:
        names, _ = _names(connection, sites)
    return [names.get(encodable(site.key), site.name) for site in sites]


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


@contextmanager
def locked(database: Path, sites: Iterable[str], on_wait: Callable[[str], None]) -> Iterator[None]:
    """Holds a lock on each site. The system lets go of it if the process dies."""
    real = database.resolve()
    folder = real.with_name(real.name + ".locks")
    with ExitStack() as stack:
        for site in sorted(set(sites)):  # Always in one order, so that two runs cannot wait for each other.
            lock = FileLock(folder / digest(site.encode())[:16])
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                on_wait(site)
                stack.enter_context(lock)
            except OSError as error:
                raise UsageError(f"{folder}: cannot be written: {error.strerror}") from error
        yield
