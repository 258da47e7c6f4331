"""The pieces of a card that stand in attributes: its links, its images, and a rating that is drawn."""

from collections.abc import Sequence

from melva_core.document.text import collapse
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import resolve, suspected_ids, without_session
from melva_core.extract.images import image_reference, is_icon_sized
from melva_core.extract.lists.card_tree import CardTree
from melva_core.extract.lists.pieces import Found, Piece
from melva_core.extract.prices import amount_of
from melva_core.extract.ratings import drawn_rating

_NO_PAGES = ("javascript:", "data:", "about:")
_TELLING = frozenset({"aria-label", "title", "alt", "style", "content", "data-bg"})


def attribute_pieces(tree: CardTree, texts: Sequence[Found]) -> list[Found]:
    doc, found = tree.doc, list[Found]()
    has_name = any(each.piece.kind == "text" and not each.piece.wording for each in texts)
    ratings: list[Found] = []
    links: set[tuple[str, str]] = set()
    image_slots: set[str] = set()
    for at, place in tree.places.items():
        node = doc.nodes[at]
        attributes, is_starred = node.attributes, "rat" in (names := place.names.lower()) or "star" in names
        if (
            (
                node.tag not in ("a", "img")
                and _TELLING.isdisjoint(attributes)
                and not is_starred
                and at not in tree.card
            )
            or at < tree.card[0]
            or (at in tree.unseen and node.tag not in ("img", "meta"))
        ):
            continue
        position = f"{doc.nodes[node.parent].nth}.{node.nth}" if at not in tree.card else ""
        if (
            (node.tag == "a" or at in tree.card)
            and (link := link_of(tree, at))
            and (place.slot, link) not in links
        ):
            links.add((place.slot, link))
            piece = Piece(f"{place.slot}@href", link, "link", position, wording=place.control)
            found.append(Found(piece, at, node.start))
        if is_starred or not _TELLING.isdisjoint(attributes):
            outer = doc.nodes[node.parent].attributes.get("class", "")
            if at not in tree.card and (rating := drawn_rating(attributes, outer)):
                ratings.append(Found(Piece("@rating", rating, "rating"), at, node.start))
                continue
        is_image = node.tag == "img" or "url(" in attributes.get("style", "") or "data-bg" in attributes
        if is_image and not is_icon_sized(attributes) and (reference := image_reference(doc, at)):
            slot = f"{place.slot}@src" + "+" * (place.slot in image_slots)  # The rest of a gallery.
            image_slots.add(place.slot)
            found.append(
                Found(
                    Piece(
                        slot,
                        _address(doc, reference),
                        "image",
                        position,
                        link=link_of(tree, tree.anchors.get(at)),
                    ),
                    at,
                    node.start,
                )
            )
        if not has_name and node.tag in ("img", "a"):
            if name := collapse(
                attributes.get("alt") or attributes.get("title") or attributes.get("aria-label", "")
            ):
                piece = Piece(
                    f"{place.slot}@alt", name, link=link_of(tree, tree.anchors.get(at)), wording=True
                )
                found.append(Found(piece, at, node.start))
    # Stars that each have a label or a number are a form to vote with, or say nothing one by one.
    is_stated = any(
        each.piece.kind == "rating" and any(map(str.isdecimal, each.piece.text)) for each in texts
    )
    is_one = len({doc.nodes[each.owner].parent for each in ratings}) == len(ratings) <= 3
    is_one = is_one and len({amount_of(each.piece.text) for each in ratings}) == 1
    return found + (ratings[:1] if is_one and not is_stated else [])


def link_of(tree: CardTree, at: int | None) -> str | None:
    """The address that an element leads to, unless it only runs a script."""
    if at is None:
        return None
    attributes = tree.doc.nodes[at].attributes
    href = (attributes.get("href") or attributes.get("data-href") or "").strip()
    if href in ("", "#", "#!") or href[:11].lower().startswith(_NO_PAGES):
        return None
    return _address(tree.doc, href)


@cached_per_page
def _address(doc: TextIndex, reference: str) -> str:
    url = resolve(doc.base, reference)
    return without_session(url, _session_names(doc) if "=" in url and suspected_ids([url]) else ())


@cached_per_page
def _session_names(doc: TextIndex) -> set[str]:
    links = (doc.nodes[at] for tag in ("a", "area") for at in doc.by_tag.get(tag, ()))
    suspects = suspected_ids(link.attributes.get("href", "") for link in links)
    return {name for name, values in suspects.items() if len(values) == 1}
