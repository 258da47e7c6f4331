"""The usual fields of a job, a place, an event or the like, where the page shows them with no plain label."""

from collections import defaultdict
from collections.abc import Iterator
from math import log1p

from melva_core.analysis.class_names import names_of
from melva_core.analysis.regions import in_boilerplate, in_site_frame
from melva_core.analysis.text_keys import inline_label
from melva_core.document.text_index import TextIndex
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.products import product_form
from melva_core.extract.items.products.area import Area
from melva_core.scoring.scorer import Features
from melva_core.scoring.shipped import scorer_of
from melva_core.values.contacts import POSTCODE, TELEPHONE, is_town
from melva_core.values.fields import field_called, fields_named
from melva_core.values.lexicon import Phrases
from melva_core.values.money import find_money
from melva_core.values.prices import is_bare_price, mentions_money

_NAMED_BY_CLASS = ("location", "department", "genre")
_OF_WORKS = ("isbn", "director", "author")
_BEFORE = 12  # Texts before the heading.
_LONGEST, _MOST_LINES = 130, 6
_PRICE, _OTHER_AMOUNT = Phrases("price.name", "price.entry"), Phrases("price.other_before", "price.old")
_RESPOND = Phrases("byline.respond")

_Found = tuple[str, str, dict[str, float]]  # A field, its text, and what speaks for it.


def unlabelled_facts(area: Area, language: str | None, known: Facts) -> Facts:
    """Those that are not `known`. By a book or a film, a number or an address is the seller's."""
    facts: Facts = {}
    is_work = not known.keys().isdisjoint(_OF_WORKS)
    for field, candidates in fact_candidates(area, language).items():
        if field in known or (is_work and field not in ("price", "genre")):
            continue
        if chosen := scorer_of("items.fact").choose(candidates):
            text = str(chosen.candidate.value)
            values = product_form(field, text, language) or {field: text}
            facts |= {key: chosen.candidate._replace(value=value) for key, value in values.items()}
    return facts


def fact_candidates(area: Area, language: str | None) -> dict[str, list[tuple[Fact, Features]]]:
    """By field, the distinct texts around the heading that have its shape, or whose markup has its name."""
    doc, heading = area.doc, area.doc.nodes[area.heading]
    places = [
        (steps, at)
        for at, steps in area.distance.items()
        if len(doc.text_nodes[at].text) <= _LONGEST and (at >= heading.end or steps < _BEFORE)
    ]
    found: defaultdict[str, dict[str, tuple[int, dict[str, float]]]] = defaultdict(dict)
    for steps, at in sorted(places, key=lambda each: each[0] + _BEFORE * (each[1] < heading.start)):
        for field, text, signs in _found_at(doc, at, language):
            if field == "price" and steps > _BEFORE and not (signs["named"] or signs["labelled"]):
                continue
            if text in found[field]:
                found[field][text][1]["repeated"] = 1
            elif not in_site_frame(doc, node := doc.text_nodes[at].node):
                found[field][text] = (
                    node,
                    signs
                    | {
                        "distance": log1p(steps) / 4,
                        "before": at < heading.start,
                        "order": log1p(len(found[field])),
                        "elsewhere": area.is_elsewhere(at),
                        "in_boilerplate": in_boilerplate(doc, node),
                    },
                )
    for start in [text for text in found["address"] if sum(text in each for each in found["address"]) > 1]:
        del found["address"][start]  # The number of a house looks like a postcode before a town.
    # A place has its address by its name, and a job can be applied for.
    page = {
        "address_close": max((1 - signs["distance"] for _, signs in found["address"].values()), default=0),
        "responds": any(_RESPOND.is_all_of(doc.text_nodes[at].text) for _, at in places),
    }
    return {
        field: [
            (
                Fact(text, "shown", node),
                signs | _of_field(field, signs | page | {"rivals": log1p(len(own) - 1)}),
            )
            for text, (node, signs) in own.items()
        ]
        for field, own in found.items()
    }


def _of_field(field: str, features: Features) -> dict[str, float]:
    """The features once more, so that each may weigh differently for this field."""
    return {field: 1, **{f"{field}:{name}": value for name, value in features.items()}}


def _found_at(doc: TextIndex, at: int, language: str | None) -> Iterator[_Found]:
    own = doc.text_nodes[at]
    around = [doc.nodes[each] for each in doc.ancestors(own.node, 3)]
    names = " ".join(
        word for node in around if node.end - node.start <= _MOST_LINES for word in names_of(node)
    )
    label = inline_label(own.text)
    text, lead = own.text.removeprefix(label).strip(" /|·,"), label or doc.text_nodes[at - 1].text[-30:]

    def signs(field: str) -> dict[str, float]:
        return {"named": field in fields_named(names), "labelled": field in fields_named(lead)}

    if field_called(text) or not any(map(str.isalnum, text)):
        return
    if number := TELEPHONE.search(text):
        is_dialled = any(node.attributes.get("href", "").startswith("tel:") for node in around)
        if "fax" not in (text[: number.start()] or lead).lower():
            yield "telephone", number[0], signs("telephone") | {"dialled": is_dialled}
    elif (
        find_money(text)
        and mentions_money(text)
        and len(text) <= _LONGEST / 2
        and product_form("price", text, language)
    ):
        if not _OTHER_AMOUNT.search(lead) and "/" not in text:
            is_labelled = bool(_PRICE.search(f"{lead} {text[: find_money(text)[0].start]}"))
            yield (
                "price",
                text,
                {"named": "price" in names, "labelled": is_labelled, "bare": is_bare_price(text)},
            )
    elif lines := _address_ending(doc, at):
        yield "address", lines.removeprefix(inline_label(lines)), signs("address")
    elif len(text.split()) <= _MOST_LINES and around[0].tag not in ("button", "label"):
        own_names = fields_named(" ".join(names_of(around[0])))
        is_place = is_town(text, in_any_region=True)
        for field in _NAMED_BY_CLASS:
            is_labelled = field_called(lead) == field
            if field in own_names or is_labelled or (field == "location" and is_place):
                kinds = {"named": field in own_names, "labelled": is_labelled, "like_place": is_place}
                yield field, text, {**kinds, "linked": around[0].tag == "a"}


def _address_ending(doc: TextIndex, last: int) -> str:
    """If this text has a postcode: it, after those before it that have the number of a house or a flat."""
    own = doc.text_nodes[last]
    line = own.text if own.starts_line or not last else doc.text(last - 1, last + 1)
    if not any(map(str.isdigit, own.text)) or not POSTCODE.search(line):
        return ""
    first = last
    for at in range(last - 1, max(last - 2 * _MOST_LINES, -1), -1):
        text, block = doc.text_nodes[at].text, doc.nodes[doc.around(own.node, at)]
        is_apart = block.end - block.start > 3 * _MOST_LINES or doc.holder(at).tag in ("h1", "h2", "h3")
        if (
            is_apart
            or text.count(" ") > _MOST_LINES
            or ":" in text
            or TELEPHONE.search(text)
            or field_called(text)
        ):
            break
        if any(map(str.isdigit, text)):
            first = at
    lines = doc.text(first, last + 1)
    return lines if len(lines.split()) > 3 and len(lines) <= _LONGEST else ""
