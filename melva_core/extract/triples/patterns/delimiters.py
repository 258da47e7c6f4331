"""Takes a value out of a longer text, by what stands around it."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from melva_core.extract.triples.text_keys import inline_label, label_key, trimmed

_LIST_SEPARATORS = (", ", "; ", " | ", " / ", " · ", " • ", "、", "，", "|", "/", ";", ",")
_LAST_TOKEN = re.compile(r"(?:[^\W\d]+\W*|[^\w\s]\s*)$")
_FIRST_TOKEN = re.compile(r"\s*(?:[^\w\s]\s?|[^\W\d]+)")
_LONGEST_CONTEXT = 60


class Delimiters(NamedTuple):
    left: str = ""  # Must precede the value; empty for the start of the text.
    right: str = ""
    from_end: bool = False  # Look for both from the end of the text.
    split: str = ""  # What parts the values of a list.

    def apply(self, text: str) -> list[str]:
        if self.from_end:
            text, found, _ = text.rpartition(self.right) if self.right else (text, " ", "")
            _, also, text = text.rpartition(self.left) if self.left else ("", " ", text)
        else:
            _, found, text = text.partition(self.left) if self.left else ("", " ", text)
            text, also, _ = text.partition(self.right) if self.right else (text, " ", "")
        if not (found and also):
            return []
        parts = text.split(self.split) if self.split else [text]
        return [value for part in parts if (value := trimmed(part.strip()))]

    @property
    def label(self) -> str:
        """The label that `left` is, as in `Height: 41 m`; empty if it is none."""
        return label_key(self.left.strip()) if inline_label(self.left) == self.left else ""

    def describe(self) -> str:
        parts = []
        if self.left or self.right:
            parts.append(f'as in "{self.left}…{self.right}"' + (" from the end" if self.from_end else ""))
        if self.split:
            parts.append(f'split at "{self.split}"')
        return ", ".join(parts)


def delimiters_around(text: str, start: int, end: int) -> Iterator[Delimiters]:
    """The delimiters that give `text[start:end]`, perhaps among others."""
    before, value, after = text[:start], text[start:end], text[end:]
    lefts = _contexts(before, _LAST_TOKEN.search(before[-30:]), before[-1:])
    rights = _contexts(after, _FIRST_TOKEN.match(after), after[:1])
    choices = [Delimiters(*choice) for choice in product(lefts, rights, (False, True))]
    head, colon, _ = before.partition(":")
    for separator in _LIST_SEPARATORS:
        if "://" not in text and (before.endswith(separator) or after.startswith(separator)):
            choices.append(Delimiters(split=separator))
            if colon:
                choices.append(Delimiters(head + colon, split=separator))
            break
    return (choice for choice in choices if trimmed(value) in choice.apply(text))


def _contexts(whole: str, token: re.Match[str] | None, character: str) -> list[str]:
    if not whole:
        return [""]
    found = [whole] if len(whole) <= _LONGEST_CONTEXT else []
    if token:
        found.append(token[0])
    if character.isspace():
        found.append(character)
    return list(dict.fromkeys(found))
