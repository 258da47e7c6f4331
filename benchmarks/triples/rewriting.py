"""Rewrites the corpus's pages: takes values out of them, or gives them other markup."""

import json
import re
from collections.abc import Collection
from html import unescape
from zlib import crc32

from lxml import html

from melva_core.analysis.text_keys import value_key
from melva_core.document.page import Page
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.site_sample import SiteSample

_TEXT_ATTRIBUTES = ("content", "alt", "title")
_SHORTEST_PART = 4  # A shorter value within a longer text is a coincidence.
_OTHER_TAGS = {"b": "strong", "strong": "b", "span": "font", "div": "section", "ul": "ol", "p": "div"}


def labels_of(sample: SiteSample, page: int, values: Collection[str]) -> set[str]:
    """The labels that these values have on a page."""
    doc = sample.docs[page]
    labels = (label_of(sample, doc, found.span) for value in values for found in occurrences(doc, value))
    return {doc.text_nodes[label.text_node].text for label in labels if label and label.firm}


def without(page: Page, values: Collection[str]) -> Page:
    """The page with these texts taken out, wherever it shows them and in its metadata."""
    keys = set(map(value_key, values))
    parts = [r"\s*".join(map(re.escape, value.split())) for value in values if len(value) >= _SHORTEST_PART]
    part = re.compile(rf"(?<!\w)(?:{'|'.join(sorted(parts, key=len, reverse=True))})(?!\w)", re.IGNORECASE)

    def cleared(text: str) -> str:
        return "" if value_key(unescape(text)) in keys else part.sub("", text) if parts else text

    def cleared_string(literal: re.Match[str]) -> str:
        return json.dumps(cleared(json.loads(literal[0], strict=False)))

    root = _parsed(page)
    for element in list(root.iter("*")):
        if element.tag == "script":
            if "json" in element.get("type", ""):
                element.text = re.sub(r'"(?:[^"\\]|\\["\\/bfnrtu])*"', cleared_string, element.text or "")
        elif len(text := element.text_content()) < 2000 and value_key(text) in keys:
            element[:], element.text = [], None
        else:
            element.text = cleared(element.text or "")
        for child in element:
            child.tail = cleared(child.tail or "")
        for name in filter(element.get, _TEXT_ATTRIBUTES):
            element.set(name, cleared(element.get(name)))
    return _written(page, root)


def restyled(page: Page, labels: Collection[str] = ()) -> Page:
    """The page with other classes, ids and tags, and without its JSON-LD. These labels get a further word."""
    keys = set(map(value_key, labels))
    root = _parsed(page)
    for element in list(root.iter("*")):
        if element.tag == "script":
            element.drop_tree()
        element.tag = _OTHER_TAGS.get(element.tag, element.tag)
        for name in ("class", "id"):
            if names := element.get(name, "").split():
                element.set(name, " ".join(_other_name(each) for each in names))
        if element.text and value_key(element.text) in keys:
            element.text = f"Our {element.text.strip()}"
    return _written(page, root)


def _other_name(name: str) -> str:
    """Half of the names keep their words, as in a real redesign."""
    code = crc32(name.encode())
    return f"new-{name}" if code % 2 else "".join(chr(ord("a") + int(digit)) for digit in str(code)[:6])


def _parsed(page: Page) -> html.HtmlElement:
    return html.document_fromstring(_printable(page.html).encode(), html.HTMLParser(encoding="utf-8"))


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text)


def _written(page: Page, root: html.HtmlElement) -> Page:
    """A byte-order mark overrules the encoding that the page declares."""
    return Page(page.site, page.url, html.tostring(root, encoding="unicode").encode("utf-8-sig"))
