"""Lengths, font sizes and colours."""

import math
import re
from functools import lru_cache

from tinycss2 import color4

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
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "dot": 1 / 96}
_PIXELS |= {"vw": VIEWPORT_WIDTH / 100, "vh": VIEWPORT_HEIGHT / 100}
_EMS = {"em": 1, "%": 0.01, "ex": 0.5, "ch": 0.5}
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d+)?|\.\d+))([a-z%]*)")
_WORD = re.compile(r"""(?:[^\s()"']++|"[^"]*"|'[^']*'|\((?:[^()]++|\([^()]*\))*+\))++""")
_HEX = re.compile(r"[0-9a-f]{3}|[0-9a-f]{6}")


def words(value: str) -> list[str]:
    """The parts of a value that spaces set apart, keeping strings and functions whole."""
    return _WORD.findall(value)


@lru_cache(maxsize=4096)
def length(value: str, em: float, rem: float = 16.0) -> float | None:
    """A length in pixels, or None. Of `calc()`, only sums and differences are understood."""
    if value.startswith("calc(") and value.count("(") == 1:
        terms = [length(term.strip(), em, rem) for term in value[5:-1].replace(" - ", " + -").split(" + ")]
        return None if None in terms else sum(term or 0.0 for term in terms)
    if not (match := _LENGTH.fullmatch(value)):
        return None
    number, unit = float(match[1]), match[2]
    if unit in _EMS:
        return number * _EMS[unit] * em
    if unit == "rem":
        return number * rem
    return number * _PIXELS[unit] if unit in _PIXELS else None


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
