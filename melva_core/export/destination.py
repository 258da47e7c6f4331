"""Writes a file whole or not at all, and never over a database."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO

from melva_core.errors import MelvaError, UsageError


@contextmanager
def whole_file(path: Path, database: Path) -> Iterator[IO[bytes]]:
    """Opens a draft that replaces `path` once the block has ended without an error."""
    try:
        _check(path, database)
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as file:
                yield file
        else:
            with _replacing(path.resolve()) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MelvaError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".melva-{token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _check(path: Path, database: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path}: is a folder. Name a file in it")
    if not path.absolute().parent.is_dir():
        raise UsageError(f"{path}: the folder {path.parent} does not exist")
    if path.resolve() == Path(f"{database.resolve()}.wal") or _is_database(path):
        raise UsageError(f"{path}: belongs to a database, and is never written over. Name another file")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(16)
    return header[8:12] == b"DUCK" and b"\0" in header[12:]  # Text may have that word there, too.
