"""Signs that `::before` draws. No other generated content is read, but without these a loss is a gain."""

import re

from melva_core.document.css.selectors import split_list

SIGN = "-sign"  # Stands for the `content` of an element's `::before`, as a property of the element.
DRAWS = "-draws"  # Says that its `::before` or `::after` draws something else.

_BY_SPELLING = {spelling: sign for sign in "-−–(▼▾↓.," for spelling in (sign, f"\\{ord(sign):x}")}
_CONTENT = re.compile(r"""(?<![\w-])content\s*:\s*("[^"]{1,8}"|'[^']{1,8}')\s*(?:!|;|$)""")
_BEFORE = re.compile(r"(?<=[^\s>+~:])::?before$", re.I)
_EITHER = re.compile(r"(?<=[^\s>+~:*])::?(?:before|after)$", re.I)
_DRAWING = re.compile(r"""(?<![\w-])content\s*:\s*+(?!none|normal|""|'')""")
_PADDING = re.compile(r"(?<=\\)0+")


def drawn_sign(content: str) -> str:
    """The sign that a value of `content` draws, if that is all that it does."""
    spelling = _PADDING.sub("", content[1:-1].lower())
    return _BY_SPELLING.get(spelling.rstrip() if spelling.startswith("\\") else spelling, "")


def sign_rules(selectors: str, block: str) -> list[tuple[str, str]]:
    """For a rule that draws beside elements, a selector and a block that say so of each of those."""
    if not _DRAWING.search(block):
        return []
    content, rules = _CONTENT.search(block), []
    for selector in split_list(selectors):
        is_sign = content and drawn_sign(content[1]) and _BEFORE.search(selector)
        if found := _EITHER.search(selector):
            rules.append(
                (selector[: found.start()], f"{SIGN}:{content[1]}" if content and is_sign else f"{DRAWS}:1")
            )
    return rules
