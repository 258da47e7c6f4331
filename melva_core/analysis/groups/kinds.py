"""Sorts a page's elements into kinds: like elements whose parents are of one kind.

The rows of a grid are of one kind, and so the cards of all its rows are.
"""

from collections import defaultdict
from dataclasses import dataclass

from melva_core.analysis.groups.outline import MarkupShape, Outline, likeness
from melva_core.analysis.regions import Region

_COMPARED = 12  # An element is compared with so many kinds at most, which keeps the time linear.

# The likeness that two elements need, by what their own classes say.
_WITH_SAME_CLASS, _WITHOUT_CLASSES, _WITH_OTHER_CLASSES = 0.3, 0.45, 0.7


@dataclass(slots=True, eq=False)
class ElementKind:
    shape: MarkupShape  # Of its first member.
    classes: tuple[str, ...]
    members: list[int]


def sort_into_kinds(outline: Outline) -> dict[int, ElementKind]:
    """The kind of each element that is shown."""
    nodes, shapes, classes = outline.doc.nodes, outline.shapes, outline.classes
    regions, comments = outline.regions, Region.COMMENTS
    kind_of = {0: ElementKind(0, (), [0])}
    rivals: defaultdict[tuple[ElementKind, str, bool], list[ElementKind]] = defaultdict(list)
    for at in outline.shown:
        node = nodes[at]
        # A strip of related items may be wrapped just as a section of the main list is.
        kinds = rivals[kind_of[node.parent], node.tag, regions[node.parent] > comments]
        shape, own = shapes[at], classes[at]
        for kind in kinds:
            if kind.shape == shape and kind.classes == own:
                break
        else:
            near = _nearest(outline, kinds, shape, own) if kinds else None
            kind = near or _add(kinds, ElementKind(shape, own, []))
        kind.members.append(at)
        kind_of[at] = kind
    return kind_of


def _nearest(
    outline: Outline, kinds: list[ElementKind], shape: MarkupShape, classes: tuple[str, ...]
) -> ElementKind | None:
    best, lead = None, 0.0
    for kind in kinds:
        if not classes and not kind.classes:
            needed = _WITHOUT_CLASSES
        elif classes[:1] == kind.classes[:1] or 2 * len({*classes} & {*kind.classes}) > len(classes):
            needed = _WITH_SAME_CLASS
        elif shape.bit_count() < 3:  # Too little to go by: `div.title` and `div.price` are not alike.
            continue
        else:
            needed = _WITH_OTHER_CLASSES
        alike, latest = likeness(shape, kind.shape), outline.shapes[kind.members[-1]]
        if latest != kind.shape:
            alike = max(alike, likeness(shape, latest))
        if alike - needed >= lead:
            best, lead = kind, alike - needed
    return best


def _add(kinds: list[ElementKind], kind: ElementKind) -> ElementKind:
    if len(kinds) == _COMPARED:
        kinds.remove(min(kinds, key=lambda each: len(each.members)))
    kinds.append(kind)
    return kind
