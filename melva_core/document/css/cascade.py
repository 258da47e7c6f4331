"""Which declarations apply to an element, and in what order (CSS Cascade 5, section 6)."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from melva_core.document.css.declarations import Declarations, parse_block
from melva_core.document.css.defaults import STYLING_ATTRIBUTES, default_declarations
from melva_core.document.css.selectors import required_names
from melva_core.document.css.sheet import Sheet, StyleRule, join_layers
from melva_core.document.tree import Element, Tree, specificity

_Attributes = tuple[tuple[str, str], ...]
_READ = STYLING_ATTRIBUTES | {"style"}
_NAMING = {".": "class", "#": "id"}
_specificity = lru_cache(maxsize=16384)(specificity)


class _RankedRule(NamedTuple):
    layer: tuple[float, ...]
    order: tuple[tuple[int, int, int], int, int]  # Specificity, sheet, place in the sheet.
    normal: Declarations
    important: Declarations
    matches: frozenset[Element] | None  # None where the element's own names settle it.


class _ElementGroup(NamedTuple):
    """What the elements with the same tag and styling attributes share."""

    candidates: list[_RankedRule]
    tests: list[frozenset[Element]]
    merged: dict[tuple[bool, ...], Declarations]


class Cascade:
    """A page's cascade. A selector is run once for the page, and only when an element may match it."""

    def __init__(self, tree: Tree, sheets: list[tuple[Sheet, str]]) -> None:
        self._tree = tree
        self._sheets = sheets
        self._keys = {key for sheet, _ in sheets for key in sheet.rules}
        self._read = _READ | {"href"} | {_NAMING[key[0]] for key in self._keys if key[0] in _NAMING}
        self._classes: dict[str, str] = {}
        self._groups: dict[tuple[str, _Attributes], _ElementGroup] = {}
        self._by_name: dict[str, list[_RankedRule]] = {}
        self._matches: dict[str, frozenset[Element]] = {}
        self._layers: dict[str, int] = {}
        for sheet, outer in sheets:
            for name in (outer, *(join_layers(outer, inner) for inner in sheet.layers)):
                for prefix in _prefixes(name):
                    self._layers.setdefault(prefix, len(self._layers))

    def declarations(self, element: Element) -> Declarations:
        attributes: _Attributes = ()
        for name in element.keys():  # noqa: SIM118 (Values are slow to get, and most do not matter.)
            if name not in self._read:
                continue
            if name == "href":
                attributes += (("href", ""),)
            elif name == "class":
                if styled := self._styled_classes(element.get(name, "")):
                    attributes += (("class", styled),)
            elif name != "id" or f"#{element.get(name, '').lower()}" in self._keys:
                attributes += ((name, element.get(name, "")),)
        key = (str(element.tag), attributes)
        if (group := self._groups.get(key)) is None:
            group = self._groups[key] = self._group(key[0], dict(attributes))
        candidates, tests, merged = group
        matched = tuple([element in matches for matches in tests]) if tests else ()
        if (found := merged.get(matched)) is None:
            found = merged[matched] = self._merge(element, dict(attributes), candidates)
        return found

    def _styled_classes(self, names: str) -> str:
        """The classes that some rule uses. Without the others, far more elements share a group."""
        if names not in self._classes:
            self._classes[names] = " ".join(
                [name for name in names.split() if f".{name.lower()}" in self._keys]
            )
        return self._classes[names]

    def _group(self, tag: str, attributes: dict[str, str]) -> _ElementGroup:
        names = {"*", tag, *(f".{name}" for name in attributes.get("class", "").split())}
        if "id" in attributes:
            names.add(f"#{attributes['id']}")
        candidates = sorted((each for name in names for each in self._candidates(name)), key=lambda c: c[:2])
        tests = [each.matches for each in candidates if each.matches is not None]
        return _ElementGroup(candidates, tests, {})

    def _candidates(self, name: str) -> list[_RankedRule]:
        if name not in self._by_name:
            self._by_name[name] = [
                candidate
                for number, (sheet, layer) in enumerate(self._sheets)
                for rule in sheet.rules.get(name.lower(), ())
                if (candidate := self._candidate(name, rule, number, layer))
            ]
        return self._by_name[name]

    def _candidate(self, name: str, rule: StyleRule, sheet: int, layer: str) -> _RankedRule | None:
        selector, matches = rule.selector, None
        if selector != name and (required := required_names(selector)) and not required <= self._page_names:
            return None
        normal, important = parse_block(rule.block)
        if not normal and not important:
            return None
        if selector != name:
            if selector not in self._matches:
                self._matches[selector] = self._tree.select(selector)
            if not (matches := self._matches[selector]):
                return None
        # What is in no layer, or directly in one, comes after the layers within.
        rank = (*(self._layers[prefix] for prefix in _prefixes(join_layers(layer, rule.layer))), float("inf"))
        return _RankedRule(rank, (_specificity(selector), sheet, rule.position), normal, important, matches)

    def _merge(self, element: Element, attributes: dict[str, str], rules: list[_RankedRule]) -> Declarations:
        matched = [rule for rule in rules if rule.matches is None or element in rule.matches]
        inline, important_inline = parse_block(attributes.pop("style", ""))
        attributes.pop("class", None)
        attributes.pop("id", None)
        merged = list(_defaults(str(element.tag), tuple(attributes.items()), self._tree.quirks))
        for rule in matched:
            merged += rule.normal
        merged += inline
        # Among important declarations the first layer wins.
        for rule in sorted(matched, key=lambda rule: rule.layer, reverse=True):
            merged += rule.important
        return (*merged, *important_inline)

    @cached_property
    def _page_names(self) -> set[str]:
        root = self._tree.root
        classes = " ".join(set(root.xpath("/descendant::*/@class", smart_strings=False))).lower().split()
        ids = root.xpath("/descendant::*/@id", smart_strings=False)
        return {f".{name}" for name in classes} | {f"#{name.lower()}" for name in ids}


@lru_cache(maxsize=4096)
def _defaults(tag: str, attributes: _Attributes, quirks: bool) -> Declarations:
    return default_declarations(tag, dict(attributes), quirks)


def _prefixes(layer: str) -> list[str]:
    parts = layer.split(".") if layer else []
    return [".".join(parts[: end + 1]) for end in range(len(parts))]
