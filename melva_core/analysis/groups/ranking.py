"""How likely a list is to be what its page is there to show: a logistic model over a few signs."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from itertools import pairwise
from math import exp, log1p
from operator import mul
from pathlib import Path
from typing import NamedTuple

from melva_core.analysis.groups.listings import CardList
from melva_core.analysis.groups.surroundings import Surroundings, is_dated, is_priced
from melva_core.analysis.regions import Region, announced

WEIGHTS_FILE = Path(__file__).with_name("ranking.json")


class Signs(NamedTuple):
    """Each is about 0 to 1. Those up to `pager` speak for a main list, and the others against."""

    cards: float
    share_of_text: float
    share_of_weight: float  # Among the page's lists and data tables.
    fields: float
    regularity: float
    linked: float
    priced: float
    dated: float
    declared_listing: float
    counted: float  # A line such as "1-20 of 113" stands beside it.
    pager: float
    few: float  # There are two or three cards, on a page with much else.
    bare: float  # The cards have no link, price or date, nor several short fields: labels with their values.
    essay: float  # They are running text with no price or date: the sections of an article.
    spanning: float  # They are uneven runs of siblings.
    tabular: float  # They are rows of a table, or hold a table with labels.
    links_per_text: float
    comments: float  # They are named so, and follow much text.
    at_the_side: float
    related: float
    subheaded: float
    text_before: float
    prose_around: float
    own_price: float
    declared_item: float
    declared_article: float  # By Open Graph, which some sites say of every page.
    misplaced_title: float  # The page's title is in or after the list.


def read_signs(around: Surroundings, listing: CardList) -> Signs:
    outline, candidate, cards = around.outline, listing.candidate, listing.candidate.cards
    doc, count = outline.doc, len(outline.doc.text_nodes)
    start, end = outline.extent(cards[0])[0], outline.extent(cards[-1])[1]
    held = sum(outline.size(*outline.extent(card)) for card in cards)
    texts = [outline.visible(*outline.extent(card), 24) for card in candidate.sample[:: 1 + (len(cards) > 8)]]
    # An amount and its currency are often set apart by their markup.
    priced = _share_with(is_priced, [[*each, *map(" ".join, pairwise(each))] for each in texts])
    dated = _share_with(is_dated, texts)
    lead, heading = around.lead(cards), around.subheading(cards[0][0])
    named = announced(classes="" if heading is None else doc.text_of(heading)[:80]).region
    prose = sum(around.prose(*outline.extent(card)) for card in cards)
    has_fields = candidate.texts > 2 and candidate.regularity > 0.85 and candidate.size < 60 * candidate.texts
    # Among labels with their values, one may well be a price, a date or a link.
    usual = max(candidate.linked, priced, dated, has_fields)
    text_before = log1p(around.plain(*lead) / 50) / 4
    return Signs(
        cards=log1p(min(len(cards), 30)) / 3,
        share_of_text=held / (held + around.plain(0, start) + around.plain(end, count) + 1),
        share_of_weight=listing.share,
        fields=log1p(min(candidate.shape.bit_count(), 20)) / 3,
        regularity=candidate.regularity,
        linked=candidate.linked,
        priced=priced,
        dated=dated,
        declared_listing=around.declares_listing,
        counted=around.is_counted(cards),
        pager=around.has_pager(cards),
        few=(len(cards) < 4) * log1p((outline.texts(0, count) - outline.texts(start, end)) / 20) / 2,
        bare=1 - (usual if usual > 0.5 or candidate.texts > 2 else 0),
        essay=prose / (held or 1) * (1 - max(priced, dated)),
        spanning=len(cards[-1]) > 1 and candidate.regularity < 0.9,
        tabular=doc.nodes[cards[-1][0]].tag == "tr" or bool(candidate.shape & outline.shape_named(["tr>th"])),
        links_per_text=max(candidate.links_per_text - 0.6, 0) / 0.4,
        comments=(Region.COMMENTS in (candidate.region, named)) * text_before,
        at_the_side=candidate.region in (Region.SIDE, Region.MENU),
        related=Region.RELATED in (candidate.region, named),
        subheaded=heading is not None and lead[0] > 0 and around.plain(lead[0], doc.nodes[heading].start) > 0,
        text_before=text_before,
        prose_around=log1p((around.prose(0, count) - prose) / 500) / 3,
        own_price=around.has_own_price(cards),
        declared_item=around.declares_item,
        declared_article=around.open_graph_type == "article",
        misplaced_title=outline.title is not None and doc.nodes[outline.title].start >= start,
    )


def _share_with(test: Callable[[str], bool], texts: Sequence[Sequence[str]]) -> float:
    return sum(any(map(test, each)) for each in texts) / len(texts)


class Ranking(NamedTuple):
    weights: tuple[float, ...]  # In the order of `Signs`.
    bias: float

    def probability(self, signs: Signs) -> float:
        return 1 / (1 + exp(-self.bias - sum(map(mul, self.weights, signs))))


@cache
def shipped_ranking() -> Ranking:
    data = json.loads(WEIGHTS_FILE.read_bytes())
    return Ranking(tuple(data["weights"][name] for name in Signs._fields), data["bias"])


@cache
def ranking_version() -> str:
    return sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:12]
