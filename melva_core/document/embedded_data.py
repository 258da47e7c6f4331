"""The JSON that a page carries for its scripts: `__NEXT_DATA__`, `window.__STATE__ = {...}` and the like."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from melva_core import limits
from melva_core.document.structured_data import Number

Script = TypeVar("Script")

_DECODER = json.JSONDecoder(strict=False, parse_float=Number, parse_int=Number, parse_constant=lambda _: None)
_OBJECT = r'(?:\[\s*)?\{\s*"'
# What is assigned, passed or given to a property. An object in JavaScript's looser syntax is not read.
_LITERAL = re.compile(rf"[=(:,]\s*(?:(?={_OBJECT})|JSON\.parse\(\s*(?=[\"']))")
_QUOTED = re.compile(r"'((?:[^'\\]|\\.)*+)'|\"((?:[^\"\\]|\\.)*+)\"", re.S)
_ESCAPE = re.compile(r'\\x([0-9a-fA-F]{2})|\\(.)|"', re.S)


def json_of_scripts(scripts: Iterable[tuple[Script, str, str]]) -> Iterator[tuple[Script, object]]:
    """Each object or array in scripts that are given with their type and text. JSON-LD is left out.

    A script is parsed when its turn comes. Numbers are `Number`s, and texts are as written.
    """
    allowance = limits.MAX_EMBEDDED_CHARS
    for script, written_kind, text in scripts:
        kind = written_kind.lower()
        if "ld+json" in kind or len(text) > allowance:
            continue
        if "json" in kind:
            allowance -= len(text)
            if isinstance(value := _block(text), dict | list):
                yield script, value
        elif kind in ("", "module") or "javascript" in kind:
            allowance -= len(text)
            yield from ((script, value) for value in _literals(text) if isinstance(value, dict | list))


def _block(text: str) -> object:
    """A script that is nothing but JSON. Some frameworks put it in a comment, or escape it as HTML."""
    text = text.strip().removeprefix("<!--").lstrip()
    return _decoded(html.unescape(text) if "&quot;" in text[:16] else text, 0)[0]


def _literals(code: str) -> Iterator[object]:
    at = failures = 0
    while failures < limits.MAX_EMBEDDED_FAILURES and (start := _LITERAL.search(code, at)):
        if quoted := _QUOTED.match(code, start.end()):
            value, at = _decoded(_unquoted(quoted[1] or quoted[2] or ""), 0)[0], quoted.end()
        else:
            value, at = _decoded(code, start.end())
        failures += value is None
        yield value


def _decoded(text: str, start: int) -> tuple[object, int]:
    """The value that begins here, or None, and where to read on."""
    try:
        return _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None, start  # Objects within it may still be JSON.


def _unquoted(literal: str) -> str:
    """The text that the inside of a JavaScript string stands for."""

    def as_json(escape: re.Match[str]) -> str:
        if escape[1]:
            return f"\\u00{escape[1]}"
        if escape[2] is None:
            return '\\"'
        return escape[0] if escape[2] in '"\\bfnrtu' else escape[2]

    return str(_decoded(f'"{_ESCAPE.sub(as_json, literal)}"', 0)[0] or "")
