"""The tables of a whole site, in one process. It does what the flow does, with a spool for a database."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO

from melva_core.document.page import Page
from melva_core.extract.tables.corrections import unused
from melva_core.extract.tables.roles.labeler import RoleLabeler
from melva_core.extract.tables.signatures import Signature
from melva_core.extract.tables.stages import PageTables, read_page
from melva_core.extract.tables.templates import consensus, is_overturned
from melva_core.settings import Settings

_BYTES_IN_MEMORY = 32 * 2**20  # Of pages. Further ones wait on disk.


def read_site(
    pages: Iterable[Page], settings: Settings, labeler: RoleLabeler | None = None
) -> Iterator[PageTables]:
    """Reads every page, settles how each template is read, and reads again where that differs."""
    labeler = labeler or RoleLabeler(settings.genetic)
    with ExitStack() as stack:
        spool = _Spool(stack)

        def first_pass() -> Iterator[Signature]:
            for page in pages:
                result = read_page(page, settings, labeler)
                spool.add(page, result)
                yield from result.signatures

        labeler.decisions = decisions = consensus(first_pass())
        for number, (page, result) in enumerate(spool):
            if any(is_overturned(signature, decisions) for signature in result.signatures):
                result = read_page(page, settings, labeler)
            notices = () if number else tuple(unused(page.site, settings.corrections, decisions.values()))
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
