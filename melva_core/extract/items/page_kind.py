"""What sort of page it is, by what it shows: an article, a product, another one thing, or several things."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from math import log1p

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.stated_features import stated_features
from melva_core.analysis.text_keys import inline_label
from melva_core.analysis.title import tokens
from melva_core.document.text_index import Node, TextIndex
from melva_core.extract.items.kinds import kind_of
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products.area import area_around
from melva_core.extract.items.vocabulary import AUTHOR_NAMES
from melva_core.scoring.scorer import Features, word_features
from melva_core.scoring.shipped import scorer_of
from melva_core.values.contacts import POSTCODE, TELEPHONE
from melva_core.values.dates import find_days
from melva_core.values.fields import field_called
from melva_core.values.lexicon import Phrases
from melva_core.values.prices import mentions_money

# `other` tells of one matter, but of no thing that has facts, as a page about a company's services does.
PAGE_KINDS = ("article", "product", "thing", "other")

_BEFORE, _CLOSE, _NEAR, _FARTHEST = 4, 12, 50, 200  # Shown texts around the heading.
_LINE, _PARAGRAPH = 70, 90  # In bytes, since scripts that take several for a character need fewer characters.
_FIGURE, _NEAR_ELEMENTS = 30, 120  # The characters of a count, a price or a date; elements.
_DIGIT = re.compile(r"\d")
_COUNTED_TAGS = "p h2 h3 li img time article pre input select blockquote td"
_YEAR, _HOUR = re.compile(r"\b20\d\d"), re.compile(r"\b\d\d?[:h]\d\d\b|\d ?[ap]m\b", re.I)
_RESPOND, _BUY, _BY = Phrases("byline.respond"), Phrases("product.buy"), Phrases("byline.by", "byline.author")


def page_kind(features: Features, listing: float) -> str | None:
    """One of `PAGE_KINDS`, or None for a listing or a thread. `listing` is the main list's confidence."""
    single = scorer_of("items.single")
    odds = {kind: scorer_of(f"items.kind.{kind}").probability(features) for kind in PAGE_KINDS}
    # One scorer knows listings best, and the others each know their own kind of page.
    if (single.probability(features) + min(sum(odds.values()), 1)) / 2 < max(single.threshold, listing):
        return None
    other = odds.pop("other")
    return "other" if other > sum(odds.values()) else max(odds, key=odds.__getitem__)


def page_features(naming: Naming) -> Features:
    doc, heading = naming.doc, naming.heading
    start, end = (0, 0) if heading is None else (doc.nodes[heading].start, doc.nodes[heading].end)
    texts = enumerate(doc.text_nodes[end : end + 2 * _FARTHEST], end)
    own = (at for at, each in texts if not each.hidden and not in_boilerplate(doc, each.node))
    after = list(islice(own, _FARTHEST))
    area = area_around(doc, heading)
    features = {
        "buys": area is not None and area.has_buy_control,
        "no_heading": heading is None,
        "title_words": log1p(len(tokens(naming.heading_text or "".join(naming.titles[:1])))) / 3,
        **_bulk(doc, after),
        **_signs(naming, [*range(max(start - _BEFORE, 0), start), *after[:_CLOSE]]),
        **_markup(doc, heading or 0, after[-1] if after else end),
    }
    types = (name for node in naming.nodes if not kind_of(node) for name in node.type_names)
    return features | stated_features(doc, types)


def _count(number: float) -> float:
    return log1p(number) / 4


def _most_alike(doc: TextIndex, elements: Iterable[int]) -> float:
    """How many of them have the same classes, as the parts of cards and posts do."""
    looks = Counter(filter(None, (doc.nodes[at].attributes.get("class") for at in elements)))
    return _count(max(looks.values(), default=0))


def _bulk(doc: TextIndex, after: list[int]) -> dict[str, float]:
    """How much of what follows the heading is running text, and how much is links, figures and repeats."""
    # Coloured source code is left out, as it repeats itself as a listing does.
    tagged = ((doc.text_nodes[at], doc.tags(doc.text_nodes[at].node, 3)) for at in after)
    kept = [(each, up) for each, up in tagged if up.isdisjoint(("pre", "code"))]
    texts, around = [each for each, _ in kept], [up for _, up in kept]
    sizes = [len(each.text.encode(errors="replace")) for each in texts]
    running = [size * (size >= _PARAGRAPH and "a" not in up) for size, up in zip(sizes, around, strict=True)]
    lines = [each.text for each, size in zip(texts, sizes, strict=True) if size < _LINE]
    repeats = Counter(line for line in lines if len(line) > 2)
    # An article has its paragraphs side by side, and a listing or a thread has each in a block of its own.
    blocks = Counter[int]()
    for each, size in zip(texts, running, strict=True):
        blocks[doc.nodes[each.node].parent] += size
    figures = (each.node for each in texts if len(each.text) < _FIGURE and _DIGIT.search(each.text))
    links = (each.node for each, up in zip(texts, around, strict=True) if "a" in up)
    total = len(texts) or 1
    return {
        "texts": _count(len(texts)),
        "prose": _count(sum(running) / 100),
        "early_prose": _count(sum(running[:_NEAR]) / 100),
        "prose_share": sum(running) / (sum(sizes) or 1),
        "in_one_block": max(blocks.values(), default=0) / (sum(running) or 1),
        "largest_block": _count(max(blocks.values(), default=0) / 100),
        "like_blocks": _most_alike(doc, (at for at, size in blocks.items() if size)),
        "like_figures": _most_alike(doc, figures),
        "like_links": _most_alike(doc, links),
        "blocks": _count(sum(map(bool, blocks.values()))),
        "until_prose": _count(next((n for n, size in enumerate(running) if size), len(texts))),
        "link_share": sum("a" in up for up in around) / total,
        "early_links": sum("a" in up for up in around[:_NEAR]) / min(total, _NEAR),
        "linked_headings": _count(sum("a" in up and not up.isdisjoint(("h2", "h3", "h4")) for up in around)),
        "repeat_share": sum(count for count in repeats.values() if count > 2) / total,
        "repeated_texts": _count(sum(count > 1 for count in repeats.values())),
        "amounts": _count(sum(map(mentions_money, lines))),
        "years": _count(sum(bool(_YEAR.search(line)) for line in lines)),
        "figures": sum(line[0].isdigit() for line in lines) / total,
    }


def _signs(naming: Naming, places: list[int]) -> dict[str, float]:
    """What the short texts at these places hold."""
    doc, found = naming.doc, Counter[str]()
    for at in places:
        if len(text := doc.text_nodes[at].text) > _LINE:
            continue
        label, tag = inline_label(text), doc.holder(at).tag
        heads_column = tag == "th" and at > 0 and doc.holder(at - 1).tag == "th"
        signs: dict[str, object] = {
            "label": label or tag == "dt" or (tag == "th" and not heads_column),
            "column": heads_column,
            "field": field_called(label or text) not in (None, "author", "category", "review_count"),
            "respond": _RESPOND.is_all_of(text),
            "buy": _BUY.match(text),
            "by": _BY.match(text) or not AUTHOR_NAMES.isdisjoint(names_of(doc.holder(at))),
        }
        if _DIGIT.search(text):
            signs |= {"money": mentions_money(text), "hour": _HOUR.search(text)}
            signs |= {"telephone": TELEPHONE.search(text), "postcode": POSTCODE.search(text)}
            signs["day"] = _YEAR.search(text) and find_days(text, naming.document.locale)
        found.update(name for name, sign in signs.items() if sign)
    return {f"close_{name}": min(log1p(count), 2) for name, count in found.items()}


def _markup(doc: TextIndex, heading: int, last_text: int) -> dict[str, float]:
    """The tags from the heading on, and the names of the elements around and after it."""
    above = [doc.nodes[at] for at in doc.ancestors(heading)]
    below = doc.nodes[heading : doc.nodes[doc.text_nodes[last_text - 1].node].after] if last_text else []
    tags = Counter(node.tag for node in below)
    named = (node for node in below[:_NEAR_ELEMENTS] if node.attributes)
    return {
        "in_article": any(node.tag == "article" for node in above),
        **{f"tag_{tag}": _count(tags[tag]) for tag in _COUNTED_TAGS.split()},
        **word_features("above", _names(above)),
        **word_features("below", _names(named)),
    }


def _names(nodes: Iterable[Node]) -> Iterator[str]:
    """Short words are mostly those of layout, as in `mb-4`."""
    return (word for node in nodes for word in names_of(node) if len(word) > 3 and word.isalpha())
