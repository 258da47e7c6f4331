"""Finds the code by which a shop knows a product."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.extract.items.products.area import Area, names_of
from melva_core.extract.items.products.vocabulary import BARCODE, CODE, ID_NAME, SKU, Phrases

Kind = Literal["sku", "code", "barcode"]

_LABELS: dict[Kind, Phrases] = {"sku": SKU, "barcode": BARCODE, "code": CODE}
_CODE = re.compile(r"[A-Za-zА-Я0-9](?:[A-Za-zА-Я0-9_./+-]{0,38}[A-Za-zА-Я0-9])?")
_APART = re.compile(r" [|·•–—] |[,;] ")  # Between several facts in one text.
_SPACED_DIGITS = re.compile(r"[A-Z]{0,4} ?\d+(?: \d+){0,4}")
_AROUND = " -–.:：#№()[]〈〉【】|\u200e\u200f"
_IN_ADDRESS = (re.compile(r"[A-Za-z]{0,3}\d[A-Z\d]{4,}"), re.compile(r"\d{5,}"))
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
    is_word = not re.search(r"\d", text) and (
        len(text) < 4 or not (text.isupper() or re.search("[-_]", text))
    )
    return text if has_shape and not is_word else None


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
        if labelled := next(filter(None, map(split_label, _APART.split(text.text))), None):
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
    """A part of the page's address that is shown after a label, or that the markup calls a product's id."""
    doc, texts = area.doc, area.doc.text_nodes
    path = doc.url.split("/", 3)[-1] if doc.url.startswith("http") else ""
    if not (parts := {part for pattern in _IN_ADDRESS for part in pattern.findall(path)}):
        return None
    for at, text in enumerate(texts[1:], 1):
        label, _, value = text.text.rpartition(":")
        if value.strip() in parts and not area.is_elsewhere(at):
            if label or texts[at - 1].text.endswith(":") or doc.tags(text.node, 2) & {"td", "dd"}:
                return Code(value.strip(), "code", text.node)
    for at, node in enumerate(doc.nodes):
        for name, value in node.attributes.items():
            if value in parts and ID_NAME.search(
                node.attributes.get("name", "") if name == "value" else name
            ):
                return Code(value, "code", at)
    return None
