"""What icons, ticks and input fields stand for."""

import re

from melva_core.document.tree import Element

_ICON = re.compile(r"(?:^|\s)(?:fa|bi|mdi|ti|icon|glyphicon)-(\w+)(?:-(?:circle|square|lg|fill))*(?!\S)")
_SIGNS = dict.fromkeys(("check", "checkmark", "tick", "ok", "yes"), "✓")
_SIGNS |= dict.fromkeys(("times", "xmark", "x", "cross", "no"), "✗")
_VALUE_TYPES = frozenset({"text", "number", "date", "time", "datetime-local", "email", "tel", "url"})


def icon_text(element: Element) -> str:
    """A field's value, or an icon's accessible name, title or sign. Empty for any other element."""
    if element.tag == "input":
        kind = element.get("type", "text").lower()
        if kind in ("checkbox", "radio"):
            return "✗" if element.get("checked") is None else "✓"
        return element.get("value", "") if kind in _VALUE_TYPES else ""
    if element.tag not in ("i", "span") or len(element):
        return ""
    signs = (_SIGNS[name] for name in _ICON.findall(element.get("class", "")) if name in _SIGNS)
    return element.get("aria-label") or element.get("title") or next(signs, "")
