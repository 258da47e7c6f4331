"""Works out what to expect of a relation on a site that has no seeds of it."""

from collections.abc import Iterable, Sequence

from melva_core.analysis.spans import is_hidden
from melva_core.analysis.teasers import in_card
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.paths import lineage
from melva_core.extract.triples.patterns.sales import current_price
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.transfer.traits import PAGES, are_listings


def carried_over(known: Sequence[Expectation], sample: SiteSample, field: SiteField) -> Expectation:
    """What all the seeded sites expect, as far as most pages of this field bear it out."""
    firsts = [(sample.docs[page], each[0]) for page, each in field.found.items()][:PAGES]
    own = [(doc, each.span) for doc, each in firsts if not in_card(doc, each.span)]
    single = all(each.single for each in known) and _mostly(len(each) == 1 for each in field.found.values())
    is_paid = single and all(each.price == "current" for each in known)
    is_shown = _mostly(not is_hidden(doc, each.span) for doc, each in firsts)
    return Expectation(
        single=single,
        shown=all(each.shown for each in known) and is_shown,
        price="current" if is_paid and _mostly(current_price(*each) is not None for each in firsts) else "",
        no_subheadings=all(each.no_subheadings for each in known),
        no_cards=all(each.no_cards for each in known) and 2 * len(own) > len(firsts),
        no_listings=all(each.no_listings for each in known) and not are_listings(sample, list(field.found)),
        lineages=tuple(sorted({lineage(doc, span.node) for doc, span in own})),
    )


def _mostly(verdicts: Iterable[bool]) -> bool:
    every = list(verdicts)
    return 2 * sum(every) > len(every)
