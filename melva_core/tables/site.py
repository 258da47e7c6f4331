"""The tables of a whole site, in one process. It does what the flow does, with a spool for a database."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO

from melva_core.page.model import Page
from melva_core.settings import Settings
from melva_core.tables.corrections import unused
from melva_core.tables.families import is_overturned, settle
from melva_core.tables.roles import Reader
from melva_core.tables.stages import PageTables, read_page
from melva_core.tables.traces import Trace

_BYTES_IN_MEMORY = 32 * 2**20  # Of pages. Further ones wait on disk.


def read_site(
    pages: Iterable[Page], settings: Settings, reader: Reader | None = None
) -> Iterator[PageTables]:
    """Reads every page, settles how each family is read, and reads again where that differs."""
    reader = reader or Reader(settings.genetic)
    with ExitStack() as stack:
        spool = _Spool(stack)

        def first_pass() -> Iterator[Trace]:
            for page in pages:
                result = read_page(page, settings, reader)
                spool.add(page, result)
                yield from result.traces

        reader.readings = readings = settle(first_pass())
        for number, (page, result) in enumerate(spool):
            if any(is_overturned(trace, readings) for trace in result.traces):
                result = read_page(page, settings, reader)
            notices = () if number else tuple(unused(page.site, settings.corrections, readings.values()))
            yield replace(result, problems=result.problems + notices)


class _Spool:
    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._size, self._spilled = stack, 0, 0
        self._held: list[tuple[Page, PageTables]] = []
        self._file: IO[bytes] | None = None

    def add(self, page: Page, result: PageTables) -> None:
        self._size += len(page.body) + len(page.snapshot or "")
        if self._size <= _BYTES_IN_MEMORY:
            self._held.append((page, result))
            return
        self._file = self._file or self._stack.enter_context(TemporaryFile())  # noqa: SIM115
        pickle.dump((page, result), self._file)
        self._spilled += 1

    def __iter__(self) -> Iterator[tuple[Page, PageTables]]:
        yield from self._held
        if self._file:
            self._file.seek(0)
            yield from (pickle.load(self._file) for _ in range(self._spilled))
