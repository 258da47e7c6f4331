"""Short-lived connections. An open one locks other processes out, so none is kept to the file."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, RLock
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.errors import MelvaError, UsageError
from melva_core.store import schema

_LOCKED = re.compile(
    "Could not set lock|different configuration than existing connections|Unique file handle"
)
_HOLDER = re.compile(r"held in (.+? \(PID \d+\))")
_PATIENCE_SECONDS = 5.0  # Few transactions take longer.
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.0.0",  # A new file then opens in DuckDB 1.x too.
}
_SETTINGS = "SET enable_progress_bar = false; SET enable_external_access = false"
_UNBOUNDED = "RESET memory_limit; RESET threads"
_THREAD_LOCKS: "dict[Path, RLock]" = {}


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
def reading(database: Path, wait: float | None = None) -> Iterator[DuckDBPyConnection]:
    """A connection that can change nothing, and reach no other file."""
    if not database.exists():
        raise UsageError(f"{database}: no such database. Make it with `melva run`, or name another with --db")
    with _connect(database, wait, read_only=True) as connection:
        _supported_version(connection, database)
        yield connection


@contextmanager
def reading_despite_lock(database: Path, *, migrated: bool = False) -> Iterator[DuckDBPyConnection]:
    """Reads a copy if a client keeps the file to itself, as a DuckDB shell that was left open does.

    With `migrated`, the private tables are those of today's format, though the file could not be upgraded.
    """
    deadline = time.monotonic() + lock_wait()
    with ExitStack() as stack:
        while True:
            written = _last_write(database)
            try:
                connection = stack.enter_context(reading(database, min(lock_wait(), _PATIENCE_SECONDS)))
                if not migrated or schema.stored_version(connection) == schema.VERSION:
                    break
                written = _last_write(database)
            except Busy:
                pass
            if copy := _copy_at_rest(database, written, stack):
                connection = stack.enter_context(writing(copy) if migrated else reading(copy))
                break
            if time.monotonic() > deadline:
                raise Busy(f"{database}: another program has it open, and keeps writing to it")
        yield connection


def _last_write(database: Path) -> int | None:
    return database.stat().st_mtime_ns if database.exists() else None


def _copy_at_rest(database: Path, written: int | None, stack: ExitStack) -> Path | None:
    """None if the file has been written to since: its holder is at work, and may soon let go."""
    if _last_write(database) != written:
        return None
    copy = Path(stack.enter_context(TemporaryDirectory(prefix="melva-")), database.name)
    with _thread_lock(database, None):
        shutil.copyfile(database, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{database}.wal", f"{copy}.wal")
    if _last_write(database) == written:
        return copy
    copy.unlink()
    return None


@contextmanager
def writing(database: Path, wait: float | None = None) -> Iterator[DuckDBPyConnection]:
    """One transaction on an up-to-date database, which is made if there is none."""
    with _connect(database, wait, read_only=False) as connection, transaction(connection, database):
        yield connection


@contextmanager
def transaction(connection: DuckDBPyConnection, database: Path) -> Iterator[None]:
    version = _supported_version(connection, database)
    with _as_store_error(database):
        connection.begin()
        if version == 0:
            schema.create(connection)
        elif version < schema.VERSION:
            from melva_core.store.migration import upgrade_database  # Reading needs none of its imports.

            upgrade_database(connection)
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):
                connection.rollback()
            raise
        connection.commit()


class Engine:
    """A DuckDB in memory, to which the file is attached for a moment at a time.

    That takes a fifth of the time of opening the file, for which DuckDB starts anew.
    """

    def __init__(self, database: Path, spill: Path) -> None:
        self.database, self._spill = database, spill
        self.user = Lock()  # Held while the file is attached.
        self._root: DuckDBPyConnection | None = None

    def connect(self) -> DuckDBPyConnection:
        self._root = self._root or duckdb.connect(config=_CONFIG | {"temp_directory": str(self._spill)})
        return self._root.cursor()

    @contextmanager
    def scratch(self) -> Iterator[DuckDBPyConnection]:
        """A connection to the database `memory`, with an empty schema `_melva`."""
        with _as_store_error(self.database), self.connect() as connection:
            try:
                yield connection.execute("CREATE SCHEMA _melva")
            finally:
                with suppress(duckdb.ConnectionException):  # The engine has been closed.
                    connection.execute(f"DROP SCHEMA IF EXISTS _melva CASCADE; {_UNBOUNDED}")

    @contextmanager
    def attached(
        self, connection: DuckDBPyConnection, wait: float | None = None, *, read_only: bool = False
    ) -> Iterator[None]:
        """Makes the file the connection's database, and holds its lock."""
        attach = f"ATTACH {_literal(self.database)} AS melva (READ_ONLY {read_only}); USE melva; {_SETTINGS}"
        with self.user, _thread_lock(self.database, wait):
            try:
                _patiently(self.database, wait, lambda: connection.execute(attach))
                yield
            finally:
                self._detach(connection)

    def _detach(self, connection: DuckDBPyConnection) -> None:
        """On a full disk the checkpoint fails, which loses nothing: the write-ahead log has each commit."""
        for _ in range(2):  # The second try shows whether the file was let go all the same.
            with suppress(duckdb.Error):
                connection.execute("USE memory.main; DETACH DATABASE IF EXISTS melva")
                return
        self.close()

    def close(self) -> None:
        if self._root:
            self._root.close()
        self._root = None


_ENGINE: ContextVar[Engine | None] = ContextVar("engine", default=None)


@contextmanager
def one_engine(database: Path, sites: Iterable[str]) -> Iterator[Engine]:
    """Lets the connections to `database` share one. The caller holds the locks of these sites."""
    owner = sha256(ascii(sorted(sites)).encode()).hexdigest()[:16]
    spill = database.absolute().with_name(f"{database.name}.{owner}.tmp")
    shutil.rmtree(spill, ignore_errors=True)  # What did not fit in the memory of a run that was killed.
    with closing(Engine(database, spill)) as engine:
        token = _ENGINE.set(engine)
        try:
            yield engine
        finally:
            _ENGINE.reset(token)


@contextmanager
def spilling(connection: DuckDBPyConnection) -> Iterator[None]:
    """Has a `scratch` connection use the disk beyond a fixed amount of memory. Some queries then fail.

    It must end before a commit, which DuckDB could not take back if it ran out of memory.
    """
    connection.execute(f"SET threads = 2; SET memory_limit = '{limits.VIEW_MEMORY_BYTES}B'")
    yield
    connection.execute(_UNBOUNDED)


@contextmanager
def _as_store_error(database: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise StoreError(f"{database}: cannot be written: {error}") from error


def check_usable(database: Path) -> None:
    """Refuse a file that a run could not write to, without touching it."""
    if database.exists():
        with reading_despite_lock(database):
            return
    if not database.absolute().parent.is_dir():
        raise UsageError(f"{database}: the folder {database.parent} does not exist")


@contextmanager
def _connect(database: Path, wait: float | None, *, read_only: bool) -> Iterator[DuckDBPyConnection]:
    if (engine := _ENGINE.get()) and engine.database == database and not engine.user.locked():
        with engine.connect() as connection, engine.attached(connection, wait, read_only=read_only):
            yield connection
    else:
        opened = partial(_open, database, read_only)
        with _thread_lock(database, wait), _patiently(database, wait, opened) as connection:
            yield connection.execute(_SETTINGS)


@contextmanager
def _thread_lock(database: Path, wait: float | None) -> Iterator[None]:
    """The file's lock is the whole process's, and closing any handle of the file gives it up."""
    lock = _THREAD_LOCKS.setdefault(database.resolve(), RLock())
    if not lock.acquire(timeout=lock_wait() if wait is None else wait):
        raise Busy(f"{database}: another thread has it open")
    try:
        yield
    finally:
        lock.release()


def check_closed_here(database: Path) -> None:
    """Refuses a file that the caller's own connection holds, which no waiting would free."""
    import psutil

    with _thread_lock(database, None):
        if str(database.resolve()) in (file.path for file in psutil.Process().open_files()):
            raise Busy(f"{database}: this program has it open. Close that DuckDB connection first")


def _patiently(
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
            time.sleep(0.05)


def _open(database: Path, read_only: bool) -> DuckDBPyConnection:
    path = database.absolute()  # Which is never taken for ":memory:" or the address of a service.
    if not (read_only and database.name.lower().partition(".")[0] == "data"):
        return duckdb.connect(path, read_only, dict(_CONFIG))
    # DuckDB names a database after its file, and would find `data.fleet` ambiguous.
    connection = duckdb.connect(config=dict(_CONFIG))
    return connection.execute(f"ATTACH {_literal(database)} AS melva (READ_ONLY); USE melva; DETACH memory")


def _literal(database: Path) -> str:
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


def _supported_version(connection: DuckDBPyConnection, database: Path) -> int:
    try:
        version = schema.stored_version(connection)
    except duckdb.Error as error:
        raise UsageError(f"{database}: cannot be read, and may be damaged: {error}") from error
    if version is None:
        raise UsageError(
            f"{database}: a DuckDB database that Melva did not make. Name another file with --db"
        )
    if version > schema.VERSION:
        raise UsageError(
            f"{database}: made by a newer Melva (format version {version}; this one reads up to"
            f" {schema.VERSION}). Upgrade Melva to use it"
        )
    return version
