"""The style of each element of a page, computed when it is first asked for."""

from collections.abc import Callable, Mapping
from sys import intern

from melva_core.document.css.compute import Inherited, compute
from melva_core.document.css.declarations import Declarations
from melva_core.document.css.style import Style
from melva_core.document.tree import Element

# Gives the declarations that apply to an element with these attributes.
Declared = Callable[[Element, Mapping[str, str]], Declarations]

_NO_ATTRIBUTES: dict[str, str] = {}
_OUTSIDE = {lacks: Inherited(lacks_sheet=lacks) for lacks in (False, True)}


class Styles(dict[Element, tuple[Style, Inherited, dict[str, str]]]):
    """Each element's style, what it hands down, and its attributes, which lxml is slow to give again."""

    __slots__ = ("_classes", "_declared")

    def __init__(self, root: Element, declared: Declared, lacks_sheet: bool) -> None:
        self._declared = declared
        self._classes: dict[str, str] = {}
        attributes = dict(root.items())
        self[root] = (*compute(_OUTSIDE[lacks_sheet], "html", declared(root, attributes)), attributes)

    def __missing__(self, element: Element) -> tuple[Style, Inherited, dict[str, str]]:
        parent = element.getparent()
        if parent is None:
            raise ValueError("the element is not in this document")
        above = self.get(parent) or self._down_to(parent)
        found = self[element] = self.work_out(element, str(element.tag), above[1])
        return found

    def work_out(
        self, element: Element, tag: str, above: Inherited
    ) -> tuple[Style, Inherited, dict[str, str]]:
        """An element's entry, which is not kept: that would take longer than it saves a walk over a page."""
        attributes = _NO_ATTRIBUTES
        if items := element.items():
            attributes = {}
            for name, value in items:
                # Shared strings are quicker to look up, and there are fewer to free.
                attributes[intern(name)] = (
                    self._classes.setdefault(value, value) if name == "class" else value
                )
        style, inherited = compute(above, tag, self._declared(element, attributes))
        return style, inherited, attributes

    def _down_to(self, element: Element) -> tuple[Style, Inherited, dict[str, str]]:
        """In a loop, because pages nest deeper than Python."""
        pending = [element]
        while (parent := pending[-1].getparent()) is not None and parent not in self:
            pending.append(parent)
        return [self[each] for each in reversed(pending)][-1]
