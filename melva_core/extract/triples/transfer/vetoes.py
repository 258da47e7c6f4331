"""What rules a field out, however well it scores."""

from melva_core.analysis.anchors import label_nodes, neighbour
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.text_keys import value_key
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.patterns.sales import current_price
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.fields import SiteField
from melva_core.extract.triples.transfer.knowledge import Knowledge
from melva_core.extract.triples.transfer.traits import PAGES, traits_of
from melva_core.values.words import words


def is_ruled_out(
    sample: SiteSample, field: SiteField, is_worded: bool, relation: str, knowledge: Knowledge
) -> bool:
    """Whether a field is of other records or another relation, or a list where the site's own is single."""
    known = knowledge.fields[relation]
    own = [each.traits for each in known if each.site == sample.site]
    traits, usual = traits_of(sample, field), {trait for each in known for trait in each.traits}
    # Seeds of a list may ask for what cards hold, such as a film's cast.
    odd = traits - usual - ({"scattered", "in_cards"} if "several" in usual else set())
    if odd & {"scattered", "in_cards", "next_field", "after_remark"} or (
        own and "several" in traits.difference(*own)
    ):
        return True
    is_paid = any(each.price == "current" for each in knowledge.expected.get(relation, ()))
    # Another site may show none but the list price.
    if is_paid and odd & ({"other", "struck", "old"} if own else {"other", "struck"}):
        page, (first, *_) = next(iter(field.found.items()))
        if current_price(sample.docs[page], first) in (None, first):  # Else it leads to the sale's price.
            return True
    return _has_rival_label(sample, field, is_worded, relation, knowledge) or _labels_another(
        sample, field, relation, knowledge
    )


def _has_rival_label(
    sample: SiteSample, field: SiteField, is_worded: bool, relation: str, knowledge: Knowledge
) -> bool:
    """Whether the pages have the very label that another site has for the relation, and the field has not.

    Beside an empty "Net weight", neither a "Gross weight" nor a bare figure is what was asked for.
    """
    name, own = set(words(relation)), field.wording
    labels = [each.profile.wording for each in knowledge.fields[relation] if each.site != sample.site]
    marks = [(mark, label) for label in labels if (mark := {word for word in label - name if len(word) > 2})]
    is_named = (own <= name or own in labels or any(mark & own for mark, _ in marks)) if own else is_worded
    if is_named or field.has_several:
        return False
    docs = [sample.docs[page] for page in field.found][:PAGES]
    return any(
        2 * sum(_has_label(doc, mark, label | name | own) for doc in docs) > len(docs)
        for mark, label in marks
    )


def _has_label(doc: TextIndex, least: set[str], most: frozenset[str]) -> bool:
    found = (each for key, each in label_nodes(doc).items() if least <= set(words(key)) <= most)
    return any(not in_boilerplate(doc, doc.text_nodes[at].node) for each in found for at in each)


def _labels_another(sample: SiteSample, field: SiteField, relation: str, knowledge: Knowledge) -> bool:
    """Whether the field's label stands before something else on pages where the relation's value is known."""
    if not field.firm or any(
        each.site == sample.site and each.profile.label == words(field.label)
        for each in knowledge.fields[relation]
    ):
        return False
    pages = zip(sample.docs, knowledge.values[sample.site], strict=True)
    for doc, values in [(doc, each[relation]) for doc, each in pages if relation in each][:PAGES]:
        following = (neighbour(doc, at, 1) for at in label_nodes(doc).get(field.label, ()))
        texts = [value_key(doc.text_nodes[at].text) for at in following if at is not None]
        keys = [value_key(found.text) for found, _ in values]
        if texts and not any(key in text or text in key for key in keys for text in texts):
            return True
    return False
