"""From a document to its item."""

from melva_core.document.document import Document
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Thing
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.byline.credits import read_credits, shown_date
from melva_core.extract.items.choose import LIKELY_LISTING, Subject, choose, described
from melva_core.extract.items.kinds import ARTICLE, LISTING_TYPES, OTHER, PRODUCT, SAID_AS, ItemKind, kind_of
from melva_core.extract.items.labelled import labelled_facts
from melva_core.extract.items.main_text import main_text
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.page_kind import page_features, page_kind
from melva_core.extract.items.products import complete_product, product_form
from melva_core.extract.items.products.area import area_around
from melva_core.extract.items.stated import stated_facts, stated_offer
from melva_core.extract.items.titles import item_title
from melva_core.extract.items.unlabelled import unlabelled_facts
from melva_core.scoring.shipped import weights_version
from melva_core.values.dates import stated_date
from melva_core.values.fields import field_called

# Raise it with any change that can alter a result, so that stored pages are read again.
_VERSION = 8
WITH_TEXT = "/text"  # It ends the version of a reading that takes the main text.

UNTYPED = Fact(OTHER.type, "shown")
PLAIN_KEYS = ("price", "old_price", "high_price", "date")  # An item writes these in one way on every site.
_BEYOND_DOUBT = 0.95  # The confidence in a main list beside which no shown item is sought.
_FIRST_KEYS = ("type", "title", "author", "date")


def version(with_text: bool) -> str:
    """A text that differs whenever the same page could give another item."""
    return f"{_VERSION}/{weights_version('page')}/{weights_version('items')}{WITH_TEXT * with_text}"


def read_item(document: Document, listing: float = 0.0, *, with_text: bool = False) -> Facts | None:
    """What the page is about, if it is about one thing. `listing` is the confidence in its main list."""
    nodes = described(document)
    if listing and any(LISTING_TYPES.intersection(node.type_names) for node in nodes):
        return None
    naming = Naming(document, nodes)
    if subject := choose(naming, listing):
        facts = _item(naming, subject)
    else:
        facts = None if naming.is_home else _shown_item(naming, listing, with_text)
    if facts and with_text and (text := main_text(document)):
        facts["text"] = Fact(text, "shown")
    return facts if facts and len(facts) > 1 else None


def for_views(facts: Facts | None) -> Facts | None:
    """What a site's view takes of an item. Its labels are found over all its pages, with fewer mistakes.

    A page that only looks like an article, and has nothing but a title, may as well hold the site's terms.
    """
    if not facts or (facts["type"].origin == "shown" and facts.keys() <= {"type", "title"}):
        return None
    return {key: fact for key, fact in facts.items() if fact.origin != "label"}


def in_item_form(key: str, text: str, language: str | None) -> dict[str, str]:
    """The properties that a shown text states, as a price does its currency. Empty if it is none."""
    if key == "date":
        return {key: day} if (day := stated_date(text, language)) else {}
    form = product_form(key, text, language)
    return {key: text} if form is None else form


def _shown_item(naming: Naming, listing: float, with_text: bool) -> Facts | None:
    """The item of a page whose metadata, OpenGraph's apart, describes no subject."""
    tags = read_opengraph(naming.doc)
    declared, written = kind_of(tags) or (None, "")
    # Many sites tell OpenGraph that each of their pages is an article.
    if declared and declared is not ARTICLE and not listing:
        return _item(naming, Subject(declared, written, [tags]))
    kind = page_kind(page_features(naming), listing) if listing < _BEYOND_DOUBT else None
    if kind == "article":
        facts = _item(naming, Subject(ARTICLE, ARTICLE.type, [tags]))
        return facts if declared is ARTICLE or not facts else facts | {"type": Fact(ARTICLE.type, "shown")}
    product = complete_product(naming.document, {}, None) if kind and listing < LIKELY_LISTING else None
    # Many labelled facts make a product look like another thing.
    if kind == "product" or (product and not product.keys().isdisjoint(("availability", "sku"))):
        shown = {"type": Fact(PRODUCT.type, "shown")}
        return _finished(naming, PRODUCT, product or complete_product(naming.document, shown, Thing(None)))
    if kind == "thing":
        return _finished(naming, OTHER, {"type": UNTYPED})
    # A page's text is no wrong value, so where it is asked for, only a likely main list withholds it.
    is_wanted = with_text and (kind or listing < LIKELY_LISTING)
    return _finished(naming, ARTICLE, {"type": UNTYPED}) if is_wanted else None


def _item(naming: Naming, subject: Subject) -> Facts | None:
    document, kind = naming.document, subject.kind
    node = next((each for each in subject.nodes if each.values("offers")), subject.nodes[0])
    facts = stated_facts(naming, subject)
    facts |= read_credits(naming, subject, facts.get("title") or item_title(naming, None, kind))
    for key, same in (("creator", "author"), ("date_created", "date")):
        if key in facts and same in facts and facts[same].value in (facts[key].value, (facts[key].value,)):
            del facts[key]
    if kind is PRODUCT or (kind.is_sold and (node.values("offers") or PRODUCT.type in node.type_names)):
        return _finished(naming, kind, complete_product(document, facts, node))
    return _finished(naming, kind, facts | stated_offer(document, node, may_be_free=kind.may_be_free))


def _finished(naming: Naming, kind: ItemKind, facts: Facts | None) -> Facts | None:
    """With its title chosen, and with what the page shows beyond what it states."""
    if not facts:
        return None
    name = facts.get("title")
    if title := item_title(naming, name if name and name.origin != "shown" else None, kind):
        facts = facts | {"title": title}
    heading = title.node if title and naming.heading is None else naming.heading
    if not kind.has_byline and (area := area_around(naming.doc, heading)):
        language = naming.document.locale
        shown = labelled_facts(area, language)
        if kind is not PRODUCT and not kind.is_sold:
            shown |= unlabelled_facts(area, language, facts | shown)
        facts = facts | _without_twins(shown, facts)
    if facts["type"] is UNTYPED and "date" not in facts and (date := shown_date(naming)):
        facts = facts if date.node in {each.node for each in facts.values()} else facts | {"date": date}
    return {key: facts[key] for key in _FIRST_KEYS if key in facts} | facts


def _without_twins(shown: Facts, facts: Facts) -> Facts:
    """What the item does not have yet, under any key."""
    known = {fact.value for key, fact in (shown | facts).items() if key in facts or field_called(key)}
    return {
        key: fact
        for key, fact in shown.items()
        if (fact.value not in known or field_called(key))
        and facts.keys().isdisjoint((key, *SAID_AS.get(key, ())))
    }
