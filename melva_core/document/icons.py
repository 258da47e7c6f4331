"""What icons, ticks and input fields stand for in a cell."""

import re
from functools import lru_cache
from itertools import islice

from melva_core.document.tree import Element
from melva_core.values.currencies import SYMBOLS

ICON_TAGS = frozenset({"i", "span", "input", "svg", "ion-icon", "iconify-icon", "mat-icon"})
PICTURE_TAGS = ICON_TAGS | {"img"}
CELL_TAGS = frozenset({"td", "th", "dd"})
CELL_ROLES = frozenset({"cell", "gridcell", "rowheader", "columnheader"})
_ICON = re.compile(
    r"(?:^|[\s#])(?:fa|bi|mdi|ti|ph|ri|lucide|feather|\w*icon)[-:](?:circle-|square-)?(\w+)"
    r"(?:-(?:circle|square|lg|fill|line|outline))*(?!\S)"
)
_SIGNS = dict.fromkeys(("check", "checkmark", "check_circle", "done", "tick", "ok", "yes"), "✓")
_SIGNS |= dict.fromkeys(("times", "xmark", "x", "cross", "close", "no"), "✗")
_DIRECTION = re.compile(r"(?:caret|arrow|triangle|trend(?:ing)?)(?:[-_][a-z]+)?[-_]{1,2}(up|down)")
_ARROWS = {"up": "↑", "down": "↓"}
_DRAWN = frozenset("-−–+▲▼↑↓")
_UNSIGNED = re.compile(rf"\s*[{SYMBOLS}]?\s?\d[\d\s.,'’]{{0,24}}[%{SYMBOLS}]?\s*")
_MOST_TEXTS = 12  # In a cell with one figure, blank ones included.
_VALUE_TYPES = frozenset({"text", "number", "date", "time", "datetime-local", "email", "tel", "url"})
_NAMING = ("data-icon", "data-feather", "data-lucide", "icon", "name")
_BOXES = ("checkbox", "radio")


def is_cell(tag: object, role: str | None) -> bool:
    return tag in CELL_TAGS or role in CELL_ROLES


def icon_text(element: Element) -> str:
    """A field's value, or an icon's accessible name, title or sign. Empty for any other element."""
    if element.tag == "input":
        kind = element.get("type", "text").lower()
        if kind in _BOXES:
            return "✗" if element.get("checked") is None else "✓"
        return element.get("value", "") if kind in _VALUE_TYPES else ""
    name = element.get("aria-label") or element.get("title") or _sign(element)
    return name if name and element.tag in ICON_TAGS and not _holds_text(element) else ""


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


def is_in_figure_cell(element: Element) -> bool:
    """Whether it is or stands in a `td` that holds just a figure with no sign, and in no link or button."""
    cell = element if element.tag == "td" else next(element.iterancestors("td", "a", "button"), None)
    if cell is None or cell.tag != "td":
        return False
    texts = list(islice(cell.itertext(), _MOST_TEXTS + 1))
    return len(texts) <= _MOST_TEXTS and _UNSIGNED.fullmatch("".join(texts)) is not None


def sign_before_figure(icon: Element) -> str:
    """The sign or arrow that a picture puts before a cell's lone figure, which may be a loss without it."""
    if (sign := icon.get("alt", "").strip()) not in _DRAWN:
        names = icon.get("class", "")
        if not (("up" in names or "down" in names) and (direction := _DIRECTION.search(names))):
            return ""
        sign = _ARROWS[direction[1]]
    if not is_in_figure_cell(icon):
        return ""
    follows = (icon.tail or "") + "".join(text for each in icon.itersiblings() for text in each.itertext())
    return sign if follows.strip() else ""


def _sign(icon: Element) -> str:
    classes = icon.get("class", "")
    if (
        "material-" in classes or icon.tag == "mat-icon"
    ):  # These fonts draw the icon that the element's text names.
        return _SIGNS.get((icon.text or "").strip(), "")
    if icon.tag == "svg":
        classes += "".join(
            f" icon-{text.rpartition('#')[2].removeprefix('icon-')}"
            for use in icon.iter("use")
            for text in use.values()
        )
    if icon.tag != "span" and (name := next(filter(None, map(icon.get, _NAMING)), None)):
        classes += f" icon-{name.rpartition(':')[2]}"
    return _sign_of_classes(classes)


def _holds_text(element: Element) -> bool:
    return len(element) > 0 and any(text.strip() for text in element.itertext())


@lru_cache(maxsize=4096)
def _sign_of_classes(classes: str) -> str:
    return next((_SIGNS[name] for name in _ICON.findall(classes) if name in _SIGNS), "")
