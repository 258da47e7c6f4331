"""A page's lists with their cards settled, before one is chosen as the main list."""

from typing import NamedTuple

from melva_core.extract.lists.candidates import Candidate, describe, find_candidates
from melva_core.extract.lists.header_row import is_data_table, split_header
from melva_core.extract.lists.members import settled_cards
from melva_core.extract.lists.outline import Card, Outline
from melva_core.extract.lists.regions import Region

_MOST = 5


class Listing(NamedTuple):
    candidate: Candidate
    header: Card


def find_listings(outline: Outline) -> list[Listing]:
    """The weightiest first. They do not overlap, and none is a menu or a data table."""
    found: list[Listing] = []
    taken = bytearray(len(outline.doc.text_nodes))
    for candidate in find_candidates(outline):
        if len(found) == _MOST or (found and candidate.weight < found[0].candidate.weight / 20):
            break
        if any(taken.find(1, *outline.extent(card)) >= 0 for card in candidate.cards):
            continue
        header, cards = split_header(outline, candidate.cards)
        if header and len(cards) > 1:
            candidate = describe(outline, cards)
        if not _is_menu(candidate) and not is_data_table(outline, candidate, header):
            cards = settled_cards(outline, candidate)
            cards = [card for card in cards if card != header and taken.find(1, *outline.extent(card)) < 0]
            found.append(Listing(candidate if cards == candidate.cards else describe(outline, cards), header))
        elif _is_menu(candidate):
            continue
        for card in (*cards, *([header] if header else [])):
            start, end = outline.extent(card)
            taken[start:end] = b"\1" * (end - start)
    return found


def _is_menu(candidate: Candidate) -> bool:
    """Also a tag cloud, or plain paragraphs."""
    if candidate.region is Region.MENU or (candidate.texts < 2 and candidate.linked < 0.5):
        return True
    is_all_links = candidate.texts < 2 or candidate.links_per_text > 0.9
    return is_all_links and candidate.size < 20 * candidate.texts and not candidate.has_image
