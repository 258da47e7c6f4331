"""The labels and icons that say what a card's values are."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise
from zlib import crc32

from melva_core.analysis.text_keys import could_be_label, inline_label, label_attribute
from melva_core.extract.lists.cards.card_tree import CardTree, TextRun
from melva_core.extract.lists.cards.markup_names import word_set
from melva_core.extract.lists.cards.pieces import CardPieces, Piece
from melva_core.extract.lists.cards.slots import HEADINGS, is_named_as_list, parse_slot
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import split_from
from melva_core.values.prices import mentions_money
from melva_core.values.words import COLONS, words

Header = dict[tuple[int, ...], str]  # Labels, by the way to their cells.

_LABEL_NAMES = word_set("label lbl key term caption descriptor")
_ICON_TAGS = word_set("i svg img span")
_ICON_NAME = re.compile(r"[^\w-]")
_LONGEST = 30


def header_labels(header: CardTree) -> Header:
    """The labels of a header row, by the position of their cells."""
    runs = [run for run in header.runs() if any(map(str.isalpha, run.text))]
    if not all(could_be_label(run.text) for run in runs):
        return {}
    ways = [_way(header, run.owner) for run in runs]
    depth = next(
        (n for n in range(1, max(map(len, ways), default=0) + 1) if len({w[:n] for w in ways}) > 1), 0
    )
    labels: Header = {}
    for way, run in zip(ways, runs, strict=True):
        labels.setdefault(way[:depth], run.text.rstrip(" :：▲▼↑↓"))
    return labels if depth else {}


def _way(tree: CardTree, at: int) -> tuple[int, ...]:
    """From the row to an element. What wraps a whole row is no step, as a header may have other wrappers."""
    *inner, root = [*tree.lineage(at)] or [tree.card[0]]
    nodes, index = tree.doc.nodes, tree.card.index(root)
    while len(inner) > 1 and (inner[-1], nodes[inner[-1]].after) == (root + 1, nodes[root].after):
        root = inner.pop()
    return (index, *(nodes[each].place for each in reversed(inner)))


def stated_label(tree: CardTree, run: TextRun, header: Header) -> str:
    """The label that the header row or the cell itself gives a value."""
    if header:
        return header.get(_way(tree, run.owner)[: len(next(iter(header)))], "")
    label = label_attribute(tree.doc.nodes[run.owner].attributes)
    return (
        label.strip(" :：")
        if label and label != run.text and run.owner not in tree.anchors and could_be_label(label)
        else ""
    )


def possible_label(tree: CardTree, run: TextRun, before: TextRun | None) -> tuple[str, int]:
    """What may be the run's label, and the length of the run's text that it takes up."""
    is_before = (
        before is not None
        and len(before.text) <= _LONGEST
        and _labels(tree, before, run)
        and could_be_label(before.text)
    )
    inline = inline_label(run.text[: _LONGEST + 2])
    # After a label, a colon is part of the value, unless that label has no value and this is the next one.
    is_value = (
        before is not None
        and is_before
        and before.text.endswith(COLONS)
        and not tree.doc.text_nodes[run.start].text.endswith(COLONS)
        and (before.owner == run.owner or tree.places[before.owner].slot != tree.places[run.owner].slot)
    )
    if 0 < len(inline) <= _LONGEST and len(inline) < len(run.text) and not is_value:
        return inline.rstrip(" :："), len(inline)
    return (before.text.rstrip(" :：") if before and is_before else ""), 0


def guessed_label(tree: CardTree, run: TextRun, before: TextRun | None) -> tuple[str, int]:
    """As `possible_label`, for words with no colon: in bold before the rest, or first of a pair of texts."""
    doc = tree.doc
    first, lead = doc.text_nodes[run.start].text, doc.holder(run.start)
    if run.end > lead.end == run.start + 1 and lead.tag in ("b", "strong"):
        is_label = len(first) <= _LONGEST and run.text.startswith(f"{first} ") and could_be_label(first)
        return (first, len(first) + 1) if is_label and run.owner not in tree.anchors else ("", 0)
    if before is None or (run.start != before.end and run.end != before.start) or len(before.text) > _LONGEST:
        return "", 0
    at = doc.around(before.owner, run.start)
    extent = min(before.start, run.start), max(before.end, run.end)
    is_pair = (doc.nodes[at].start, doc.nodes[at].end) == extent and at > tree.card[0]
    return (before.text if is_pair and could_be_label(before.text) else ""), 0


def with_labels_first(tree: CardTree, runs: list[TextRun]) -> list[TextRun]:
    """The runs, where the caption that a figure has below it in a tile comes before that figure."""
    doc = tree.doc
    for n, (figure, caption) in enumerate(pairwise(list(runs))):
        is_figure_first = (
            figure.text[0].isdecimal() and len(figure.text) < _LONGEST / 2 and figure.end == caption.start
        )
        if is_figure_first and caption.text.replace(" ", "").isalpha() and figure.owner != caption.owner:
            if mentions_money(figure.text):
                continue  # Words such as "off" say another thing before an amount.
            tile = doc.nodes[at := doc.around(figure.owner, caption.start)]
            if (
                (tile.start, tile.end) == (figure.start, caption.end)
                and at > tree.card[0]
                and tile.tag != "tr"
            ):
                runs[n : n + 2] = caption, figure
    return runs


def is_further_value(tree: CardTree, last: TextRun, labelled: Piece, run: TextRun, piece: Piece) -> bool:
    """Whether a piece shares the label or icon of the one before, as the second link after "Tags:" does."""
    slot, _, icon = labelled.slot.partition("~")
    has_label = bool(labelled.label) and not (labelled.cut or labelled.guessed)
    if not (has_label or icon) or (slot, labelled.look, labelled.kind) != (
        piece.slot,
        piece.look,
        piece.kind,
    ):
        return False
    between = [text.text for text in tree.doc.text_nodes[last.end : run.start]]
    if piece.label or piece.text.endswith(COLONS) or not (has_label or between):
        return False
    one, other, parsed = tree.doc.nodes[last.owner], tree.doc.nodes[run.owner], parse_slot(slot)
    return (
        one is not other
        and (one.parent == other.parent or (other.tag == "a" and "li" in parsed.tags))
        and (other.tag in ("a", "li", "dd") or is_named_as_list(parsed))
        and all(text in ",、/" for text in between)
    )


def _labels(tree: CardTree, label: TextRun, value: TextRun) -> bool:
    nodes = tree.doc.nodes
    if value.text.endswith(COLONS):
        return False
    pair = nodes[tree.doc.around(label.owner, value.start)]
    if label.text.endswith(COLONS):
        # A label whose value is missing must not take the next field's.
        return (
            pair.start == label.start
            or pair is nodes[label.owner]
            or pair is nodes[nodes[label.owner].parent]
        )
    if "dt" in (place := tree.places[label.owner]).slot or "th" in place.slot:
        tags = [
            {nodes[at].tag for at in tree.lineage(run.owner) if at not in tree.card} for run in (label, value)
        ]
        if ("dt" in tags[0] and "dd" in tags[1]) or ("th" in tags[0] and "td" in tags[1]):
            # A link that opens a `dl` is what that describes, as a poster's name above a rank.
            return not ("dt" in tags[0] and label.owner in tree.anchors and pair.start == label.start)
    if pair.start != label.start or place.control or any(map(str.isdecimal, label.text)):
        return False
    if not _LABEL_NAMES.isdisjoint(words(nodes[label.owner].attributes.get("class", ""))):
        return pair is nodes[nodes[label.owner].parent] and pair is not nodes[tree.card[0]]
    return pair.end == value.end and (place.spoken or is_figure(value.text))


def icons(tree: CardTree) -> dict[int, str]:
    """For each text node that an icon stands before: a name for the icon."""
    found: dict[int, str] = {}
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
            name = used.rpartition("#")[2] or f"{name} {crc32(drawn.get('d', '').encode()) % 10**4}"
        elif node.tag == "img":
            source = attributes.get("src", "")
            name = source.rpartition("/")[2].partition(".")[0] if "icon" in source or ".svg" in source else ""
        elif node.tag == "span" and "icon" not in name:
            continue
        if name:
            holder = node.parent
            while holder > tree.card[0] and nodes[holder].start == nodes[holder].end:
                holder = nodes[holder].parent
            if holder not in tree.card and nodes[holder].end > node.start:
                found[node.start] = _ICON_NAME.sub(".", name.strip())[-60:]
    return found


def labelled_slots(cards: Sequence[CardPieces], known: Container[str], known_labelled: set[str]) -> set[str]:
    """The slots whose possible labels recur as labels do."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    guesses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    holders: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for card in cards:
        slots = [piece.slot for piece in card if not piece.covers]
        holders.update(set(slots))
        totals.update(slots)
        for slot, label, guessed in {
            (each.slot, each.label, each.guessed): None for each in card if each.label and not _is_from(each)
        }:
            (guesses if guessed else labels)[slot][label] += 1
    found = known_labelled | {
        slot for slot, counts in guesses.items() if slot not in known and _are_labels(counts, holders[slot])
    }
    for slot, counts in labels.items():
        parsed, held = parse_slot(slot), holders[slot]
        recurring = sum(count for count in counts.values() if count >= min(held, 2))
        if not HEADINGS.isdisjoint(parsed.tags) or "a" in (step.tag for step in parsed.steps[:2]):
            is_labelled = max(counts.values()) >= max(0.8 * len(cards), held, 3)
        else:
            is_labelled = (
                recurring >= (0.5 if totals[slot] > held else 0.8) * held and 2 * recurring > counts.total()
            )
        if guesses[slot].total() >= held:  # Every card has a pair whose first text would be lost too.
            is_labelled = is_labelled and _are_labels(guesses[slot] + counts, held)
        if is_labelled and slot not in known:
            found.add(slot)
    return found


def _is_from(piece: Piece) -> bool:
    """Whether "From:" stands before a price. It comes and goes, and must not make two fields of one."""
    return piece.kind == "price" and not split_from(piece.label)[1]


def _are_labels(guesses: Counter[str], held: int) -> bool:
    """Whether the same few words open the pairs of most cards. Values, even common ones, vary more."""
    usual = [count for count in guesses.values() if count >= max(held / 2, 2)]
    return len(usual) > 1 and max(usual) >= 0.8 * held and sum(usual) >= 0.9 * guesses.total()
