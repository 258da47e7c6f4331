"""The one DuckDB instance of a run, in which it also builds its views."""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from itertools import count
from pathlib import Path
from threading import Lock, Timer
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from melva_core import limits
from melva_core.store.locking import (
    CONFIG,
    RETRY_SECONDS,
    SETTINGS,
    Busy,
    as_store_error,
    interruptible,
    literal,
    patiently,
    thread_lock,
)
from melva_core.store.turns import Turns

_SMALL_BYTES = 20 * 2**20
_IDLE_SECONDS = 0.05
_TURN_SECONDS = 2.0


class _Attachment(NamedTuple):
    since: float
    read_only: bool


class Engine:
    """A DuckDB in memory, to which the file is attached for a moment at a time.

    Attaching it and letting it go cost more than most queries, so it stays attached between uses that follow
    each other closely. Other programs get their turn whenever the run pauses, and every two seconds.
    """

    def __init__(self, database: Path, spill: Path) -> None:
        self.database, self._spill = database, spill
        self.user = Lock()  # Held while the file is in use.
        self._root: DuckDBPyConnection | None = None
        self._attachment: _Attachment | None = None
        self._idle: Timer | None = None
        self._scratches = count()
        self.is_checked = False  # Whether the file has shown today's format since it was attached.
        self.turns: Turns | None = None  # While the run's sites take them.

    def connect(self) -> DuckDBPyConnection:
        self._root = self._root or duckdb.connect(config=CONFIG | {"temp_directory": str(self._spill)})
        return self._root.cursor()

    @contextmanager
    def scratch(self) -> Iterator[tuple[DuckDBPyConnection, str]]:
        """A connection, and the name of a new database in memory that has an empty schema `_melva`."""
        name = f"scratch_{next(self._scratches)}"
        with interruptible(), as_store_error(self.database), self.connect() as connection:
            try:
                yield connection.execute(f"ATTACH ':memory:' AS {name}; CREATE SCHEMA {name}._melva"), name
            finally:
                with suppress(duckdb.ConnectionException):  # The engine has been closed.
                    connection.execute(
                        f"USE memory; DETACH DATABASE IF EXISTS {name}; {self._threads()}; RESET memory_limit"
                    )

    @contextmanager
    def spilling(self, connection: DuckDBPyConnection) -> Iterator[None]:
        """Has a `scratch` connection use the disk beyond a fixed amount of memory. Some queries then fail.

        It must end before a commit, which DuckDB could not take back if it ran out of memory.
        """
        connection.execute(f"{self._threads(2)}; SET memory_limit = '{limits.VIEW_MEMORY_BYTES}B'")
        yield
        connection.execute(f"{self._threads()}; RESET memory_limit")

    def _threads(self, most: int | None = None) -> str:
        """SQL to set their number. On a small file they would only wait for each other."""
        with suppress(OSError):
            most = 1 if self.database.stat().st_size < _SMALL_BYTES else most
        return f"SET threads = {most}" if most else "RESET threads"

    @contextmanager
    def attached(
        self, connection: DuckDBPyConnection, wait: float | None = None, *, read_only: bool = False
    ) -> Iterator[None]:
        """Makes the file the connection's database, and holds its lock."""
        with self.user, thread_lock(self.database, wait, self._let_go):
            if self._idle:
                self._idle.cancel()
            if self._attachment and time.monotonic() - self._attachment.since > _TURN_SECONDS:
                self._let_go()
                time.sleep(1.5 * RETRY_SECONDS)
            if self._attachment and self._attachment.read_only and not read_only:
                self._let_go()
            try:
                if not self._attachment:
                    attach = f"ATTACH {literal(self.database)} AS melva (READ_ONLY {read_only})"
                    patiently(self.database, wait, lambda: connection.execute(f"{attach}; {self._threads()}"))
                    self._attachment = _Attachment(time.monotonic(), read_only)
                connection.execute(f"USE melva; {SETTINGS}")
                yield
            except BaseException:
                with suppress(duckdb.Error):
                    connection.execute("USE memory.main")
                self._let_go()
                raise
            connection.execute("USE memory.main")
            self._idle = Timer(_IDLE_SECONDS, self._rest)
            self._idle.daemon = True
            self._idle.start()

    def _rest(self) -> None:
        with suppress(Busy), thread_lock(self.database, 0):  # Which lets go, unless it is in use again.
            pass

    def _let_go(self) -> None:
        """On a full disk the checkpoint fails, which loses nothing: the write-ahead log has each commit."""
        self._attachment, self.is_checked = None, False
        if self._root is None:
            return
        for _ in range(2):  # The second try shows whether the file was let go all the same.
            with suppress(duckdb.Error), self._root.cursor() as connection:
                connection.execute("DETACH DATABASE IF EXISTS melva")
                return
        self._root.close()
        self._root = None

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        with thread_lock(self.database, None):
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
