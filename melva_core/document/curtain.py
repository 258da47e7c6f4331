"""Pages that are hidden as a whole until a style sheet loads."""

from collections.abc import Callable

from melva_core.document.css.declarations import Declarations
from melva_core.document.document import Document
from melva_core.document.text import Text, walk
from melva_core.document.tree import Element

_SHOWN = (("display", "block"), ("visibility", "visible"))


def uncovered(document: Document, declared: Callable[[Element], Declarations]) -> Document:
    """The document, with the wrapper of most of its text shown if it shows no text at all."""
    root, style_of = document.root, document.style
    if style_of(root).displayed and any(
        isinstance(item, Text) and not item.hidden for item in walk(style_of, root)
    ):
        return document
    wrapper: Element | None = root
    while wrapper is not None and style_of(wrapper).displayed and style_of(wrapper).visible:
        children = (child for child in wrapper if child.tag not in ("head", "script", "style", "template"))
        wrapper = max(children, key=lambda child: sum(map(len, child.itertext())), default=None)
    if wrapper is None:
        return document
    return Document(
        document.url,
        root,
        lambda each: declared(each) + (_SHOWN if each is wrapper else ()),
        lacks_sheet=True,
        served_at=document.served_at,
    )
