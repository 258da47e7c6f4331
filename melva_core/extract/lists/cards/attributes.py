"""The pieces of a card that stand in attributes: its links, its images, and a rating that is drawn."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from melva_core.analysis.images import image_reference, is_icon_sized, may_show_image
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import resolve, session_names, suspected_ids, without_session
from melva_core.extract.lists.cards.card_tree import CardTree
from melva_core.extract.lists.cards.pieces import Piece, PlacedPiece
from melva_core.values.prices import first_amount
from melva_core.values.ratings import drawn_rating, names_rating
from melva_core.values.words import collapse

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?")
_GOES_TO = re.compile(
    r"""(?:location(?:\.href)? ?=|(?:location\.assign|window\.open)\() ?(['"])([^'"]+)\1(?! ?\+)"""
)
_NO_PAGES = ("javascript:", "data:", "about:")
_TELLING = frozenset({"aria-label", "title", "alt", "content", "style", "data-rating"})
_MOST_RATING_COPIES = 3


def attribute_pieces(tree: CardTree, texts: Sequence[PlacedPiece]) -> list[PlacedPiece]:
    """`texts` are the card's visible pieces, which an attribute need not say again."""
    nodes = tree.doc.nodes
    marked = [at for at in tree.places if at >= tree.card[0] and nodes[at].attributes]
    found = [*_links(tree, marked), *_images(tree, marked), *_unwritten_dates(tree, marked)]
    if tree.doc.noscripts and not any(piece.kind == "image" for _, piece in found):
        found += _images(tree, [at for at in tree.places if at in tree.doc.noscripts])
    if not any(each.piece.kind == "rating" and first_amount(each.piece.text) is not None for each in texts):
        # Empty stars beside a rating in words are the reader's own vote.
        is_said = any(
            first_amount(e.piece.text) and "rating" in e.piece.slot.rpartition(">")[2] for e in texts
        )
        found += (each for each in _rating(tree, marked) if first_amount(each[1].text) != 0 or not is_said)
    if not any(each.piece.kind == "text" and not each.piece.wording for each in texts):
        found += _names(tree, marked)
    return [PlacedPiece(piece, at, nodes[at].start) for at, piece in sorted(found, key=lambda each: each[0])]


def picture_names(tree: CardTree) -> list[str]:
    """The `alt` texts of the card's pictures, in lower case."""
    nodes, images = tree.doc.nodes, tree.doc.by_tag.get("img", ())
    own = images[bisect_left(images, tree.card[0]) : bisect_left(images, nodes[tree.card[-1]].after)]
    return [collapse(alt).casefold() for at in own if (alt := nodes[at].attributes.get("alt"))]


def _links(tree: CardTree, marked: list[int]) -> Iterator[tuple[int, Piece]]:
    seen = set()
    for at in marked:
        may_lead = at in tree.card or tree.anchors.get(at) == at or "onclick" in tree.doc.nodes[at].attributes
        if may_lead and at not in tree.unseen:
            place, link = tree.places[at], link_of(tree, at)
            if link and (place.slot, link) not in seen:
                seen.add((place.slot, link))
                yield (
                    at,
                    Piece(f"{place.slot}@href", link, "link", tree.position(at), wording=place.control),
                )


def _images(tree: CardTree, marked: list[int]) -> Iterator[tuple[int, Piece]]:
    seen = set()
    for at in marked:
        node = tree.doc.nodes[at]
        attributes = node.attributes
        if (
            may_show_image(node)
            and not is_icon_sized(attributes)
            and (reference := image_reference(tree.doc, at))
        ):
            path = tree.places[at].slot.replace("noscript", "img")
            slot = f"{path}@src+" if path in seen else f"{path}@src"  # The rest of a gallery is one list.
            seen.add(path)
            link = link_of(tree, tree.anchors.get(at))
            yield at, Piece(slot, _address(tree.doc, reference), "image", tree.position(at), link=link)


def _unwritten_dates(tree: CardTree, marked: list[int]) -> Iterator[tuple[int, Piece]]:
    """Those of empty elements, which a script would fill."""
    for at in marked:
        node = tree.doc.nodes[at]
        if node.start == node.end and at not in tree.unseen:
            title = node.attributes.get("title", "")
            stated = node.attributes.get("datetime", "").strip() if node.tag == "time" else ""
            if stated := stated or (title if ISO_DATE.fullmatch(title) else ""):
                yield at, Piece(tree.places[at].slot, stated, "date", tree.position(at), datetime=stated)


def _rating(tree: CardTree, marked: list[int]) -> list[tuple[int, Piece]]:
    nodes, drawn = tree.doc.nodes, {}
    for at in marked:
        node = nodes[at]
        is_named = names_rating(node.attributes.get("class") or tree.places[at].names)
        if not is_named and _TELLING.isdisjoint(node.attributes):
            continue
        if at not in tree.card and (at not in tree.unseen or node.tag == "meta"):
            rating = drawn_rating(node.attributes, nodes[node.parent].attributes.get("class", ""))
            if rating:
                drawn[at] = rating
    if not drawn:
        return []
    # Stars that each have a label or a number are a form to vote with, or say nothing one by one.
    is_one = len({nodes[at].parent for at in drawn}) == len(drawn) <= _MOST_RATING_COPIES
    if is_one and len(set(map(first_amount, drawn.values()))) == 1:
        return [(min(drawn), Piece("@rating", drawn[min(drawn)], "rating"))]
    return []


def _names(tree: CardTree, marked: list[int]) -> Iterator[tuple[int, Piece]]:
    """What images and links are called, for a card that has no words."""
    for at in marked:
        node = tree.doc.nodes[at]
        name = next(filter(None, map(node.attributes.get, ("alt", "title", "aria-label"))), "")
        if node.tag in ("img", "a") and name.strip() and at not in tree.unseen:
            link = link_of(tree, tree.anchors.get(at))
            yield at, Piece(f"{tree.places[at].slot}@alt", collapse(name), link=link, wording=True)


def link_of(tree: CardTree, at: int | None) -> str | None:
    """The address that an element leads to, also by a script that plainly names it."""
    if at is None:
        return None
    attributes = tree.doc.nodes[at].attributes
    href = (attributes.get("href") or attributes.get("data-href") or "").strip()
    if href in ("", "#", "#!") or href[:11].lower().startswith(_NO_PAGES):
        scripted = _GOES_TO.search(attributes.get("onclick", ""))
        return _address(tree.doc, scripted[2]) if scripted and not scripted[2].startswith(_NO_PAGES) else None
    return _address(tree.doc, href)


@cached_per_page
def _address(doc: TextIndex, reference: str) -> str:
    url = resolve(doc.base, reference)
    return without_session(url, _session_names(doc) if "=" in url and suspected_ids([url]) else ())


@cached_per_page
def _session_names(doc: TextIndex) -> set[str]:
    links = (doc.nodes[at] for tag in ("a", "area") for at in doc.by_tag.get(tag, ()))
    return session_names(link.attributes.get("href", "") for link in links)
