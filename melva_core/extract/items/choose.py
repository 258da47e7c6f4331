"""Chooses the nodes of a page's metadata that describe what it is about."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.teasers import looks_like_card
from melva_core.document.document import Document
from melva_core.document.microdata import read_microdata
from melva_core.document.structured_data import PropertyValue, Thing
from melva_core.extract.items.kinds import PAGE_PARTS, PAGE_TYPES, PRODUCT, ItemKind, kind_of
from melva_core.extract.items.naming import AGREES, Naming, is_alike, share_within

LIKELY_LISTING = 0.7  # With less confidence, a main list may well be the teasers under an article.


class Evidence(IntEnum):
    """How well the page bears out that it is about a thing."""

    NONE = 0
    ALONE = 1  # It is the only one of its kind, and nothing speaks against it.
    TIED = 2  # It has the page's address, its markup holds the heading, or the page's title mentions it.
    NAMED = 3  # The page's heading or title is its name.


class Subject(NamedTuple):
    kind: ItemKind
    type: str  # As the page has it.
    nodes: list[Thing]  # All that describe it, best first.


class _Thing(NamedTuple):
    kind: ItemKind
    type: str
    node: Thing
    title: str


def described(document: Document) -> list[Thing]:
    """The things that the page describes in their own right, and not as a property of another."""
    tops = [*(node for node, _ in document.json_ld_nodes), *read_microdata(document.text_index)]
    return list(dict.fromkeys(each for top in tops for each in _unwrapped(top)))


def choose(naming: Naming, listing: float) -> Subject | None:
    """`listing` is the confidence in the page's main list."""
    candidates = [
        _Thing(*typed, node, naming.without_site(node.text(*typed[0].title) or ""))
        for node in naming.nodes
        if (typed := kind_of(node))
    ]
    titles = defaultdict(set)
    for each in candidates:
        titles[each.kind].add(each.title)
    claims = {each: _claim(naming, each, len(titles[each.kind] - {""}), listing) for each in candidates}
    # Of equals, the one that says most, since a plug-in often adds a second with only a rating.
    best = max(
        (each for each in candidates if claims[each]),
        key=lambda each: (
            claims[each] if each.kind.rank > 1 else Evidence.NONE,
            each.kind.rank,
            each.title == naming.heading_text,
            bool(each.node.values("offers")),
            each.node.syntax == "json-ld",
            len(each.node.properties),
        ),
        default=None,
    )
    if best is None:
        return None
    others = [each.node for each in candidates if claims[each] and _is_same(each, best, claims[each])]
    if len({node.text("startDate") for node in others} - {None}) > 1:
        return Subject(best.kind, best.type, [_of_series(naming, others)])
    holders = (best.node, *best.node.nodes("offers"))
    parts = (part for holder in holders for name in best.kind.parts for part in holder.nodes(name))
    return Subject(best.kind, best.type, list(dict.fromkeys((best.node, *others, *parts))))


def _of_series(naming: Naming, dates: list[Thing]) -> Thing:
    """Of an event with several dates, the one that has the page's address, or else what all have alike."""
    own = [node for node in dates if (url := node.text("url")) and naming.is_here(url)] or dates
    first, *rest = own
    shared = {
        name: values
        for name, values in first.properties.items()
        if all(_gist(node.properties.get(name, [])) == _gist(values) for node in rest)
    }
    return Thing(first.id, first.types, shared, first.syntax, first.element)


def _gist(values: list[PropertyValue], depth: int = 3) -> list[object]:
    """What they say, in a form that can be compared."""
    return [
        {name: depth and _gist(inner, depth - 1) for name, inner in each.properties.items()}
        if isinstance(each, Thing)
        else each
        for each in values
    ]


def _is_same(other: _Thing, best: _Thing, claim: Evidence) -> bool:
    """A book or a flat is often described once more, as a product."""
    if other.kind is not best.kind:
        return other.kind is PRODUCT and not best.kind.has_byline and is_alike(other.title, best.title)
    return (
        not best.title
        or other.title in ("", best.title)
        or (best.kind.has_byline and claim is Evidence.NAMED)
    )


def _unwrapped(top: Thing) -> Iterator[Thing]:
    yield top
    types = top.type_names
    if PAGE_TYPES.intersection(types) or not types:
        for part in (each for name in PAGE_PARTS for each in top.nodes(name)):
            yield part
            yield from part.nodes("mainEntity")
    else:
        yield from top.nodes("mainEntity")
    for thing in top.nodes("itemOffered") if "Offer" in types else ():
        yield Thing(thing.id, thing.types, {"offers": [top], **thing.properties}, thing.syntax, top.element)


def _claim(naming: Naming, candidate: _Thing, rivals: int, listing: float) -> Evidence:
    """`rivals` is the number of things of its kind on the page."""
    kind, _, node, title = candidate
    heads = bool(title) and is_alike(title, naming.heading_text) and not naming.is_site(title)
    address = node.text("url", "mainEntityOfPage") or next(
        (n.id for n in node.nodes("mainEntityOfPage")), None
    )
    is_here = naming.is_here(address) if address else None
    is_titled = any(is_alike(title, each) for each in naming.titles) and not naming.is_site(title)
    if naming.is_home:
        return (
            Evidence.NAMED
            if heads and rivals == 1 and is_here is not False and not (listing or kind.is_incidental)
            else Evidence.NONE
        )
    if listing >= LIKELY_LISTING and (rivals > 1 or is_here is False or _stands_for_list(candidate)):
        return Evidence.NONE
    if heads and (is_titled or not listing or rivals == 1):
        return Evidence.NAMED
    if kind.is_incidental:
        return Evidence.NONE
    if is_titled:
        return Evidence.NAMED
    if listing:
        return Evidence.NONE
    if (at := node.element) is not None and (
        in_boilerplate(naming.doc, at)
        or (not _holds_heading(naming, node) and looks_like_card(naming.doc, at))
    ):
        return Evidence.NONE
    if kind.is_told_as_article and rivals == 1 and is_here is not False:
        return Evidence.NAMED
    if _holds_heading(naming, node) or (is_here and rivals <= 1):
        return Evidence.TIED
    if naming.is_site(title) or not title:
        return Evidence.ALONE if not title and not rivals and len(node.properties) > 1 else Evidence.NONE
    if any(share_within(title, each) >= AGREES for each in (naming.heading_text, *naming.titles)):
        return Evidence.TIED if rivals == 1 or is_here is not False else Evidence.NONE
    # A headline may be put in other words. A thing that has no word of the page's heading is an advert.
    heading = "" if kind.has_byline or naming.is_site(naming.heading_text) else naming.heading_text
    is_foreign = not share_within(title, heading) and any(
        share_within(heading, each) >= AGREES for each in naming.titles
    )
    return Evidence.ALONE if rivals == 1 and is_here is not False and not is_foreign else Evidence.NONE


def _stands_for_list(candidate: _Thing) -> bool:
    """Shops describe a category as one product with many offers, and plug-ins call any page an article."""
    if candidate.kind is PRODUCT:
        offers = candidate.node.nodes("offers")
        is_single = len(offers) == 1 and "AggregateOffer" not in offers[0].type_names
        return not (is_single or candidate.node.text("sku") or candidate.node.values("hasVariant"))
    return candidate.kind.is_incidental or candidate.type == "Article"


def _holds_heading(naming: Naming, node: Thing) -> bool:
    return naming.heading is not None and node.element in naming.doc.ancestors(naming.heading)
