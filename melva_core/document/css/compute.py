"""Computes an element's style from its declarations and its parent's style, for snapshots too."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from melva_core.document.css.declarations import SIDES, Declarations, expand
from melva_core.document.css.drawn_signs import DRAWS, SIGN, drawn_sign
from melva_core.document.css.style import Color, Style
from melva_core.document.css.values import color, font_size, length
from melva_core.limits import MAX_CSS_DEPTH, MAX_CSS_VALUE_CHARS

_INITIAL = {"font-weight": "normal", "font-style": "normal", "font-size": "medium", "color": "black"}
_INITIAL |= {"font-family": "times new roman", "text-align": "start", "visibility": "visible"}
_BLOCKS = ("block", "flex", "grid", "table", "list-item", "flow-root", "-webkit-box", "-webkit-flex")
_ALIGN = {"center": 0, "right": 1, "end": 1}
_VARIABLE = re.compile(r"var\(\s*(--[^\s,()]*)\s*(?:,((?:[^()]|(?<!var)\([^()]*\))*))?\)")
_BORDER_NAMES = [(side, f"border-{side}-style", f"border-{side}-width") for side in SIDES]
_BORDER_STYLES = frozenset(line for _, line, _ in _BORDER_NAMES)
_ICON_FONT = re.compile(r"material (icons|symbols)|\bicons?\b")
_EMPTY_SHAPE = re.compile(
    r"(?:rect|polygon)\((?:[01](?:px|%)?(?:[\s,]+|(?=\))))+\)"
    r"|inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?[ )]"
)
_WHOLES = frozenset({"html", "body", "table", "thead", "tbody", "tfoot"})
_CELLS = ("td", "th")
_THIN_GAP = 0.26  # In ems. Up to this, a gap only groups the digits of a number.
_OFF_SCREEN = -999  # Pixels.
_SIDEWAYS = ("margin-left", "margin-right", "padding-left", "padding-right")
_INVALID = "\0"  # Stands for a variable that has no value.


@dataclass(eq=False, slots=True)  # Hashed by identity, as part of a cache key.
class _Variables:
    values: Mapping[str, str]


@dataclass(eq=False, slots=True)  # Likewise.
class Inherited:
    """All that an element's style takes from its parent. The defaults are what the root takes."""

    displayed: bool = True
    visible: bool = True
    italic: bool = False
    underline: bool = False
    struck: bool = False
    size: float = 16.0
    family: str = _INITIAL["font-family"]
    color: Color = (0, 0, 0)
    background: Color = (255, 255, 255)
    text_indent: float = 0.0
    weight: float = 400
    align: str = "start"
    rem: float = 16.0
    variables: _Variables = field(default_factory=lambda: _Variables({}))
    link_color: Color = (0, 0, 238)
    body_color: Color = (0, 0, 0)
    cell_borders: str = ""
    folded: bool = False  # A closed <details>.
    lays_out_items: bool = False  # The children of a flex or grid container are blocks.
    lacks_sheet: bool = False


# Equal ones are one object, so that a style is computed once, however deep its elements stand.
_inherited = lru_cache(maxsize=8192)(Inherited)


@lru_cache(maxsize=8192)  # Across pages too, since those of one site are styled alike.
def compute(above: Inherited, tag: str, declarations: Declarations) -> tuple[Style, Inherited]:
    """An element's style, and what it hands down."""
    own, variables = _specified(declarations, above.variables)
    display = own.get("display", "inline")
    hidden = display == "none" or (above.folded and tag != "summary")
    is_placed = own.get("position") in ("absolute", "fixed")
    out_of_flow = own.get("float") in ("left", "right") or is_placed
    block = display.startswith(_BLOCKS) or out_of_flow or above.lays_out_items
    struck = "line-through" in own.get("text-decoration-line", "") and tag not in _WHOLES and not hidden
    # A transparent block mostly waits to be faded in, and a transparent field has a drawn twin.
    transparent = own.get("opacity") in ("0", "0.0", "0%") and tag not in ("input", "img")
    hidden = hidden or (struck and tag not in ("tr", *_CELLS)) or (transparent and not block) or tag == "rt"
    struck = struck or (above.struck and above.displayed and not hidden)
    family = own["font-family"].partition(",")[0].strip("\"' ") if "font-family" in own else above.family
    weight = _weight(own["font-weight"], above.weight) if "font-weight" in own else above.weight
    size = font_size(own["font-size"], above.size, above.rem) if "font-size" in own else None
    size = above.size if size is None else round(size, 3)
    align = _align(own.get("text-align"), above.align, tag)
    text_color = _text_color(own["color"], above) if "color" in own else above.color
    left, right = _room(own, tag, "left", size, above.rem), _room(own, tag, "right", size, above.rem)
    text_indent = length(own["text-indent"], size, above.rem) if "text-indent" in own else None
    borders = _borders(own, above.cell_borders if tag in _CELLS else "")
    style = Style(
        displayed=above.displayed and not hidden,
        visible=own["visibility"] not in ("hidden", "collapse") if "visibility" in own else above.visible,
        block=block and not hidden,
        bold=weight >= 600,
        italic=own["font-style"].startswith(("italic", "oblique")) if "font-style" in own else above.italic,
        underline=above.underline or "underline" in own.get("text-decoration-line", ""),
        size=size,
        family=family,
        color=text_color,
        background=_background(own.get("background-color", ""), above.background, text_color),
        align=_ALIGN.get(align.removeprefix("-webkit-"), -1),
        borders=borders,
        hidden=hidden,
        raised=own.get("vertical-align") == "super" or tag == "sup",
        struck=struck,
        wordless=size == 0 or struck or _ICON_FONT.search(family) is not None,
        faded=transparent and is_placed,
        clipped=(is_placed and (transparent or _is_off_screen(own, size, above.rem)))
        or _EMPTY_SHAPE.match(own.get("clip", "")) is not None
        or _EMPTY_SHAPE.match(own.get("clip-path", "")) is not None,
        apart=(False, False) if block or hidden else (left > _THIN_GAP * size, right > _THIN_GAP * size),
        boxed=not (block or hidden) and (borders[1] or borders[3] or _may_stand_apart(own)),
        inset=left,
        text_indent=above.text_indent if text_indent is None else text_indent,
        sign=drawn_sign(own[SIGN]) if SIGN in own else "",
        lacks_sheet=above.lacks_sheet,
    )
    link = color(own["-link"]) if "-link" in own else None
    return style, _inherited(
        style.displayed,
        style.visible,
        style.italic,
        style.underline,
        struck,
        size,
        family,
        text_color,
        style.background,
        style.text_indent,
        weight,
        align,
        size if tag == "html" else above.rem,
        variables,
        link_color=link[0] if link else above.link_color,
        body_color=text_color if tag == "body" else above.body_color,
        cell_borders=own.get("-cell-borders", above.cell_borders),
        folded="-folded" in own,
        lays_out_items=display.endswith(("flex", "grid")),
        lacks_sheet=above.lacks_sheet,
    )


@lru_cache(maxsize=4096)
def _specified(declared: Declarations, inherited: _Variables) -> tuple[Mapping[str, str], _Variables]:
    """The winning value of each property, without those that just inherit, and the variables in scope."""
    custom = {name: value for name, value in declared if name[1] == "-"}
    variables = inherited
    if custom:
        scope = {**inherited.values, **custom}
        scope |= {name: _substitute(value, scope) for name, value in custom.items() if "var(" in value}
        variables = inherited if scope == inherited.values else _Variables(scope)
    own: dict[str, str] = {}
    for name, value in declared:
        if "var(" not in value:
            own[name] = value
        elif name[1] != "-":
            filled = _substitute(value, variables.values).strip()
            own.update(expand(name, "unset" if _INVALID in filled else filled))
    for name, value in list(own.items()):
        if value == "initial" and name in _INITIAL:
            own[name] = _INITIAL[name]
        elif value in ("inherit", "initial", "unset", "revert", "revert-layer"):
            del own[name]
    return own, variables


def _substitute(value: str, variables: Mapping[str, str]) -> str:
    def fill(match: re.Match[str]) -> str:
        found = variables.get(match[1], _INVALID)
        return match[2] if match[2] is not None and (_INVALID in found or found == "initial") else found

    for _ in range(MAX_CSS_DEPTH):
        if "var(" not in value:
            return value
        if len(value) > MAX_CSS_VALUE_CHARS:
            break
        value = _VARIABLE.sub(fill, value)
    return _INVALID


def _room(own: Mapping[str, str], tag: str, side: str, size: float, rem: float) -> float:
    """The margin and padding on one side, in pixels."""
    margin, padding = None if tag in _CELLS else own.get(f"margin-{side}"), own.get(f"padding-{side}")
    return ((margin and length(margin, size, rem)) or 0.0) + ((padding and length(padding, size, rem)) or 0.0)


def _is_off_screen(own: Mapping[str, str], size: float, rem: float) -> bool:
    return any((length(own.get(side, "0"), size, rem) or 0) <= _OFF_SCREEN for side in ("left", "top"))


def _may_stand_apart(own: Mapping[str, str]) -> bool:
    """Whether an inline element has a box of its own, may be moved, draws something or has unknown room."""
    return (
        own.get("display", "").startswith("inline-")
        or own.get("position") == "relative"
        or (bool(own.get(DRAWS)) and not drawn_sign(own.get(SIGN, "")))
        or any(own[name] != "auto" and length(own[name], 16.0) is None for name in own.keys() & _SIDEWAYS)
    )


def _weight(value: str, inherited: float) -> float:
    if value == "bolder":
        return 400 if inherited < 350 else 700 if inherited < 550 else 900
    if value == "lighter":
        return 100 if inherited < 550 else 400 if inherited < 750 else 700
    return float(value) if value.isdecimal() else {"normal": 400, "bold": 700}.get(value, inherited)


def _align(value: str | None, inherited: str, tag: str) -> str:
    if value == "-internal-center":  # A <th> is centred unless an ancestor says otherwise.
        return "center" if inherited == "start" else inherited
    known = value and value.removeprefix("-webkit-") in ("left", "right", "center", "justify", "start", "end")
    align = value if value and known else inherited
    # <center> and `align` place a table, not the text in it.
    return "start" if tag == "table" and align.startswith("-webkit-") else align


def _text_color(value: str, above: Inherited) -> Color:
    if value in ("-link", "-body"):
        return above.link_color if value == "-link" else above.body_color
    parsed = color(value)
    return parsed[0] if parsed else above.color


def _background(value: str, behind: Color, text_color: Color) -> Color:
    if value == "currentcolor":
        return text_color
    if not value or not (parsed := color(value)):
        return behind
    front, alpha = parsed
    red, green, blue = (round(a * alpha + b * (1 - alpha)) for a, b in zip(front, behind, strict=True))
    return red, green, blue


def _borders(own: Mapping[str, str], from_table: str) -> tuple[bool, bool, bool, bool]:
    if not from_table and _BORDER_STYLES.isdisjoint(own):
        return False, False, False, False
    top, right, bottom, left = (
        own.get(line, "inset" if side in from_table else "none") not in ("none", "hidden")
        and length(own.get(width, "1"), 16) != 0
        for side, line, width in _BORDER_NAMES
    )
    return top, right, bottom, left
