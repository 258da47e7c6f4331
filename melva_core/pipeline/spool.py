"""A list that moves to a temporary file once it grows large."""

import pickle
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Generic, TypeVar

T = TypeVar("T")

_BYTES_IN_MEMORY = 32 * 2**20


class Spool(ExitStack, Generic[T]):
    def __init__(self) -> None:
        super().__init__()
        self._held: list[T] = []
        self._file: IO[bytes] | None = None
        # The last value has been in memory anyway, and one huge table is slow to write and load.
        self._last: list[T] = []
        self._size = self._spilled = 0

    def add(self, value: T, size: int) -> None:
        """`size` is about how many bytes it takes."""
        self._size += size
        if self._size <= _BYTES_IN_MEMORY:
            self._held.append(value)
            return
        if self._last:
            self._file = self._file or self.enter_context(TemporaryFile())  # noqa: SIM115
            pickle.dump(self._last.pop(), self._file)
            self._spilled += 1
        self._last.append(value)

    def __iter__(self) -> Iterator[T]:
        yield from self._held
        if self._file:
            self._file.seek(0)
            yield from (pickle.load(self._file) for _ in range(self._spilled))
        yield from self._last
