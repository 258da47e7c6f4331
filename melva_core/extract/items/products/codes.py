"""Finds the code by which a shop knows a product."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from melva_core.analysis.anchors import neighbour
from melva_core.analysis.class_names import names_of
from melva_core.analysis.pairs import pairs_within
from melva_core.document.text_index import TextIndex
from melva_core.extract.facts import is_placeholder
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.products.vocabulary import BARCODE, CODE, ID_NAME, SKU
from melva_core.values.lexicon import Phrases

CodeKind = Literal["sku", "code", "barcode"]

_LABELS: dict[CodeKind, Phrases] = {"sku": SKU, "barcode": BARCODE, "code": CODE}
_CODE = re.compile(r"[A-Za-zА-Я0-9](?:[A-Za-zА-Я0-9_./+-]{0,38}[A-Za-zА-Я0-9])?")
_APART = re.compile(r" [|·•–—] |[,;] ")  # Between several facts in one text.
_SPACED_DIGITS = re.compile(r"[A-Z]{0,4} ?\d+(?: \d+){0,4}")
_AROUND = " -–.:：#№()[]〈〉【】|\u200e\u200f"
_IN_ADDRESS = (re.compile(r"[A-Za-z]{0,3}\d[A-Z\d]{4,}"), re.compile(r"\d{5,}"))
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_LONGEST = 70
_FARTHEST = 1500  # Texts after the heading.


class Code(NamedTuple):
    text: str
    kind: CodeKind
    node: int


def as_code(text: str) -> str | None:
    """The text, if it has the shape of a code: no word, and no "N/A"."""
    text = text.strip(_AROUND)
    has_shape = _CODE.fullmatch(text) or _SPACED_DIGITS.fullmatch(text)
    is_word = not re.search(r"\d", text) and (
        len(text) < 4 or not (text.isupper() or re.search("[-_]", text))
    )
    return text if has_shape and not is_word and not is_placeholder(text) else None


def split_label(text: str) -> tuple[CodeKind, str] | None:
    """The kind of label that a text begins with, and what follows it."""
    text = text.lstrip(_AROUND)
    for kind, labels in _LABELS.items():
        if (label := labels.search(text)) and label.start() == 0:
            rest = text[label.end() :]
            if label[0].isascii() and label[0][-1].isalpha() and re.match(r"[-_\d]", rest):
                return None  # "SKU-12" is a code, whole.
            return kind, rest.strip(_AROUND)
    return None


def shown_codes(area: Area) -> list[Code]:
    """The labelled codes of this product, in the page's order. Those in closed tabs count.

    Several near the heading under one label are those of its variants, and are left out.
    """
    found = list(_labelled(area))
    near: dict[str, set[str]] = defaultdict(set)
    for at, label, code in found:
        if at in area.distance:
            near[label].add(code.text)
    return [code for _, label, code in found if len(near[label]) < 2]


def _labelled(area: Area) -> Iterator[tuple[int, str, Code]]:
    """Each code, with the place and the words of its label."""
    doc, texts = area.doc, area.doc.text_nodes
    start = area.near[0] if area.near else 0
    for at in range(start, min(start + _FARTHEST, len(texts))):
        text = texts[at]
        if len(text.text) > _LONGEST:
            continue
        if labelled := next(filter(None, map(split_label, _APART.split(text.text))), None):
            kind, rest = labelled
            value = at if rest else _value_of(doc, at)
            if value is None:
                continue
            rest = rest or texts[value].text.strip(_AROUND)
            has_digit = re.search(r"\d", rest)
            if kind == "code":
                is_coupon = "%" in text.text or (not text.starts_line and "%" in texts[at - 1].text)
                is_sure = bool(has_digit) and len(rest) > 3 and at in area.distance and not is_coupon
            else:  # After an empty label, a word in capitals may be the next heading.
                is_sure = bool(has_digit) or value == at or doc.holder(value).tag not in _HEADINGS
            if (code := as_code(rest)) and is_sure and not area.is_elsewhere(at):
                yield at, text.text.partition(code)[0], Code(code, kind, texts[value].node)
        elif at in area.distance and (code := as_code(text.text)):
            is_named = "sku" in names_of(doc.nodes[text.node])[-1:]
            if is_named and not area.is_elsewhere(at):
                yield at, "", Code(code, "sku", text.node)


def _value_of(doc: TextIndex, label: int) -> int | None:
    """The text that a label is paired with, or else the next one on its line."""
    if pairs := pairs_within(doc, label, label + 1):
        return pairs[0].values[0].span.start
    after = neighbour(doc, label, 1)
    return None if after is None or doc.text_nodes[after].starts_line else after


def _is_cell(area: Area, text: int) -> bool:
    return not area.doc.tags(area.doc.text_nodes[text].node, 2).isdisjoint(("td", "dd"))


def code_in_address(area: Area) -> Code | None:
    """A part of the page's address that is shown after a label, or that the markup calls a product's id."""
    doc, texts = area.doc, area.doc.text_nodes
    path = doc.url.split("/", 3)[-1] if doc.url.startswith("http") else ""
    if not (parts := {part for pattern in _IN_ADDRESS for part in pattern.findall(path)}):
        return None
    for at, text in enumerate(texts[1:], 1):
        label, _, value = text.text.rpartition(":")
        if value.strip() not in parts or area.is_elsewhere(at):
            continue
        if label or texts[at - 1].text.endswith(":") or _is_cell(area, at):
            return Code(value.strip(), "code", text.node)
    for at, node in enumerate(doc.nodes):
        field = node.attributes.get("name", "")
        for name, value in node.attributes.items():
            if value in parts and ID_NAME.search(field if name == "value" else name):
                return Code(value, "code", at)
    return None
