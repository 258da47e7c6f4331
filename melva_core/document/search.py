"""Runs a person's CSS selectors, XPaths and regular expressions, each with a time limit."""

import atexit
import os
import pickle
import subprocess
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock
from typing import Any, Literal, NamedTuple

from cachetools import TTLCache

from melva_core import limits
from melva_core.document import search_process
from melva_core.document.document import Document
from melva_core.document.search_process import Flat
from melva_core.document.text_index import TextIndex
from melva_core.document.tree import Element
from melva_core.errors import PageError
from melva_core.expressions import as_written

Language = Literal["css", "xpath"]


class Match(NamedTuple):
    """An element, or a text that an XPath gives: then with the element that has it."""

    element: Element
    text: str | None = None
    attribute: str | None = None  # Whose value the text is.


def select(
    document: Document, language: Language, expression: str, scopes: Sequence[Element]
) -> list[list[Match]]:
    """The matches from each of the scopes. A CSS selector may match the scope itself. Raises `PageError`."""
    elements, positions = document.in_order
    found = _SEARCH.ask(language, expression, [positions[each] for each in scopes], document)
    return [[Match(elements[at], text, attribute) for at, text, attribute in hits] for hits in found]


def select_nodes(doc: TextIndex, selector: str) -> list[int]:
    """The nodes that a CSS selector matches. Raises `PageError`."""
    flat = [
        (node.parent, node.tag, node.attributes, " " * (node.end > node.start), None) for node in doc.nodes
    ]
    return [at for at, _, _ in _SEARCH.ask("css", selector, [0], flat)[0]]


def find_parts(pattern: str, texts: Sequence[str]) -> list[list[str]]:
    """For each text, the first group of each match, or all of it with no group. Raises `PageError`."""
    return _SEARCH.ask("regex", pattern, texts) if texts else []


class _Search:
    """The one search process of this process, started on first use."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: weakref.ref[Document] | None = None
        self._overruns = TTLCache[str, int](1000, limits.SEARCH_REST_SECONDS)

    def ask(
        self, method: str, expression: str, subjects: Sequence[object], page: Document | Sequence[Flat] = ()
    ) -> list[Any]:
        too_slow = PageError(
            f"{as_written(expression)} takes more than {limits.MAX_SEARCH_SECONDS:g} seconds"
        )
        with self._lock:
            if self._overruns.get(expression, 0) >= limits.OVERRUNS_BEFORE_REST:
                raise PageError(f"{too_slow} on other pages, and was not tried")
            if self._process and self._process.poll() is not None:
                self.close()
            try:
                self._load(page)
                answer = self._call(method, (expression, subjects), limits.MAX_SEARCH_SECONDS)
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                self.close()
                self._overruns[expression] = self._overruns.get(expression, 0) + 1
                raise too_slow from None
            except BaseException:  # Its answer would be taken for that to the next question.
                self.close()
                raise
        return list(answer)

    def _load(self, page: Document | Sequence[Flat]) -> None:
        if not page or (self._loaded and self._loaded() is page):
            return
        self._loaded = None
        self._call("load", (_flat(page.root) if isinstance(page, Document) else page,), None)
        self._loaded = weakref.ref(page) if isinstance(page, Document) else None

    def _call(self, method: str, arguments: tuple[object, ...], seconds: float | None) -> Any:
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-P", search_process.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert process.stdin and process.stdout
        pickle.dump((method, arguments, seconds), process.stdin)
        process.stdin.flush()
        if isinstance(answer := pickle.load(process.stdout), ValueError):
            raise PageError(str(answer))
        return answer

    def close(self) -> None:
        process, self._process, self._loaded = self._process, None, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _flat(root: Element) -> list[Flat]:
    positions: dict[Element | None, int] = {None: -1}
    flat = []
    for at, each in enumerate(root.iter()):
        positions[each] = at
        attributes = {name.rpartition("}")[2]: value for name, value in each.items()}
        tag = str(each.tag).rpartition("}")[2]
        flat.append((positions[each.getparent()], tag, attributes, each.text, each.tail))
    return flat


_SEARCH = _Search()
atexit.register(_SEARCH.close)
if hasattr(os, "register_at_fork"):  # A forked process must not share its parent's pipes.
    os.register_at_fork(after_in_child=lambda: _Search.__init__(_SEARCH))
