"""The process that runs a person's selectors and expressions, and ends itself if one takes too long.

Neither a selector nor a regular expression can be interrupted once it runs. `search.py` asks it, by pickles.
"""

import faulthandler
import pickle
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import turbohtml

# An element, in document order: its parent's position, its tag, attributes, text and tail.
Flat = tuple[int, str, dict[str, str], str | None, str | None]
# The position of an element, and for a text or an attribute of it, that text and the attribute's name.
Hit = tuple[int, str | None, str | None]


class Searcher:
    """Holds one page at a time."""

    def load(self, flat: Sequence[Flat]) -> None:
        self.page = turbohtml.parse("<!doctype html>")
        self.elements: list[turbohtml.Element] = []
        for parent, tag, attributes, text, tail in flat:
            element = _element(tag, attributes)
            if parent < 0:
                self.page.select("html")[0].replace_with(element)
            else:
                self.elements[parent].append(element)
            if text:
                element.append(turbohtml.Text(text))
            if tail and parent >= 0:
                self.elements[parent].append(turbohtml.Text(tail))
            self.elements.append(element)
        self.positions = {element: at for at, element in enumerate(self.page.select("*"))}

    def css(self, selector: str, scopes: Sequence[int]) -> list[list[Hit]]:
        """For each scope, itself if it matches, and the matches within it."""
        found = []
        for scope in map(self.elements.__getitem__, scopes):
            matches = [scope] * scope.matches(selector) + scope.select(selector)
            found.append([self._hit(each, 0) for each in matches])
        return found

    def xpath(self, path: str, scopes: Sequence[int]) -> list[list[Hit]]:
        found = []
        for scope in scopes:
            result: object = self.elements[scope].xpath(path, smart_strings=True)
            found.append(
                [self._hit(each, scope) for each in (result if isinstance(result, list) else [result])]
            )
        return found

    def regex(self, pattern: str, texts: Sequence[str]) -> list[list[str]]:
        """For each text, each match: its first group that took part, or all of it if it has no group."""
        compiled = re.compile(pattern)
        return [
            [next(filter(None, match.groups() or [match[0]]), "") for match in compiled.finditer(text)]
            for text in texts
        ]

    def _hit(self, result: object, scope: int) -> Hit:
        if isinstance(result, turbohtml.XPathString):
            return self.positions.get(result.getparent(), scope), str(result), result.attrname
        if isinstance(result, turbohtml.Node):
            return (self.positions[result] if isinstance(result, turbohtml.Element) else 0), None, None
        if isinstance(result, float):
            return scope, "" if result != result else f"{result:.15g}", None  # NaN is no value.
        return scope, str(result).lower() if isinstance(result, bool) else str(result), None


def _element(tag: str, attributes: dict[str, str]) -> turbohtml.Element:
    """Without the names that HTML forbids, which no selector could ask for."""
    element = turbohtml.Element("unknown")
    with suppress(ValueError):
        element = turbohtml.Element(tag)
    for name, value in attributes.items():
        with suppress(ValueError):
            element.attrs[name] = value
    return element


def serve() -> None:
    """Answers until its input ends, as it does when the process that asks has ended."""
    searcher = Searcher()
    with suppress(EOFError):
        while True:
            method, arguments, seconds = pickle.load(sys.stdin.buffer)
            if seconds:
                faulthandler.dump_traceback_later(seconds, exit=True)  # Its timer needs no interpreter lock.
            answer: Any
            try:
                answer = getattr(searcher, method)(*arguments)
            except (ValueError, TypeError, RecursionError) as error:
                answer = ValueError(str(error))
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
