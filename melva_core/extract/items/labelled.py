"""The labelled facts that stand with a page's heading, as the keys of its item."""

import re
from collections import Counter
from collections.abc import Iterator

from melva_core.analysis.pairs import Pair, pairs_within
from melva_core.document.text_index import TextIndex
from melva_core.document.urls import stays_on_page
from melva_core.extract.facts import Fact, Facts, is_placeholder
from melva_core.extract.items.kinds import LISTS
from melva_core.extract.items.names import stated_names
from melva_core.extract.items.products.area import Area
from melva_core.values.contacts import TELEPHONE
from melva_core.values.dates import find_days
from melva_core.values.fields import field_called
from melva_core.values.lexicon import Phrases
from melva_core.values.locales import weekday_in
from melva_core.values.words import words

_BEFORE, _CLOSE, _AFTER = 4, 25, 200  # Texts around the heading.
_MOST_WORDS, _LONGEST = 4, 200  # Of a label; of a value, in characters.
_BLOCK, _GAP = (
    3,
    8,
)  # So many pairs of one style, each within so many texts of the next, are a block of facts.
_DATE = Phrases("byline.date", "byline.published", "byline.before_date")
_PRICE = Phrases("price.name", "price.current", "price.old")
_PLURAL = re.compile(r"\(\w{1,2}\)")  # As in "Author(s)".
_SHAPES = {"telephone": TELEPHONE, "isbn": re.compile(r"(?:97[89][ -]?)?(?:\d[ -]?){9}[\dX](?!\d)")}
# Other readers give these keys, in forms of their own.
_RESERVED = frozenset({"title", "image", "currency", "availability", "sku", "gtin", "price", "review_count"})


def labelled_facts(area: Area, language: str | None) -> Facts:
    """A label that stands there with several values is that of several things, and gives nothing."""
    doc, heading = area.doc, area.doc.nodes[area.heading]
    found = [
        each
        for each in pairs_within(doc, max(heading.start - _BEFORE, 0), heading.end + _AFTER)
        if not heading.start <= each.text_node < heading.end and _is_fact(doc, each, language)
    ]
    own = [
        each
        for each in _vouched_for(found)
        if area.distance.get(each.text_node, _CLOSE) < _CLOSE or not area.is_elsewhere(each.text_node)
    ]
    labels = Counter(label for label, _ in {((each.key, each.style), each.values[0].text) for each in found})
    facts: Facts = {}
    for each in sorted(own, key=lambda each: each.key.endswith("10")):  # An ISBN-13 comes first.
        key = _key_of(each, language)
        if labels[each.key, each.style] == 1 and (
            value := _value(key, [text for text, _ in each.values], language)
        ):
            facts.setdefault(key, Fact(value, "label", each.values[0].span.node))
    return facts


def _key_of(pair: Pair, language: str | None) -> str:
    """The usual field that its label names, or else the label's words."""
    label = _PLURAL.sub("", pair.name)
    if _PRICE.is_all_of(label):
        return "price"
    is_of_date = _DATE.is_all_of(label) or all(map(_DATE.is_all_of, words(label)))
    is_day = is_of_date and find_days(pair.values[0].text, language)
    key = field_called(label) or ("date" if is_day else "_".join(words(label)))
    return {"text": "description", "type": "type_2"}.get(key, key)


def _is_fact(doc: TextIndex, pair: Pair, language: str | None) -> bool:
    """Whether it is shown and short, and is no section of text, line of a timetable or control."""
    size = sum(len(each.text) for each in pair.values)
    return (
        not doc.text_nodes[pair.text_node].hidden
        and 0 < len(words(pair.name)) <= _MOST_WORDS
        and size <= _LONGEST
        and not any(each.text[-1] in ".!?:" and each.text.count(" ") > _BLOCK for each in pair.values)
        and not weekday_in(words(pair.name)[0], language)
        and pair.name != pair.values[0].text
        and not _is_control(doc, pair.values[0].span.start)
    )


def _is_control(doc: TextIndex, text: int) -> bool:
    around = (doc.nodes[at] for at in doc.ancestors(doc.text_nodes[text].node, 3))
    return any(node.tag == "button" or stays_on_page(node.attributes.get("href", "")) for node in around)


def _vouched_for(pairs: list[Pair]) -> Iterator[Pair]:
    """Those with a colon or a usual name, and those in a block of their like."""
    blocks: dict[tuple[str, ...], list[Pair]] = {}
    members: list[list[Pair]] = []
    for each in pairs:
        block = blocks.get(each.style)
        if not block or each.text_node - block[-1].text_node > _GAP:
            block = blocks[each.style] = []
        block.append(each)
        members.append(block)
    for each, block in zip(pairs, members, strict=True):
        if each.marked or each.how == "inline" or field_called(each.name) or len(block) >= _BLOCK:
            yield each


def _value(key: str, texts: list[str], language: str | None) -> str | tuple[str, ...] | None:
    """In the form that the key has in any item."""
    if key in _RESERVED or is_placeholder(texts[0]):
        return None
    if key in _SHAPES:
        return found[0] if (found := _SHAPES[key].search(texts[0])) else None
    if key == "date":
        days = {reading for day in find_days(texts[0], language) for reading in day.readings}
        return days.pop() if len(days) == 1 else None
    if key == "author" or key in LISTS:
        return tuple(dict.fromkeys(name for text in texts for name in stated_names(text)))
    return texts[0] if len(texts) == 1 else tuple(texts)
