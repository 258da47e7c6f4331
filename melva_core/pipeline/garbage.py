"""Keeps Python's collector of cycles from running often while pages are read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 1_000_000  # Reading leaves next to no cycles, and the caches alone hold that many objects.


@contextmanager
def rare_collections() -> Iterator[None]:
    """Each collection would scan all the rows so far. The caller's setting is restored afterwards."""
    before = gc.get_threshold()
    if not 0 < before[0] < NEW_OBJECTS:  # It is off, or another thread has raised it and will restore it.
        yield
        return
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
