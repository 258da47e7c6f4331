"""A parsed page, with its styles, text index and JSON-LD, each worked out on first use."""

import re
from datetime import datetime
from functools import cached_property

from melva_core.document.css.style import Style
from melva_core.document.joints import read_note_marks
from melva_core.document.structured_data import JsonLdValue, Thing, leaf_values, read_nodes
from melva_core.document.styles import Declared, Styles
from melva_core.document.text import walk
from melva_core.document.text_index import TextIndex, build_index
from melva_core.document.tree import Element
from melva_core.document.urls import base_address, resolve, session_names, suspected_ids, without_session

_COUNTRY = re.compile(r"https?://[^/]+\.([a-z]{2})(?:[:/]|$)")


class Document:
    """What every extractor reads a page through. Results are kept, so the tree must not be changed."""

    def __init__(
        self,
        url: str,
        root: Element,
        declared: Declared,
        *,
        lacks_sheet: bool = False,
        served_at: datetime | None = None,
    ) -> None:
        self.url = url
        self.served_at = served_at
        self.root = root
        self.base_url = base_address(url, root)
        self.language = _language(root)
        self.styles = Styles(root, declared, lacks_sheet)
        self._resolved: dict[str, str] = {}
        self._note_marks: frozenset[str] | None = None

    @property
    def locale(self) -> str | None:
        """The page's language, or else the country of its domain."""
        country = _COUNTRY.match(self.url)
        if country and country[1] != "us" and (self.language or "").lower() == "en-us":
            return "en"  # Templates declare it all over the world.
        return self.language or (f"und-{country[1].upper()}" if country else None)

    @cached_property
    def json_ld_nodes(self) -> list[tuple[Thing, Element]]:
        return read_nodes(self.root, self.base_url, self.language)

    @cached_property
    def json_ld(self) -> list[JsonLdValue]:
        return leaf_values(self.json_ld_nodes)

    @cached_property
    def text_index(self) -> TextIndex:
        return build_index(self.url, self.base_url, self.root, self.styles, self.json_ld, self.note_marks)

    @cached_property
    def elements(self) -> list[Element]:
        """The element of each node of the text index."""
        items = walk(self.styles, self.root, keep_hidden=True, note_marks=self.note_marks)
        return [item[0] for item in items if isinstance(item, tuple)]

    @cached_property
    def in_order(self) -> tuple[list[Element], dict[Element, int]]:
        """All its elements, also those that the text index leaves out, and the position of each."""
        elements = list(self.root.iter())
        return elements, {element: at for at, element in enumerate(elements)}

    def note_marks(self) -> frozenset[str]:
        """The raised marks that the page's notes explain."""
        if self._note_marks is None:
            self._note_marks = read_note_marks(self.root)
        return self._note_marks

    def style(self, element: Element) -> Style:
        """The computed style of one of this document's elements."""
        return self.styles[element][0]

    def resolve(self, href: str) -> str:
        """Makes a reference absolute, as far as the page's address allows, and leaves out a session id."""
        if href not in self._resolved:
            url = resolve(self.base_url, href)
            self._resolved[href] = without_session(url, self._session_names if suspected_ids([url]) else ())
        return self._resolved[href]

    def canonical_url(self) -> str | None:
        """That of the first `<link rel=canonical>` that names one."""
        for element in self.root.iter("link"):
            if "canonical" in element.get("rel", "").lower().split() and (href := element.get("href")):
                return self.resolve(href)
        return None

    @cached_property
    def _session_names(self) -> set[str]:
        return session_names(link.get("href", "") for link in self.root.iter("a", "area"))


def _language(root: Element) -> str | None:
    for name in ("lang", "{http://www.w3.org/XML/1998/namespace}lang", "xml:lang"):
        if declared := root.get(name, "").strip():
            return declared
    for meta in root.iter("meta"):
        if meta.get("http-equiv", "").lower() == "content-language":
            return meta.get("content", "").partition(",")[0].strip() or None
    return None
