"""From a document to its item."""

from melva_core.document.document import Document
from melva_core.extract.items.model import Facts

# Raise it with any change that can alter a result, so that stored pages are read again.
VERSION = 1


def read_item(document: Document, listing: float = 0.0) -> Facts | None:
    """What the page is about, if it is about one thing. `listing` is the confidence in its main list."""
    return None


def in_item_form(key: str, text: str, language: str | None) -> dict[str, str]:
    """The properties that a shown text states, such as `price` and `currency` for a price. Empty if it is none."""
    return {key: text}
