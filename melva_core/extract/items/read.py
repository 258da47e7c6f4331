"""From a document to its item."""

from melva_core.document.document import Document
from melva_core.document.opengraph import read_opengraph
from melva_core.document.structured_data import Thing
from melva_core.extract.facts import Fact, Facts
from melva_core.extract.items.byline import BylineArea, read_credits
from melva_core.extract.items.choose import LIKELY_LISTING, Subject, choose, described
from melva_core.extract.items.kinds import ARTICLE, PRODUCT, kind_of
from melva_core.extract.items.naming import Naming
from melva_core.extract.items.products import complete_product, product_form
from melva_core.extract.items.products.area import Area
from melva_core.extract.items.stated import stated_facts, stated_offer
from melva_core.extract.items.vocabulary import RESPOND
from melva_core.scoring.shipped import weights_version
from melva_core.values.dates import stated_date

# Raise it with any change that can alter a result, so that stored pages are read again.
_VERSION = 5

_FIRST_KEYS = ("type", "title", "author", "date")


def version() -> str:
    """A text that differs whenever the same page could give another item."""
    return f"{_VERSION}/{weights_version('page')}/{weights_version('items')}"


def read_item(document: Document, listing: float = 0.0) -> Facts | None:
    """What the page is about, if it is about one thing. `listing` is the confidence in its main list."""
    nodes = described(document)
    naming = Naming(document, nodes)
    if subject := choose(naming, nodes, listing):
        return _item(naming, subject, nodes)
    if listing >= LIKELY_LISTING or naming.is_home:
        return None
    tags = read_opengraph(document.text_index)
    kind, written = kind_of(tags) or (None, "")
    if listing:
        is_dated = kind is ARTICLE and tags.values("datePublished") and tags.values("author")
        return _shown_article(naming, nodes, is_declared=True) if is_dated else None
    if kind and kind is not ARTICLE:
        return _item(naming, Subject(kind, written, [tags]), nodes)
    # Many sites tell OpenGraph that each of their pages is an article, so the page has to show one.
    return complete_product(document, {}, None) or _shown_article(naming, nodes, is_declared=kind is ARTICLE)


def in_item_form(key: str, text: str, language: str | None) -> dict[str, str]:
    """The properties that a shown text states, as a price does its currency. Empty if it is none."""
    if key == "date":
        return {key: day} if (day := stated_date(text, language)) else {}
    form = product_form(key, text, language)
    return {key: text} if form is None else form


def _shown_article(naming: Naming, nodes: list[Thing], is_declared: bool) -> Facts | None:
    tags = read_opengraph(naming.doc)
    has_prose = naming.heading is not None and BylineArea(naming, naming.heading).has_prose
    if not (is_declared or has_prose):
        return None
    facts = _item(naming, Subject(ARTICLE, ARTICLE.type, [tags]), nodes) or {}
    credits = [facts[key] for key in ("author", "date") if key in facts]
    if is_declared:
        return facts if len(credits) >= (1 if has_prose else 2) else None
    # Tags that name an author, or date the last change, stand on pages of every sort.
    is_signed = any(each.origin in ("shown", "embedded") for each in credits) or tags.values("datePublished")
    if not (is_signed and credits) or naming.claims_home or _is_advert(naming, "author" in facts):
        return None
    if not naming.is_site(naming.heading_text):
        facts["title"] = Fact(naming.heading_text, "shown", naming.heading)
    return facts | {"type": Fact(ARTICLE.type, "shown")}


def _is_advert(naming: Naming, has_author: bool) -> bool:
    """Whether it offers to buy, or has no author and a link or button such as "Apply now"."""
    if naming.heading is None:
        return False
    doc, area = naming.doc, Area(naming.doc, naming.heading)

    def responds(at: int) -> bool:
        text = doc.text_nodes[at]
        if area.is_before_heading(at) or doc.tags(text.node, 2).isdisjoint(("a", "button")):
            return False
        found = RESPOND.search(text.text)
        return found is not None and len(found[0]) >= len(text.text) - 2 and not area.is_elsewhere(at)

    return area.has_buy_control or (not has_author and any(map(responds, area.near)))


def _item(naming: Naming, subject: Subject, nodes: list[Thing]) -> Facts | None:
    document, kind = naming.document, subject.kind
    node = next((each for each in subject.nodes if each.values("offers")), subject.nodes[0])
    facts = stated_facts(naming, subject)
    if "title" not in facts and kind is not PRODUCT:
        if naming.heading is not None and not naming.is_site(naming.heading_text):
            facts["title"] = Fact(naming.heading_text, "shown", naming.heading)
        elif title := read_opengraph(naming.doc).text("name"):
            facts["title"] = Fact(naming.plain_title(title), "opengraph")
        else:
            return None
    facts |= read_credits(naming, subject, nodes, facts.get("title"))
    for key, same in (("creator", "author"), ("date_created", "date")):
        if key in facts and same in facts and facts[same].value in (facts[key].value, (facts[key].value,)):
            del facts[key]
    facts = {key: facts[key] for key in _FIRST_KEYS if key in facts} | facts
    if kind is PRODUCT or (kind.is_sold and (node.values("offers") or PRODUCT.type in node.type_names)):
        return complete_product(document, facts, node)
    return facts | stated_offer(document, node, may_be_free=kind.may_be_free)
