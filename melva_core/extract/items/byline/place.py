"""The texts of a page among which its byline may stand, and what their places say of them."""

import re
from bisect import bisect_left
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from math import log1p

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import announced_by, is_site_frame
from melva_core.document.text_index import Node
from melva_core.extract.items import vocabulary
from melva_core.extract.items.naming import Naming
from melva_core.scoring.scorer import word_features
from melva_core.values.words import COLONS, words

LINE = 160  # Characters. A longer text is no byline.
_BEFORE, _AFTER, _AT_END = 12, 40, 15  # Texts around the heading, and after the running text.
_MOST_MARKED, _OF_MARKED = 24, 4  # Elements that are named for a byline, and texts of each.
_CLOSE, _LONGEST_LABEL = 8, 50  # Texts, and characters.
# The next are in bytes, since scripts that take several for a character also need fewer characters.
_HEADLINE, _PARAGRAPH, _LEAST_PROSE = 32, 90, 300
_MARKED = re.compile("|".join(sorted(vocabulary.AUTHOR_NAMES | vocabulary.PUBLISHED_NAMES | {"date"})))
_AUTHOR_PAGE = re.compile(rf"[/?&](?:{'|'.join(vocabulary.AUTHOR_FOLDERS)})[/=][^/]")
_HEADINGS = ("h2", "h3", "h4")
_NOT_OF_BYLINE = frozenset({"title", "select", "figcaption", "blockquote"})


class BylineArea:
    """Texts are referred to by their positions in the text index."""

    def __init__(self, naming: Naming) -> None:
        """With no heading, a byline is awaited where the running text begins."""
        self.naming = naming
        self.doc = doc = naming.doc
        self.language = naming.document.locale
        self._spine = set(doc.ancestors(naming.heading or 0))
        self._names = cache(lambda at: names_of(doc.nodes[at]))

    @cached_property
    def _prose(self) -> list[int]:
        """How much running text there is before each text."""
        sizes = (
            size
            if len(text.text) > _PARAGRAPH // 3
            and (size := len(text.text.encode(errors="replace"))) >= _PARAGRAPH
            and self.doc.nodes[text.node].tag not in ("a", "title")
            else 0
            for text in self.doc.text_nodes
        )
        return [0, *accumulate(sizes)]

    @cached_property
    def _heading(self) -> range:
        if (at := self.naming.heading) is not None:
            return range(self.doc.nodes[at].start, self.doc.nodes[at].end)
        first = bisect_left(self._prose, 1) - 1 if self._prose[-1] else 0
        return range(first, first)

    @cached_property
    def texts(self) -> list[int]:
        """The short ones by the heading, at the end of the running text, and where the markup points."""
        doc, start, stop = self.doc, self._heading.start, self._heading.stop
        lead = bisect_left(self._prose, self._prose[stop] + 1)
        found = {*range(start - _BEFORE, stop + _AFTER), *range(lead - _BEFORE, lead + 2), *self.marked}
        found.update(range(self._end - 2, self._end + _AT_END))
        texts = doc.text_nodes
        return [
            at
            for at in sorted(found)
            if 0 <= at < len(texts)
            and at not in self._heading
            and len(texts[at].text) <= LINE
            and doc.tags(texts[at].node, 4).isdisjoint(_NOT_OF_BYLINE)
        ]

    @cached_property
    def marked(self) -> set[int]:
        """The first texts of the elements that are named for a byline, in and around the running text."""
        nodes, ends = self.doc.nodes, (self._heading.start - _AFTER, self._end + 2 * _AFTER)
        first, last = (bisect_left(nodes, at, key=lambda node: node.start) for at in ends)
        marked = [
            node
            for node in nodes[first:last]
            if 0 < node.end - node.start <= _AFTER
            and (
                node.tag in ("time", "address")
                or _is_marked(node.attributes.get("class", ""))
                or _leads_to_author(node)
            )
        ]
        marked.sort(key=lambda each: abs(each.start - self._heading.stop))
        return {at for node in marked[:_MOST_MARKED] for at in range(node.start, node.end)[:_OF_MARKED]}

    @cached_property
    def _end(self) -> int:
        """Where the running text ends, in the least element that holds the heading and most of that."""
        before, end = self._prose[self._heading.stop], len(self._prose) - 1
        for node in (self.doc.nodes[at] for at in sorted(self._spine, reverse=True)):
            if 2 * (self._prose[node.end] - before) > self._prose[-1] - before:
                end = node.end
                break
        return bisect_left(self._prose, self._prose[end])

    def text(self, at: int) -> str:
        """A text beside a candidate. Empty if it is the heading, or too long to be a label."""
        texts = self.doc.text_nodes
        is_label = 0 <= at < len(texts) and at not in self._heading and len(texts[at].text) <= _LONGEST_LABEL
        return texts[at].text if is_label else ""

    def label(self, at: int) -> str:
        """The text before, or the one before that if a colon stands alone."""
        return self.text(at - 2 if self.text(at - 1) in COLONS else at - 1)

    def branch(self, at: int, levels: int | None = None) -> list[int]:
        """The nearest elements around a text that do not hold the heading."""
        above = self.doc.ancestors(self.doc.text_nodes[at].node, levels)
        return [each for each in above if each not in self._spine]

    def is_named(self, at: int, names: frozenset[str], levels: int = 2) -> bool:
        """Whether the markup has one of these words for the nearest elements around a text."""
        return any(not names.isdisjoint(self._names(each)) for each in self.branch(at, levels))

    def look(self, at: int) -> tuple[str | None, ...]:
        """It is the same for the authors or the dates of several teasers or comments."""
        node = self.doc.holder(at)
        return node.tag, node.attributes.get("class"), self.doc.nodes[node.parent].attributes.get("class")

    def links_author(self, at: int) -> bool:
        return any(_leads_to_author(self.doc.nodes[each]) for each in self.branch(at, 3))

    def features(self, at: int, label: str, sequel: str) -> dict[str, float]:
        """Those of any value in a text. `label` and `sequel` are the words before and after it."""
        doc, text, stop = self.doc, self.doc.text_nodes[at], self._heading.stop
        nodes = [doc.nodes[each] for each in self.branch(at)]
        shared = doc.nodes[nodes[-1].parent if nodes else text.node]  # The least that holds the heading too.
        steps = max(at - stop, self._heading.start - at - 1)
        is_below = 0 <= at - stop < _CLOSE and self._prose[at] - self._prose[stop] < _LEAST_PROSE
        regions = (announced_by(each).region for each in nodes if each.tag != "footer")
        return {
            "shown": 1,
            "steps": log1p(steps) / 5,
            "is_close": is_below or (at < stop and steps < _CLOSE),
            "before_heading": at < stop,
            "no_heading": self.naming.heading is None,
            "prose_between": log1p(abs(self._prose[at] - self._prose[stop]) / 100) / 5,
            "shared_texts": log1p(shared.end - shared.start) / 7,
            "shares_only_page": shared.tag in ("body", "html") and not is_below and len(self._spine) > 1,
            "in_credit": self.is_named(at, vocabulary.CREDIT_NAMES),
            # Layouts put a byline into a margin by the heading, or into the article's own footer.
            **{f"in_{region.name.lower()}": 1 for region in regions if region and not is_below},
            "in_site_frame": any(is_site_frame(doc, each) for each in self.branch(at)),
            "in_article": shared.tag == "article",
            "in_later_section": any(
                self.doc.holder(e).tag in _HEADINGS for e in range(max(self._end, at - _AT_END), at)
            ),
            "by_headline": any(map(self._is_headline, range(max(at - 3, 0), at + 3))),
            "ends_sentence": text.text.endswith((".", "。")) and len(text.text.split()) > 5,
            "named_author": self.is_named(at, vocabulary.AUTHOR_NAMES),
            **word_features("tag", (each.tag for each in nodes[:3])),
            **word_features("own", (word for each in nodes[:2] for word in names_of(each) if word.isalpha())),
            **word_features(
                "around", (word for each in nodes[2:5] for word in names_of(each) if word.isalpha())
            ),
            **word_features("label", words(label or self.label(at))[-3:]),
            **word_features("sequel", words(sequel or self.text(at + 1))[:2]),
        }

    def _is_headline(self, at: int) -> bool:
        """Whether it is a long link, as that of a teaser is."""
        texts = self.doc.text_nodes
        is_long = at < len(texts) and len(texts[at].text.encode(errors="replace")) > _HEADLINE
        return is_long and at not in self._heading and "a" in self.doc.tags(texts[at].node, 3)


def _leads_to_author(node: Node) -> bool:
    get = node.attributes.get
    return node.tag == "a" and ("author" in get("rel", "") or bool(_AUTHOR_PAGE.search(get("href", ""))))


@lru_cache(maxsize=2**13)
def _is_marked(classes: str) -> bool:
    return _MARKED.search(classes.lower()) is not None
