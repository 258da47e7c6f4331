"""Which declarations apply to an element, and in what order (CSS Cascade 5, section 6)."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate
from math import inf
from typing import NamedTuple

from melva_core.document.css.declarations import Declarations, parse_block
from melva_core.document.css.defaults import STYLING_ATTRIBUTES, default_declarations
from melva_core.document.css.selectors import required_names
from melva_core.document.css.sheet import StyleRule, StyleSheet, join_layers
from melva_core.document.tree import Element, Tree, specificity

_Attributes = tuple[tuple[str, str], ...]
_READ = STYLING_ATTRIBUTES | {"style"}
_LINKED = (("href", ""),)
_specificity = lru_cache(maxsize=16384)(specificity)


class _RankedRule(NamedTuple):
    layer: tuple[float, ...]
    order: tuple[tuple[int, int, int], int, int]  # Specificity, sheet, place in the sheet.
    normal: Declarations
    important: Declarations


class Cascade:
    """A page's cascade. A selector is run once for the page, and only when an element may match it."""

    def __init__(self, tree: Tree, sheets: list[tuple[StyleSheet, str]]) -> None:
        self._tree = tree
        self._sheets = sheets
        self._keys = {key for sheet, _ in sheets for key in sheet.rules}
        self._class_keys = {key[1:] for key in self._keys if key[0] == "."}
        self._classes: dict[str, str] = {}
        self._rules: list[_RankedRule] = []  # Those that apply anywhere. The next two have places in it.
        self._by_name: dict[str, list[int]] = {}  # Those whose whole selector is that name.
        self.particulars: dict[Element, tuple[int, ...]] = {}  # All others.
        self._matches: dict[str, list[Element]] = {}
        # By tag and styling attributes: the rules that those settle, and the result by the others that match.
        self._merged: dict[tuple[object, ...], tuple[list[int], dict[tuple[int, ...], Declarations]]] = {}
        self._layers: dict[str, int] = {}
        for sheet, outer in sheets:
            for name in (outer, *(join_layers(outer, inner) for inner in sheet.layers)):
                for prefix in _prefixes(name):
                    self._layers.setdefault(prefix, len(self._layers))

    def declarations(self, element: Element, attributes: Mapping[str, str]) -> Declarations:
        classes, identifier = " ", ""
        styling: _Attributes = ()
        for name in attributes:
            if name == "class" and self._class_keys:
                classes = self._classes.get(attributes[name]) or self._styled_classes(attributes[name])
            elif name == "href":
                styling += _LINKED
            elif name in _READ:
                styling += ((name, attributes[name]),)
            elif name == "id" and f"#{attributes[name].lower()}" in self._keys:
                identifier = f"#{attributes[name]}"
        key = (str(element.tag), classes, identifier, styling)
        if (known := self._merged.get(key)) is None:
            known = self._merged[key] = self._rules_named(*key[:3]), {}
        named, merged = known
        matched = self.particulars.get(element, ())
        if (found := merged.get(matched)) is None:
            numbers = (*named, *matched)
            found = merged[matched] = self._merge(
                key[0], dict(styling), sorted(map(self._rules.__getitem__, numbers))
            )
        return found

    def _styled_classes(self, names: str) -> str:
        """The classes that some rule uses, as `.a .b`. Without the others, far more elements are alike."""
        used = self._class_keys.intersection(names.lower().split())
        styled = " ".join([f".{name}" for name in names.split() if name.lower() in used]) if used else ""
        return self._classes.setdefault(names, styled or " ")  # Not empty, so that it is seen to be known.

    def _rules_named(self, tag: str, classes: str, identifier: str) -> list[int]:
        """The rules that these names settle. The others that may match are run on the way."""
        found = []
        for name in ("*", tag, identifier, *classes.split()):
            if name not in self._by_name:
                self._by_name[name] = []
                for number, (sheet, layer) in enumerate(self._sheets):
                    for rule in sheet.rules.get(name.lower(), ()):
                        self._apply(name, rule, number, layer)
            found += self._by_name[name]
        return found

    def _apply(self, name: str, rule: StyleRule, sheet: int, layer: str) -> None:
        selector, block, own_layer, position = rule
        if selector != name and (required := required_names(selector)) and not required <= self._page_names:
            return
        normal, important = parse_block(block)
        if not normal and not important:
            return
        if selector == name:
            self._by_name[name].append(len(self._rules))
        else:
            if selector not in self._matches:
                self._matches[selector] = self._tree.select(selector)
            if not self._matches[selector]:
                return
            for element in self._matches[selector]:
                self.particulars[element] = (*self.particulars.get(element, ()), len(self._rules))
        # What is in no layer, or directly in one, comes after the layers within.
        rank = (*map(self._layers.__getitem__, _prefixes(join_layers(layer, own_layer))), inf)
        self._rules.append(_RankedRule(rank, (_specificity(selector), sheet, position), normal, important))

    def _merge(self, tag: str, attributes: dict[str, str], matched: list[_RankedRule]) -> Declarations:
        inline, important_inline = parse_block(attributes.pop("style", ""))
        merged = list(_defaults(tag, tuple(attributes.items()), self._tree.quirks))
        for rule in matched:
            merged += rule.normal
        merged += inline
        # Among important declarations the first layer wins.
        for rule in sorted(
            [each for each in matched if each.important], key=lambda rule: rule.layer, reverse=True
        ):
            merged += rule.important
        return (*merged, *important_inline)

    @cached_property
    def _page_names(self) -> set[str]:
        classes = set(" ".join(self._tree.attribute_values("class")).lower().split())
        return {f".{name}" for name in classes} | {
            f"#{name.lower()}" for name in self._tree.attribute_values("id")
        }


@lru_cache(maxsize=4096)
def _defaults(tag: str, attributes: _Attributes, quirks: bool) -> Declarations:
    return default_declarations(tag, dict(attributes), quirks)


def _prefixes(layer: str) -> list[str]:
    return list(accumulate(layer.split("."), "{}.{}".format)) if layer else []
