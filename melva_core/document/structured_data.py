"""The values of a page's JSON-LD, each under a path such as `Book.author.name`."""

import html
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from melva_core.document.text import collapse
from melva_core.document.tree import Element

_DEEPEST = 4


class JsonLdValue(NamedTuple):
    path: str
    text: str
    script: Element


def read_json_ld(root: Element) -> list[JsonLdValue]:
    """The texts and numbers of all JSON-LD scripts, in document order."""
    scripts = [script for script in root.iter("script") if "ld+json" in script.get("type", "")]
    things = [(script, thing) for script in scripts for thing in _things(script.text or "")]
    by_id = {thing["@id"]: thing for _, thing in things if isinstance(thing.get("@id"), str)}
    return [
        JsonLdValue(path, text, script)
        for script, thing in things
        for path, text in _leaves(thing, _type_of(thing), by_id, 0)
    ]


def _things(text: str) -> list[dict[str, Any]]:
    try:
        # Numbers stay as written: 9.90 is not 9.9.
        parsed = json.loads(text, strict=False, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return []  # Browsers ignore a broken block too, and the page's text is still read.
    tops = [item for item in _as_list(parsed) if isinstance(item, dict)]
    return [thing for top in tops for thing in _as_list(top.get("@graph", top)) if isinstance(thing, dict)]


def _type_of(thing: dict[str, Any]) -> str:
    first = next(iter(_as_list(thing.get("@type"))), None)
    return first.rpartition("/")[2] if isinstance(first, str) else "Thing"


def _leaves(value: Any, path: str, by_id: dict[str, dict[str, Any]], depth: int) -> Iterator[tuple[str, str]]:
    for item in _as_list(value):
        if isinstance(item, str) and (text := collapse(html.unescape(item))):
            yield path, text.encode(errors="replace").decode()
        elif isinstance(item, dict) and depth < _DEEPEST:
            # JSON-LD 1.1, 3.3: an object with only an @id stands for the one described elsewhere.
            if len(item) == 1 and depth == 1 and isinstance(item.get("@id"), str):
                item = by_id.get(item["@id"], item)
            for key, inner in item.items():
                if key == "@value" or not key.startswith("@"):
                    yield from _leaves(inner, path if key == "@value" else f"{path}.{key}", by_id, depth + 1)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
