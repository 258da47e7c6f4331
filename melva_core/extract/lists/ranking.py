"""How likely a list is to be what its page is there to show: a logistic model over a few signs."""

import json
from functools import cache
from math import exp, log1p
from operator import mul
from pathlib import Path
from typing import NamedTuple

from melva_core.extract.lists.candidates import Candidate
from melva_core.extract.lists.regions import Region, region_named
from melva_core.extract.lists.surroundings import Surroundings, is_dated, is_price

WEIGHTS_FILE = Path(__file__).with_name("ranking.json")


class Signs(NamedTuple):
    """Each is about 0 to 1. Those up to `pager` speak for a main list, and the others against."""

    cards: float
    share_of_text: float
    share_of_weight: float  # Among the page's lists.
    fields: float
    regularity: float
    linked: float
    priced: float
    dated: float
    pager: float
    lone_texts: float
    bare: float  # The cards have no link, price or date: sections of a text, or labels with their values.
    links_per_text: float
    in_comments: float
    at_the_side: float
    related: float
    subheaded: float
    text_before: float
    prose_before: float
    prose_around: float
    own_price: float
    declared_item: float
    misplaced_title: float  # The page's title is in or after the list.


def read_signs(around: Surroundings, candidate: Candidate, all_weight: float) -> Signs:
    outline, cards = around.outline, candidate.cards
    doc, count = outline.doc, len(outline.doc.text_nodes)
    start, end = outline.extent(cards[0])[0], outline.extent(cards[-1])[1]
    held = sum(outline.size(*outline.extent(card)) for card in cards)
    priced, dated = share_priced(around, candidate), _share_dated(around, candidate)
    lead, heading = around.lead(cards), around.subheading(cards[0][0])
    named = Region.CONTENT if heading is None else region_named(doc.text(*outline.extent((heading,)))[:80])
    prose = around.prose(0, count) - sum(around.prose(*outline.extent(card)) for card in cards)
    return Signs(
        cards=log1p(min(len(cards), 30)) / 3,
        share_of_text=held / (held + around.plain(0, start) + around.plain(end, count) + 1),
        share_of_weight=candidate.weight / all_weight if all_weight else 1.0,
        fields=log1p(min(candidate.shape.bit_count(), 20)) / 3,
        regularity=candidate.regularity,
        linked=candidate.linked,
        priced=priced,
        dated=dated,
        pager=around.has_pager(cards),
        lone_texts=candidate.texts < 2,
        bare=1 - max(candidate.linked, priced, dated),
        links_per_text=candidate.links_per_text > 0.8,
        in_comments=Region.COMMENTS in (candidate.region, named),
        at_the_side=candidate.region in (Region.SIDE, Region.MENU),
        related=Region.RELATED in (candidate.region, named),
        subheaded=heading is not None and lead[0] > 0 and around.plain(lead[0], doc.nodes[heading].start) > 0,
        text_before=log1p(around.plain(*lead) / 50) / 4,
        prose_before=log1p(around.prose(*lead) / 200) / 3,
        prose_around=log1p(prose / 500) / 3,
        own_price=around.has_own_price(cards),
        declared_item=around.declares_item,
        misplaced_title=outline.title is not None and doc.nodes[outline.title].start >= start,
    )


def share_priced(around: Surroundings, candidate: Candidate) -> float:
    outline, sample = around.outline, candidate.sample[::2] if len(candidate.sample) > 8 else candidate.sample
    return sum(any(map(is_price, outline.visible(*outline.extent(card), 24))) for card in sample) / len(
        sample
    )


def _share_dated(around: Surroundings, candidate: Candidate) -> float:
    outline, sample = around.outline, candidate.sample[::2] if len(candidate.sample) > 8 else candidate.sample
    return sum(any(map(is_dated, outline.visible(*outline.extent(card), 24))) for card in sample) / len(
        sample
    )


class Ranking(NamedTuple):
    weights: tuple[float, ...]  # In the order of `Signs`.
    bias: float

    def probability(self, signs: Signs) -> float:
        return 1 / (1 + exp(-self.bias - sum(map(mul, self.weights, signs))))


@cache
def shipped_ranking() -> Ranking:
    data = json.loads(WEIGHTS_FILE.read_bytes())
    return Ranking(tuple(data["weights"][name] for name in Signs._fields), data["bias"])
