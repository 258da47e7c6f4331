"""Cheap facts about selectors, which spare most of them from being matched at all."""

import re
from functools import lru_cache

from melva_core.limits import MAX_CSS_DEPTH

_ESCAPE = r"\\[0-9a-fA-F]{1,6}\s?|\\."
_NAME = rf"(?:[\w-]++|[^\x00-\x7f]|{_ESCAPE})++"
_LIST_TOKEN = re.compile(r"""\\.|"[^"]*"|'[^']*'|[(),]""")
_NESTING = re.compile(r"""[\\"'()]""")
_BRACKETS = re.compile(r"""(\\.)|\[(?:"[^"]*"|'[^']*'|[^\[\]])*+\]|\((?:\\.|[^()])*+\)""")
_WHERE = re.compile(r":where\(((?:[.#][\w-]++)++)\)")
_COMPOUND = re.compile(rf"(?:[^\s>+~\\]++|{_ESCAPE}|\\)+")
_SIMPLE = re.compile(rf"[.#:]?{_NAME}")
_CLASS_OR_ID = re.compile(r"[.#][\w\x80-\U0010ffff-]+", re.A)
# As most are: it ends in a single name.
_PLAIN = re.compile(r"(?:[\w.#-]*+[ >+~])*+([.#]?[\w-]++)", re.A)
_PSEUDO_ELEMENT = re.compile(
    r":(?<!\\:)(?::|(?:before|after|first-l\w+|hover|active|focus[\w-]*|visited)\b)", re.I
)


def split_list(selectors: str) -> list[str]:
    """The selectors of a list, split at the commas that are outside brackets."""
    if "," not in selectors:
        return [selectors.strip()]
    if not _NESTING.search(selectors):
        return [each.strip() for each in selectors.split(",")]
    parts, depth, start = [], 0, 0
    for token in _LIST_TOKEN.finditer(selectors):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "," and not depth:
            parts.append(selectors[start : token.start()].strip())
            start = token.end()
    return [*parts, selectors[start:].strip()]


def is_for_another_browser(selectors: str) -> bool:
    """Whether a list has a pseudo-class or pseudo-element that Chromium lacks, which voids all of it."""
    return re.search(r"(?<!\\):-(?:moz|ms|o|khtml)-", _without_brackets(selectors), re.I) is not None


@lru_cache(maxsize=16384)  # Many sites have the sheets of the same tools.
def subjects(selectors: str) -> tuple[tuple[str, str], ...]:
    """Each selector of a list that can match, with its `subject_key`."""
    return tuple([(each, key) for each in split_list(selectors) if (key := subject_key(each))])


def subject_key(selector: str) -> str | None:
    """An "#id", ".class" or tag that a match must have, in lower case, or "*". None if nothing can match."""
    if single := _PLAIN.fullmatch(selector):
        return single[1].lower()
    plain = _without_brackets(selector)
    compounds = _COMPOUND.findall(plain)
    if not compounds or (":" in plain and _PSEUDO_ELEMENT.search(plain)):
        return None
    names = [name for name in _SIMPLE.findall(compounds[-1]) if name[0] != ":"]
    if not names:
        return "html" if compounds[-1] == ":root" else "*"
    return _unescape(min(names)).lower()  # "#" sorts before ".", and both before letters.


@lru_cache(maxsize=16384)
def required_names(selector: str) -> frozenset[str]:
    """Each "#id" and ".class" that a page must have somewhere for the selector to match, in lower case."""
    if "\\" not in selector:
        return frozenset(_CLASS_OR_ID.findall(_without_brackets(selector).lower()))
    return frozenset(
        _unescape(name).lower() for name in _SIMPLE.findall(_without_brackets(selector)) if name[0] in ".#"
    )


def _without_brackets(selector: str) -> str:
    """The selector with a star in the place of each bracketed part. `:where(.a)` matches what `.a` does."""
    if ":where(" in selector:
        selector = _WHERE.sub(r"\1", selector)
    for _ in range(MAX_CSS_DEPTH):
        if "(" not in selector and "[" not in selector:
            break
        selector = _BRACKETS.sub(lambda match: match[1] or "*", selector)
    return selector


def _unescape(name: str) -> str:
    return re.sub(_ESCAPE, _escaped_character, name) if "\\" in name else name


def _escaped_character(match: re.Match[str]) -> str:
    digits = match[0][1:].strip()
    return chr(min(int(digits, 16), 0x10FFFF)) if re.fullmatch("[0-9a-fA-F]+", digits) else match[0][1:]
