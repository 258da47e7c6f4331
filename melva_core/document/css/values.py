"""Lengths, font sizes and colours."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from statistics import median

from tinycss2 import color4, parse_one_component_value
from tinycss2.ast import Node

from melva_core.document.css.style import Color

VIEWPORT_WIDTH, VIEWPORT_HEIGHT = 1280, 720
FONT_SIZES = {
    "xx-small": 9.0,
    "x-small": 10.0,
    "small": 13.0,
    "medium": 16.0,
    "large": 18.0,
    "x-large": 24.0,
    "xx-large": 32.0,
    "xxx-large": 48.0,
}
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_PIXELS |= {"dpi": 1 / 96, "dpcm": 2.54 / 96}
_PIXELS |= {"vw": VIEWPORT_WIDTH / 100, "vh": VIEWPORT_HEIGHT / 100}
_EMS = {"em": 1, "%": 0.01, "ex": 0.5, "ch": 0.5}
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d+)?|\.\d+))([a-z%]*)")
_WORD = re.compile(r"""(?:[^\s()"']++|"[^"]*"|'[^']*'|\((?:[^()]++|\([^()]*\))*+\))++""")
_MOST_BRACKETS = 16
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {"calc": max, "max": max, "min": min, "clamp": median}
_HEX = re.compile(r"[0-9a-f]{3}|[0-9a-f]{6}")


def words(value: str) -> list[str]:
    """The parts of a value that spaces set apart, keeping strings and functions whole."""
    return _WORD.findall(value)


@lru_cache(maxsize=4096)
def length(value: str, em: float, rem: float = 16.0) -> float | None:
    """A length in pixels, or None."""
    if 0 < value.count("(") <= _MOST_BRACKETS:
        try:
            pixels = _calculated(parse_one_component_value(value), em, rem)
        except (ValueError, ZeroDivisionError):
            return None
        return pixels if math.isfinite(pixels) else None
    if not (match := _LENGTH.fullmatch(value)):
        return None
    number, unit = float(match[1]), match[2]
    if unit in _EMS:
        return number * _EMS[unit] * em
    if unit == "rem":
        return number * rem
    return number * _PIXELS[unit] if unit in _PIXELS else None


def _calculated(token: Node, em: float, rem: float) -> float:
    """The value of a term of `calc()` and its kin. Raises `ValueError` for one that is not understood."""
    name = token.lower_name if token.type == "function" else "calc" if token.type == "() block" else None
    if name not in _FUNCTIONS:
        if (
            token.type not in ("number", "dimension", "percentage")
            or (pixels := length(token.serialize(), em, rem)) is None
        ):
            raise ValueError(token)
        return pixels
    arguments, operator = [[0.0]], "+"
    for each in token.arguments if token.type == "function" else token.content:
        if each == ",":
            arguments, operator = [*arguments, [0.0]], "+"
        elif each.type == "literal":
            operator = each.value
        elif each.type != "whitespace":
            number, terms = _calculated(each, em, rem), arguments[-1]
            if operator in "*/":
                terms[-1] *= number if operator == "*" else 1 / number
            else:
                terms.append(number if operator == "+" else -number)
    return float(_FUNCTIONS[name]([sum(terms) for terms in arguments]))


def font_size(value: str, inherited: float, rem: float) -> float | None:
    if value in ("smaller", "larger"):
        return inherited * 1.2 if value == "larger" else inherited / 1.2
    size = FONT_SIZES.get(value) or length(value, inherited, rem)
    return None if size is None or size < 0 else min(size, 10_000.0)  # Chromium's cap.


@lru_cache(maxsize=4096)
def color(value: str) -> tuple[Color, float] | None:
    """A colour and its opacity. Hex digits without "#" are taken too, as in quirks mode."""
    if value.count("(") > 1:
        return None
    parsed = color4.parse_color(f"#{value}" if _HEX.fullmatch(value) else value)
    if not isinstance(parsed, color4.Color):
        return None
    first, second, third = (float(part or 0) for part in parsed.coordinates)
    if not math.isfinite(first + second + third):
        return None
    if parsed.space in ("hsl", "hwb"):
        first, second, third = (float(part or 0) for part in parsed.to("srgb").coordinates)
    elif parsed.space in ("oklab", "oklch", "lab", "lch"):  # Only how light it is.
        first = second = third = first if parsed.space.startswith("ok") else first / 100
    red, green, blue = (int(min(max(part, 0), 1) * 255 + 0.5) for part in (first, second, third))
    return (red, green, blue), float(parsed.alpha)


def legacy_color(value: str) -> str:
    """The colour that an attribute such as `bgcolor` means: any text is one (HTML 2.3.6)."""
    value = value.strip().lower()
    if not value or value == "transparent":
        return ""
    if (value.isalpha() and not _HEX.fullmatch(value) and color(value)) or re.fullmatch(
        "#[0-9a-f]{3}", value
    ):
        return value
    digits = re.sub("[^0-9a-f]", "0", value[:128].removeprefix("#")) or "0"
    width = -(-len(digits) // 3)
    parts = [digits.ljust(3 * width, "0")[at * width : (at + 1) * width][-8:] for at in range(3)]
    while len(parts[0]) > 2 and all(part[0] == "0" for part in parts):
        parts = [part[1:] for part in parts]
    return "#" + "".join(part[:2].zfill(2) for part in parts)
