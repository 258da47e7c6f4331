"""From a document to its item."""

from melva_core.document.document import Document
from melva_core.extract.items.choose import choose
from melva_core.extract.items.kinds import PRODUCT
from melva_core.extract.items.model import Fact, Facts
from melva_core.extract.items.products import complete_product, product_form

# Raise it with any change that can alter a result, so that stored pages are read again.
VERSION = 1


def read_item(document: Document, listing: float = 0.0) -> Facts | None:
    """What the page is about, if it is about one thing. `listing` is the confidence in its main list."""
    if not (chosen := choose(document)):
        return None if listing else complete_product(document, {}, None)
    kind, [node, *_] = chosen
    facts = {"type": Fact(kind.type, node.syntax)}
    if title := node.text(*kind.title):
        facts["title"] = Fact(str(title), node.syntax)
    return complete_product(document, facts, node) if kind is PRODUCT else facts


def in_item_form(key: str, text: str, language: str | None) -> dict[str, str]:
    """The properties that a shown text states, such as `price` and `currency` for a price. Empty if it is none."""
    form = product_form(key, text, language)
    return {key: text} if form is None else form
