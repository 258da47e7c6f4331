"""The facts that the metadata states of a page's subject."""

from collections.abc import Sequence

from melva_core.document.document import Document
from melva_core.document.structured_data import Thing
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.choose import Subject
from melva_core.extract.items.flatten import flatten, plain, shown_in
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products.offers import read_offers, stated_price
from melva_core.values.dates import stated_date


def stated_facts(naming: Naming, subject: Subject) -> Facts:
    """Its type and title, and its further properties. The first node that has one gives it."""
    kind, written, nodes = subject
    facts = {"type": Fact(kind.type if kind.is_one_type else written, nodes[0].syntax)}
    for node in nodes:
        if (title := node.text(*kind.title)) and (text := naming.plain_title(plain(title))):
            facts["title"] = Fact(str(text), node.syntax, shown_in(title))
            break
    if written != facts["type"].value:
        facts["additional_type"] = Fact(written, nodes[0].syntax)
    for node in nodes:
        facts |= {k: fact for k, fact in flatten(node, naming.document.locale).items() if k not in facts}
    if image := facts.get("image"):
        facts["image"] = image._replace(value=naming.document.resolve(str(image.value)))
    return facts


def stated_day(names: Sequence[str], nodes: Sequence[Thing], language: str | None) -> Fact | None:
    for name in names:
        for node in nodes:
            for text in node.values(name):
                if isinstance(text, str) and (day := stated_date(text, language)):
                    return Fact(day, node.syntax, shown_in(text))
    return None


def stated_offer(document: Document, node: Thing, *, may_be_free: bool) -> Facts:
    """The lowest and the highest price of what is no product, such as the tickets of an event."""
    offers = read_offers(document, node, node.syntax) if node.values("offers") else []
    priced = [each for each in offers if each.price]
    for free in (each for each in offers if each.is_free and may_be_free):
        priced.append(free._replace(price="0", currency=(priced or [free])[0].currency))
    facts = stated_price(priced) if len({each.currency for each in priced}) == 1 else {}
    if len({each.availability for each in offers}) == 1 and offers[0].availability:
        facts["availability"] = Fact(offers[0].availability, node.syntax)
    return facts
