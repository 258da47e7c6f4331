"""What any JSON answer holds: its arrays of records, their values, and the error that it may state."""

import json
import re
from collections.abc import Iterator
from typing import Any

from melva_core.document.formats import unicode_codec
from melva_core.document.structured_data import Number
from melva_core.errors import PageError
from melva_core.limits import MAX_JSON_DEPTH

Json = Any
JsonPath = tuple[str | int, ...]  # The keys and positions that lead to a value.
Scalar = str | bool | None  # A number is a `Number`.

_FAILED = ("error", "fail", "failed", "failure")
_NESTED = frozenset({dict, list})
_DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=lambda _: None)
_FILLED = re.compile(r"\S")


def parse_json(data: bytes | str, *, or_lines: bool = False) -> Json:
    """Numbers stay as they are written. Raises `PageError` for what is no JSON.

    With `or_lines`, several objects or arrays in a row, as in JSON Lines, are given as one array.
    """
    try:
        text = data if isinstance(data, str) else data.decode(unicode_codec(data))
        values: list[Json] = []
        at = _after_blanks(text, 0)
        while not values or at < len(text):
            if values and not (or_lines and isinstance(values[0], dict | list) and text[at] in "{["):
                raise json.JSONDecodeError("Extra data", text, at)
            value, at = _DECODER.raw_decode(text, at)
            values.append(value)
            at = _after_blanks(text, at)
        return values if len(values) > 1 else values[0]
    except RecursionError:
        raise PageError(f"the JSON nests more than {MAX_JSON_DEPTH} deep") from None
    except ValueError as error:
        raise PageError(f"not valid JSON: {error}") from None


def _after_blanks(text: str, at: int) -> int:
    return filled.start() if (filled := _FILLED.search(text, at)) else len(text)


def arrays_in(value: Json, path: JsonPath = ()) -> Iterator[tuple[JsonPath, list[Json]]]:
    """Each array of objects or of arrays, outer ones first. Of a long one's records, none is searched."""
    if len(path) > MAX_JSON_DEPTH:
        return
    if isinstance(value, dict):
        for key, each in value.items():
            yield from arrays_in(each, (*path, key))
    elif isinstance(value, list) and value and all(isinstance(each, dict | list) for each in value):
        yield path, value
        for at, each in enumerate(value if len(value) < 4 else ()):
            yield from arrays_in(each, (*path, at))


def scalars_in(value: Json, *, arrays: bool = True) -> dict[JsonPath, Scalar]:
    """Each text, number, boolean and null, in order. Without `arrays`, only those that are in none."""
    if isinstance(value, dict) and _NESTED.isdisjoint(map(type, value.values())):  # As most records are.
        return {(key,): each for key, each in value.items()}
    found: dict[JsonPath, Scalar] = {}
    pending: list[tuple[JsonPath, Json]] = [((), value)]
    while pending:
        path, own = pending.pop()
        if isinstance(own, dict):
            pending += (((*path, key), each) for key, each in reversed(own.items()))
        elif not isinstance(own, list):
            found[path] = own
        elif arrays:
            pending += (((*path, at), own[at]) for at in reversed(range(len(own))))
    return found


def value_at(value: Json, path: JsonPath) -> Json:
    """None if nothing is there."""
    try:
        for step in path:
            value = None if isinstance(value, str) else value[step]
    except (LookupError, TypeError):
        return None
    return value


def stated_error(value: Json) -> str | None:
    """What an answer says has gone wrong, whatever its status: `{"error": …}`, `{"success": false}`."""
    if not isinstance(value, dict):
        return None
    own = {key.lower(): each for key, each in value.items()}
    error = next((own[key] for key in ("error", "errors") if own.get(key) and own[key] != "0"), None)
    has_failed = any(own.get(key) is False for key in ("success", "ok")) or own.get("status") in _FAILED
    if error is None and not has_failed:
        return None
    texts = scalars_in([error, own.get("message")]).values()
    return next((each for each in texts if type(each) is str and each), "no cause is given")[:200]
