"""Short-lived connections. An open one locks other processes out, so none is kept to the file."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from melva_core.errors import UsageError
from melva_core.store import schema
from melva_core.store.engine import current_engine
from melva_core.store.locking import (
    SETTINGS,
    Busy,
    as_store_error,
    interruptible,
    lock_wait,
    open_file,
    patiently,
    thread_lock,
)
from melva_core.store.lookup import Lookup
from melva_core.store.turns import Turns

_PATIENCE_SECONDS = 5.0  # Few transactions take longer.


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
                if not migrated or _supported_version(connection, database) == schema.VERSION:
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


@contextmanager
def looking_up(database: Path) -> Iterator[Lookup[str]]:
    """By site, as `reading_despite_lock` would. It leaves the file alone if a run has the answers already."""
    with ExitStack() as stack:
        connect = cache(lambda: stack.enter_context(reading_despite_lock(database, migrated=True)))
        if turns := _turns(database):
            yield Lookup(connect, lambda site: turns.company(connect(), site), turns.answers)
        else:
            yield Lookup(connect, lambda _: ())


def _turns(database: Path) -> Turns | None:
    engine = current_engine()
    return engine.turns if engine and engine.database == database else None


def _last_write(database: Path) -> int | None:
    return database.stat().st_mtime_ns if database.exists() else None


def _copy_at_rest(database: Path, written: int | None, stack: ExitStack) -> Path | None:
    """None if the file has been written to since: its holder is at work, and may soon let go."""
    if _last_write(database) != written:
        return None
    copy = Path(stack.enter_context(TemporaryDirectory(prefix="melva-")), database.name)
    with thread_lock(database, None):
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
    with as_store_error(database):
        connection.begin()
        if version == 0:
            schema.create(connection)
        elif version < schema.VERSION:
            from melva_core.store.migration import upgrade_database  # Reading needs none of its imports.

            upgrade_database(connection, version)
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):
                connection.rollback()
            raise
        connection.commit()


def check_usable(database: Path) -> None:
    """Refuse a file that a run could not write to, without touching it."""
    if database.exists():
        with reading_despite_lock(database):
            return
    if not database.absolute().parent.is_dir():
        raise UsageError(f"{database}: the folder {database.parent} does not exist")


@contextmanager
def _connect(database: Path, wait: float | None, *, read_only: bool) -> Iterator[DuckDBPyConnection]:
    if turns := _turns(database):
        turns.before_use(read_only=read_only)
    with interruptible():
        if (engine := current_engine()) and engine.database == database and not engine.user.locked():
            with engine.connect() as connection, engine.attached(connection, wait, read_only=read_only):
                yield connection
        else:
            opened = partial(open_file, database, read_only)
            with thread_lock(database, wait), patiently(database, wait, opened) as connection:
                yield connection.execute(SETTINGS)


def _supported_version(connection: DuckDBPyConnection, database: Path) -> int:
    engine = current_engine()
    if not (engine and engine.database == database and engine.user.locked()):
        return _read_version(connection, database)
    version = schema.VERSION if engine.is_checked else _read_version(connection, database)
    engine.is_checked = version == schema.VERSION
    return version


def _read_version(connection: DuckDBPyConnection, database: Path) -> int:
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
