"""Generalised paths: the last few steps to an element, read as a CSS selector is."""

import zlib
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.spans import sibling_count
from melva_core.document.text_index import Node, TextIndex, cached_per_page

_NAMING = ("itemprop", "property", "name", "data-testid", "data-test", "data-field", "rel")


class Step(NamedTuple):
    tag: str
    names: tuple[str, ...] = ()  # `.class`, `#id` or `[itemprop=x]`, all required.
    nth: int = 0  # Negative from the end; 0 for any.
    of: int = 0  # With `nth`: the number of siblings. A missing one would shift the others.

    def describe(self) -> str:
        place = f"({self.nth}{f' of {self.of}' if self.of else ''})" if self.nth else ""
        return self.tag + "".join(self.names) + place


class TagPath(NamedTuple):
    steps: tuple[Step, ...] = ()  # From the element upwards.
    within: str = ""  # A name of some ancestor above the steps.

    def describe(self) -> str:
        return f"{self.within} {' > '.join(step.describe() for step in reversed(self.steps))}".strip()


def names_of(node: Node) -> tuple[str, ...]:
    """An element's naming attributes, id and classes, as selectors."""
    if not (attributes := node.attributes):
        return ()
    names = _id_and_classes(attributes.get("id"), attributes.get("class", ""))
    if attributes.keys().isdisjoint(_NAMING):
        return names
    return tuple(f"[{key}={attributes[key]}]" for key in _NAMING if key in attributes) + names


def names_on(doc: TextIndex) -> set[str]:
    """The names of all the page's elements."""
    found = {f"#{value}" for value in _by_value(doc, "id") if value}
    found.update(name for value in _by_value(doc, "class") for name in _id_and_classes(None, value))
    named = (node for node in doc.nodes if not node.attributes.keys().isdisjoint(_NAMING))
    return found.union(*map(names_of, named))


@lru_cache(maxsize=2**13)
def _id_and_classes(identifier: str | None, classes: str) -> tuple[str, ...]:
    """A class with a hash after it is also known by what its author wrote."""
    names = tuple(f".{name}" for name in dict.fromkeys((*classes.split(), *stable_classes(classes))))
    return (f"#{identifier}", *names) if identifier else names


def is_generated(name: str) -> bool:
    """Whether it is a class that a rebuild, or another state of the element, may change."""
    return name[0] == "." and stable_classes(name[1:]) != (name[1:],)


def lineage(doc: TextIndex, index: int) -> int:
    """A checksum of the tags and chosen classes from the body down to an element."""
    nodes = (doc.nodes[at] for at in doc.ancestors(index)[:-2])
    steps = ((node.tag, *stable_classes(node.attributes.get("class", ""))[:1]) for node in nodes)
    return zlib.crc32(" ".join(map(".".join, steps)).encode())


@cached_per_page
def nodes_on(doc: TextIndex, path: TagPath) -> list[int]:
    climbed = _climbed(doc, path.steps)
    if not (path.within and climbed):
        return [node for node, _ in climbed]
    extents = _extents(doc, path.within)
    return [node for node, above in climbed if _is_inside(above, *extents)]


def is_on(doc: TextIndex, index: int, path: TagPath) -> bool:
    for step in path.steps:
        if not _fits(doc, index, step):
            return False
        index = doc.nodes[index].parent
    return not path.within or _is_inside(index, *_extents(doc, path.within))


@cached_per_page
def _climbed(doc: TextIndex, steps: tuple[Step, ...]) -> list[tuple[int, int]]:
    """Each element that these steps start from, with the element above the last step."""
    nodes, step = doc.nodes, steps[-1]
    if len(steps) > 1:
        below = _climbed(doc, steps[:-1])
    else:
        starts = _named(doc, step.names[0]) if step.names else doc.by_tag.get(step.tag, ())
        below = list(zip(starts, starts, strict=True))
    return [(node, nodes[at].parent) for node, at in below if _fits(doc, at, step)]


def _fits(doc: TextIndex, index: int, step: Step) -> bool:
    tag, names, nth, of = step
    if index < 0 or (node := doc.nodes[index]).tag != tag:
        return False
    if names and not set(names).issubset(names_of(node)):
        return False
    if not nth:
        return True
    count = sibling_count(doc, index)
    return node.nth == (nth if nth > 0 else count + 1 + nth) and of in (0, count)


def _is_inside(index: int, starts: list[int], ends: list[int]) -> bool:
    return (at := bisect_right(starts, index)) > 0 and index < ends[at - 1]


@cached_per_page
def _extents(doc: TextIndex, name: str) -> tuple[list[int], list[int]]:
    """Where the elements with this name start, and the furthest that any so far reaches."""
    starts = _named(doc, name)
    return starts, list(accumulate((doc.nodes[at].after for at in starts), max))


@cached_per_page
def _named(doc: TextIndex, name: str) -> list[int]:
    attribute, _, text = name[1:-1].partition("=")
    if name[0] in ".#":
        attribute, text = "class" if name[0] == "." else "id", name[1:]
    likely = (nodes for value, nodes in _by_value(doc, attribute).items() if text in value)
    return sorted(at for nodes in likely if name in names_of(doc.nodes[nodes[0]]) for at in nodes)


@cached_per_page
def _by_value(doc: TextIndex, attribute: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for at, node in enumerate(doc.nodes):
        if attribute in node.attributes:
            found.setdefault(node.attributes[attribute], []).append(at)
    return found
