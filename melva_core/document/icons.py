"""What icons, ticks and input fields stand for in a cell."""

import re
from functools import lru_cache

from melva_core.document.tree import Element

ICON_TAGS = frozenset({"i", "span", "input"})
_CELL_TAGS = ("td", "th", "dd")
_CELL_ROLES = ("cell", "gridcell", "rowheader", "columnheader")
_ICON = re.compile(
    r"(?:^|\s)(?:fa|bi|mdi|ti|icon|glyphicon)-(?:circle-|square-)?(\w+)(?:-(?:circle|square|lg|fill))*(?!\S)"
)
_SIGNS = dict.fromkeys(("check", "checkmark", "check_circle", "done", "tick", "ok", "yes"), "✓")
_SIGNS |= dict.fromkeys(("times", "xmark", "x", "cross", "close", "no"), "✗")
_VALUE_TYPES = frozenset({"text", "number", "date", "time", "datetime-local", "email", "tel", "url"})
_BOXES = ("checkbox", "radio")


def is_cell(tag: object, role: str | None) -> bool:
    return tag in _CELL_TAGS or role in _CELL_ROLES


def icon_text(element: Element) -> str:
    """A field's value, or an icon's accessible name, title or sign. Empty for any other element."""
    if element.tag == "input":
        kind = element.get("type", "text").lower()
        if kind in _BOXES:
            return "✗" if element.get("checked") is None else "✓"
        return element.get("value", "") if kind in _VALUE_TYPES else ""
    if element.tag not in ICON_TAGS or len(element):
        return ""
    return element.get("aria-label") or element.get("title") or _sign(element)


def is_part_of_value(element: Element) -> bool:
    """Whether a field or an icon is read even beside a cell's text, as in `$ 3` or `✗ Parking`.

    Other icons only adorn the text, and a box that can be ticked or an icon in a button is there to be used.
    """
    if element.tag == "input":
        if element.get("type", "").lower() in _BOXES and element.get("disabled") is None:
            return False
    elif not _sign(element):
        return False
    for outer in element.iterancestors():
        if outer.tag in ("a", "button", "form"):
            break
        if is_cell(outer.tag, outer.get("role")):
            return True
    return False


def _sign(icon: Element) -> str:
    classes = icon.get("class", "")
    if "material-" in classes:  # These fonts draw the icon that the element's text names.
        return _SIGNS.get((icon.text or "").strip(), "")
    return _sign_of_classes(classes)


@lru_cache(maxsize=4096)
def _sign_of_classes(classes: str) -> str:
    return next((_SIGNS[name] for name in _ICON.findall(classes) if name in _SIGNS), "")
