"""The style sheets of a page, in the order of the cascade."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from melva_core.document.css.conditions import media_applies
from melva_core.document.css.sheet import Sheet, join_layers, parse_sheet
from melva_core.document.decode import decode_sheet
from melva_core.document.tree import Element
from melva_core.document.urls import resolve_sheet
from melva_core.limits import MAX_CSS_DEPTH


class PageSheets:
    """The sheets that apply, each with the layer that it was imported into, and those not at hand."""

    def __init__(self, fetched: Mapping[str, bytes], root: Element, base: str) -> None:
        self.sheets: list[tuple[Sheet, str]] = []
        self.missing: list[str] = []
        self._fetched = fetched
        for element in _sheet_elements(root):
            # A sheet is imported once for each element, which also ends cycles.
            self._seen: set[str] = set()
            if element.tag == "style":
                self._add(parse_sheet(element.text or ""), base, "", 0)
            else:
                self._link(resolve_sheet(base, element.get("href", "")), "", 0)

    def _link(self, address: str, layer: str, depth: int) -> None:
        if address in self._seen or depth > MAX_CSS_DEPTH:
            return
        self._seen.add(address)
        if address in self._fetched:
            self._add(_parse_bytes(self._fetched[address]), address, layer, depth)
        else:
            self.missing.append(address)

    def _add(self, sheet: Sheet, base: str, layer: str, depth: int) -> None:
        for href, inner in sheet.imports:
            self._link(resolve_sheet(base, href), join_layers(layer, inner), depth + 1)
        self.sheets.append((sheet, layer))


@lru_cache(maxsize=64)
def _parse_bytes(data: bytes) -> Sheet:
    return parse_sheet(decode_sheet(data))


def _sheet_elements(root: Element) -> Iterator[Element]:
    for element in root.iter("style", "link"):
        if element.tag == "link":
            relations = element.get("rel", "").lower().split()
            is_off = "alternate" in relations or element.get("disabled") is not None
            if "stylesheet" not in relations or is_off or not element.get("href", "").strip():
                continue
        is_css = element.get("type", "").partition(";")[0].strip().lower() in ("", "text/css")
        # `media="print" onload="this.media='all'"` is the usual way to load a sheet late.
        if is_css and (media_applies(element.get("media", "")) or "media" in element.get("onload", "")):
            yield element
