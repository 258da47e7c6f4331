"""The pieces of a card that a reader sees as text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain
from zlib import crc32

from melva_core.analysis.text_keys import inline_label
from melva_core.extract.lists.cards.attributes import ISO_DATE, link_of
from melva_core.extract.lists.cards.card_tree import CardTree, TextRun
from melva_core.extract.lists.cards.labels import (
    Header,
    guessed_label,
    icons,
    is_further_value,
    possible_label,
    stated_label,
    with_labels_first,
)
from melva_core.extract.lists.cards.pieces import Piece, PieceKind, PlacedPiece
from melva_core.extract.lists.cards.rival_prices import rival_roles
from melva_core.extract.lists.cards.sales import is_price_label, role_in, with_sale
from melva_core.values.currencies import SYMBOLS
from melva_core.values.date_mentions import is_date, is_part_of_date, lasting_text
from melva_core.values.dates import unix_time
from melva_core.values.numbers import is_figure
from melva_core.values.price_roles import PriceRole, names_price
from melva_core.values.prices import (
    first_amount,
    is_price,
    plain_price,
    split_sale,
    without_label,
    words_beside,
)
from melva_core.values.ratings import is_rating
from melva_core.values.words import COLONS, collapse, words

_MEANING = re.compile(rf"[^\W_]|[★⭐✓✔✗✘{SYMBOLS}]")
_ELLIPSIS = re.compile(r" ?(?:…|\.{2,3})$")
_DIVIDER = re.compile(r" [|·•] |｜")
_MAY_BE_SEVERAL = re.compile(r"[|·•｜]|\d\D++\d")
_TIME_KEY = re.compile(r"data-[\w-]*(?:time|date|stamp|epoch|unix|ts)[\w-]*")
_BALLOT = [1, 2, 3, 4, 5]
_LONGEST_FACT = 80  # No longer text is a price, a date or a rating.
_LONGEST_LINE = 200
_LONGEST_JOINER = 20  # As "posted by", between the values of a line.


def text_pieces(tree: CardTree, header: Header) -> list[PlacedPiece]:
    beside = icons(tree)
    runs: list[TextRun] = []
    pieces: list[Piece] = []
    roles: dict[int, PriceRole] = {}
    for run in chain.from_iterable(map(_parted, with_labels_first(tree, tree.runs()))):
        if not _MEANING.search(run.text):
            continue
        run.text = plain_price(_trimmed(run.text))
        piece = _piece(tree, run, runs[-1] if runs else None, beside.get(run.start, ""))
        if run.struck and piece.kind != "price":
            continue
        if pieces and is_further_value(tree, runs[-1], pieces[-1], run, piece):
            piece = piece._replace(slot=pieces[-1].slot, label=pieces[-1].label)
        if label := stated_label(tree, run, header):
            text = piece.text[piece.cut :] if piece.label == label else piece.text
            piece = piece._replace(slot=f"{piece.slot}={label}", text=text, label="", cut=0)
        if piece.kind == "price":
            role = roles[len(pieces)] = role_in(tree, run, pieces[-1] if pieces else None)
            if role == "other":
                piece = piece._replace(aside=True)
            elif not piece.label or is_price_label(piece.label):
                # "Price" and "Sale price" come and go with a sale, and must not make two fields of one.
                if piece.label and not piece.cut:
                    pieces[-1] = pieces[-1]._replace(wording=True)
                piece = piece._replace(text=without_label(piece.text[piece.cut :]), label="", cut=0)
        pieces.append(piece)
        runs.append(run)
    for n, role in rival_roles(tree, runs, roles).items():
        roles[n] = role
        if role == "other":
            pieces[n] = pieces[n]._replace(aside=True)
        else:
            pieces[n] = pieces[n]._replace(cut=len(words_beside(pieces[n].text)[0]))
    settled = _without_ballot(with_sale(pieces, roles) if roles else pieces)
    starts = reversed([*accumulate((run.start for run in reversed(runs)), min)])  # A label stays first.
    return [
        PlacedPiece(piece, run.owner, start)
        for piece, run, start in zip(settled, runs, starts, strict=True)
        if piece
    ]


def _without_ballot(pieces: Sequence[Piece | None]) -> Sequence[Piece | None]:
    """Ratings that count from one to five, or back, are a form to vote with. They become None."""
    stars = {n: first_amount(each.text) for n, each in enumerate(pieces) if each and each.kind == "rating"}
    places, amounts = list(stars), list(stars.values())
    for at in range(len(amounts) - len(_BALLOT) + 1):
        if amounts[at : at + len(_BALLOT)] in (_BALLOT, _BALLOT[::-1]):
            return [None if n in places[at : at + len(_BALLOT)] else each for n, each in enumerate(pieces)]
    return pieces


def _parted(run: TextRun) -> list[TextRun]:
    """The values of a text that has several: "Town: Ely | Pay: £9", "4 May · 3 min", "Was £9 now £7"."""
    if len(run.text) > _LONGEST_LINE or not _MAY_BE_SEVERAL.search(run.text):
        return [run]
    parts = _DIVIDER.split(run.text)
    if len(parts) < 2 or not _are_values(run.text, parts):
        parts = list(split_sale(run.text) or ())
    return [replace(run, text=part) for part in parts] if parts else [run]


def _are_values(text: str, parts: list[str]) -> bool:
    """Whether each part has its label, or the whole would pass for the date that only one of them is."""
    if all(map(inline_label, parts[1:])):
        return True
    others = [part for part in parts if not is_date(part)]
    return len(others) == len(parts) - 1 and is_date(text) and not any(map(is_part_of_date, others))


def _piece(tree: CardTree, run: TextRun, before: TextRun | None, icon: str) -> Piece:
    nodes = tree.doc.nodes
    place, node, holder = tree.places[run.owner], nodes[run.owner], tree.doc.holder(run.start)
    label, cut = possible_label(tree, run, before)
    if guessed := not label:
        label, cut = guessed_label(tree, run, before)
    text = run.text
    kind = "price" if run.struck and is_figure(text) else _kind(text[cut:], place.names)
    if datetime := _datetime(tree, run, kind):
        text, kind, label, cut = lasting_text(text, datetime), "date", "" if cut else label, 0
    elif text.endswith(("…", "..")):
        text = _uncut(tree, text)
    is_joiner = len(text) <= _LONGEST_JOINER and holder is node and _shares_line(tree, run)
    wording = place.control or place.spoken or is_joiner or text.endswith(COLONS)
    parent, count = nodes[node.parent], node.end - node.start
    position = tree.position(run.owner) + (f":{run.start - node.start}/{count}" if count > 1 else "")
    look = _look(holder.tag, node.attributes.get("class"), parent.attributes.get("class"))
    slot = f"{place.slot}~{icon}" if icon else place.slot
    link = link_of(tree, tree.anchors.get(run.owner))
    return Piece(
        slot, text, kind, position, look, link, datetime, label, cut, wording, guessed=guessed and bool(label)
    )


def _trimmed(text: str) -> str:
    """Without the marks that only part it from its neighbours. A minus sign and a label's colon stay."""
    text = text.lstrip(":：|,;·• ").rstrip("|,;·• ")
    text = text[2:] if text.startswith(("- ", "– ", "— ", "/ ")) and not text[2].isdecimal() else text
    text = text.removeprefix("» ") if "«" not in text else text
    return text[:-2] if text.endswith((" -", " –", " —", " /")) else text


def _shares_line(tree: CardTree, run: TextRun) -> bool:
    texts = tree.doc.text_nodes
    return run.end < tree.doc.nodes[run.owner].end and not texts[run.end].starts_line


@lru_cache(maxsize=2**12)
def _kind(text: str, names: str) -> PieceKind:
    if len(text) > _LONGEST_FACT:
        return "text"
    if any(map(str.isdecimal, text)):
        if is_price(text) or (is_figure(text) and names_price(words(names))):
            return "price"
    elif len(text) > _LONGEST_JOINER:
        return "text"
    return "rating" if is_rating(text, names) else "date" if is_date(text) else "text"


@lru_cache(maxsize=2**10)
def _look(*markup: str | None) -> str:
    return f"{crc32(repr(markup).encode()) % 2**16:x}"


def _datetime(tree: CardTree, run: TextRun, kind: PieceKind) -> str | None:
    """The machine-readable date of an element that holds just this run."""
    for at in tree.lineage(tree.doc.text_nodes[run.start].node):
        node = tree.doc.nodes[at]
        if node.end - node.start > run.end - run.start:
            break
        if (
            node.end >= run.end
            and (stated := node.attributes.get("datetime", "").strip())
            and node.tag != "ins"
        ):
            return unix_time(stated) or stated
        if kind != "date":
            continue
        if ISO_DATE.fullmatch(title := node.attributes.get("title", "")):
            return title
        stamps = (value for key, value in node.attributes.items() if _TIME_KEY.fullmatch(key))
        if moment := next(filter(None, map(unix_time, stamps)), None):
            return moment
    return None


def _uncut(tree: CardTree, text: str) -> str:
    """The whole of a text that ends in an ellipsis, if an attribute in the card has it."""
    stem = _ELLIPSIS.sub("", text).casefold()
    for at in tree.places:
        attributes = tree.doc.nodes[at].attributes
        for key in filter(attributes.__contains__, ("title", "aria-label", "alt", "data-title")):
            whole = collapse(attributes[key])
            if (
                stem
                and len(whole) > len(stem)
                and whole.casefold().startswith(stem)
                and not _ELLIPSIS.search(whole)
            ):
                return whole
    return text
