"""What is particular to products."""

from melva_core.document.document import Document
from melva_core.document.structured_data import Node
from melva_core.extract.items.model import Facts


def complete_product(document: Document, stated: Facts, node: Node | None) -> Facts | None:
    return stated or None


def product_form(key: str, text: str, language: str | None) -> dict[str, str] | None:
    return None
