"""Sites that take one step of a run after one another, and share its statements.

In a site's turn all that is read or written is of that site. So what it looks up is also looked up for the
small sites after it, and what it writes may wait for what they write, unless it reads the database again.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from melva_core.store.lookup import Answers, small_groups
from melva_core.store.package import LoadPackage

_HELD_SECONDS = 2.0  # So much work is the most that a crash costs.
_HELD_BYTES = 4 * 2**20


class Turns:
    def __init__(
        self,
        sites: Sequence[str],
        send: Callable[[Sequence[LoadPackage]], None],
        is_behind: Callable[[], bool],
        is_fatal: Callable[[Exception], bool],
    ) -> None:
        """`send` writes packages of different sites in one transaction.

        The database `is_behind` while packages wait in the outbox. An error that `is_fatal` is no site's own.
        """
        self._sites, self._send, self._is_behind, self._is_fatal = sites, send, is_behind, is_fatal
        self.site: str | None = None  # Whose turn it is.
        self.answers: dict[str, Answers] = {}
        self.failures: dict[str, Exception] = {}  # Of writes that had waited beyond their site's turn.
        self._groups: dict[str, list[str]] = {}
        self._held: dict[str, list[LoadPackage]] = defaultdict(list)
        self._bytes, self._sent_at = 0, time.monotonic()

    @contextmanager
    def of(self, site: str) -> Iterator[None]:
        self.site = site
        try:
            yield
        finally:
            self.site = None
            self.answers.pop(site, None)

    def company(self, connection: DuckDBPyConnection, site: str) -> list[str]:
        """The small sites whose turn is yet to come."""
        if site != self.site or self._is_behind():
            return []
        if not self._groups:
            self._groups = {each: group for group in small_groups(connection, self._sites) for each in group}
        group = self._groups[site]
        return group[group.index(site) + 1 :]

    def write(self, package: LoadPackage) -> None:
        assert self.site is not None
        self.answers.pop(self.site, None)
        self._held[self.site].append(package)
        self._bytes += sum(table.nbytes for table in package.tables.values())
        is_due = self._bytes > _HELD_BYTES or time.monotonic() - self._sent_at > _HELD_SECONDS
        if is_due or self.site == self._sites[-1] or self._is_behind():
            self.release()

    def before_use(self, *, read_only: bool) -> None:
        """Lets a site find in the database all that it has written."""
        if self.site in self._held:
            self.release()
        if self.site is not None and not read_only:
            self.answers.pop(self.site, None)

    def release(self) -> None:
        """Writes the first package of each site, then the second of each, and so on."""
        held, self._held, self._bytes = self._held, defaultdict(list), 0
        while held:
            self._send_apart_if_need_be({site: packages.pop(0) for site, packages in held.items()})
            held = {site: rest for site, rest in held.items() if rest and site not in self.failures}
        self._sent_at = time.monotonic()
        if self.site in self.failures:
            raise self.failures.pop(self.site)

    def _send_apart_if_need_be(self, packages: dict[str, LoadPackage]) -> None:
        try:
            self._send(list(packages.values()))
        except Exception as error:
            if self._is_fatal(error):
                raise
            if len(packages) == 1:
                self.failures |= dict.fromkeys(packages, error)
            else:
                for site, package in packages.items():
                    self._send_apart_if_need_be({site: package})
