"""The values in the JSON that a page carries for its scripts, each with the keys that lead to it."""

from collections.abc import Iterator
from typing import Any

from melva_core.document.embedded_data import json_of_scripts
from melva_core.document.text_index import Datum, TextIndex, cached_per_page
from melva_core.values.words import collapse


@cached_per_page
def script_data(doc: TextIndex) -> list[Datum]:
    """Texts and numbers in document order. The items of an array share its path."""
    found = []
    for script, whole in _json_of(doc):
        pending = [("", whole)]
        while pending:
            path, value = pending.pop()
            if isinstance(value, dict):
                pending += ((f"{path}.{key}", each) for key, each in reversed(value.items()))
            elif isinstance(value, list):
                pending += ((path, each) for each in reversed(value))
            elif isinstance(value, str) and (text := collapse(value)):
                found.append(Datum(_whole(path[1:]), _whole(text), script))
    return found


def script_objects(doc: TextIndex) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object with the key that it stands under, breadth first: a page's own lies above its teasers'."""
    for _, whole in _json_of(doc):
        pending = [("", whole)]
        for key, value in pending:
            if isinstance(value, dict):
                yield key, value
                pending += (each for each in value.items() if isinstance(each[1], dict | list))
            elif isinstance(value, list):
                pending += (("", each) for each in value if isinstance(each, dict | list))


def _json_of(doc: TextIndex) -> Iterator[tuple[int, object]]:
    return json_of_scripts(
        (at, doc.nodes[at].attributes.get("type", ""), text) for at, text in doc.scripts.items()
    )


def _whole(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no database takes."""
    return text.encode(errors="replace").decode()
