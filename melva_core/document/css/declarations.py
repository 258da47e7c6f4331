"""Declaration blocks, reduced to the longhand properties that decide a `Style`."""

import re
from functools import lru_cache

from melva_core.document.css.drawn_signs import DRAWS, SIGN
from melva_core.document.css.values import color, font_size, length, words
from melva_core.document.tree import split_declarations

Declarations = tuple[tuple[str, str], ...]  # Properties and values. The last one of a name wins.

SIDES = ("top", "right", "bottom", "left")
WIDE_KEYWORDS = frozenset({"inherit", "initial", "unset", "revert", "revert-layer"})
MAY_MATTER = re.compile(
    r"display|visibility|font|color|background|border|text-[adi]|vertical-|float|position|--"
    r"|opacity|clip|margin|padding|-draws|-sign|(?:left|top)\s*:\s*-"
)  # In lower case, as `re.I` makes a search several times slower.

_PLAIN = {"display", "visibility", "float", "position", "vertical-align", "text-align", "font-weight"}
_PLAIN |= {"font-style", "font-family", "text-decoration-line", "text-indent", "opacity", "clip", "clip-path"}
_PLAIN |= {"margin-left", "margin-right", "padding-left", "padding-right", "left", "top", SIGN, DRAWS}
_PLAIN |= {f"border-{side}-{part}" for side in SIDES for part in ("style", "width")}
_FONT = ("font-style", "font-weight", "font-size", "font-family")
_LINES = {"none", "hidden", "solid", "dotted", "dashed", "double", "groove", "ridge", "inset", "outset"}
_INLINE_BOX = re.compile(r"(margin|padding)-inline(-start|-end)?")  # Taken as written left to right.
_BORDER = re.compile(r"border(?:-(top|right|bottom|left))?(?:-(style|width))?")


@lru_cache(maxsize=8192)
def parse_block(block: str) -> tuple[Declarations, Declarations]:
    """The normal and the important declarations of a rule or a `style` attribute."""
    normal: list[tuple[str, str]] = []
    important: list[tuple[str, str]] = []
    if MAY_MATTER.search(block.lower()):
        for name, value, is_important in split_declarations(block):
            value = value.strip().lower()
            # A value with a variable can be taken apart only once the element is known.
            waits = name.startswith("--") or ("var(" in value and MAY_MATTER.match(name.lower()))
            (important if is_important else normal).extend(
                [(name.lower(), value)] if waits else expand(name, value)
            )
    return tuple(normal), tuple(important)


@lru_cache(maxsize=8192)
def expand(name: str, value: str) -> Declarations:
    """The longhands that a declaration sets; none if it is invalid or does not matter."""
    wide = value in WIDE_KEYWORDS
    if not value or "\\9" in value:  # A hack that only Internet Explorer read.
        return ()
    if name in _PLAIN:
        return ((name, value),)
    if name in ("color", "background-color"):
        return ((name, value),) if wide or value == "currentcolor" or color(value) else ()
    if name == "font-size":
        return ((name, value),) if wide or font_size(value, 16, 16) is not None else ()
    if name == "text-decoration":
        return (("text-decoration-line", value),)
    if name == "background":
        paint = (
            value if wide else next((word for word in reversed(words(value)) if color(word)), "transparent")
        )
        return (("background-color", paint),)
    if name in ("margin", "padding") and 1 <= len(sizes := words(value)) <= 4:
        right = sizes[min(1, len(sizes) - 1)]
        return (f"{name}-left", sizes[3] if len(sizes) == 4 else right), (f"{name}-right", right)
    if (logical := _INLINE_BOX.fullmatch(name.lower())) and (sizes := words(value)):
        sides = {"-start": ("left",), "-end": ("right",), None: ("left", "right")}[logical[2]]
        return tuple(zip((f"{logical[1]}-{side}" for side in sides), (sizes[0], sizes[-1]), strict=False))
    if name == "font":
        return tuple((longhand, value) for longhand in _FONT) if wide else _font(value)
    if border := _BORDER.fullmatch(name):
        return _border(border[1], border[2], words(value))
    return ()


def _font(value: str) -> Declarations:
    style = weight = "normal"
    parts = words(re.sub(r"\s*/\s*", "/", value))
    for at, word in enumerate(parts[:-1]):
        size = word.partition("/")[0]
        if word in ("italic", "oblique"):
            style = word
        elif word in ("bold", "bolder", "lighter") or (word.isdecimal() and len(word) == 3):
            weight = word
        elif font_size(size, 16, 16) is not None:
            return tuple(zip(_FONT, (style, weight, size, " ".join(parts[at + 1 :])), strict=True))
    return ()


def _border(side: str | None, part: str | None, values: list[str]) -> Declarations:
    if not 1 <= len(values) <= 4:
        return ()
    if part:
        order = ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))[len(values) - 1]
        return tuple((f"border-{each}-{part}", values[at]) for each, at in zip(SIDES, order, strict=True))
    line = next((word for word in values if word in _LINES), "none")
    width = next((word for word in values if length(word, 16) is not None), "medium")
    return tuple(
        (f"border-{each}-{name}", value)
        for each in ((side,) if side else SIDES)
        for name, value in (("style", line), ("width", width))
    )
