"""The features by which a list is judged to be what its page is there to show."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import log1p
from statistics import fmean, pstdev
from typing import NamedTuple

from melva_core.analysis.anchors import has_colon
from melva_core.analysis.class_names import names_of
from melva_core.analysis.groups.candidates import links_of
from melva_core.analysis.groups.link_places import place_of_link
from melva_core.analysis.groups.listings import CardList
from melva_core.analysis.groups.outline import HEADINGS, Card, Outline, elements_of
from melva_core.analysis.groups.surroundings import Surroundings, is_dated, is_priced
from melva_core.analysis.regions import Region, announced
from melva_core.analysis.stated_features import stated_features
from melva_core.analysis.title import stated_titles
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import resolve
from melva_core.scoring.scorer import Features, word_features
from melva_core.values.words import words

_SMALL_PAGE = 3000  # Characters.
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|zip)\b", re.I)
STRIP = 8  # The most cards of a strip of related items.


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


def list_features(around: Surroundings, listing: CardList, signs: Signs) -> Features:
    outline = around.outline
    measures = signs._asdict() | _looks(around, listing)
    # On a page with little else, a sign that is weak among much clutter may decide. So each counts again.
    if (small := 1 - outline.size(0, len(outline.doc.text_nodes)) / _SMALL_PAGE) > 0:
        measures |= {f"small_{name}": small * value for name, value in measures.items()}
    return measures | _of_page(outline.doc) | _words(around, listing)


@cached_per_page
def _of_page(doc: TextIndex) -> dict[str, float]:
    def values(name: str, *tags: str) -> list[str]:
        return [doc.nodes[at].attributes.get(name, "") for tag in tags for at in doc.by_tag.get(tag, ())]

    title = words(" ".join(stated_titles(doc)[-1:]))
    return {
        "title_counts": any(len(word) < 3 and word.isdecimal() for word in title[:3]),
        "next_link": any("next" in each for each in values("rel", "link", "a")),
        **stated_features(doc, (datum.path.partition(".")[0] for datum in doc.data)),
        **word_features("body", filter(str.isalpha, words(" ".join(values("class", "html", "body")))[:60])),
        **word_features("title", filter(str.isalpha, title[:16])),
    }


def _looks(around: Surroundings, listing: CardList) -> dict[str, float]:
    outline, candidate, doc = around.outline, listing.candidate, around.outline.doc
    sample, first, count = (
        candidate.sample[:: 1 + (len(candidate.sample) > 8)],
        candidate.cards[0][0],
        len(doc.text_nodes),
    )
    sizes = [outline.size(*outline.extent(card)) for card in candidate.sample]
    headings = [
        at
        for card in sample
        for at in [at for at in elements_of(doc, card)[:80] if doc.nodes[at].tag in HEADINGS][:1]
        if doc.nodes[at].start < doc.nodes[at].end
    ]
    places = Counter(
        place
        for card in sample
        for place in {place_of_link(resolve(doc.base, href)) for href in links_of(outline, card)}
    )
    host = place_of_link(doc.url).partition("/")[0]
    siblings = (doc.nodes[at] for at in outline.children(doc.nodes[first].parent)[:200])
    shared = doc.around(first, min(doc.nodes[outline.title or 0].start, count - 1))
    return {
        "size": log1p(candidate.size) / 7,
        "texts": log1p(candidate.texts) / 4,
        "uneven": min(pstdev(sizes) / (fmean(sizes) or 1), 2),
        "terms": fmean(_opens_with_term(outline, card) for card in sample) * (candidate.texts < 4),
        "strip_below_price": len(candidate.cards) <= STRIP and around.has_own_price(candidate.cards),
        "to_files": fmean(any(map(_FILE.search, links_of(outline, card))) for card in sample),
        "pictured": candidate.has_image,
        "headed": len(headings) / len(sample),
        "linked_heading": sum(outline.clickable[doc.text_nodes[doc.nodes[at].start].node] for at in headings)
        / len(sample),
        "numbered": sum(doc.text_of(at).lstrip("#")[:1].isdecimal() for at in headings) / len(sample),
        "within_site": max((n for place, n in places.items() if place.startswith(host)), default=0)
        / len(sample),
        "off_site": max((n for place, n in places.items() if not place.startswith(host)), default=0)
        / len(sample),
        "among_prose": min(
            sum(each.tag == "p" and around.prose(each.start, each.end) > 0 for each in siblings), 5
        )
        / 5,
        "in_article": "article" in doc.tags(doc.nodes[first].parent),
        "in_main": "main" in doc.tags(first),
        "with_title": outline.title is not None
        and outline.texts(*outline.extent((shared,))) < 0.8 * outline.texts(0, count),
        "untitled": outline.title is None,
        "place": outline.size(0, doc.nodes[first].start) / (outline.size(0, count) or 1),
        "page_size": log1p(outline.size(0, count) / 500) / 4,
        "in_menu": candidate.region is Region.MENU,
        "in_comments": candidate.region is Region.COMMENTS,
        "rank": listing.rank / 4,
        "holds_list": listing.inner,
        "in_list": listing.outer,
    }


def _opens_with_term(outline: Outline, card: Card) -> bool:
    at = min(outline.first_text(outline.extent(card)[0]), len(outline.doc.text_nodes) - 1)
    return outline.doc.holder(at).tag in ("dt", "th") or has_colon(outline.doc, at)


def _words(around: Surroundings, listing: CardList) -> dict[str, float]:
    """Of the names on and in the cards, of their heading, and of the texts that most of them have."""
    outline, candidate, doc = around.outline, listing.candidate, around.outline.doc
    card, heading = candidate.sample[len(candidate.sample) // 2], around.subheading(candidate.cards[0][0])
    inner = [word for at in elements_of(doc, card)[1:60] for word in words(" ".join(outline.classes[at][:1]))]
    texts = Counter(
        text for each in candidate.sample[:4] for text in set(outline.visible(*outline.extent(each), 30))
    )
    fixed = [word for text, count in texts.items() if count > 2 and len(text) < 20 for word in words(text)]
    return {
        "fixed_texts": log1p(len(fixed)) / 2,
        **word_features("tag", [doc.nodes[card[0]].tag]),
        **word_features("card", filter(str.isalpha, names_of(doc.nodes[card[0]])[:12])),
        **word_features("within", inner),
        **word_features("heading", () if heading is None else words(doc.text_of(heading))[:6]),
        **word_features("fixed", filter(str.isalpha, fixed)),
    }
