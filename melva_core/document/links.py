"""The links of a document."""

from dataclasses import dataclass, field

from melva_core.document.content import read_content
from melva_core.document.document import Document
from melva_core.document.tree import Element


@dataclass(frozen=True, slots=True)
class Link:
    """An element with an `href`. It keeps its document alive, so store its `url` instead."""

    url: str  # Absolute where the page's address allows, with its fragment.
    rel: frozenset[str]  # In lower case.
    element: Element = field(repr=False)
    document: Document = field(repr=False)

    @property
    def text(self) -> str:
        """The visible text, computed on each use."""
        return read_content(self.document, self.element).text


def page_links(document: Document, tags: tuple[str, ...] = ("a", "area")) -> list[Link]:
    """The links in document order, including hidden and repeated ones."""
    return [
        Link(document.resolve(href), frozenset(element.get("rel", "").lower().split()), element, document)
        for element in document.root.iter(*tags)
        if (href := element.get("href")) is not None
    ]


def canonical_link(document: Document) -> Link | None:
    """The first `<link rel=canonical>` that names an address."""
    for element in document.root.iter("link"):
        rel = element.get("rel", "").lower().split()
        if "canonical" in rel and (href := element.get("href")):
            return Link(document.resolve(href), frozenset(rel), element, document)
    return None
