"""The computed style of an element."""

from dataclasses import dataclass

Color = tuple[int, int, int]


# Never changed, but a frozen class is slow to make and a named tuple to read.
@dataclass(slots=True, unsafe_hash=True)
class Style:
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
    hidden: bool = False  # It is itself undisplayed, struck out, transparent or a ruby reading.
    raised: bool = False  # It is itself a superscript.
    struck: bool = False  # It is struck out, or stands in a row or cell that is.
    wordless: bool = False  # Its own text has no size, is struck out, or is drawn as an icon.
    clipped: bool = False  # It is cut away for all but screen readers.
    faded: bool = False  # It is transparent, and placed over others: a tip, or a picture's text.
    apart: tuple[bool, bool] = (False, False)  # Within a line, by a margin or padding: left, right.
    boxed: bool = False  # Within a line, it may stand apart in a way that is not computed.
    inset: float = 0.0  # Its left margin and padding, in pixels.
    text_indent: float = 0.0
    sign: str = ""  # A minus, an arrow or a decimal mark that `::before` draws.
    lacks_sheet: bool = False  # A style sheet of its page is missing, so its classes may do more.
