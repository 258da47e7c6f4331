"""Keeps two runs of one site apart. The system lets go of such a lock when its process dies."""

import fcntl
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from melva_core.errors import UsageError
from melva_core.store.blobs import digest


@contextmanager
def holding(database: Path, sites: Iterable[str], on_wait: Callable[[str], None]) -> Iterator[None]:
    real = database.resolve()
    folder = real.with_name(real.name + ".locks")
    with ExitStack() as stack:
        for site in sorted(set(sites)):  # Always in one order, so that two runs cannot wait for each other.
            try:
                folder.mkdir(exist_ok=True)
                file = stack.enter_context((folder / digest(site.encode())[:16]).open("a"))
            except OSError as error:
                raise UsageError(f"{folder}: cannot be written: {error.strerror}") from error
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait(site)
                fcntl.flock(file, fcntl.LOCK_EX)
        yield
