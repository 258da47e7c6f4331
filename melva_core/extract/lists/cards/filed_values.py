"""The values that a page files under a usual field outside its cards: in its filters and in its metadata."""

import re
from collections.abc import Iterator

from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.values.lexicon import listed

# Many cards share a value of these, so a page has a filter or a menu for them. Not `category` or `location`:
# what a page has under those labels is too often its titles, or anything at all.
_FIELD_OF_LABEL = {
    label: field
    for field in ("brand", "company", "publisher", "department", "genre")
    for label in listed(f"field.{field}")
}
# The brands of an organization are its sections or its subsidiaries.
_PROPERTY = re.compile(
    r"(?:(?:Product\w*|item\w*)\.(?P<brand>brand)|(?P<company>hiringOrganization))(?:\.name)?$"
)
_COUNT = re.compile(r" ?[(\[]\d[\d,.]*[)\]]$")
_LONGEST_LABEL = 20
_LEAST_OPTIONS, _MOST_OPTIONS = 2, 300  # Texts of a filter.


@cached_per_page
def filed_values(doc: TextIndex, start: int, end: int) -> dict[str, str]:
    """The field of each value, which is in lower case. The cards have the texts from `start` to `end`."""
    found: dict[str, str] = {}
    for at in (*range(start), *range(end, len(doc.text_nodes))):
        text = doc.text_nodes[at].text
        if len(text) <= _LONGEST_LABEL and (field := _FIELD_OF_LABEL.get(text.casefold().rstrip(" :"))):
            found |= dict.fromkeys(_options(doc, at, start if at < start else len(doc.text_nodes)), field)
    for datum in doc.data:
        if (stated := _PROPERTY.search(datum.path)) and stated.lastgroup:
            found[datum.text.casefold()] = stated.lastgroup
    return found


def _options(doc: TextIndex, label: int, limit: int) -> Iterator[str]:
    """The texts below a filter's label, without their counts, up to the next label that looks like it."""
    own = doc.holder(label)
    ends = (doc.nodes[at].end for at in doc.ancestors(doc.text_nodes[label].node))
    end = next((each for each in ends if each > label + _LEAST_OPTIONS), 0)
    for at in range(label + 1, min(end, limit, label + _MOST_OPTIONS)):
        holder = doc.holder(at)
        if (holder.tag, holder.attributes.get("class")) == (own.tag, own.attributes.get("class")):
            return
        yield _COUNT.sub("", doc.text_nodes[at].text).casefold()
