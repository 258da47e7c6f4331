"""The places on a page that can hold a value."""

from typing import NamedTuple

from melva_core.page.address import resolve
from melva_core.page.text import collapse
from melva_core.relations.view import BLOCKS, BREAK, View, remembered
from melva_core.relations.wording import is_separator, trimmed

ELEMENT = "element"  # All the text of an element.
LINE = "line"  # Text up to a line break, over any inline elements.
TEXT = "text"  # One text node.
JSON = "json"  # A value of the page's JSON-LD.
ATTRIBUTE = "@"  # With the attribute's name after it.
ADDRESS = "->"  # Likewise, for a reference made absolute.


class Spot(NamedTuple):
    kind: str
    node: int
    start: int  # Its runs; for JSON, its place in the page's data.
    end: int

    @property
    def is_text(self) -> bool:
        return self.kind in (ELEMENT, LINE, TEXT)


def text_at(view: View, spot: Spot) -> str:
    if spot.is_text:
        text = view.text(spot.start, spot.end)
        return text if spot.kind == ELEMENT and text[0] not in ":：" else trimmed(text)
    if spot.kind == JSON:
        return view.data[spot.start].text
    value = view.nodes[spot.node].attributes[attribute_of(spot.kind)]
    return resolve(view.base, value) if spot.kind.startswith(ADDRESS) else collapse(value)


def attribute_of(kind: str) -> str:
    return kind.removeprefix(ADDRESS).removeprefix(ATTRIBUTE)


def spots_in(view: View, node: int, kind: str) -> list[Spot]:
    holder = view.nodes[node]
    if kind == ELEMENT:
        return [Spot(kind, node, holder.start, holder.end)] if holder.end > holder.start else []
    if kind in (TEXT, LINE):
        return (text_spots if kind == TEXT else line_spots)(view).get(node, [])
    present = holder.attributes.get(attribute_of(kind), "").strip()
    return [Spot(kind, node, holder.start, holder.end)] if present else []


@remembered
def text_spots(view: View) -> dict[int, list[Spot]]:
    found: dict[int, list[Spot]] = {}
    for at, run in enumerate(view.runs):
        if not is_separator(run.text):
            found.setdefault(run.node, []).append(Spot(TEXT, run.node, at, at + 1))
    return found


@remembered
def line_spots(view: View) -> dict[int, list[Spot]]:
    """By the block that each line is in."""
    found: dict[int, list[Spot]] = {}
    starts = [at for at, run in enumerate(view.runs) if run.gap == BREAK]
    for start, end in zip(starts, [*starts[1:], len(view.runs)], strict=False):
        block = view.runs[start].node
        while view.nodes[block].tag not in BLOCKS:
            block = view.nodes[block].parent
        found.setdefault(block, []).append(Spot(LINE, block, start, end))
    return found


def tightest(view: View, start: int, end: int) -> Spot:
    """The lowest element around these runs."""
    node = view.around(view.runs[start].node, end - 1)
    return Spot(ELEMENT, node, view.nodes[node].start, view.nodes[node].end)


def xpath_of(view: View, spot: Spot) -> str:
    steps = []
    for index in reversed(view.lineage(spot.node)):
        node = view.nodes[index]
        name = node.tag if node.tag.isalnum() else f"*[name()='{node.tag}']"
        steps.append(f"{name}[{node.nth}]" if sibling_count(view, index) > 1 else name)
    if not spot.is_text and spot.kind != JSON:
        steps.append(ATTRIBUTE + attribute_of(spot.kind))
    return "/" + "/".join(steps)


def sibling_count(view: View, node: int) -> int:
    """How many of its parent's children have its tag."""
    return _last_of_kind(view, view.nodes[node].tag)[view.nodes[node].parent]


@remembered
def _last_of_kind(view: View, tag: str) -> dict[int, int]:
    return {view.nodes[node].parent: view.nodes[node].nth for node in view.by_tag[tag]}
