"""Keeps BLAS to one thread for a while. On a table's small matrices, its other threads would only spin."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

import numpy as np  # noqa: F401 (The controller finds only the libraries that are loaded.)
from threadpoolctl import ThreadpoolController

# The limit is the process's. Two threads that set it in turn could restore each other's, not the caller's.
_LOCK = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    with _LOCK, _controller().limit(limits=1):
        yield


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
