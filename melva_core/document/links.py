"""The address that a document gives as its own."""

from dataclasses import dataclass

from melva_core.document.document import Document


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # Absolute where the page's address allows, with its fragment.


def canonical_link(document: Document) -> Link | None:
    """The first `<link rel=canonical>` that names an address."""
    for element in document.root.iter("link"):
        if "canonical" in element.get("rel", "").lower().split() and (href := element.get("href")):
            return Link(document.resolve(href))
    return None
