"""The style of each element of a page, computed when it is first asked for."""

from collections.abc import Hashable, Mapping
from sys import intern
from typing import Protocol

from melva_core.document.css.compute import Inherited, compute
from melva_core.document.css.declarations import Declarations
from melva_core.document.css.style import Style
from melva_core.document.tree import Element

# An element's style, what it hands down, and its attributes and tag, which lxml is slow to give again.
Styled = tuple[Style, Inherited, dict[str, str], str]

_OUTSIDE = {lacks: Inherited(lacks_sheet=lacks) for lacks in (False, True)}


class Declared(Protocol):
    """Where declarations come from: a cascade or a snapshot."""

    def declarations(self, element: Element, attributes: Mapping[str, str]) -> Declarations: ...

    @property
    def particulars(self) -> Mapping[Element, Hashable]:
        """What tells apart elements with the same tag and attributes, once one of them has been asked for."""


class Styles(dict[Element, Styled]):
    """Simple elements that are written alike and inherit the same share one entry."""

    __slots__ = ("_alike", "_declared", "_outside", "_particulars")

    def __init__(self, root: Element, declared: Declared, lacks_sheet: bool) -> None:
        self._declared, self._particulars = declared, declared.particulars.get
        self._outside = _OUTSIDE[lacks_sheet]
        self._alike: dict[tuple[object, ...], Styled] = {}
        self.add(root)

    def __missing__(self, element: Element) -> Styled:
        parent = element.getparent()
        if parent is None:
            raise ValueError("the element is not in this document")
        found = self[element] = self.work_out(element, (self.get(parent) or self._down_to(parent))[1])
        return found

    def add(self, element: Element, further: Declarations = ()) -> None:
        """Styles an element with further declarations. Nothing within it may have been asked for."""
        parent, tag, attributes = element.getparent(), str(element.tag), dict(element.items())
        above = self._outside if parent is None else self[parent][1]
        declared = self._declared.declarations(element, attributes) + further
        self[element] = (*compute(above, tag, declared), attributes, tag)

    def work_out(self, element: Element, above: Inherited) -> Styled:
        """An element's entry, which is not kept: that would take longer than it saves a walk over a page."""
        name, items = element.tag, element.items()
        may_repeat = len(items) < 2  # Links and pictures seldom do, and their attributes are slow to hash.
        if may_repeat and (found := self._alike.get((above, name, self._particulars(element), *items))):
            return found
        tag, attributes = intern(str(name)), dict(items)
        style, inherited = compute(above, tag, self._declared.declarations(element, attributes))
        found = style, inherited, attributes, tag
        if may_repeat:
            self._alike[(above, tag, self._particulars(element), *items)] = found
        return found

    def _down_to(self, element: Element) -> Styled:
        """In a loop, because pages nest deeper than Python."""
        pending = [element]
        while (parent := pending[-1].getparent()) is not None and parent not in self:
            pending.append(parent)
        return [self[each] for each in reversed(pending)][-1]
