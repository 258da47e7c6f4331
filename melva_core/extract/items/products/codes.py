"""Finds the code by which a shop knows a product."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.extract.items.products.area import Area, names_of
from melva_core.extract.items.products.vocabulary import BARCODE, CODE, ID_NAME, SKU, Phrases

Kind = Literal["sku", "code", "barcode"]

_LABELS: dict[Kind, Phrases] = {"sku": SKU, "barcode": BARCODE, "code": CODE}
_CODE = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_./+-]{0,38}[A-Za-z0-9])?")
_SPACED_DIGITS = re.compile(r"[A-Z]{0,4} ?\d+(?: \d+){0,4}")
_AROUND = " .:：#№()[]〈〉【】|\u200e\u200f"
_IN_ADDRESS = re.compile(r"[A-Za-z]{0,3}\d[A-Z\d]{4,}|\d{5,}")
_LONGEST = 70
_FARTHEST = 1500  # Texts after the heading.


class Code(NamedTuple):
    text: str
    kind: Kind
    node: int


def as_code(text: str) -> str | None:
    """The text, if it has the shape of a code: no word, and no "N/A"."""
    text = text.strip(_AROUND)
    has_shape = _CODE.fullmatch(text) or _SPACED_DIGITS.fullmatch(text)
    return text if has_shape and (re.search(r"\d", text) or (text.isupper() and len(text) > 3)) else None


def split_label(text: str) -> tuple[Kind, str] | None:
    """The kind of label that a text begins with, and what follows it."""
    text = text.lstrip(_AROUND)
    for kind, labels in _LABELS.items():
        if (label := labels.search(text)) and label.start() == 0:
            rest = text[label.end() :]
            if label[0].isascii() and label[0][-1].isalpha() and re.match(r"[-_\d]", rest):
                return None  # "SKU-12" is a code, whole.
            return kind, rest.strip(_AROUND)
    return None


def shown_codes(area: Area) -> Iterator[Code]:
    """The labelled codes of this product, in the page's order. Those in closed tabs count."""
    doc, texts = area.doc, area.doc.text_nodes
    start = area.near[0] if area.near else 0
    for at in range(start, min(start + _FARTHEST, len(texts))):
        text = texts[at]
        if len(text.text) > _LONGEST:
            continue
        if labelled := split_label(text.text):
            kind, rest = labelled
            value = at
            while not rest and value < min(at + 2, len(texts) - 1):
                value += 1
                rest = texts[value].text.strip(_AROUND)
            is_sure = kind != "code" or (re.search(r"\d", rest) and len(rest) > 3 and at in area.distance)
            if (code := as_code(rest)) and is_sure and not area.is_elsewhere(at):
                yield Code(code, kind, texts[value].node)
        elif at in area.distance and "sku" in names_of(doc.nodes[text.node])[-1:]:
            if (code := as_code(text.text)) and not area.is_elsewhere(at):
                yield Code(code, "sku", text.node)


def code_in_address(area: Area) -> Code | None:
    """A part of the page's address that the markup calls a product's id, or that is shown after a label."""
    doc = area.doc
    parts = set(_IN_ADDRESS.findall(doc.url.split("/", 3)[-1])) if doc.url.startswith("http") else ()
    if not parts:
        return None
    for at, node in enumerate(doc.nodes):
        for name, value in node.attributes.items():
            if value in parts and ID_NAME.search(
                node.attributes.get("name", "") if name == "value" else name
            ):
                return Code(value, "code", at)
    for at, text in enumerate(doc.text_nodes[1:], 1):
        label, _, value = text.text.rpartition(":")
        if value.strip() in parts and (label or doc.text_nodes[at - 1].text.endswith(":")):
            return Code(value.strip(), "code", text.node)
    return None
