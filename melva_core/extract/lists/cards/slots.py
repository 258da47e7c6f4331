"""Slots: the way from a card to one of its values, as a sequence of tags with their lasting classes.

`div.meta>span.beds~fa-bed=Beds` has two steps, then the icon before the value, then its label.
An address ends in `@href` or `@src`.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from melva_core.analysis.class_names import stable_classes
from melva_core.document.text_index import Node
from melva_core.extract.lists.cards.markup_names import field_name, is_utility, word_set
from melva_core.values.words import words

HEADINGS = word_set("h1 h2 h3 h4 h5 h6")
_FORMATTING = word_set("b strong i em mark u font sup sub code abbr wbr nobr q big tt kbd bdi ins")
_NAMING = ("itemprop", "data-testid", "data-test", "data-qa", "data-cy", "data-field")
_NAMING_SET = frozenset(_NAMING)
_HIGHLIGHT = re.compile(r"highlight|hilite|match|keyword|searchword|\bhl\b|\bhit\b", re.I)
_SPOKEN = re.compile(r"sr-only|visually-?hidden|screen-?reader|offscreen|show-for-sr|assistive", re.I)
_CONTROLS = word_set("btn button cta action actions cart basket wishlist quickview more share toggle tooltip")
_CONTROL_TAGS = word_set("button select label summary textarea")
_LIST_NAMES = word_set("tag tags chip chips categories genres authors skills keywords topics swatch swatches")
_NOT_A_NAME = re.compile(r"[^\w-]|\d")
_PARTS = re.compile(r"([^~@=]*)(?:~([^@=]*))?(?:@([^=]*))?(?:=(.*))?", re.S)


@dataclass(eq=False, slots=True)  # Hashed by identity, as part of a cache key.
class Place:
    """What an element's ancestors within the card make of it."""

    steps: tuple[str, ...] = ()
    slot: str = ""
    formatting: bool = False  # It only marks some words of its parent's text.
    control: bool = False
    spoken: bool = False  # Only screen readers show it.
    names: str = ""  # Its classes and properties, or those of the nearest ancestor that has some.


TOP = Place()  # That of the card itself.


def place_within(outer: Place, node: Node) -> Place:
    attributes = node.attributes
    tag = node.tag
    cell = node.nth if tag == "td" else 0
    if not attributes:
        return _place(outer, tag, "", "", False, False, cell)
    is_named = not _NAMING_SET.isdisjoint(attributes)
    name = next(attributes[key] for key in _NAMING if key in attributes) if is_named else ""
    is_control = attributes.get("role") == "button" or (tag == "span" and "onclick" in attributes)
    return _place(outer, tag, attributes.get("class", ""), name, is_control, node.style.clipped, cell)


@lru_cache(maxsize=2**12)
def _place(outer: Place, tag: str, classes: str, name: str, control: bool, clipped: bool, cell: int) -> Place:
    lasting = sorted(stable_classes(classes))
    if (tag in _FORMATTING and not classes and not name) or (
        (tag == "span" or tag in _FORMATTING) and _HIGHLIGHT.search(classes)
    ):
        return replace(outer, formatting=True)
    name = _NOT_A_NAME.sub("", name)
    step = ".".join((f"{tag}:{cell}" if cell else tag, *([f"#{name}"] if name else ()), *lasting))
    steps = (*outer.steps, step)
    names = " ".join((name, *(each for each in lasting if not is_utility(each)))).strip()
    control = control or tag in _CONTROL_TAGS or not _CONTROLS.isdisjoint(words(names))
    spoken = clipped or _SPOKEN.search(classes) is not None
    return Place(
        steps, ">".join(steps), False, outer.control or control, outer.spoken or spoken, names or outer.names
    )


class SlotStep(NamedTuple):
    tag: str
    names: tuple[str, ...]  # A property, which starts with `#`, and classes.


class Slot(NamedTuple):
    steps: tuple[SlotStep, ...]  # From the value upwards.
    icon: str
    attribute: str
    label: str

    @property
    def tags(self) -> set[str]:
        return {step.tag for step in self.steps}

    def words(self, levels: int) -> set[str]:
        """The words in the names of the nearest few elements that have any."""
        named = [[name for name in step.names if not is_utility(name)] for step in self.steps]
        return {word for names in [*filter(None, named)][:levels] for name in names for word in words(name)}


@lru_cache(maxsize=2**12)
def parse_slot(slot: str) -> Slot:
    _, path, icon, attribute, label, _ = _PARTS.split(slot, maxsplit=1)
    steps = (step.split(".") for step in reversed(path.split(">")))
    return Slot(
        tuple(SlotStep(tag, tuple(names)) for tag, *names in steps), icon or "", attribute or "", label or ""
    )


def are_named_apart(one: Slot, other: Slot) -> bool:
    """Whether each element has a name that says what it holds, and that shares no word with the other's."""
    these, those = set(one.steps[0].names), set(other.steps[0].names)
    mine, theirs = (
        {word for name in names for word in words(field_name(name.lstrip("#")))}
        for names in (these - those, those - these)
    )
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def is_named_as_list(slot: Slot) -> bool:
    return not _LIST_NAMES.isdisjoint(slot.words(2))


@lru_cache(maxsize=2**14)
def slot_similarity(first: str, second: str) -> float:
    """From 0 to 1: how alike two tag sequences are. The steps nearest to the value weigh most."""
    one, other = parse_slot(first), parse_slot(second)
    if one.attribute != other.attribute or one.label != other.label:
        return 0.0
    these, those = _features(first), _features(second)
    shared = sum([min(weight, those[key]) for key, weight in these.items() if key in those])
    overlap = 2 * shared / (sum(these.values()) + sum(those.values()))
    return (1 + overlap) / 2 if one.label else overlap


@lru_cache(maxsize=2**12)
def _features(slot: str) -> dict[str, float]:
    parsed = parse_slot(slot)
    found = {f"~{parsed.icon}": 1.0} if parsed.icon else {}
    weight = 1.0
    for tag, names in parsed.steps:
        key = "<h" if tag in HEADINGS else f"<{tag}"
        found[key] = found.get(key, 0.0) + weight * (2 if ":" in tag or tag in HEADINGS else 0.5)
        for name in names:
            found.setdefault(name, 2 * weight / len(names))
        weight *= 0.6 if names else 0.85
    return found
