"""The labels and icons that say what a card's values are."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from zlib import crc32

from melva_core.document.text import words
from melva_core.extract.lists.markup_names import word_set
from melva_core.extract.lists.card_tree import CardTree, Run
from melva_core.extract.lists.pieces import CardPieces
from melva_core.extract.lists.slots import HEADINGS, parse_slot
from melva_core.extract.prices import is_figure
from melva_core.extract.triples.text_keys import could_be_label, inline_label

_COLONS = (":", "：")
_LABEL_NAMES = word_set("label lbl key term caption descriptor")
_ICON_TAGS = word_set("i svg img span")
_ICON_NAME = re.compile(r"[^\w-]")
_LONGEST = 30


def header_labels(header: CardTree) -> dict[tuple[int, ...], str]:
    """The labels of a header row, by the position of their cells."""
    runs = [run for run in header.runs() if any(map(str.isalpha, run.text))]
    ways = [_way(header, run.owner) for run in runs]
    depth = next((n for n in range(1, max(map(len, ways), default=0) + 1) if len({w[:n] for w in ways}) > 1), 0)
    labels: dict[tuple[int, ...], str] = {}
    for way, run in zip(ways, runs, strict=True):
        labels.setdefault(way[:depth], run.text.rstrip(" :：▲▼↑↓"))
    return labels if depth else {}


def _way(tree: CardTree, at: int) -> tuple[int, ...]:
    *inner, root = [*tree.lineage(at)] or [tree.card[0]]
    return (tree.card.index(root), *(tree.doc.nodes[each].place for each in reversed(inner)))


def stated_label(tree: CardTree, run: Run, header: dict[tuple[int, ...], str]) -> str:
    """The label that the header row or the cell itself gives a value."""
    if header:
        return header.get(_way(tree, run.owner)[: len(next(iter(header)))], "")
    attributes = tree.doc.nodes[run.owner].attributes
    label = attributes.get("data-label") or attributes.get("data-th") or ""
    return label.strip(" :") if label != run.text and could_be_label(label) else ""


def possible_label(tree: CardTree, run: Run, before: Run | None) -> tuple[str, int]:
    """What may be the run's label, and the length of the run's text that it takes up."""
    if (inline := inline_label(run.text)) and len(inline) <= _LONGEST and len(inline) < len(run.text):
        return inline.rstrip(" :："), len(inline)
    if before and len(before.text) <= _LONGEST and could_be_label(before.text) and _labels(tree, before, run):
        return before.text.rstrip(" :："), 0
    return "", 0


def _labels(tree: CardTree, label: Run, value: Run) -> bool:
    nodes = tree.doc.nodes
    if value.text.endswith(_COLONS):
        return False
    if label.text.endswith(_COLONS):
        # A label whose value is missing must not take the next field's.
        pair = nodes[tree.doc.around(label.owner, value.start)]
        return pair.start == label.start or nodes[label.owner].parent in (nodes[value.owner].parent, value.owner) or label.owner in tree.lineage(value.owner)
    if any(nodes[at].tag in ("dt", "th") and at not in tree.card for at in tree.lineage(label.owner)):
        return any(nodes[at].tag in ("dd", "td") for at in tree.lineage(value.owner))
    pair = nodes[tree.doc.around(label.owner, value.start)]
    if (pair.start, pair.end) != (label.start, value.end):
        return False
    place = tree.places[label.owner]
    is_named = not _LABEL_NAMES.isdisjoint(words(nodes[label.owner].attributes.get("class", "")))
    return is_named or place.spoken or is_figure(value.text)


def icons(tree: CardTree) -> dict[int, tuple[int, str]]:
    """For each text node that an icon stands before: the icon's parent, and a name for the icon."""
    found: dict[int, tuple[int, str]] = {}
    nodes = tree.doc.nodes
    for at in tree.places:
        node = nodes[at]
        if node.tag not in _ICON_TAGS or node.start != node.end or at <= tree.card[0] or node.start in found:
            continue
        attributes = node.attributes
        name = attributes.get("data-icon") or attributes.get("class", "")
        if node.tag == "svg" and at + 1 in tree.places and nodes[at + 1].parent == at:
            drawn = nodes[at + 1].attributes
            used = next((value for key, value in drawn.items() if key.endswith("href")), "")
            name = used.rpartition("#")[2] or f"{name} {crc32(repr(drawn).encode()) % 10**4}"
        elif node.tag == "img":
            source = attributes.get("src", "")
            name = source.rpartition("/")[2].partition(".")[0] if "icon" in source or ".svg" in source else ""
        elif node.tag == "span" and "icon" not in name:
            continue
        if name:
            holder = node.parent
            while holder > tree.card[0] and nodes[holder].start == nodes[holder].end:
                holder = nodes[holder].parent
            found[node.start] = holder, _ICON_NAME.sub(".", name.strip())[-60:]
    return found


def labelled_slots(cards: Sequence[CardPieces], known: Container[str], known_labelled: set[str]) -> set[str]:
    """The slots whose possible labels are labels: they recur, as the start of a title does not."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    holders: Counter[str] = Counter()
    for card in cards:
        holders.update({piece.slot for piece in card})
        for slot, label in {(piece.slot, piece.label) for piece in card if piece.label}:
            labels[slot][label] += 1
    found = set(known_labelled)
    for slot, counts in labels.items():
        most, parsed = max(counts.values()), parse_slot(slot)
        is_headline = not HEADINGS.isdisjoint(parsed.tags) or parsed.steps[0].tag == "a"
        needed = max(holders[slot], 3) if is_headline else max(holders[slot] / 2, min(holders[slot], 2))
        if slot not in known and (most >= needed or "dd" in parsed.tags and most > 1):
            found.add(slot)
    return found
