"""Finds a pager that has no addresses, since a script or a form turns its pages."""

from melva_core.document.text_index import Node, TextIndex
from melva_core.pagination import labels
from melva_core.pagination.labels import LONGEST_LABEL, PAGER_NAME, Says, says
from melva_core.pagination.next_page import OTHER_NAME, ends_listing

_NO_PAGES = Says.THINGS | Says.PREVIOUS | Says.ENDS | Says.UNKNOWN


def has_scripted_pager(doc: TextIndex) -> bool:
    """Whether such a control offers the next or the second page, in a pager or after the main list."""
    for tag in ("a", "button", "input"):
        for control in doc.by_tag.get(tag, ()):
            node = doc.nodes[control]
            if node.hidden or node.end - node.start > 3 or _has_address(node) or not _leads_on(doc, control):
                continue
            around = labels.names_around(doc, control, 3)
            is_placed = PAGER_NAME.search(around) or ends_listing(doc, control)
            if is_placed and not OTHER_NAME.search(around) and not labels.is_disabled(doc, control):
                return True
    return False


def _has_address(node: Node) -> bool:
    href = node.attributes.get("href", "#").strip().lower()
    return bool(href) and not href.startswith(("#", "javascript:"))


def _leads_on(doc: TextIndex, control: int) -> bool:
    node = doc.nodes[control]
    stated = [*labels.labels(doc, control), node.attributes.get("value", "")]
    if stated[0] == "2" and node.end > node.start > 0:
        return doc.text_nodes[node.start - 1].text.strip("[]|· ") == "1"
    said = (says(label) for label in stated if len(label) <= LONGEST_LABEL and labels.may_lead_on(label))
    return any(Says.NEXT in each and not each & _NO_PAGES for each in said)
