"""What is peculiar about a field. One that no known field of a relation shares speaks against it."""

from collections.abc import Sequence

from melva_core.analysis.spans import JSON, is_struck
from melva_core.analysis.teasers import in_card, is_listing
from melva_core.analysis.text_keys import inline_label
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.values.price_roles import PriceRole, role_named
from melva_core.values.words import words

PAGES = 5  # Enough to tell what kind of page a template makes, and where a field stands.


def traits_of(sample: SiteSample, field: SiteField) -> frozenset[str]:
    anchor, labels = field.pattern.anchor, {inline_label(value) for value in field.values}
    is_list = anchor.how != "column" if anchor else field.pattern.kind == JSON
    pages = list(field.found.items())[:PAGES]
    in_cards = [in_card(sample.docs[page], found.span) for page, each in pages for found in each]
    traits = {
        "several": field.has_several,
        # Several values that are no list under one label, such as a column of past ones.
        "scattered": not is_list and len(field.values) >= 2 * len(field.found),
        # What follows its label is a label and value of its own, as where a field is left empty.
        "next_field": anchor and len(labels) == 1 and all(labels),
        # A label in brackets, as in `Ann Lee (author), Bo Ek`, is about what precedes it.
        "after_remark": anchor and anchor.how == "after" and anchor.label.startswith("("),
        "in_cards": 2 * sum(in_cards) >= len(in_cards),
        _price_role(sample, field): True,
    }
    return frozenset(name for name, holds in traits.items() if holds)


def are_listings(sample: SiteSample, pages: Sequence[int]) -> bool:
    """Whether these pages of one template are lists of cards. One page alone may seem so by chance."""
    verdicts = [is_listing(sample.docs[page]) for page in pages[:PAGES]]
    return 2 * sum(verdicts) > len(verdicts)


def _price_role(sample: SiteSample, field: SiteField) -> PriceRole:
    page, ((_, span), *_) = next(iter(field.found.items()))
    doc = sample.docs[page]
    if span.is_text and is_struck(doc, span.start):
        return "struck"
    return role_named(field.wording, words(doc.nodes[span.node].attributes.get("class", "")))
