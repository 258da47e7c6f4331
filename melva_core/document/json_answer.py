"""Reads a JSON or JSON Lines source, and finds which of its arrays holds the records."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple
from urllib.parse import unquote

from melva_core import limits
from melva_core.document.json_data import Json, JsonPath, arrays_in, parse_json, stated_error, value_at
from melva_core.errors import PageError

# Names are compared as `bare` gives them.
_SURELY_OF_RECORDS = ("data", "results", "items", "records", "rows", "features", "hits", "edges", "docs")
_OF_RECORDS = re.compile(
    "|".join(_SURELY_OF_RECORDS)
    + "|aadata|result|nodes|values?|entries|content|list|objects|elements|children|hydramember"
)
_BESIDE_RECORDS = re.compile(
    ".*(?:facets?|filters?|aggregations|breadcrumbs?|warnings|errors)|facet.*|sort(?:s|ing|by|options)?"
    "|links|includes?|included|columns|cols|fields|headers?|schema|meta|metadata|pagination|paging|context"
)
_COLUMN_NAMES = re.compile("columns|cols|fields|headers?|columnnames|columnheaders|fieldnames|keys|schema")
_OF_STATUS = re.compile(
    "(?:status|err|error|response)?(?:code|message|msg|description|text)?|detail|title|type|reason|success|ok"
    "|retryafter|documentationurl|requestid|timestamp|path"
)
_LATER_PAGE = re.compile(
    r"(?:page|offset|skip|start)\w*(?:]|%5D)?[=/_-]?(?![01]\b)\d|(?:cursor|after|pagetoken|page_token)=[^&]",
    re.I,
)
_NO_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)
_SAMPLE = 20  # Records by which an array is judged.
_SEARCHED = 200  # Members of one object. One with more holds records, and is no envelope.
_EMPTY = 30  # The values that an array needs to outweigh an empty one that is named as records are.
_NAMED = 8  # How many times the size of an array counts if it is named as records are.


class Answer(NamedTuple):
    data: Json
    path: JsonPath  # Of the records.
    records: list[dict[str, Json]]
    rival: JsonPath | None = None  # An array that was left out, although it is nearly as likely to be meant.


def read_answer(text: str, url: str) -> Answer:
    """Raises `PageError` for what is malformed, past a limit, or an error in place of records."""
    _check_size(text)
    data = parse_json(text, or_lines=True)
    if error := stated_error(data):
        raise PageError(f"the answer is an error: {error}")
    is_later, words = bool(_LATER_PAGE.search(url)), set(re.findall(r"[^\W_]+", unquote(url).lower()))
    found = dict(_collections(data, (), is_later))
    weights = {path: _weight(path, own, words, is_later) for path, own in found.items()}
    path, rival, *_ = *sorted(weights, key=lambda each: -weights[each]), None, None
    if path is None or weights[path] < 0:
        return Answer(data, (), _lone_record(data, is_later))
    if not found[path] and (error := _complaint(data)):
        raise PageError(f"the answer is an error: {error}")
    if len(found[path]) > limits.MAX_JSON_RECORDS:
        raise PageError(f"the JSON has more than {limits.MAX_JSON_RECORDS:,} records")
    is_close = rival is not None and found[rival] and 2 * weights[rival] > weights[path]
    return Answer(data, path, _as_objects(found[path], data, path), rival if is_close else None)


def bare(name: str | int) -> str:
    """`next_page`, `nextPage` and `Next-Page` are one name."""
    return re.sub(r"[\W_]", "", str(name).lower())


def is_name_of_records(key: str | int) -> bool:
    """Whether it is one such as "results", which says nothing of what they are."""
    return _OF_RECORDS.fullmatch(bare(key)) is not None


def _check_size(text: str) -> None:
    """Before parsing, whose objects take many times the memory of the text."""
    brackets = _STRING.sub(b"", text.encode(errors="replace")).translate(None, _NO_BRACKETS)
    if len(brackets) > 2 * limits.MAX_JSON_CONTAINERS:
        raise PageError(f"the JSON has more than {limits.MAX_JSON_CONTAINERS:,} objects and arrays")
    if max(accumulate(1 if each in b"[{" else -1 for each in brackets), default=0) > limits.MAX_JSON_DEPTH:
        raise PageError(f"the JSON nests more than {limits.MAX_JSON_DEPTH} deep")


def _collections(value: Json, path: JsonPath, is_later: bool) -> Iterator[tuple[JsonPath, Json]]:
    """Each array that could hold records, and each object whose keys are the ids of records."""
    if isinstance(value, dict):
        if _is_keyed(value):
            yield path, value
            return
        for key, each in islice(value.items(), _SEARCHED):
            yield from _collections(each, (*path, key), is_later)
    elif isinstance(value, list):
        if inner := _wrapped(value, path, is_later):
            yield from inner
        elif not (value and path) or _has_name_of_records(path) or any(map(_is_nested, value[:_SAMPLE])):
            yield path, value


def _wrapped(array: list[Json], path: JsonPath, is_later: bool) -> list[tuple[JsonPath, Json]]:
    """The records within an array that is only an envelope: `[{"hits": […]}]`, `[{"page": 1}, […]]`."""
    if len(array) == 2 and isinstance(array[0], dict) and isinstance(array[1], list):
        return [((*path, 1), array[1])]
    if len(array) != 1 or not isinstance(array[0], dict) or "id" in map(bare, array[0]):
        return []
    inner = _collections(array[0], (*path, 0), is_later)
    # A listing's last page may have a single record, whose own arrays are not the records.
    return [each for each in inner if _has_name_of_records(each[0]) or (len(each[1]) > 3 and not is_later)]


def _is_keyed(value: dict[str, Json]) -> bool:
    members = list(islice(value.values(), _SAMPLE))
    if not members or not all(isinstance(each, dict) and each for each in members):
        return False
    keys = list(islice(value, _SAMPLE))
    if all(re.search(r"\d", key) for key in keys) and (len(keys) > 1 or not keys[0][0].isalpha()):
        return True
    if len(members) < 2 or any(map(is_name_of_records, keys)):
        return False
    if len(members) == 2 and any(True for each in members for _ in arrays_in(each)):
        return False  # Such as a request and its response.
    shared = set(members[0]).intersection(*members)
    is_plain = any(not _is_nested(members[0][key]) for key in shared)
    return is_plain and 2 * len(shared) > min(map(len, members))


def _is_nested(value: Json) -> bool:
    return isinstance(value, dict | list)


def _has_name_of_records(path: JsonPath) -> bool:
    return bool(path) and is_name_of_records(path[-1])


def _weight(path: JsonPath, own: Json, words: set[str], is_later: bool) -> float:
    """How likely it is to hold the records. `words` are those of the address. Below 0, it does not."""
    sample = list(islice(own.values() if isinstance(own, dict) else own, _SAMPLE))
    width = max((_width(each) for each in sample), default=0)
    if any(_BESIDE_RECORDS.fullmatch(bare(step)) for step in path):
        return 1 - 1 / (1 + width * len(own)) if len(own) > 1 and bare(path[-1]) in words else -1
    is_named = not path or _has_name_of_records(path) or bare(path[-1]) in words
    if not own:  # Past a listing's end, whatever stands beside its records must not take their place.
        is_sure = not path or bare(path[-1]) in (*_SURELY_OF_RECORDS, *words)
        return (math.inf if is_later else _EMPTY) if is_sure else 0
    # A last page may be short, but its records are as wide as ever.
    size = width * width * len(own) ** 0.5 if is_later else width * len(own)
    return float(size * (_NAMED if is_named else 1))


def _width(record: Json, depth: int = 2) -> int:
    if isinstance(record, dict):
        return sum(
            _width(each, depth - 1) if depth and isinstance(each, dict) else 1 for each in record.values()
        )
    return len(record) if isinstance(record, list) else 1


def _lone_record(data: Json, is_later: bool) -> list[dict[str, Json]]:
    """Of an answer with no array of records."""
    if error := _complaint(data):
        raise PageError(f"the answer is an error: {error}")
    own = data if isinstance(data, dict) else {}
    is_void = not own or any(is_name_of_records(key) and not each for key, each in own.items())
    if is_void and is_later:
        return []
    if is_void or is_later or all(_OF_STATUS.fullmatch(bare(key)) for key in own):
        said = next((each for each in own.values() if type(each) is str and each), None)
        raise PageError(f"the JSON holds no records{f', and says: {said[:200]}' if said else ''}")
    return [own]


def _complaint(data: Json) -> str | None:
    """Signs of an error that count only where there are no records."""
    own = {bare(key): each for key, each in data.items()} if isinstance(data, dict) else {}
    said = [each for key, each in own.items() if _OF_STATUS.fullmatch(key) and type(each) is str and each]
    codes = [str(own.get(key)) for key in ("status", "code", "statuscode", "errorcode")]
    is_error = any(own.get(key) for key in ("errormessage", "errormsg", "exception", "fault"))
    is_error |= any(re.fullmatch(r"[45]\d\d|(?i:error|fail(?:ed|ure)?)", code) for code in codes)
    return max(said, key=len, default="no cause is given")[:200] if is_error else None


def _as_objects(own: Json, data: Json, path: JsonPath) -> list[dict[str, Json]]:
    if isinstance(own, dict):
        name = next(each for each in ("id", "key", "_key") if _is_free(each, own) or each == "_key")
        return [
            {name: key} | (each if isinstance(each, dict) else {"value": each}) for key, each in own.items()
        ]
    rows = [each for each in own if each is not None]
    if not rows or not all(isinstance(each, list) for each in rows):
        return [each if isinstance(each, dict) else {"value": each} for each in rows]
    width = max(map(len, rows))
    if (names := _column_names(data, path, width)) is None:
        names = rows.pop(0) if _is_header(rows, data) else []
    columns: dict[str, None] = {}
    for n in range(width):
        is_usable = n < len(names) and names[n] and names[n] not in columns
        columns[names[n] if is_usable else f"column_{n + 1}"] = None
    return [dict(zip(columns, row, strict=False)) for row in rows]


def _is_free(name: str, keyed: dict[str, Json]) -> bool:
    """Whether the records lack that field, or have their own key in it."""
    return all(str(each.get(name, key)) == key for key, each in keyed.items() if isinstance(each, dict))


def _column_names(data: Json, path: JsonPath, width: int) -> list[str] | None:
    """Those of an array of arrays, from as many names or descriptions near it."""

    def search(value: Json, depth: int) -> Iterator[list[str]]:
        for key, each in value.items() if isinstance(value, dict) and depth else ():
            if isinstance(each, list) and len(each) == width and _COLUMN_NAMES.fullmatch(bare(key)):
                yield list(filter(None, map(_name_of, each)))
            yield from search(each, depth - 1)

    near = (names for end in reversed(range(len(path))) for names in search(value_at(data, path[:end]), 3))
    return next((names for names in near if len(names) == width), None)


def _name_of(column: Json) -> str | None:
    keys = ("name", "field", "key", "id", "title", "label", "text")
    names = map(column.get, keys) if isinstance(column, dict) else [column]
    return next((each for each in names if type(each) is str), None)


def _is_header(rows: list[list[Json]], data: Json) -> bool:
    """Whether the first row has only distinct words, above a column that has none."""
    first, below = rows[0], rows[1 : _SAMPLE + 1]
    if not all(map(_is_word, first)) or len(set(first)) < len(first):
        return False
    has_figures = any(not any(map(_is_word, column)) and any(column) for column in zip(*below, strict=False))
    return has_figures or (isinstance(data, dict) and "majorDimension" in data)


def _is_word(value: Json) -> bool:
    return type(value) is str and any(map(str.isalpha, value))
