"""A page's JSON-LD: its nodes, and their values, each under a path such as `Book.author.name`."""

import html
import json
import re
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from html.entities import html5
from typing import Any, Literal, NamedTuple

from melva_core import limits
from melva_core.document.tree import Element
from melva_core.document.urls import resolve
from melva_core.values.words import collapse

_LONGEST_PATH = 4  # In properties.
_CHARACTER_REFERENCE = re.compile(r"&(#\w{1,9}\b;?|\w+[;=]?)", re.ASCII)
_WRAPPING = re.compile(r"<!--|-->|<!\[CDATA\[|\]\]>")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}},])", re.S)
_BAD_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_SCHEMA = re.compile(r"(?:schema:|https?://(?:www\.)?schema\.org/)(?=\w)")
_OPENING = re.compile(r"[\s,;]*+(?=[\[{])")

Syntax = Literal["json-ld", "microdata", "opengraph"]


class Number(str):
    """A JSON number as it was written: 9.90 is not 9.9."""

    __slots__ = ()


_DECODER = json.JSONDecoder(strict=False, parse_float=Number, parse_int=Number)


class Shown(str):
    """A value that is the text of an element, or that the element spells out in an attribute."""

    node: int  # In the text index.


@dataclass(eq=False, slots=True)
class Thing:
    """One thing that the page describes. References are resolved, so nodes may form cycles."""

    id: str | None
    types: tuple[str, ...] = ()  # As written.
    properties: MutableMapping[str, list["PropertyValue"]] = field(default_factory=dict, repr=False)
    syntax: Syntax = "json-ld"  # RDFa counts as microdata.
    element: int | None = None  # Of microdata: its scope, in the text index.

    @property
    def type_names(self) -> list[str]:
        return [term(each) for each in self.types]

    def values(self, name: str) -> list["PropertyValue"]:
        return self.properties.get(name, [])

    def nodes(self, name: str) -> list["Thing"]:
        return [each for each in self.values(name) if isinstance(each, Thing)]

    def text(self, *names: str) -> str | None:
        """The first text or number of the first of these properties that has one."""
        return next((each for name in names for each in self.values(name) if isinstance(each, str)), None)


PropertyValue = str | Number | bool | Thing


class JsonLdValue(NamedTuple):
    path: str
    text: str
    script: Element


def term(name: str) -> str:
    """A type, property or enumerated value without its vocabulary: `InStock` for `schema:InStock`."""
    return name.strip().rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def without_vocabulary(text: str) -> str:
    """A term of schema.org without its prefix or address. Any other text stays as it is."""
    return text[found.end() :] if (found := _SCHEMA.match(text)) else text


def read_nodes(root: Element, base: str, language: str | None) -> list[tuple[Thing, Element]]:
    """The nodes at the top of each JSON-LD script or of its `@graph`, with the script, in document order."""
    graph = _Graph(base, (language or "").lower())
    tops = [
        (graph.top_node(thing), script)
        for script in root.iter("script")
        if "ld+json" in script.get("type", "").lower()
        for thing in _things(_unaliased(_parsed(script.text or ""), {}, 0))
    ]
    _merge([node for node, _ in tops])
    return tops


def leaf_values(nodes: list[tuple[Thing, Element]]) -> list[JsonLdValue]:
    """The texts, numbers and booleans of the nodes that `read_nodes` gives, in document order."""
    allowance = limits.MAX_JSON_LD_VALUES

    def leaves(path: str, trail: tuple[Thing, ...]) -> Iterator[tuple[str, str]]:
        nonlocal allowance
        for name, values in trail[-1].properties.items():
            for value in values:
                # References to references multiply, and may lead back to where they began.
                is_far = any(node.id for node in trail[2:])
                allowance -= is_far
                if is_far and allowance < 0:
                    return
                if not isinstance(value, Thing):
                    yield f"{path}.{name}", json.dumps(value) if isinstance(value, bool) else str(value)
                elif len(trail) < _LONGEST_PATH and not _leads_back(value, trail):
                    yield from leaves(f"{path}.{name}", (*trail, value))

    return [
        JsonLdValue(path, text, script)
        for node, script in nodes
        for path, text in leaves(node.types[0].rpartition("/")[2] if node.types else "Thing", (node,))
    ]


def _leads_back(node: Thing, trail: tuple[Thing, ...]) -> bool:
    """Whether it is a mere reference to a node on the way here. One that is spelt out is always read."""
    is_reference = node.id is not None and not isinstance(node.properties, ChainMap)
    return is_reference and len(trail) > 1 and any(node.id == earlier.id for earlier in trail)


def _merge(tops: list[Thing]) -> None:
    """Gives each node what later ones with its `@id` add. Some sites give one id to things of all kinds."""
    firsts: dict[str, Thing] = {}
    for node in tops:
        first = firsts.setdefault(node.id, node) if node.id else node
        names = {first.text("name"), node.text("name")} - {None}
        if first is not node and len({first.types, node.types} - {()}) < 2 and len(names) < 2:
            first.types = first.types or node.types
            for name, values in node.properties.items():
                first.properties.setdefault(name, values)


def _unaliased(item: Any, aliases: dict[str, str], depth: int) -> Any:
    """The JSON with schema.org's own names for the keys and types that a `@context` renames."""
    if isinstance(item, list) and depth <= limits.MAX_JSON_LD_DEPTH:
        return [_unaliased(each, aliases, depth + 1) for each in item]
    if not isinstance(item, dict) or depth > limits.MAX_JSON_LD_DEPTH:
        return item
    for context in _as_list(item.get("@context")):
        for name, meaning in context.items() if isinstance(context, dict) else ():
            if isinstance(meaning := meaning.get("@id") if isinstance(meaning, dict) else meaning, str):
                aliases = aliases | {name: meaning}

    def own_name(name: str) -> str:
        prefix, colon, rest = aliases.get(name, name).partition(":")
        whole = aliases.get(prefix, prefix + colon) + rest if colon else prefix
        return without_vocabulary(whole) if whole[:1] == "@" or _SCHEMA.match(whole) else name

    thing = {own_name(key): _unaliased(each, aliases, depth + 1) for key, each in item.items()}
    if "@type" not in thing and isinstance(thing.get("type"), str):  # As schema.org's own context has it.
        thing = {f"@{key}" if key in ("type", "id") else key: each for key, each in thing.items()}
    if aliases and "@type" in thing:
        thing["@type"] = [own_name(each) for each in _as_list(thing["@type"]) if isinstance(each, str)]
    return thing


class _Graph:
    """Makes nodes. All objects with one `@id` describe one thing (JSON-LD 1.1, 3.3), in whichever script."""

    def __init__(self, base: str, language: str) -> None:
        self._base, self._language = base, language
        self._described: dict[str, Thing] = {}

    def top_node(self, thing: dict[str, Any]) -> Thing:
        node = self._as_written(thing, 0)
        if node.id is not None:
            whole = self._whole(node.id)
            whole.types = node.types or whole.types
            whole.properties.update(node.properties)
        return node

    def _inner_node(self, thing: dict[str, Any], depth: int) -> Thing:
        node = self._as_written(thing, depth)
        if node.id is None:
            return node
        whole = self._whole(node.id)
        whole.types = whole.types or node.types
        for name, values in node.properties.items():
            whole.properties.setdefault(name, values)
        if not node.properties:
            return whole
        return Thing(node.id, node.types or whole.types, ChainMap(node.properties, whole.properties))

    def _whole(self, identifier: str) -> Thing:
        return self._described.setdefault(identifier, Thing(identifier))

    def _as_written(self, thing: dict[str, Any], depth: int) -> Thing:
        identifier = thing.get("@id")
        return Thing(
            resolve(self._base, identifier) if isinstance(identifier, str) else None,
            tuple(name for name in _as_list(thing.get("@type")) if isinstance(name, str)),
            {key: self._property(key, item, depth + 1) for key, item in thing.items() if key[:1] != "@"},
        )

    def _property(self, name: str, item: Any, depth: int) -> list[PropertyValue]:
        """Its values. A `Role` only wraps one, and repeats the property's name for it."""
        values: list[PropertyValue] = []
        for value in self._values(item, depth):
            is_role = isinstance(value, Thing) and any(each.endswith("Role") for each in value.types)
            values += (is_role and isinstance(value, Thing) and value.values(name)) or [value]
        return values

    def _in_language(self, items: list[Any]) -> list[Any]:
        """Of texts in several languages, those in the page's, or else in the first."""
        tags = [str(each.get("@language", "")).lower() if isinstance(each, dict) else "" for each in items]
        if len(set(tags)) < 2:
            return items
        own = self._language.partition("-")[0]
        best = max(tags, key=lambda tag: (tag == self._language, tag.partition("-")[0] == own, not tag))
        return [each for each, tag in zip(items, tags, strict=True) if tag == best]

    def _values(self, item: Any, depth: int) -> Iterator[PropertyValue]:
        if isinstance(item, Number | bool):
            yield item
        elif isinstance(item, str):
            if text := collapse(_CHARACTER_REFERENCE.sub(_character, item)):
                yield text.encode(errors="replace").decode()
        elif depth > limits.MAX_JSON_LD_DEPTH:
            return
        elif isinstance(item, list):
            for each in self._in_language(item):
                yield from self._values(each, depth + 1)
        elif isinstance(item, dict):
            if wrapper := next((key for key in ("@value", "@list", "@set") if key in item), None):
                yield from self._values(item[wrapper], depth + 1)
            elif item.keys() <= {"@id", "@type"} and _SCHEMA.match(member := str(item.get("@id"))):
                yield member  # Of an enumeration, such as `EventCancelled`.
            else:
                yield self._inner_node(item, depth)


def _character(reference: re.Match[str]) -> str:
    """Many sites escape their JSON as HTML. As in an attribute, the `&region=` of an address is no `®`."""
    return html.unescape(reference[0]) if reference[1] in html5 or reference[1][0] == "#" else reference[0]


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return list(_mended(text))


def _mended(text: str) -> Iterator[Any]:
    """Reads JSON as templates write it: with comments, CDATA, stray commas and backslashes, or in a row."""
    if '"' not in text:
        text = html.unescape(text)
    text = _COMMENT.sub(r"\1", _WRAPPING.sub("", text))
    text = _BAD_ESCAPE.sub(r"\1", _LAST_COMMA.sub(r"\1", text))
    end = 0
    while opening := _OPENING.match(text, end):
        try:
            parsed, end = _DECODER.raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            return  # Search engines ignore a broken block too, and the page's text is still read.
        yield from _as_list(parsed)


def _things(parsed: Any) -> Iterator[dict[str, Any]]:
    pending = _as_list(parsed)[::-1]
    while pending:
        if isinstance(thing := pending.pop(), dict):
            if "@graph" not in thing or any(key[:1] != "@" for key in thing):
                yield thing
            pending += _as_list(thing.get("@graph"))[::-1]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
