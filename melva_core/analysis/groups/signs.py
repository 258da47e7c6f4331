"""The features by which a list is judged to be what its page is there to show."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import starmap
from math import log1p
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlsplit

from melva_core.analysis.anchors import has_colon
from melva_core.analysis.class_names import names_of
from melva_core.analysis.groups.candidates import links_of
from melva_core.analysis.groups.listings import CardList
from melva_core.analysis.groups.outline import Card, Outline, elements_of
from melva_core.analysis.groups.setting import setting_features, title_stems
from melva_core.analysis.groups.surroundings import PROSE, Surroundings
from melva_core.analysis.regions import Region, announced
from melva_core.analysis.stated_features import stated_features
from melva_core.document.text_index import TextIndex, TextNode, cached_per_page
from melva_core.scoring.scorer import Features, word_features
from melva_core.values.date_mentions import hints_at_time
from melva_core.values.prices import mentions_money
from melva_core.values.words import words

_SMALL_PAGE = 3000  # Characters.
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|zip)\b", re.I)
_NUMBER = re.compile(r"\d{4}")
_DIGIT = re.compile(r"\d")
_THING = re.compile(r"\w+(?<!Page)(?<!List)(?<!Site)(?<!ForumPosting)\.(?:name|headline|title)")
STRIP = 8  # The most cards of a strip of related items.


class Signs(NamedTuple):
    """The features that rules ask for too."""

    priced: float  # The share of the cards with a price.
    dated: float
    bare: float  # The cards have no link, price or date, nor several short fields: labels with their values.
    essay: float  # They are running text with no price or date: the sections of an article.
    pager: bool
    related: bool
    comments: float  # They are named so, and follow much text.
    subheaded: bool  # It has a heading of its own, with some text between that and the page's title.
    own_price: bool  # The page's subject has one.
    declared_item: bool


def read_signs(around: Surroundings, listing: CardList) -> Signs:
    outline, candidate, cards = around.outline, listing.candidate, listing.candidate.cards
    lines = [_figures(outline, card) for card in candidate.sample[:: 1 + (len(cards) > 8)]]
    priced, dated = (fmean(list(map(test, lines))) for test in (mentions_money, hints_at_time))
    has_fields = candidate.texts > 2 and candidate.regularity > 0.85 and candidate.size < 60 * candidate.texts
    # Among labels with their values, one may well be a price, a date or a link.
    usual = max(candidate.linked, priced, dated, has_fields)
    held, prose = _bulk(around, cards)
    doc, lead, heading = outline.doc, around.lead(cards), around.subheading(cards[0][0])
    named = announced(classes="" if heading is None else doc.text_of(heading)[:80]).region
    return Signs(
        priced=priced,
        dated=dated,
        bare=1 - (usual if usual > 0.5 or candidate.texts > 2 else 0),
        essay=prose / (held or 1) * (1 - max(priced, dated)),
        pager=around.has_pager(cards),
        related=Region.RELATED in (candidate.region, named),
        comments=(Region.COMMENTS in (candidate.region, named)) * log1p(around.plain(*lead) / 50) / 4,
        subheaded=heading is not None and lead[0] > 0 and around.plain(lead[0], doc.nodes[heading].start) > 0,
        own_price=around.has_own_price(cards),
        declared_item=around.declares_item,
    )


def _figures(outline: Outline, card: Card) -> str:
    """A card's short texts with a digit, and the tiny ones: markup may part an amount from its currency."""
    texts = outline.visible(*outline.extent(card), 24)
    return " ".join([text for text in texts if len(text) < 5 or (len(text) < PROSE and _DIGIT.search(text))])


def _bulk(around: Surroundings, cards: Sequence[Card]) -> tuple[int, int]:
    """The characters of the cards, and those that are running text."""
    extents = list(map(around.outline.extent, cards))
    return sum(starmap(around.outline.size, extents)), sum(starmap(around.prose, extents))


def list_features(around: Surroundings, listing: CardList, signs: Signs) -> Features:
    outline = around.outline
    measures = signs._asdict() | _of_cards(outline, listing) | _of_place(around, listing, signs)
    # On a page with little else, a sign that is weak among much clutter may decide. So each counts again.
    if (small := 1 - outline.size(0, len(outline.doc.text_nodes)) / _SMALL_PAGE) > 0:
        measures |= {f"small_{name}": small * value for name, value in measures.items()}
    measures |= setting_features(around, listing.candidate, _bulk(around, listing.candidate.cards)[0])
    measures["announced"] = measures["announced"] or measures["counted"]
    measures["many_priced"] = signs.priced * measures["cards"] * (not signs.own_price)
    measures["share_to_files"] = measures["to_files"] * listing.share
    return measures | _of_page(outline.doc, outline.title) | _words(outline, listing)


def _of_cards(outline: Outline, listing: CardList) -> dict[str, float]:
    candidate, cards = listing.candidate, listing.candidate.cards
    sample = candidate.sample[:: 1 + len(candidate.sample) // 6]
    return {
        "cards": log1p(min(len(cards), 30)) / 3,
        "many": log1p(len(cards)) / 5,
        "fields": log1p(min(candidate.shape.bit_count(), 20)) / 3,
        "texts": log1p(candidate.texts) / 4,
        "card_size": log1p(candidate.size / 20) / 4,
        "regularity": candidate.regularity,
        "linked": candidate.linked,
        "to_files": fmean([any(map(_FILE.search, links_of(outline, card))) for card in sample]),
        "terms": candidate.texts < 4 and fmean([_opens_with_term(outline, card) for card in sample]),
        "spanning": len(cards[-1]) > 1 and candidate.regularity < 0.9,
        "share_of_weight": listing.share,
        "rank": listing.rank / 4,
        "holds_list": listing.inner,
        "in_list": listing.outer,
    }


def _of_place(around: Surroundings, listing: CardList, signs: Signs) -> dict[str, float]:
    """How much of the page the list is, and what stands before and after it."""
    outline, cards = around.outline, listing.candidate.cards
    doc, count, lead = outline.doc, len(outline.doc.text_nodes), around.lead(cards)
    start, end, images = lead[1], outline.extent(cards[-1])[1], doc.by_tag.get("img", ())
    held, prose = _bulk(around, cards)
    images_before = bisect_left(images, cards[0][0]) - bisect_left(images, outline.title or 0)
    return {
        "share_of_text": held / (held + around.plain(0, start) + around.plain(end, count) + 1),
        "few": (len(cards) < 4) * log1p((outline.texts(0, count) - outline.texts(start, end)) / 20) / 2,
        "prose_around": log1p((around.prose(0, count) - prose) / 500) / 3,
        "text_before": log1p(around.plain(*lead) / 50) / 4,
        "texts_before": log1p(outline.texts(*lead)) / 5,
        "images_before": log1p(max(images_before, 0)) / 3,
        "counted": around.is_counted(cards),
        "strip_below_price": len(cards) <= STRIP and signs.own_price,
        "at_the_side": listing.candidate.region in (Region.SIDE, Region.MENU),
        "misplaced_title": outline.title is not None and doc.nodes[outline.title].start >= start,
        "untitled": outline.title is None,
        "place": outline.size(0, start) / (outline.size(0, count) or 1),
        "page_size": log1p(outline.size(0, count) / 500) / 4,
    }


@cached_per_page
def _of_page(doc: TextIndex, title: int | None) -> dict[str, float]:
    roots = (doc.nodes[at] for tag in ("html", "body") for at in doc.by_tag.get(tag, ()))
    classes = words(" ".join(node.attributes.get("class", "") for node in roots))
    slug = urlsplit(doc.url if "//" in doc.url else "").path.strip("/").rpartition("/")[2]
    said = () if title is None else words(doc.text_of(title))
    return {
        "title_words": log1p(len(said)) / 3,
        "title_counts": any(word.isdecimal() and len(word) < 3 for word in said[:3]),
        "names_thing": bool(said)
        and any(_THING.fullmatch(each.path) and words(each.text) == said for each in doc.data),
        "has_next": any(doc.nodes[at].attributes.get("rel") == "next" for at in doc.by_tag.get("link", ())),
        **word_features("title", title_stems(doc, title)),
        "numbered_address": _NUMBER.search(slug) is not None,
        **stated_features(doc, (datum.path.partition(".")[0] for datum in doc.data)),
        **word_features("body", filter(str.isalpha, classes[:60])),
    }


def _opens_with_term(outline: Outline, card: Card) -> bool:
    at = min(outline.first_text(outline.extent(card)[0]), len(outline.doc.text_nodes) - 1)
    return outline.doc.holder(at).tag in ("dt", "th") or has_colon(outline.doc, at)


def _words(outline: Outline, listing: CardList) -> dict[str, float]:
    """Of the names on and in the cards, of the texts that most of them have, and of those beside the list."""
    candidate, doc = listing.candidate, outline.doc
    card = candidate.sample[len(candidate.sample) // 2]
    start, end = outline.extent(candidate.cards[0])[0], outline.extent(candidate.cards[-1])[1]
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
        **word_features("before", _short_words(doc.text_nodes[max(start - 12, 0) : start])),
        **word_features("after", _short_words(doc.text_nodes[end : end + 8])),
        **word_features("fixed", filter(str.isalpha, fixed)),
    }


def _short_words(texts: Sequence[TextNode]) -> list[str]:
    """Those of headings and controls, such as "Sort by" and "Load more". All numbers count as one word."""
    short = (each.text for each in texts if len(each.text) < 30 and not each.hidden)
    return ["0" if word.isdigit() else word for text in short for word in words(text)]
