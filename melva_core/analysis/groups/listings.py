"""A page's lists with their cards settled, before one is chosen as the main list."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from melva_core.analysis.groups.candidates import SHORT_LINK, Candidate, describe, find_candidates
from melva_core.analysis.groups.claims import Claims
from melva_core.analysis.groups.header_row import is_data_table, split_header
from melva_core.analysis.groups.members import settled_cards
from melva_core.analysis.groups.outline import Card, Outline
from melva_core.analysis.regions import Region
from melva_core.values.price_roles import names_price
from melva_core.values.prices import is_price_part, mentions_money
from melva_core.values.words import words

_MOST = 5
_LEAST = 0.05  # Of the first list's weight.
_FINER, _FINER_LINKED, _FINER_REGULAR = 1.3, 0.7, 0.8
_MOST_PRICE_TEXTS = 6
_PARAGRAPH = 200  # Characters.


class CardList(NamedTuple):
    candidate: Candidate
    header: Card
    share: float  # Of the weight of the page's lists and data tables.
    rank: int = 0  # By weight.
    inner: float = 0.0  # The share of its text that a list within its cards holds.
    outer: float = 0.0  # The same, for that list.


def find_listings(outline: Outline) -> list[CardList]:
    """The weightiest first. None is a menu, a price, the cells of rows, a data table or prose.

    They do not overlap, but where cards may be only the groups of another list, that follows them.
    """
    found: list[CardList] = []
    candidates = [
        each
        for each in find_candidates(outline, _LEAST / 2)
        if not (_is_menu(each) or _are_amounts(outline, each) or _are_cells(outline, each))
    ]
    claims, all_weight, rank = Claims(outline), 0.0, 0
    for candidate in candidates:
        if rank == _MOST or (found and candidate.weight < _LEAST * found[0].candidate.weight):
            break
        if not all(map(claims.is_free, candidate.cards)):
            continue
        listing, is_list = _settled(outline, candidate, claims)
        if is_list:
            found += _with_inner(outline, listing._replace(rank=rank), candidates, claims)
            rank += 1
        all_weight += listing.candidate.weight
        claims.take_all(listing.candidate.cards)
        if listing.header:
            claims.take(listing.header)
    return [each._replace(share=each.share / (all_weight or 1)) for each in found]


def _settled(outline: Outline, candidate: Candidate, claims: Claims) -> tuple[CardList, bool]:
    """The run without its header row and with its odd cards, and whether it is no data table or prose."""
    header, cards = split_header(outline, candidate.cards)
    if header and len(cards) > 1:
        candidate = describe(outline, cards)
    if is_list := not (is_data_table(outline, candidate, header) or _are_paragraphs(outline, candidate)):
        cards = [
            card for card in settled_cards(outline, candidate) if card != header and claims.is_free(card)
        ]
        candidate = candidate if cards == candidate.cards else describe(outline, cards)
    return CardList(candidate, header, candidate.weight), is_list


def _with_inner(
    outline: Outline, listing: CardList, candidates: Sequence[Candidate], claims: Claims
) -> list[CardList]:
    """The list, and the weightiest run of more cards, each with a link of its own, that fills most of it.

    Where its cards have no links of their own they may be a page's sections, and any run in them will do.
    """
    cards, own = listing.candidate.cards, Claims(outline)
    own.take_all(cards)
    size = sum(outline.size(*outline.extent(card)) for card in cards) or 1
    least = 0.5 if listing.candidate.linked >= _FINER_LINKED else 0
    for each in candidates:
        if len(each.cards) < _FINER * len(cards) or each.linked < _FINER_LINKED:
            continue
        if each.regularity < min(listing.candidate.regularity, _FINER_REGULAR):
            continue  # They are the fields of the cards, which differ as records would not.
        share = (
            sum(outline.size(*outline.extent(card)) for card in each.cards if not own.is_free(card)) / size
        )
        if share > least and all(map(claims.is_free, each.cards)):
            inner, is_list = _settled(outline, each, claims)
            if is_list:
                share = min(share, 1)
                return [
                    listing._replace(inner=share),
                    inner._replace(share=listing.share, rank=listing.rank, outer=share),
                ]
    return [listing]


def _are_cells(outline: Outline, candidate: Candidate) -> bool:
    """Whether a card's place in its parent tells its classes and parts, as in rows and not in a grid."""
    names, shapes = defaultdict(set), defaultdict(set)
    for card in (cards := candidate.cards[:60]):
        place = outline.doc.nodes[card[0]].place
        names[place].add(outline.classes[card[0]])
        shapes[place].add(outline.shape_of(card))
    if 3 * len(names) > len(cards) or any(len(each) > 1 for each in names.values()):
        return False
    return any(names[a] != names[b] and shapes[a].isdisjoint(shapes[b]) for a, b in pairwise(names))


def _is_menu(candidate: Candidate) -> bool:
    """Also a tag cloud, or plain paragraphs."""
    if candidate.region is Region.MENU and (candidate.texts < 4 or candidate.links_per_text > 0.8):
        return True
    if candidate.texts < 2 and candidate.linked < 0.5:
        return True
    is_all_links = candidate.texts < 2 or candidate.links_per_text > 0.9
    return is_all_links and candidate.size < SHORT_LINK * candidate.texts and not candidate.has_image


def _are_amounts(outline: Outline, candidate: Candidate) -> bool:
    """Whether the cards name nothing but prices, as the ends of a range and the parts of a sale do."""
    if candidate.linked or candidate.has_image or candidate.texts > _MOST_PRICE_TEXTS:
        return False
    texts = [text for card in candidate.sample for text in outline.visible(*outline.extent(card), 12)]
    is_bare = all(is_price_part(text) or names_price(words(text)[-1:]) for text in texts)
    return is_bare and any(map(mentions_money, texts))


def _are_paragraphs(outline: Outline, candidate: Candidate) -> bool:
    """Whether most cards are one long line that begins and ends in its own words, whatever links it has."""

    def is_paragraph(card: Card) -> bool:
        texts = outline.doc.text_nodes[slice(*outline.extent(card))]
        is_one_line = not any(text.starts_line for text in texts[1:])
        return bool(texts) and is_one_line and texts[0].node == texts[-1].node

    if candidate.size < _PARAGRAPH or candidate.has_image or candidate.links_per_text > 0.9:
        return False
    return 2 * sum(map(is_paragraph, candidate.sample)) > len(candidate.sample)
