"""A browser's inspector copies the path to one element. These make it the path to the like ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tinycss2

from melva_core.document.search import Language

_BRACKETED = r"""\\.|\[(?:"[^"]*"|'[^']*'|[^\[\]])*+\]|\([^()]*\)"""
_STEP_ENDS = {"css": re.compile(rf"{_BRACKETED}|(\s*>|$)"), "xpath": re.compile(rf"{_BRACKETED}|(/+|$)")}
_POSITIONS = {"css": re.compile(r":nth-(?:child|of-type)\(\d+\)"), "xpath": re.compile(r"\[\d+\]")}
_FROM_ID = {
    "css": re.compile(r"\w*#((?:\\[0-9a-fA-F]{1,6}\s?|\\.|[\w-])++)(?!\s*[+~])([^,]*)"),
    "xpath": re.compile(r"""//[\w*]+\[@id\s*=\s*["']([^"']+)["']\]([^|]*)"""),
}
_ID_PARTS = re.compile(r"(?=[a-f]*\d)([0-9a-f]{8,})|(\d+)|.")
_COPIED = re.compile(r"(?:#|body\b|html\b)[^,]*(?=:nth-child\(\d+\)$)")


class Loosened(NamedTuple):
    head: str  # The first steps of a path, without their positions.
    rest: str


class FromId(NamedTuple):
    """A path that begins at an id with a number in it, such as `post-123`."""

    like_ids: re.Pattern[str]
    rest: str  # The way on from there.


def loosened(language: Language, path: str) -> Iterator[Loosened]:
    """For each step that may be the one card from which the path was copied, the path without that choice."""
    for end in (match.start() for match in _STEP_ENDS[language].finditer(path) if match[1] is not None):
        if (head := _POSITIONS[language].sub("", path[:end])) != path[:end]:
            yield Loosened(head, path[end:])


def from_numbered_id(language: Language, path: str) -> FromId | None:
    if not (copied := _FROM_ID[language].fullmatch(path.strip())):
        return None
    name = tinycss2.parse_one_component_value(f"#{copied[1]}").value if language == "css" else copied[1]
    if not any(map(str.isdecimal, name)):
        return None
    shape = _ID_PARTS.sub(lambda m: "[0-9a-f]++" if m[1] else r"\d++" if m[2] else re.escape(m[0]), name)
    return FromId(re.compile(shape), (":scope" if language == "css" else ".") + copied[2])


def with_siblings(selector: str) -> str | None:
    """For the copied selector of one card, that of all which stand beside it."""
    return copied[0] if (copied := _COPIED.match(selector)) else None
