"""Generalised paths: the last few steps to an element, read as a CSS selector is."""

from functools import lru_cache
from typing import NamedTuple

from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.extract.triples.patterns.spans import sibling_count

_NAMING = ("itemprop", "property", "name", "data-testid", "data-test", "data-field", "rel")


class Step(NamedTuple):
    tag: str
    names: tuple[str, ...] = ()  # `.class`, `#id` or `[itemprop=x]`, all required.
    nth: int = 0  # Negative from the end; 0 for any.
    of: int = 0  # With `nth`: the number of siblings. A missing one would shift the others.

    def describe(self) -> str:
        place = f"({self.nth}{f' of {self.of}' if self.of else ''})" if self.nth else ""
        return self.tag + "".join(self.names) + place


class Path(NamedTuple):
    steps: tuple[Step, ...] = ()  # From the element upwards.
    within: str = ""  # A name of some ancestor above the steps.

    def describe(self) -> str:
        return f"{self.within} {' > '.join(step.describe() for step in reversed(self.steps))}".strip()


def names_of(node: Node) -> tuple[str, ...]:
    """An element's naming attributes, id and classes, as selectors."""
    if not (attributes := node.attributes):
        return ()
    own = tuple(f"[{key}={attributes[key]}]" for key in _NAMING if key in attributes)
    return own + _id_and_classes(attributes.get("id"), attributes.get("class"))


@lru_cache(maxsize=2**13)
def _id_and_classes(identifier: str | None, classes: str | None) -> tuple[str, ...]:
    names = tuple(f".{name}" for name in (classes or "").split())
    return (f"#{identifier}", *names) if identifier else names


@cached_per_page
def nodes_on(doc: TextIndex, path: Path) -> list[int]:
    return [node for node in doc.by_tag.get(path.steps[0].tag, ()) if is_on(doc, node, path)]


def is_on(doc: TextIndex, index: int, path: Path) -> bool:
    nodes = doc.nodes
    for tag, names, nth, of in path.steps:
        if index < 0 or (node := nodes[index]).tag != tag:
            return False
        if names:
            if not node.attributes:
                return False
            present = names_of(node)
            if not all(name in present for name in names):
                return False
        if nth:
            count = sibling_count(doc, index)
            if node.nth != (nth if nth > 0 else count + 1 + nth) or of not in (0, count):
                return False
        index = node.parent
    return not path.within or (index >= 0 and _inside(doc, path.within)[index])


@cached_per_page
def _inside(doc: TextIndex, name: str) -> list[bool]:
    """For each node, whether it or an ancestor has this name. Parents come before their children."""
    attribute = {".": "class", "#": "id"}.get(name[0]) or name[1:].partition("=")[0]
    inside: list[bool] = []
    for node in doc.nodes:
        above = node.parent >= 0 and inside[node.parent]
        inside.append(above or (attribute in node.attributes and name in names_of(node)))
    return inside
