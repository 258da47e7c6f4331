"""The texts of a page among which its byline may stand: by the heading, and below the running text."""

import re
from functools import cached_property
from itertools import islice, takewhile

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import Region, announced, is_site_frame
from melva_core.extract.items import vocabulary
from melva_core.extract.items.names import is_name
from melva_core.extract.items.naming import Naming
from melva_core.values.dates import find_days

LINE = 120  # Characters. A longer text is no byline.
CLOSE = 10  # Shown texts after the heading, within which a byline needs nothing else to vouch for it.
_BEFORE, _AFTER, _AT_END = 8, 50, 15  # Shown texts around the heading, and after the running text.
_FARTHEST = 600  # Shown texts that are searched for running text.
# The next are in bytes, since scripts that take several for a character also need fewer characters.
_HEADLINE = 28
_PARAGRAPH = 90
_LEAST_PROSE = 300
_LEAD = 900  # After so much running text, no byline is awaited.
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_AUTHOR_PAGE = re.compile(rf"/(?:{'|'.join(vocabulary.AUTHOR_FOLDERS)})/[^/]")


class BylineArea:
    """Texts are referred to by their positions in the text index."""

    def __init__(self, naming: Naming, heading: int) -> None:
        self.naming = naming
        self.doc = naming.doc
        self.language = naming.document.locale
        self.heading = self.doc.nodes[heading]
        self._around_heading = self.doc.ancestors(heading)
        self._is_apart = dict.fromkeys(self._around_heading, False)

    @property
    def has_prose(self) -> bool:
        """Whether running text follows the heading."""
        return sum(self.prose.values()) >= _LEAST_PROSE

    def is_close(self, at: int, texts: int = CLOSE) -> bool:
        return at < self.heading.start or at in self._after[:texts]

    @cached_property
    def _after(self) -> list[int]:
        texts = self.doc.text_nodes
        shown = (at for at in range(self.heading.end, len(texts)) if not texts[at].hidden)
        return [at for at in islice(shown, _FARTHEST) if not self._stands_apart(texts[at].node)]

    @cached_property
    def prose(self) -> dict[int, int]:
        """The size of each running text."""
        doc = self.doc
        sizes = {at: len(doc.text_nodes[at].text.encode(errors="replace")) for at in self._after}
        return {at: size for at, size in sizes.items() if size >= _PARAGRAPH and doc.holder(at).tag != "a"}

    @cached_property
    def _body(self) -> range:
        """The texts of the least element that holds the heading and most of the running text."""
        for at in self._around_heading:
            node = self.doc.nodes[at]
            held = sum(size for text, size in self.prose.items() if text < node.end)
            if 2 * held > sum(self.prose.values()) or node.tag == "article":
                break
        return range(node.start, node.end)

    @cached_property
    def near(self) -> list[int]:
        """The texts from the heading into the running text, and then those just before the heading."""
        texts, after, read = self.doc.text_nodes, [], 0
        for at in self._after[:_AFTER]:
            if (read := read + self.prose.get(at, 0)) > _LEAD:
                break
            after.append(at)
        # What stands at the top of the whole page is the site's, such as today's date.
        holders = (self.doc.nodes[at] for at in self._around_heading)
        start = min(
            (n.start for n in holders if n.start >= self._body.start and n.tag not in ("body", "html")),
            default=self.heading.start,
        )
        shown = (at for at in range(self.heading.start - 1, start - 1, -1) if not texts[at].hidden)
        before = [at for at in islice(shown, _BEFORE) if not self._stands_apart(texts[at].node)]
        return [*after, *reversed(before)]

    @cached_property
    def end(self) -> list[int]:
        """The texts that follow the running text, up to the heading of what comes next."""
        last = max((at for at in self.prose if at in self._body), default=self._body.stop)
        texts = [at for at in self._after if last < at < self._body.stop][:_AT_END]
        return list(
            takewhile(
                lambda at: (
                    self.doc.tags(self.doc.text_nodes[at].node, 3).isdisjoint(_HEADINGS)
                    or vocabulary.AUTHOR_NAMES & self.marks(at, 3)
                ),
                texts,
            )
        )

    def branch(self, at: int, levels: int) -> list[int]:
        """The nearest elements around a text that do not hold the heading."""
        above = self.doc.ancestors(self.doc.text_nodes[at].node)[:levels]
        return [each for each in above if each not in self._around_heading]

    def marks(self, at: int, levels: int) -> set[str]:
        """The words by which the markup names those elements."""
        return {word for each in self.branch(at, levels) for word in names_of(self.doc.nodes[each])}

    def links_author(self, at: int) -> bool:
        links = (self.doc.nodes[each].attributes for each in self.branch(at, 3))
        return any(
            "author" in link.get("rel", "") or _AUTHOR_PAGE.search(link.get("href", "")) for link in links
        )

    def _stands_apart(self, at: int) -> bool:
        """Whether an element is in a comment, a caption, a menu or the teaser of another page."""
        nodes, pending = self.doc.nodes, []
        while at not in self._is_apart:
            pending.append(at)
            at = nodes[at].parent
        is_apart = self._is_apart[at]
        for each in reversed(pending):
            is_apart = self._is_apart[each] = is_apart or self._is_other(each)
        return is_apart

    def _is_other(self, at: int) -> bool:
        node = self.doc.nodes[at]
        get, size = node.attributes.get, node.end - node.start
        if node.tag in ("figcaption", "blockquote", "nav", "select", "dialog", "head"):
            return True
        if node.attributes and not vocabulary.CREDIT_NAMES.isdisjoint(names_of(node)) and size <= _AT_END:
            return True
        region = announced("", get("role", ""), get("class", ""), get("id", "")).region
        is_frame = is_site_frame(self.doc, at)
        if region in (Region.SIDE, Region.MENU) or (not region and (is_frame or node.tag == "aside")):
            # Layouts put the byline into a margin, and name the column of the text after their side bar.
            is_column = (
                region is Region.SIDE and node.tag != "aside" and self._running(node.start, node.end) > _LEAD
            )
            return not (is_column or self._is_margin(at))
        return bool(region) or (node.tag in ("li", "article", "a") and self._is_teaser(at))

    def _is_margin(self, at: int) -> bool:
        """Whether it stands between the heading and the bulk of the text, and opens like a byline."""
        doc, node, start = self.doc, self.doc.nodes[at], self.heading.end
        if not 0 <= node.start - start <= 2 * CLOSE:
            return False
        if self._running(start, node.start) >= self._running(node.end, node.end + _AFTER):
            return False
        opening = range(node.start, min(node.end, node.start + 4))
        if any(doc.holder(each).tag in _HEADINGS for each in opening) or self._is_teaser(at):
            return False
        marks = vocabulary.AUTHOR_NAMES | vocabulary.DATE_NAMES
        return any(doc.holder(each).tag == "time" or marks & self.marks(each, 3) for each in opening)

    def _running(self, start: int, end: int) -> int:
        """The characters of running text in a range."""
        doc = self.doc
        texts = doc.text_nodes[start:end]
        return sum(
            len(each.text) for each in texts if len(each.text) > LINE and doc.nodes[each.node].tag != "a"
        )

    def _is_teaser(self, at: int) -> bool:
        """Whether it is short and links a headline."""
        doc, node = self.doc, self.doc.nodes[at]
        return node.end - node.start <= _AT_END and any(
            len(text.text.encode(errors="replace")) > _HEADLINE
            and "a" in doc.tags(text.node, 3)
            and not is_name(text.text)
            and not find_days(text.text, self.language)
            for text in doc.text_nodes[node.start : node.end]
        )
