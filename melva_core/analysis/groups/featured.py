"""Cards that stand among the others with another class and wrapping, as paid and featured ones do."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from melva_core.analysis.groups.candidates import links_of
from melva_core.analysis.groups.link_places import place_of_link
from melva_core.analysis.groups.outline import HEADINGS, Card, Outline
from melva_core.analysis.regions import Region
from melva_core.document.urls import resolve
from melva_core.values.lexicon import listed
from melva_core.values.prices import mentions_money
from melva_core.values.words import words

_ADVERTS = frozenset(listed("card.advert"))
_SAMPLE = 8
_LARGEST = 4  # Times the elements of a usual card, and a few more.
_NEARLY_ALL = 0.75


def is_advert(outline: Outline, card: Card) -> bool:
    """Whether a class of the card calls it so, or one of its first texts says just that."""
    texts = (text.casefold().strip(" -–—:[]()") for text in outline.visible(*outline.extent(card), 3))
    return not _ADVERTS.isdisjoint((*words(" ".join(outline.classes[card[0]])), *texts))


def with_featured(outline: Outline, cards: Sequence[Card]) -> list[Card]:
    """The cards, with those of their siblings that have the same fields."""
    nodes, heads = outline.doc.nodes, {card[0] for card in cards}
    if any(len(card) > 1 for card in cards):
        return list(cards)
    largest = _LARGEST * (max(outline.last[at] - at for at in heads) + 2)
    holders = {
        outer for parent in {nodes[at].parent for at in heads} for outer in outline.doc.ancestors(parent)
    }
    others = [
        at
        for parent in {nodes[at].parent for at in heads}
        for at in outline.children(parent)
        if at not in heads
        and at not in holders
        and outline.last[at] - at <= largest
        and outline.texts(nodes[at].start, nodes[at].end) > 1
    ]
    if not others:
        return list(cards)
    usual = _Usual(outline, [at for (at,) in cards[:: len(cards) // _SAMPLE + 1]])
    return sorted([*cards, *((at,) for at in others if usual.fits(at))])


class _Usual:
    """What nearly all of some cards hold, wherever in the card it stands."""

    def __init__(self, outline: Outline, sample: Sequence[int]) -> None:
        self._outline = outline
        least = _NEARLY_ALL * len(sample)
        markup = Counter(chain.from_iterable(map(self._markup, sample)))
        values = [self._values(at) for at in sample]
        self._markup_held = {part for part, count in markup.items() if count >= least}
        self._most = {  # How often a card has each kind of value at most.
            kind: max(each[kind] for each in values)
            for kind, count in Counter(chain.from_iterable(values)).items()
            if count >= least
        }
        self._texts = min(outline.texts(*outline.extent((at,))) for at in sample)
        self._region = max(outline.regions[at] for at in sample)

    def fits(self, at: int) -> bool:
        """Whether it has the cards' kinds of value, and their markup or else a price and a link as theirs."""
        outline, values = self._outline, self._values(at)
        if 2 * outline.texts(*outline.extent((at,))) <= self._texts:
            return False
        places = [kind for kind in self._most if "/" in kind]
        # One with more links than a card has is a strip of other records.
        if not all(values[kind] for kind in self._most) or any(values[p] > self._most[p] for p in places):
            return False
        has_folder = any(not place.endswith("/") for place in places)
        is_apart = outline.regions[at] > self._region
        # A card may be named as `recommended` or `popular`, but not stand aside or be named as an advert.
        if is_apart and not (outline.regions[at] is Region.RELATED and outline.doc.nodes[at].tag != "aside"):
            return False
        own, usual = self._markup(at), self._markup_held
        held = own & usual
        # Either may be the fuller, as a page may have more featured cards than plain ones.
        if len(held) >= _NEARLY_ALL * min(len(own), len(usual)) and 2 * len(held) > len(usual):
            signs = sum("." in part for part in held) + has_folder + ("price" in self._most)
            if signs > 1 or (has_folder and len(held) > 2):
                return True
        return has_folder and "price" in self._most and not (is_apart or is_advert(outline, (at,)))

    def _markup(self, at: int) -> set[str]:
        """The tag and first class of each element that holds a text itself, or is an image."""
        outline, doc = self._outline, self._outline.doc
        texts = range(doc.nodes[at].start, doc.nodes[at].end)
        owners = {doc.text_nodes[n].node for n in texts if outline.lengths[n]}
        owners |= {doc.nodes[each].parent for each in owners if doc.nodes[each].tag == "a"}
        owners |= {each for each in range(at, outline.last[at] + 1) if doc.nodes[each].tag == "img"}
        return {
            ".".join(
                ("h" if doc.nodes[each].tag in HEADINGS else doc.nodes[each].tag, *outline.classes[each][:1])
            )
            for each in owners
            if each > at
        }

    def _values(self, at: int) -> Counter[str]:
        """Whether it has a price, and how many pages it links to in each place. Subpages do not count."""
        outline = self._outline
        links = {resolve(outline.doc.base, href).partition("#")[0] for href in links_of(outline, (at,))}
        pages = (
            link
            for link in links
            if not any(link.startswith(f"{each.rstrip('/')}/") for each in links - {link})
        )
        found = Counter(map(place_of_link, pages))
        if any(map(mentions_money, outline.visible(*outline.extent((at,)), 40))):
            found["price"] = 1
        return found
