"""Passages: elements such as a post's body, which are one field whatever markup they hold.

One card cannot show whether an element is a passage or a line of fields. So a card has both the whole and its
parts, and the columns say which is read.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from statistics import fmean

from melva_core.extract.lists.cards.card_tree import CardTree
from melva_core.extract.lists.cards.pieces import ADDRESSES, CardPieces, Piece, PlacedPiece
from melva_core.extract.lists.cards.slots import HEADINGS, parse_slot
from melva_core.values.date_mentions import is_date

PROSE_CHARS = 60  # The mean length from which texts are sentences.
_REGULAR = 0.7  # The share of cards from which a part is a field of the template.
_QUOTE = re.compile(r">(?:blockquote|(?:div|aside)\.[^>]*quote)(?![\w-])", re.I)  # As a step of a slot.


def with_passages(tree: CardTree, found: Sequence[PlacedPiece]) -> CardPieces:
    """The pieces, with the whole of each element that mixes words with other pieces or holds paragraphs."""
    doc, nodes = tree.doc, tree.doc.nodes
    wholes: set[int] = set()
    for piece, owner, _ in found:
        node = nodes[owner]
        if piece.kind not in ADDRESSES:
            if node.end - node.start > 1 or (owner + 1 < len(nodes) and nodes[owner + 1].parent == owner):
                wholes.add(owner)
            if node.tag == "p" and "class" not in node.attributes:
                wholes.add(node.parent)
    starts = [each.start for each in found]
    before: defaultdict[int, list[Piece]] = defaultdict(list)
    for at in sorted(wholes):
        if at < tree.card[0] or (at in tree.card and len(tree.card) == 1):
            continue
        node = nodes[at]
        near = range(bisect_left(starts, node.start), bisect_left(starts, node.end + 1))
        parts = [
            n
            for n in near
            if found[n].owner >= at and (found[n].start < node.end or at in tree.lineage(found[n].owner))
        ]
        parts = [n for n in parts if found[n].owner != at or found[n].piece.kind not in ADDRESSES]
        if parts and (len(parts) > 1 or found[parts[0]].owner != at):
            text = doc.text(node.start, node.end)
            is_split_date = all(
                len(found[n].piece.text) < 10 and found[n].piece.kind == "text" for n in parts
            ) and is_date(text)
            whole = Piece(
                tree.places[at].slot,
                text,
                "date" if is_split_date else "text",
                covers=parts[-1] - parts[0] + 1,
            )
            before[parts[0]].append(whole)
    pieces: list[Piece] = []
    for n, each in enumerate(found):
        pieces += before.get(n, ())
        pieces.append(each.piece)
    return tuple(pieces)


def parts_of(card: CardPieces, at: int) -> list[Piece]:
    """The pieces that a whole covers, without the wholes among them."""
    parts: list[Piece] = []
    count = card[at].covers
    while len(parts) < count:
        at += 1
        if not card[at].covers:
            parts.append(card[at])
    return parts


def passage_slots(cards: Sequence[CardPieces], known: Mapping[str, bool]) -> set[str]:
    """The slots to read whole. `known` has the slots that have a column, and whether that reads them so."""
    held: defaultdict[str, list[list[Piece]]] = defaultdict(list)
    for card in cards:
        for at, piece in enumerate(card):
            if piece.covers and not known.get(piece.slot):
                held[piece.slot].append(parts_of(card, at))
    for card in cards:
        covering = {piece.slot for piece in card if piece.covers}
        for piece in card:
            if piece.slot in held and piece.slot not in covering:
                held[piece.slot].append([piece])
    whole = {slot for slot, is_whole in known.items() if is_whole}
    dates = {piece.slot for card in cards for piece in card if piece.covers and piece.kind == "date"}
    return (
        whole
        | {slot for slot in dates if _is_unread(slot, held[slot], known)}
        | {slot for slot, each in held.items() if _is_passage(slot, each, known)}
    )


def _is_unread(slot: str, instances: list[list[Piece]], known: Container[str]) -> bool:
    """Whether no column reads the parts already."""
    inner = (part for parts in instances for part in parts if part.slot != slot or part.label)
    return not any(
        (part.slot in known and part.slot != slot) or part.labelled_slot in known for part in inner
    )


def _is_passage(slot: str, instances: list[list[Piece]], known: Container[str]) -> bool:
    if not _is_unread(slot, instances, known):
        return False
    if _is_running_text(slot, instances):
        return True
    # In some threads most posts quote another, whose parts then recur as fields do.
    own = [[part for part in parts if not _QUOTE.search(part.slot, len(slot))] for parts in instances]
    return own != instances and _is_running_text(slot, own)


def _is_running_text(slot: str, instances: list[list[Piece]]) -> bool:
    depth = slot.count(">")
    own: list[str] = []
    fields: Counter[str] = Counter()
    for parts in instances:
        inner = [part for part in parts if part.slot != slot]
        fields.update({part.slot for part in inner if _is_field(part, depth)})
        labels = [part.label for part in parts if part.label and not part.guessed]
        fields["heading"] += _has_heading(slot, parts)
        fields.update({f"={label}" for label in labels})
        own.append(
            " ".join(
                part.text
                for part in parts
                if part.kind == "text" and not _is_field(part, depth) and part.link is None
            )
        )
    if max(fields.values(), default=0) >= _REGULAR * len(instances):
        return False
    distinct = set(own)
    is_inline = all(_is_sentence(slot, parts) for parts in instances)
    return 2 * len(distinct) > len(own) and fmean(map(len, distinct)) >= (
        PROSE_CHARS / 3 if is_inline else PROSE_CHARS
    )


def _has_heading(slot: str, parts: list[Piece]) -> bool:
    """Whether a short link or bold line comes before the element's own words, as in a layout table's cell."""
    texts = [part for part in parts if part.kind not in ADDRESSES]
    return (
        len(texts) > 1
        and len(texts[0].text) <= 2 * PROSE_CHARS
        and any(part.slot == slot and part.look != texts[0].look for part in texts[1:])
        and (texts[0].slot == slot or texts[0].link is not None)
    )


def _is_sentence(slot: str, parts: list[Piece]) -> bool:
    """Whether the parts are an element's own words with plain links among them."""
    return all(
        part.slot in (slot, f"{slot}>a", f"{slot}>a@href") and part.kind in ("text", "link") for part in parts
    ) and (len(parts) == 1 or any(part.link for part in parts))


def _is_field(part: Piece, depth: int) -> bool:
    """Whether a part has markup of its own within the passage, beyond that of running text."""
    steps = parse_slot(part.slot).steps
    inner = steps[: max(len(steps) - depth - 1, 0)]
    if part.kind in ("price", "date", "rating") or not HEADINGS.isdisjoint(step.tag for step in inner):
        return True
    return any(step.names or step.tag in ("div", "td") for step in inner)
