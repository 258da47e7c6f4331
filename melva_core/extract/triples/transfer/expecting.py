"""Works out what to expect of a relation on a site that has no seeds of it."""

from collections.abc import Iterable, Sequence

from melva_core.extract.triples.patterns.cards import in_card
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.paths import lineage
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.spans import is_hidden
from melva_core.extract.triples.transfer.fields import Field
from melva_core.extract.triples.transfer.vetoes import are_listings

_PAGES = 5


def carried_over(known: Sequence[Expectation], sample: SiteSample, field: Field) -> Expectation:
    """What all the seeded sites expect, as far as most pages of this field bear it out."""
    firsts = [(sample.docs[page], each[0].span) for page, each in field.found.items()][:_PAGES]
    own = [(doc, span) for doc, span in firsts if not in_card(doc, span)]
    single = all(each.single for each in known) and _mostly(len(each) == 1 for each in field.found.values())
    return Expectation(
        single=single,
        shown=all(each.shown for each in known) and _mostly(not is_hidden(*first) for first in firsts),
        price="current" if single and all(each.price == "current" for each in known) else "",
        no_subheadings=all(each.no_subheadings for each in known),
        no_cards=all(each.no_cards for each in known) and 2 * len(own) > len(firsts),
        no_listings=all(each.no_listings for each in known) and not are_listings(sample, list(field.found)),
        lineages=tuple(sorted({lineage(doc, span.node) for doc, span in own})),
    )


def _mostly(verdicts: Iterable[bool]) -> bool:
    every = list(verdicts)
    return 2 * sum(every) > len(every)
