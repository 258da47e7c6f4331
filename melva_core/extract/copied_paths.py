"""A browser's inspector copies the path to one element. These make it the path to the like ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from melva_core.document.search import Language

_BRACKETED = r"""\\.|\[(?:"[^"]*"|'[^']*'|[^\[\]])*+\]|\([^()]*\)"""
_STEP_ENDS = {"css": re.compile(rf"{_BRACKETED}|(\s*>|$)"), "xpath": re.compile(rf"{_BRACKETED}|(/+|$)")}
_POSITIONS = {"css": re.compile(r":nth-(?:child|of-type)\(\d+\)"), "xpath": re.compile(r"\[\d+\]")}
_NUMBERED_IDS = {
    "css": (re.compile(r"#([A-Za-z_-]+)\d[\w-]*"), r'[id^="\1"]'),
    "xpath": (re.compile(r"""@id\s*=\s*["']([A-Za-z_-]+)\d[\w-]*["']"""), r'starts-with(@id, "\1")'),
}
_COPIED = re.compile(r"(?:#|body\b|html\b)[^,]*(?=:nth-child\(\d+\)$)")


class Loosened(NamedTuple):
    head: str  # The first steps of a path, without their positions and numbered ids.
    rest: str


def loosened(language: Language, path: str) -> Iterator[Loosened]:
    """For each step that may be the one card from which the path was copied, the path without that choice."""
    numbered_id, any_number = _NUMBERED_IDS[language]
    for end in (match.start() for match in _STEP_ENDS[language].finditer(path) if match[1] is not None):
        head = numbered_id.sub(any_number, _POSITIONS[language].sub("", path[:end]))
        if head != path[:end]:
            yield Loosened(head, path[end:])


def with_siblings(selector: str) -> str | None:
    """For the copied selector of one card, that of all which stand beside it."""
    return copied[0] if (copied := _COPIED.match(selector)) else None
