"""How far a cell's text is pushed in from its left edge."""

from melva_core.document.document import Document
from melva_core.document.text import Text, walk
from melva_core.document.tree import Element
from melva_core.values.words import collapse

_FIXED_SPACE = 4.0  # Pixels.


def indent_of(document: Document, cell: Element) -> float:
    """The margins, padding, `text-indent` and fixed spaces before the first text, in pixels."""
    style = document.style(cell)
    if not len(cell) and cell.tag in ("td", "th") and collapse(cell.text or ""):  # As the walk would.
        return style.inset + _fixed_spaces(cell.text) + style.text_indent
    pixels = 0.0
    opened: list[tuple[Element, float]] = []  # Each with the indent that it started at.
    for item in walk(document.styles, cell, reveal=True):
        if isinstance(item, Text):
            blocks = (own for each, _ in reversed(opened) if (own := document.style(each)).block)
            return pixels + next(blocks, item.style).text_indent
        if item is None:
            ended, start = opened.pop()
            # An empty block leaves the line, where an empty span stays as a spacer.
            pixels = (start if document.style(ended).block else pixels) + _fixed_spaces(ended.tail)
        else:
            element, _, _, own, _, _ = item
            opened.append((element, pixels))
            pixels += own.inset + _fixed_spaces(element.text)
    return 0.0


def _fixed_spaces(text: str | None) -> float:
    if not text:
        return 0.0
    text = text.lstrip(" \t\r\n")
    return _FIXED_SPACE * (len(text) - len(text.lstrip()))
