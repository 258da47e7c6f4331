"""The stored form of a page as Chromium left it. Reading one needs no browser.

A snapshot is JSON: `xml` is the DOM, `styles` lists the distinct computed styles as values of
`properties`, and `indices` gives each element's style, in document order. Of scripts, only those
that hold JSON keep their text.
"""

import json

from lxml import etree

from melva_core.document.css.declarations import Declarations, parse_block
from melva_core.document.tree import Element
from melva_core.errors import PageError

FORMAT = 1


def read_snapshot(snapshot: str) -> tuple[Element, dict[Element, Declarations]]:
    """The root, and each element's computed style as declarations."""
    try:
        data = json.loads(snapshot)
        if data["format"] > FORMAT:
            raise PageError("the page was rendered by a newer version of Melva")
        parser = etree.XMLParser(huge_tree=True, collect_ids=False, resolve_entities=False)
        root = etree.fromstring(data["xml"].encode(errors="replace"), parser)
        styles = [tuple(zip(data["properties"], values, strict=True)) for values in data["styles"]]
        declared = {element: styles[at] for element, at in zip(root.iter(), data["indices"], strict=True)}
    except (ValueError, LookupError, TypeError, etree.XMLSyntaxError) as error:
        raise PageError(f"the rendered page cannot be read: {error}") from error
    # A property that the snapshot did not record is still known where the element states it.
    recorded = set(data["properties"])
    for element in root.iterfind(".//*[@style]"):
        normal, important = parse_block(element.get("style", ""))
        stated = tuple(each for each in normal + important if each[0] not in recorded)
        declared[element] = stated + declared[element]
    for details in root.iter("details"):  # No computed style shows that it is closed.
        if details.get("open") is None:
            declared[details] += (("-folded", "yes"),)
    return root, declared
