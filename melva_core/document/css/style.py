"""The computed style of an element."""

from typing import NamedTuple

Color = tuple[int, int, int]


class Style(NamedTuple):
    """The computed style of an element, the same from the static cascade and from Chromium."""

    displayed: bool = True  # False when it or an ancestor has `display: none`.
    visible: bool = True  # The `visibility` property, which a descendant can turn back on.
    block: bool = False  # Its text is set apart from its neighbours' text.
    bold: bool = False
    italic: bool = False
    underline: bool = False
    size: float = 16.0  # Pixels.
    family: str = ""  # The first font named, in lower case.
    color: Color = (0, 0, 0)
    background: Color = (255, 255, 255)  # What shows behind it, painted by itself or an ancestor.
    align: int = -1  # Left -1, centre 0, right 1.
    borders: tuple[bool, bool, bool, bool] = (False, False, False, False)  # Top, right, bottom, left.
    hidden: bool = False  # It has `display: none` itself, whatever its ancestors have.
    raised: bool = False  # It is itself a superscript.
