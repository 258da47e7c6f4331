"""The stored form of a page as Chromium left it. Reading one needs no browser.

A snapshot is JSON: `xml` is the DOM, `styles` lists the distinct computed styles as values of
`properties`, and `indices` gives each element's style, in document order. Of scripts, only those
that hold JSON keep their text.
"""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Self

from lxml import etree

from melva_core.document.css.declarations import Declarations, parse_block
from melva_core.document.tree import Element
from melva_core.errors import PageError

FORMAT = 1
PRESSABLE = "data-melva-pressable"  # Of an element that is no control, but has the pointer of one.
# Attributes of the root, where the records of a listing's pages were joined into its first page.
PAGE_SIZE = "data-melva-page-size"  # How many that page had.
WHOLE = "data-melva-whole"  # Its pager was turned to its end.
SHORTFALL = "data-melva-shortfall"  # Its data have more records than it shows.


@dataclass(slots=True)
class Snapshot:
    """A snapshot's tree, which may be changed and stored again."""

    root: Element
    styles: dict[Element, Declarations]  # As they were computed.

    @classmethod
    def load(cls, text: str) -> Self:
        try:
            data = json.loads(text)
            if data["format"] > FORMAT:
                raise PageError("the page was rendered by a newer version of Melva")
            parser = etree.XMLParser(huge_tree=True, collect_ids=False, resolve_entities=False)
            root = etree.fromstring(data["xml"].encode(errors="replace"), parser)
            styles = [tuple(zip(data["properties"], values, strict=True)) for values in data["styles"]]
            return cls(
                root, {each: styles[at] for each, at in zip(root.iter(), data["indices"], strict=True)}
            )
        except (ValueError, LookupError, TypeError, etree.XMLSyntaxError) as error:
            raise PageError(f"the rendered page cannot be read: {error}") from error

    def dump(self) -> str:
        numbers: dict[Declarations, int] = {}
        indices = [numbers.setdefault(self.styles[each], len(numbers)) for each in self.root.iter()]
        data = {
            "format": FORMAT,
            "properties": [name for name, _ in self.styles[self.root]],
            "styles": [[value for _, value in style] for style in numbers],
            "indices": indices,
            "xml": etree.tostring(self.root, encoding="unicode"),
        }
        return json.dumps(data, ensure_ascii=False, separators=(",", ":"))

    def copy_of(self, element: Element, source: "Snapshot") -> Element:
        """A copy of an element of `source` with all that it holds, to be put into this tree."""
        copy = deepcopy(element)
        self.styles.update(zip(copy.iter(), map(source.styles.__getitem__, element.iter()), strict=True))
        return copy

    def set_base(self, url: str) -> None:
        """Makes its links relative to another address than its page's."""
        for stated in self.root.iter("base"):
            stated.attrib.pop("href", None)
        base = etree.SubElement(self.root, "base", href=url)  # Last, so that the others keep their positions.
        self.styles[base] = self.styles[self.root]

    @property
    def particulars(self) -> Mapping[Element, Declarations]:
        return self.styles

    def declarations(self, element: Element, attributes: Mapping[str, str]) -> Declarations:
        """An element's style. A property that was not recorded is known where the element states it."""
        declared = self.styles[element]
        if "style" in attributes and element is not self.root:
            recorded = {name for name, _ in self.styles[self.root]}
            normal, important = parse_block(attributes["style"])
            declared = tuple(each for each in normal + important if each[0] not in recorded) + declared
        if (
            element.tag == "details" and "open" not in attributes
        ):  # No computed style shows that it is closed.
            declared += (("-folded", "yes"),)
        return declared
