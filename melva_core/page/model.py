"""A page as it was fetched, and the styles that its elements end up with."""

from dataclasses import dataclass
from typing import NamedTuple

Color = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Page:
    """All that extraction needs, so that it can be repeated without the network."""

    site: str
    url: str  # An http(s) URL, a file's path, or "-".
    body: bytes  # Decompressed, not yet decoded.
    content_type: str | None = None  # The HTTP header, where there was one.
    stylesheets: tuple[tuple[str, bytes], ...] = ()  # Linked sheets, by resolved URL or path.
    live: bool = False  # Fetched in this run, so a browser may ask the network for its scripts.
    snapshot: str | None = None  # The DOM as Chromium left it, with its computed styles.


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


class Content(NamedTuple):
    """What a reader sees inside an element."""

    text: str
    links: tuple[str, ...]  # Absolute where the page's address allows, in order.
    style: Style  # That of the first visible text; the element's own where there is none.
    bold_share: float  # Of the characters of `text`.
    link_share: float
    images: int
    controls: int  # Visible inputs, selects, buttons and text areas.
    breaks: int  # Line breaks and block boundaries between runs of text.
    elements: int  # Visible descendants.
    tables: int  # Visible tables among them.
    headings: int  # Visible h1 to h6 among them.
