"""Media and feature queries, evaluated for a desktop screen."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from melva_core.document.css.values import VIEWPORT_HEIGHT, VIEWPORT_WIDTH, length
from melva_core.limits import MAX_CSS_DEPTH

_NUMBERS = {
    "width": VIEWPORT_WIDTH,
    "height": VIEWPORT_HEIGHT,
    "device-width": VIEWPORT_WIDTH,
    "device-height": VIEWPORT_HEIGHT,
    "aspect-ratio": VIEWPORT_WIDTH / VIEWPORT_HEIGHT,
    "device-pixel-ratio": 1,
    "resolution": 1,
    "color": 8,
}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "scripting": "enabled",
    "forced-colors": "none",
    "prefers-color-scheme": "light",
    "prefers-contrast": "no-preference",
    "prefers-reduced-motion": "no-preference",
}
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_INNERMOST = re.compile(r"([\w-]*)\(([^()]*)\)")
_FOREIGN = re.compile(r"-(?:moz|ms|o|apple)-|touch-callout|hyphens\s*:\s*none|named-image|\\[09]")
_LOGIC = {"and", "or", "not", "only", "all", "screen", "yes", "no"}


@lru_cache(maxsize=1024)
def media_applies(queries: str) -> bool:
    """A feature that Chromium does not know makes its query false, even after `not`."""
    known = (query for query in queries.lower().split(",") if not _FOREIGN.search(query))
    return not queries.strip() or any(_holds(query, _media_feature) for query in known)


def is_supported(condition: str) -> bool:
    """Whether a `@supports` condition holds. Everything does, but other vendors' prefixes."""
    return _holds(condition.lower(), lambda feature: not _FOREIGN.search(feature))


def _holds(condition: str, test: Callable[[str], bool]) -> bool:
    """Evaluates a condition by reducing its brackets, from the inside out, to yes or no."""

    def reduce(match: re.Match[str]) -> str:
        function, inner = match.groups()
        if function and function not in _LOGIC:
            return f"{length(match[0], 16.0) or 0}px" if function == "calc" else " yes "
        words = inner.split()
        holds = _combine(words) if _LOGIC.issuperset(words) else test(inner.strip())
        return f"{function} {'yes' if holds else 'no'} "

    for _ in range(MAX_CSS_DEPTH):
        condition = _INNERMOST.sub(reduce, condition)
    return _combine(condition.split())


def _combine(words: list[str]) -> bool:
    terms = [word in ("yes", "all", "screen") for word in words if word not in ("and", "or", "not", "only")]
    return bool(terms) and (any(terms) if "or" in words else all(terms)) != (words[0] == "not")


def _media_feature(feature: str) -> bool:
    name, colon, value = (part.strip() for part in feature.removeprefix("-webkit-").partition(":"))
    if name in _KEYWORDS:
        return value == _KEYWORDS[name] if colon else _KEYWORDS[name] not in ("none", "no-preference")
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4])
        feature = f"{name[4:]}{sign}{value}" if sign else f"{name}={value}"
    parts = re.split("(<=|>=|<|>|=)", feature)
    numbers = [number for part in parts[::2] if (number := _number(part.strip())) is not None]
    return len(numbers) == len(parts[::2]) and all(
        _COMPARE[sign](left, right)
        for sign, left, right in zip(parts[1::2], numbers, numbers[1:], strict=False)
    )


def _number(text: str) -> float | None:
    if text in _NUMBERS:
        return _NUMBERS[text]
    if ratio := re.fullmatch(r"(\d+)\s*/\s*([1-9]\d*)", text):
        return float(ratio[1]) / float(ratio[2])
    return length(re.sub("(dppx|(?<=[0-9])x)$", "", text), 16.0)
