"""What rules a field out, however well it scores."""

from collections.abc import Sequence

from melva_core.analysis.anchors import label_nodes, neighbour
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.spans import JSON, is_struck
from melva_core.analysis.teasers import in_card, is_listing
from melva_core.analysis.text_keys import inline_label, label_key, value_key
from melva_core.analysis.title import subject_of
from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.extract.triples.patterns.sales import current_price
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.values.price_roles import PriceRole, role_named
from melva_core.values.words import words

_PAGES = 5  # Enough to tell what kind of page a template makes, and where a field stands.


def is_ruled_out(sample: SiteSample, field: SiteField, known: Sequence[tuple[SiteSample, SiteField]]) -> bool:
    """Whether a field is of other records or another relation, or a list where the site's own is single."""
    own = [(site, other) for site, other in known if site.site == sample.site]
    if own and field.has_several and not any(other.has_several for _, other in own):
        return True
    if _is_scattered(field) and not any(other.has_several for _, other in known):
        return True
    for is_odd in (_is_next_field, _follows_a_remark):
        if is_odd(field) and not any(is_odd(other) for _, other in known):
            return True
    if _rests_on_a_name(sample, field) or any(_labels_another(site, other, field) for site, other in own):
        return True
    # The seeds may ask for what cards hold, such as a film's cast.
    return _is_in_cards(sample, field) and not any(
        other.has_several or _is_in_cards(site, other) for site, other in known
    )


def is_another_price(
    sample: SiteSample, field: SiteField, known: Sequence[tuple[SiteSample, SiteField]]
) -> bool:
    """Whether a field is struck out, or marked as postage or the like, though the seeds are what is paid.

    On the seeds' own site, so is an old price. Another site may show none but the list price.
    """
    is_own = any(site.site == sample.site for site, _ in known)
    others = {"other", "struck", "old"} if is_own else {"other", "struck"}
    if _role(sample, field) not in others - {_role(*each) for each in known}:
        return False
    page, (first, *_) = next(iter(field.found.items()))
    return current_price(sample.docs[page], first) in (None, first)  # Else it leads to the sale's price.


def _role(sample: SiteSample, field: SiteField) -> PriceRole:
    page, ((_, span), *_) = next(iter(field.found.items()))
    doc = sample.docs[page]
    if span.is_text and is_struck(doc, span.start):
        return "struck"
    classes = words(doc.nodes[span.node].attributes.get("class", ""))
    return role_named(_wording(field), classes)


def has_rival_label(
    sample: SiteSample,
    field: SiteField,
    is_worded: bool,
    relation: str,
    known: Sequence[tuple[SiteSample, SiteField]],
) -> bool:
    """Whether the pages have the very label that another site has for the relation, and the field has not.

    Beside an empty "Net weight", neither a "Gross weight" nor a bare figure is what was asked for.
    """
    name, own = set(words(relation)), _wording(field)
    labels = [_wording(other) for site, other in known if site.site != sample.site]
    marks = [(mark, label) for label in labels if (mark := {word for word in label - name if len(word) > 2})]
    is_named = (own <= name or own in labels or any(mark & own for mark, _ in marks)) if own else is_worded
    if is_named or field.has_several:
        return False
    docs = [sample.docs[page] for page in field.found][:_PAGES]
    return any(
        2 * sum(_has_label(doc, mark, label | name | own) for doc in docs) > len(docs)
        for mark, label in marks
    )


def _has_label(doc: TextIndex, least: set[str], most: set[str]) -> bool:
    found = (each for key, each in label_nodes(doc).items() if least <= set(words(key)) <= most)
    return any(not in_boilerplate(doc, doc.text_nodes[at].node) for each in found for at in each)


def _wording(field: SiteField) -> set[str]:
    """The words of what is plainly a field's label, within its text or beside it."""
    opening = field.pattern.delimiters.left if field.pattern.delimiters else inline_label(field.values[0])
    return set(words(opening) or words(field.label if field.firm else ""))


def are_listings(sample: SiteSample, pages: Sequence[int]) -> bool:
    """Whether these pages of one template are lists of cards. One page alone may seem so by chance."""
    verdicts = [is_listing(sample.docs[page]) for page in pages[:_PAGES]]
    return 2 * sum(verdicts) > len(verdicts)


def _is_scattered(field: SiteField) -> bool:
    """Whether a page has several values that are no list under one label, such as a column of past ones."""
    anchor = field.pattern.anchor
    is_list = anchor.how != "column" if anchor else field.pattern.kind == JSON
    return not is_list and len(field.values) >= 2 * len(field.found)


def _is_next_field(field: SiteField) -> bool:
    """Whether what follows its label is a label and value of its own, as where a field is left empty."""
    labels = {inline_label(value) for value in field.values}
    return field.pattern.anchor is not None and len(labels) == 1 and all(labels)


def _follows_a_remark(field: SiteField) -> bool:
    """Whether its label is in brackets, as in `Ann Lee (author), Bo Ek`, and so is about what precedes it."""
    anchor = field.pattern.anchor
    return anchor is not None and anchor.how == "after" and anchor.label.startswith("(")


def _is_in_cards(sample: SiteSample, field: SiteField) -> bool:
    pages = list(field.found.items())[:_PAGES]
    verdicts = [in_card(sample.docs[page], found.span) for page, each in pages for found in each]
    return 2 * sum(verdicts) >= len(verdicts)


def _labels_another(sample: SiteSample, known: SiteField, field: SiteField) -> bool:
    """Whether the field's label stands before something else on pages where the relation's value is known."""
    if not field.firm or field.label == known.label:
        return False
    for page, values in list(known.found.items())[:_PAGES]:
        doc = sample.docs[page]
        following = (neighbour(doc, at, 1) for at in label_nodes(doc).get(field.label, ()))
        texts = [value_key(doc.text_nodes[at].text) for at in following if at is not None]
        keys = [value_key(found.text) for found in values]
        if texts and not any(key in text or text in key for key in keys for text in texts):
            return True
    return False


def _rests_on_a_name(sample: SiteSample, field: SiteField) -> bool:
    """Whether what seems its label is the name of one of the site's pages, as in a link to the next one."""
    anchor = field.pattern.anchor
    if anchor is None:
        return False
    named = sum(anchor.label == _name(doc) for doc in sample.docs)
    return 0 < named <= len(sample.docs) / 2


@cached_per_page
def _name(doc: TextIndex) -> str:
    return label_key(subject_of(doc) or "")
