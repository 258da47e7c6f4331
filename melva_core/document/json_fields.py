"""Flattens a JSON record into named texts, each with its type."""

import json
import re
from collections.abc import Iterable

from melva_core.document.json_data import Json
from melva_core.document.structured_data import Number

# Its text and its type: "string", "number", "boolean", a list of one of those such as "number[]", "[]" for an
# empty list, or "json" for what is kept whole.
JsonField = tuple[str | None, str | None]

# What protocols wrap a record's fields in, and what may stand beside that.
_WRAPPERS = ("node", "_source", "properties", "attributes", "fields", "data")
_ENVELOPE = frozenset(
    {
        "id",
        "type",
        "kind",
        "geometry",
        "geometry_name",
        "bbox",
        "links",
        "relationships",
        "meta",
        "createdTime",
    }
    | {"pk", "model", "recordid", "datasetid", "record_timestamp", "_id", "_index", "_type", "__typename"}
)
# These tell a record's place in one answer, and would change when it moves.
_OF_PLACE = frozenset({"cursor", "_score", "sort", "highlight", "_ignored", "_routing"})
_TYPES = {str: "string", Number: "number", bool: "boolean"}
_IDS = ("id", "uuid", "guid", "uid", "pk", "objectid", "key", "sku", "slug", "code")
_ENDS_IN_ID = re.compile(r"[^.]*(?:[_ -](?i:id|uuid)|[a-z]I[dD])")


def fields_of(record: dict[str, Json]) -> dict[str, JsonField]:
    """`{"a": {"b": 1}}` has the field `a.b`."""
    fields: dict[str, JsonField] = {}
    _add(fields, "", record if record.keys().isdisjoint(_WRAPPERS) else _unwrapped(record))
    return fields


def id_names(names: Iterable[str]) -> list[str]:
    """Those that may be of a record's own id, likeliest first."""
    bare = {name: name.lower().strip("_@$") for name in names}
    plain = sorted((name for name in bare if bare[name] in _IDS), key=lambda name: _IDS.index(bare[name]))
    # An id that comes later is that of another thing, such as the record's owner.
    return plain + list(filter(_ENDS_IN_ID.fullmatch, list(bare)[:2]))


def _unwrapped(record: dict[str, Json]) -> dict[str, Json]:
    name = next((each for each in _WRAPPERS if isinstance(record.get(each), dict)), None)
    if name is None or not record.keys() - {name} <= _ENVELOPE | _OF_PLACE:
        return record
    outer = {key: each for key, each in record.items() if key not in _OF_PLACE}
    if outer.get("type") == "Feature":
        del outer["type"]
    lifted: dict[str, Json] = {}
    for key, each in outer.items():
        if key != name:
            lifted[key] = each
        else:
            lifted |= {f"{name}.{own}" if own in outer else own: value for own, value in each.items()}
    return lifted


def _add(fields: dict[str, JsonField], prefix: str, value: dict[str, Json]) -> None:
    for key, each in value.items():
        name, kind = prefix + key or "column", type(each)
        if kind is dict:
            _add(fields, f"{name}.", each)
            continue
        while name in fields:
            name += "_2"
        if each is None:
            fields[name] = None, None
        elif kind is list:
            fields[name] = _written(each), _list_type(each)
        else:
            fields[name] = ("true" if each else "false") if kind is bool else str(each), _TYPES[kind]


def _list_type(items: list[Json]) -> str:
    kinds = {type(each) for each in items if each is not None}
    if not kinds <= _TYPES.keys():
        return "json"
    return f"{_TYPES[kinds.pop()] if len(kinds) == 1 else 'string'}[]" if kinds else "[]"


def _written(value: Json) -> str:
    """As JSON, with the digits that it came with, and its keys in an order that is no change."""
    if isinstance(value, Number):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(value[key])}" for key in sorted(value)) + "}"
    return json.dumps(value, ensure_ascii=False)
