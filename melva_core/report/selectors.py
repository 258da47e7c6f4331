"""The ways to an element of a card or a page, the sturdiest first: by names, by a label, by position."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.analysis.groups.find import Card
from melva_core.analysis.spans import sibling_count
from melva_core.document.document import Document
from melva_core.document.text_index import Node, TextIndex
from melva_core.extract.lists.cards.markup_names import field_name, is_utility
from melva_core.values.words import COLONS

_PLAIN = re.compile(r"[^\W\d][\w-]{0,59}")  # It needs no escape in CSS or XPath.
_NAMING = ("itemprop", "data-testid", "data-test", "data-qa", "data-hook", "data-label", "property", "rel")
_TELLING_TAGS = frozenset(
    {"h1", "h2", "h3", "h4", "h5", "h6", "time", "address", "del", "s", "ins", "cite", "blockquote"}
    | {"button", "figcaption", "caption", "summary", "main", "article", "header", "footer", "body"}
)
_LABEL_TAGS = ("dt", "th", "label")
_LONGEST_LABEL = 40
_SHORT = 3  # Steps from child to child.
_MOST_NAMES = 3  # Of one element.
_MOST_ANCHORS = 5  # Named elements around it.


class SelectorPath(NamedTuple):
    """One way in both languages. CSS is the easier to read, but only XPath can ask for a text."""

    css: str | None
    xpath: str

    def then(self, css: str, xpath: str, step: "SelectorPath") -> "SelectorPath":
        """With a further step, joined to it by these."""
        return SelectorPath(
            self.css and step.css and self.css + css + step.css, self.xpath + xpath + step.xpath
        )


class Habits(NamedTuple):
    """On how many of the samples each class, id or text is found. What recurs is the template's."""

    names: Counter[str]
    texts: Counter[str]
    samples: int

    def is_usual(self, text: str) -> bool:
        return self.texts[text] > max(1, self.samples // 2)


def habits_of(samples: Sequence[tuple[TextIndex, Card]]) -> Habits:
    names, texts = Counter[str](), Counter[str]()
    for doc, card in samples:
        first, last = doc.nodes[card[0]], doc.nodes[card[-1]]
        held = (node.attributes for node in doc.nodes[card[0] : last.after])
        names.update({name for each in held for key in ("class", "id") for name in each.get(key, "").split()})
        texts.update({each.text for each in doc.text_nodes[first.start : last.end]})
    return Habits(names, texts, len(samples))


class Ways:
    """Proposes paths within one card. A page is a card of its root alone. Whoever asks must try them."""

    def __init__(self, document: Document, card: Card, habits: Habits) -> None:
        doc = document.text_index
        self.doc, self.card, self.habits, self._elements = doc, card, habits, document.elements
        self._names, self._text = cache(self._find_names), cache(doc.text_of)
        # Of each name and tag, with a text.
        self._bearers: defaultdict[SelectorPath, list[int]] = defaultdict(list)
        for at in range(card[0], doc.nodes[card[-1]].after):
            if doc.nodes[at].end > doc.nodes[at].start:
                for step in {*self._names(at), self._tag(at)}:
                    self._bearers[step].append(at)

    def sturdy(self, at: int, *, alone: bool) -> Iterator[SelectorPath]:
        """Those that hold as siblings come and go. With `alone`, none that plainly leads to other texts."""
        if self.card == (at,):
            yield SelectorPath(":scope", ".")
            return
        own, tag = self._names(at), self._tag(at)
        anchors = [(each, name) for each in self._anchors(at) for name in self._rarest(each)[:2]]
        yield from (self._from(at, name) for name in own if not (alone and self._has_rival(at, name, None)))
        yield from self._after_label(at)
        for anchor, name in anchors:
            for step in [*own[:2], tag] if anchor in self.doc.ancestors(at, 3) else own[:2]:
                if not (alone and self._has_rival(at, step, anchor)):
                    yield self._from(anchor, name).then(" ", "//", step)
        yield from self._beside_icon(at)
        for anchor, name in anchors[:1]:
            way = self._below(anchor, at)
            if len(way) <= _SHORT and all(sibling_count(self.doc, each) == 1 for each in way):
                yield self._down(self._from(anchor, name), way)
        # A rebuild of the site breaks these, but loudly. A position would read a neighbour in silence.
        yield from (self._from(at, name) for name in self._looks(at))

    def by_position(self, at: int) -> Iterator[SelectorPath]:
        """Counted from the nearest element that has a name of its own, or else from the top."""
        for anchor in self._lineage(at):
            if anchor not in self.card:
                names = (name for name in self._names(anchor) if not self._has_rival(anchor, name, None))
                starts = [self._from(anchor, name) for name in islice(names, 1)]
            else:
                starts = [SelectorPath(":scope", ".")] if len(self.card) == 1 else self._tops(anchor)
            way = self._below(anchor, at)
            for start in starts:
                if len(way) > _SHORT:
                    yield self._down(start.then(" ", "//", self._counted(way[-_SHORT])), way[1 - _SHORT :])
                yield self._down(start, way)

    def label_of(self, at: int) -> str:
        """The text of the sibling before it, if that is a label."""
        if (before := self._before(at)) is None:
            return ""
        node, text = self.doc.nodes[before], self.doc.text_of(before)
        parent = self.doc.nodes[node.parent]
        is_pair = (parent.start, parent.end) == (node.start, self.doc.nodes[at].end)
        may_be = self.card == (0,) or self.habits.texts[text] > 1  # A card's title may stand in a `dt` too.
        is_label = (
            text.endswith(COLONS)
            or (may_be and (node.tag in _LABEL_TAGS or (is_pair and node.tag == "td")))
            or (is_pair and self.habits.is_usual(text) and node.tag not in ("a", "li", "button"))
        )
        is_next = node.end == self.doc.nodes[at].start
        is_fit = len(text) <= _LONGEST_LABEL and any(map(str.isalpha, text))
        return text if is_label and is_next and is_fit else ""

    def markup_name(self, at: int) -> str:
        """What the classes of the element, or of those that hold no more than it does, call it."""
        node = self.doc.nodes[at]
        around = (self.doc.nodes[each] for each in self._lineage(at) if each not in self.card)
        names = (
            name
            for each in around
            if (each.start, each.end) == (node.start, node.end)
            for name in (each.attributes.get("itemprop", ""), *stable_classes(_classes(each)))
        )
        return next(filter(None, map(field_name, names)), "")

    def _lineage(self, at: int) -> list[int]:
        return [each for each in self.doc.ancestors(at) if each >= self.card[0]]

    def _anchors(self, at: int) -> list[int]:
        """The nearest elements around it that have a name. That of a lone card would say nothing."""
        named = (each for each in self._lineage(at)[1:] if self.card != (each,) and self._names(each))
        return list(islice(named, _MOST_ANCHORS))

    def _rarest(self, at: int) -> list[SelectorPath]:
        """Its names, first those that no other text has."""
        return sorted(self._names(at), key=lambda name: self._has_rival(at, name, None))

    def _has_rival(self, at: int, step: SelectorPath, within: int | None) -> bool:
        """Whether the step also leads to another text. It spares trying most paths that would fail."""
        others = self._bearers[step]
        if within is not None:
            others = others[bisect(others, within) : bisect(others, self.doc.nodes[within].after - 1)]
        shown = (each for each in others if each != at and not self.doc.nodes[each].hidden)
        return any(self._text(each) != self._text(at) for each in shown)

    def _find_names(self, at: int) -> list[SelectorPath]:
        node = self.doc.nodes[at]
        get = node.attributes.get
        found = [
            SelectorPath(f"[{key}='{value}']", f"*[@{key}='{value}']")
            for key in _NAMING
            if _PLAIN.fullmatch(value := get(key, "")) and (key != "rel" or value in ("author", "tag"))
        ]
        written = _classes(node).split()
        classes = [name for name in stable_classes(_classes(node)) if _PLAIN.fullmatch(name)]
        classes = [name for name in classes if not is_utility(name)]
        classes.sort(key=lambda name: (-self._spread(name, written), not field_name(name), len(name)))
        found += (_of_class(name, is_whole=name in written) for name in classes[:_MOST_NAMES])
        if _PLAIN.fullmatch(name := get("id", "")) and stable_classes(name) == (name,) and self._recurs(name):
            found.append(SelectorPath(f"#{name}", f"*[@id='{name}']"))
        return [*found, self._tag(at)] if node.tag in _TELLING_TAGS else found

    def _spread(self, name: str, written: Sequence[str]) -> int:
        return max(self.habits.names[each] for each in written if each == name or name not in written)

    def _recurs(self, name: str) -> bool:
        return self.habits.names[name] >= min(2, self.habits.samples)

    def _looks(self, at: int) -> Iterator[SelectorPath]:
        """By the classes that only set a style or are generated, alone and in pairs."""
        written = _classes(self.doc.nodes[at]).split()
        names = [name for name in written if _PLAIN.fullmatch(name) and self._recurs(name)]
        names = sorted(names, key=lambda name: not stable_classes(name))[: _MOST_NAMES + 1]
        for chosen in (*zip(names), *combinations(names, 2)):
            tests = "".join(f"[contains(@class, '{name}')]" for name in chosen)
            yield SelectorPath("." + ".".join(chosen), f"*{tests}")

    def _after_label(self, at: int) -> Iterator[SelectorPath]:
        for holder in self._lineage(at)[:3]:
            if self.label_of(holder) and (before := self._before(holder)) is not None:
                # As XPath has it: with its no-break spaces and hidden parts.
                label = _quoted(str(self._elements[before].xpath("normalize-space()")))
                named = SelectorPath(None, f"{self._tag(before).xpath}[normalize-space() = {label}]")
                way = named.then(
                    "", "/following-sibling::", SelectorPath(None, f"{self._tag(holder).xpath}[1]")
                )
                yield self._down(self._from(before, way), self._below(holder, at))
                for anchor in self._anchors(holder)[:2]:
                    start = self._from(anchor, self._rarest(anchor)[0]).then("", "//", way)
                    yield self._down(start, self._below(holder, at))

    def _beside_icon(self, at: int) -> Iterator[SelectorPath]:
        nodes, tag = self.doc.nodes, self._tag(at)
        if (before := self._before(at)) is not None and nodes[before].start == nodes[before].end:
            for name in self._names(before):
                yield self._from(before, name).then(" + ", "/following-sibling::*[1]/self::", tag)
        if (first := at + 1) < nodes[at].after and nodes[first].start == nodes[first].end:
            for name in self._names(first):
                yield self._from(
                    at, SelectorPath(f"{tag.css}:has(> {name.css})", f"{tag.xpath}[{name.xpath}]")
                )

    def _before(self, at: int) -> int | None:
        parent = self.doc.nodes[at].parent
        siblings = (each for each in self._lineage(at - 1) if self.doc.nodes[each].parent == parent)
        return next(siblings, None)

    def _tops(self, top: int) -> list[SelectorPath]:
        """For one of the siblings that make up a card."""
        tag = self._tag(top)
        own = [*self._names(top), SelectorPath(f"{tag.css}:scope", tag.xpath), *self._looks(top)]
        return [SelectorPath(each.css, f"self::{each.xpath}") for each in own]

    def _tag(self, at: int) -> SelectorPath:
        tag = self.doc.nodes[at].tag
        return SelectorPath(tag, tag) if _PLAIN.fullmatch(tag) else SelectorPath("*", "*")

    def _from(self, at: int, step: SelectorPath) -> SelectorPath:
        """The path that begins with a step to this element."""
        return SelectorPath(step.css, ("self::" if at in self.card else ".//") + step.xpath)

    def _below(self, anchor: int, at: int) -> list[int]:
        """From a child of the anchor down to the element."""
        return [each for each in reversed(self._lineage(at)) if each > anchor]

    def _down(self, path: SelectorPath, way: Sequence[int]) -> SelectorPath:
        for each in way:
            path = path.then(" > ", "/", self._counted(each))
        return path

    def _counted(self, at: int) -> SelectorPath:
        """Its tag, and its number if it has siblings with that tag."""
        tag, nth = self._tag(at), self.doc.nodes[at].nth
        is_one = sibling_count(self.doc, at) == 1
        return tag if is_one else SelectorPath(f"{tag.css}:nth-of-type({nth})", f"{tag.xpath}[{nth}]")


def _quoted(text: str) -> str:
    """XPath has no escapes."""
    if "'" not in text or '"' not in text:
        return f'"{text}"' if "'" in text else f"'{text}'"
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def _classes(node: Node) -> str:
    return node.attributes.get("class", "")


def _of_class(name: str, *, is_whole: bool) -> SelectorPath:
    """A name that is not whole is a class without the hash that a build adds."""
    return SelectorPath(f".{name}" if is_whole else f"[class*='{name}']", f"*[contains(@class, '{name}')]")
