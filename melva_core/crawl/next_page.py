"""Finds the link to the following page of a listing or a thread."""

from melva_core.document.document import Document
from melva_core.document.links import page_links


def next_page(document: Document) -> str | None:
    """Its absolute address, or for a file the path of the file that it names."""
    return next((link.url for link in page_links(document, ("link", "a")) if "next" in link.rel), None)
