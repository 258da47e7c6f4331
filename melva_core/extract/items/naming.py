"""What a page calls itself and its site."""

import re
from functools import cached_property

from melva_core.analysis.title import SEPARATOR, find_title, stated_titles, title_text, tokens
from melva_core.document.document import Document
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Thing

_ADDRESS = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)([^?#]*)(\?[^#]*)?", re.I)
_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|default|home)(?:\.\w+)?)?", re.I)
AGREES = 0.7


def share_within(text: str, other: str) -> float:
    """The share of a text's words that the other has."""
    own = set(tokens(text))
    return len(own.intersection(tokens(other))) / len(own) if own else 0.0


def is_alike(text: str, other: str) -> bool:
    return share_within(text, other) >= AGREES and share_within(other, text) >= AGREES


class Naming:
    def __init__(self, document: Document, nodes: list[Thing]) -> None:
        """`nodes` are those of the page's metadata."""
        self.document = document
        self.doc = document.text_index
        self.nodes = nodes

    @cached_property
    def titles(self) -> list[str]:
        """OpenGraph's and the `title` element's, without the site's name."""
        return [self.without_site(title) for title in stated_titles(self.doc)]

    @cached_property
    def heading(self) -> int | None:
        """The element that shows the page's title."""
        return find_title(self.doc)

    @cached_property
    def heading_text(self) -> str:
        return "" if self.heading is None else title_text(self.doc, self.heading)

    @cached_property
    def is_home(self) -> bool:
        address = _ADDRESS.match(self.document.url)
        if not address or (address[3] and not address[3].startswith("?utm_")):
            return False
        return bool(_HOME.fullmatch(address[2].rstrip("/")))

    def is_here(self, address: str) -> bool | None:
        """Whether an address is this page's. None where that cannot be told, as in a file."""
        path = _path(self.document.resolve(address))
        return None if path is None or not self._paths else path in self._paths

    def is_site(self, name: str) -> bool:
        """Whether it is the name of the site or of its publisher."""
        return "".join(tokens(name)).removeprefix("www") in self._site_names

    def without_site(self, title: str) -> str:
        marks = list(SEPARATOR.finditer(title[:400]))
        for mark in marks:
            if mark.start() and self.is_site(title[mark.end() :]):
                return title[: mark.start()]
        if marks and self.is_site(title[: marks[0].start()]):
            return title[marks[0].end() :] or title
        return title

    def plain_title(self, title: str) -> str:
        """A stated title without the site's name. The heading, if the title adds to it or is cut short."""
        title, shown = self.without_site(title), self.heading_text
        if shown and not self.is_site(shown):
            if title.startswith(shown) and SEPARATOR.match(title, len(shown)):
                return shown
            if title.endswith(("...", "…")) and shown.startswith(title.rstrip(".… ")):
                return shown
        return title

    @cached_property
    def _addresses(self) -> list[str]:
        stated = (self.document.canonical_url(), read_opengraph(self.doc).text("url"))
        return [self.document.url, *(self.document.resolve(each) for each in stated if each)]

    @cached_property
    def _paths(self) -> set[str]:
        return {path for each in self._addresses if (path := _path(each)) is not None}

    @cached_property
    def _site_names(self) -> set[str]:
        owners = [node for node in self.nodes if "WebSite" in node.type_names]
        owners += (each for node in self.nodes for each in node.nodes("publisher"))
        names = [read_opengraph(self.doc).text("siteName"), *(node.text("name") for node in owners)]
        for address in filter(None, map(_ADDRESS.match, self._addresses)):
            labels = address[1].partition(":")[0].split(".")
            names += (address[1], ".".join(labels[-2:]), max(labels[:-1] or labels, key=len))
        spellings = {"".join(tokens(name)) for name in names if name}
        return (spellings | {"the" + each for each in spellings}) - {"", "the"}


def _path(url: str) -> str | None:
    address = _ADDRESS.match(url)
    return address[2].rstrip("/").lower() if address else None
