"""Opens the database file in turn with other programs and threads."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.errors import MelvaError, UsageError

_LOCKED = re.compile(
    "Could not set lock|different configuration than existing connections|Unique file handle"
)
_HOLDER = re.compile(r"held in (.+? \(PID \d+\))")
CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.0.0",  # A new file then opens in DuckDB 1.x too.
}
SETTINGS = "SET enable_progress_bar = false; SET enable_external_access = false"
RETRY_SECONDS = 0.05
_BLOCK_BYTES = 2**14  # Of a new file. Every table takes a block or more, and each view has two tables.
_THREAD_LOCKS: "dict[Path, RLock]" = {}
_LEFT_OPEN: dict[Path, Callable[[], None]] = {}


class StoreError(MelvaError):
    """The database is busy or cannot be written. What was written before is intact."""


class Busy(StoreError):
    """Another program has the database open. A retry can help."""


def lock_wait() -> float:
    """Seconds to wait for another program to close the database."""
    try:
        return float(os.environ.get("MELVA_LOCK_WAIT", limits.LOCK_WAIT_SECONDS))
    except ValueError:
        raise UsageError("MELVA_LOCK_WAIT must be a number of seconds") from None


@contextmanager
def as_store_error(database: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise StoreError(f"{database}: cannot be written: {error}") from error


@contextmanager
def interruptible() -> Iterator[None]:
    """DuckDB turns Ctrl-C during a query into an ordinary error, which would pass for one site's failure."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from error
        raise


@contextmanager
def thread_lock(
    database: Path, wait: float | None, let_go: Callable[[], None] | None = None
) -> Iterator[None]:
    """The file's lock is the whole process's, and closing any handle of the file gives it up.

    A caller that leaves the file open gives `let_go`, which is called before anyone else has a turn.
    """
    path = database.resolve()
    lock = _THREAD_LOCKS.setdefault(path, RLock())
    if not lock.acquire(timeout=lock_wait() if wait is None else wait):
        raise Busy(f"{database}: another thread has it open")
    try:
        if (earlier := _LEFT_OPEN.pop(path, None)) and earlier != let_go:
            earlier()
        yield
    finally:
        if let_go:
            _LEFT_OPEN[path] = let_go
        lock.release()


def check_closed_here(database: Path) -> None:
    """Refuses a file that the caller's own connection holds, which no waiting would free."""
    import psutil

    with thread_lock(database, None):
        if str(database.resolve()) in (file.path for file in psutil.Process().open_files()):
            raise Busy(f"{database}: this program has it open. Close that DuckDB connection first")


def patiently(
    database: Path, wait: float | None, open_it: Callable[[], DuckDBPyConnection]
) -> DuckDBPyConnection:
    _check_signature(database)
    deadline = time.monotonic() + (lock_wait() if wait is None else wait)
    while True:
        try:
            return open_it()
        except duckdb.Error as error:
            if not _LOCKED.search(str(error)):
                raise UsageError(f"{database}: cannot be opened: {error}") from error
            if time.monotonic() > deadline:
                holder = _HOLDER.search(str(error))
                raise Busy(f"{database}: {holder[1] if holder else 'another program'} has it open") from error
            time.sleep(RETRY_SECONDS)


def open_file(database: Path, read_only: bool) -> DuckDBPyConnection:
    path = database.absolute()  # Which is never taken for ":memory:" or the address of a service.
    if not (read_only and database.name.lower().partition(".")[0] == "data"):
        return duckdb.connect(path, read_only, CONFIG | {"default_block_size": _BLOCK_BYTES})
    # DuckDB names a database after its file, and would find `data.fleet` ambiguous.
    connection = duckdb.connect(config=dict(CONFIG))
    return connection.execute(f"ATTACH {literal(database)} AS melva (READ_ONLY); USE melva; DETACH memory")


def literal(database: Path) -> str:
    return "'" + str(database.absolute()).replace("'", "''") + "'"


def _check_signature(database: Path) -> None:
    """DuckDB would open a CSV or SQLite file too, as something that Melva cannot keep rows in."""
    try:
        with database.open("rb") as file:
            header = file.read(12)
    except FileNotFoundError:
        return
    except OSError as error:
        raise UsageError(f"{database}: cannot be opened: {error.strerror}") from error
    if header and header[8:] != b"DUCK":  # Empty while another run is making it.
        raise UsageError(f"{database}: not a DuckDB database. Name another file with --db")
