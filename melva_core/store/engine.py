"""The one DuckDB instance of a run, in which it also builds its views."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from threading import Lock

import duckdb
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.store.locking import CONFIG, SETTINGS, as_store_error, literal, patiently, thread_lock

_UNBOUNDED = "RESET memory_limit; RESET threads"


class Engine:
    """A DuckDB in memory, to which the file is attached for a moment at a time.

    That takes a fifth of the time of opening the file, for which DuckDB starts anew.
    """

    def __init__(self, database: Path, spill: Path) -> None:
        self.database, self._spill = database, spill
        self.user = Lock()  # Held while the file is attached.
        self._root: DuckDBPyConnection | None = None

    def connect(self) -> DuckDBPyConnection:
        self._root = self._root or duckdb.connect(config=CONFIG | {"temp_directory": str(self._spill)})
        return self._root.cursor()

    @contextmanager
    def scratch(self) -> Iterator[DuckDBPyConnection]:
        """A connection to the database `memory`, with an empty schema `_melva`."""
        with as_store_error(self.database), self.connect() as connection:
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
        attach = f"ATTACH {literal(self.database)} AS melva (READ_ONLY {read_only}); USE melva; {SETTINGS}"
        with self.user, thread_lock(self.database, wait):
            try:
                patiently(self.database, wait, lambda: connection.execute(attach))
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


def current_engine() -> Engine | None:
    return _ENGINE.get()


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
