"""For a text of a sample, the field that would read it, and what that field reads on the other samples."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from melva_core.analysis.groups.find import Card
from melva_core.analysis.text_keys import inline_label, is_separator
from melva_core.datasets.names import free_name, identifier
from melva_core.document.document import Document
from melva_core.document.text_index import TextIndex
from melva_core.extract.lists.cards.card_tree import CardTree, TextRun
from melva_core.extract.own_fields import read_field
from melva_core.report.selectors import SelectorPath, Ways, habits_of
from melva_core.settings import OwnField

_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")  # `re.escape` would also mark spaces and hyphens.
_PROSE = 200  # Characters. The lines of a longer text are no fields of their own.
_FEW = 0.2  # The share of cards on which a selector may find several texts, and still mean one.


@dataclass(frozen=True)
class SampleCard:
    """A card, or a page as a card of its root alone."""

    document: Document
    card: Card

    @cached_property
    def tree(self) -> CardTree:
        return CardTree(self.document.text_index, self.card)

    @cached_property
    def runs(self) -> list[TextRun]:
        """Its texts, as a reader takes them, without the marks between them."""
        return [run for run in self.tree.runs() if not is_separator(run.text)]


class Target(NamedTuple):
    """Where a field reads."""

    css: str | None
    xpath: str | None
    regex: str | None = None


class _Target(NamedTuple):
    """An element to look for, and the text that a field must read there."""

    at: int
    text: str
    regex: str | None = None
    part: str = ""  # The XPath from the element to one of its text nodes.

    def place(self, path: SelectorPath) -> Target:
        if path.css and not self.part:
            return Target(path.css, None, self.regex)
        return Target(None, path.xpath + self.part, self.regex)


class Pointer:
    """Works on the cards of one page, or on like pages. What a field reads, it asks of the extractor."""

    def __init__(self, samples: Sequence[SampleCard], of: Literal["card", "item"]) -> None:
        self.samples, self.of = samples, of
        habits = habits_of([(each.document.text_index, each.card) for each in samples])
        self._ways = cache(lambda sample: Ways(sample.document, sample.card, habits))
        self._read: dict[tuple[Target, Document], dict[Card, list[str]]] = {}

    def field(self, name: str, place: Target, *, optional: bool = False) -> OwnField:
        of = self.of if self.of == "item" else None
        return OwnField(name=name, of=of, optional=optional, **place._asdict())

    def values(self, place: Target, sample: SampleCard) -> list[str]:
        """All that it finds there, of which a run takes the first."""
        document = sample.document
        if (place, document) not in self._read:
            cards = [each.card for each in self.samples if each.document is document]
            scopes = [[document.elements[at] for at in card] for card in cards]
            found = read_field(self.field("it", place), document, scopes)
            texts = ([reading.text for reading in each] for each in found)
            self._read[place, document] = dict(zip(cards, texts, strict=True))
        return self._read[place, document][sample.card]

    def place_of(self, sample: SampleCard, run: TextRun) -> Target | None:
        """The sturdiest place at which this text is read. None if nothing tells it from another."""
        ways, targets = self._ways(sample), list(_targets(sample, run))
        named = [(each, ways.sturdy(each.at, alone=not each.regex)) for each in targets]
        counted = [(each, ways.by_position(each.at)) for each in targets]
        peers = [each for each in self.samples if each.document is sample.document]
        first = None  # Of the places that find other texts after this one.
        for target, paths in (*named, *counted):
            crowded = None  # It finds this text alone here, but several on other cards.
            for path in paths:
                place = target.place(path)
                found = [_letters(text) for text in self.values(place, sample)]
                if not found or found[0] != _letters(target.text):
                    continue
                if len(set(found)) > 1:
                    first = first or place
                elif sum(len(set(self.values(place, each))) > 1 for each in peers) > _FEW * len(peers):
                    crowded = crowded or place
                else:
                    return place
            if crowded:
                return crowded
        return first

    def name_of(self, sample: SampleCard, run: TextRun, place: Target | None, taken: Collection[str]) -> str:
        """After its label or its markup, whichever finds it, and like no column that there is."""
        ways, at = self._ways(sample), next(_targets(sample, run)).at
        beside = [*map(ways.label_of, sample.document.text_index.ancestors(at, 2))]
        marked = ways.markup_name(at)
        names = [_label(sample, run), *([marked, *beside] if place and place.css else [*beside, marked])]
        return free_name([identifier(next(filter(None, names), ""), "my_field")], taken)


def _targets(sample: SampleCard, run: TextRun) -> Iterator[_Target]:
    """The ways in which a field may stand for the text, the likeliest first."""
    doc, at, label = sample.document.text_index, _holder(sample, run), _label(sample, run)
    shown = " ".join(each.text for each in doc.text_nodes[run.start : run.end] if not each.hidden) or run.text
    is_inline = bool(label) and run.text.startswith(label)
    value, regex = (run.text.removeprefix(label), _after(label)) if is_inline else (shown, None)
    if at < sample.card[0]:  # It stands bare between the card's siblings.
        top = max(each for each in sample.card if doc.nodes[each].end <= run.start)
        yield _Target(top, value, regex, "/following-sibling::text()[normalize-space()][1]")
        return
    whole = doc.text_of(at)
    if _letters(whole) == _letters(shown):
        yield _Target(at, value, regex)
    elif label and doc.nodes[at].end == run.end:
        yield _Target(at, value, _after(label))
    block = doc.nodes[at].parent if doc.nodes[at].tag == "p" else at
    if not label and block > sample.card[0] and _is_prose(doc, block):
        yield _Target(block, doc.text_of(block))
    if run.end - run.start == 1:
        own = sum(each.node == at for each in doc.text_nodes[doc.nodes[at].start : run.end])
        yield _Target(at, value, regex, "/text()" if regex else f"/text()[normalize-space()][{own}]")
    else:
        yield _Target(at, whole)


def _is_prose(doc: TextIndex, block: int) -> bool:
    """Whether it is long, and nearly all in lines or paragraphs that have no class."""
    texts = doc.text_nodes[doc.nodes[block].start : doc.nodes[block].end]
    holders = ((each.text, each.node, doc.nodes[each.node]) for each in texts)
    plain = sum(
        len(text)
        for text, at, node in holders
        if at == block or (node.parent == block and "class" not in node.attributes)
    )
    return plain > max(_PROSE, 2 * sum(len(each.text) for each in texts) / 3)


def _holder(sample: SampleCard, run: TextRun) -> int:
    doc = sample.document.text_index
    return doc.around(doc.text_nodes[run.start].node, run.end - 1)


def _label(sample: SampleCard, run: TextRun) -> str:
    """That within the text, or before it in its own element, as in `<b>Weight:</b> 3 kg`."""
    doc = sample.document.text_index
    if (label := inline_label(run.text)) and label != run.text:
        return label
    if doc.nodes[_holder(sample, run)].start == run.start:
        return ""
    return text if (text := doc.text_nodes[run.start - 1].text) == inline_label(text) else ""


def _after(label: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", label.strip()) + r"\s*(.+)"


def _letters(text: str) -> str:
    """The same however its parts are joined."""
    return "".join(filter(str.isalnum, text)) or "".join(text.split())
