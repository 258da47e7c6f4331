"""What a page says of an amount: by the names of the elements around it, and by the words beside it."""

from melva_core.analysis.class_names import names_of
from melva_core.document.text_index import Node, TextIndex
from melva_core.values.currencies import without_signs
from melva_core.values.lexicon import listed
from melva_core.values.money import find_money
from melva_core.values.price_roles import WITHOUT_TAX, PriceRole, names_price, role_named
from melva_core.values.prices import TO
from melva_core.values.words import COLONS

_OTHER_SUMS, _INCLUDED = frozenset(listed("markup.other_sum")), frozenset(listed("markup.included"))
_EXCLUDED = frozenset(listed("markup.excluded"))
_MOST_BESIDE = 3  # Further texts that an element may hold, if its name is to say what the amount is.
_LONGEST_LABEL, _LONGEST_SEQUEL = 32, 70


def wrappers_of(doc: TextIndex, start: int, end: int, within: int = 0) -> list[Node]:
    """The elements below `within` that hold these text nodes, little else and no other figure, upwards."""
    own, found = {each.text for each in doc.text_nodes[start:end]}, []
    for at in doc.ancestors(doc.around(doc.text_nodes[start].node, end - 1)):
        node = doc.nodes[at]
        if at <= within or node.end - node.start > end - start + _MOST_BESIDE:
            break
        others = (each.text for each in doc.text_nodes[node.start : node.end] if each.text not in own)
        if any(character.isdecimal() for text in others for character in text):
            break
        found.append(node)
    return found


def marked_role(wrappers: list[Node]) -> PriceRole:
    """What the markup makes of the amount in these elements. "Old" wins, and else the nearest."""
    roles = list(map(_role_of_element, wrappers))
    return "old" if "old" in roles else next((role for role in roles if role != "plain"), "plain")


def label_before(doc: TextIndex, start: int) -> str:
    """The text before an amount, if it is on the same line or is all that shares an element with it."""
    if not start or (before := doc.text_nodes[start - 1]).hidden > doc.text_nodes[start].hidden:
        return ""
    if (
        len(before.text) > (_LONGEST_SEQUEL if before.text.endswith(COLONS) else _LONGEST_LABEL)
        or without_signs(before.text) != before.text
        or TO.is_all_of(before.text)
    ):
        return ""
    shared = doc.nodes[doc.around(doc.text_nodes[start].node, start - 1)]
    is_term = not doc.tags(before.node, 2).isdisjoint(("dt", "th")) or before.text.endswith(COLONS)
    return (
        before.text if is_term or not doc.text_nodes[start].starts_line or shared.start == start - 1 else ""
    )


def words_after(doc: TextIndex, end: int) -> str:
    """The text after an amount, if it goes on in the same line and is not the label of another."""
    if end == len(doc.text_nodes) or (after := doc.text_nodes[end]).hidden or after.starts_line:
        return ""
    text = after.text[:_LONGEST_SEQUEL]
    is_sentence = text[:1].isupper() and len(text.split()) > 2  # "Shipping calculated at checkout"
    if text.endswith(":") or (is_sentence and not WITHOUT_TAX.search(text)):
        return ""
    return "" if any(each.sign for each in find_money(text)) else text[:_LONGEST_LABEL]


def _role_of_element(node: Node) -> PriceRole:
    names = names_of(node)
    if not _OTHER_SUMS.isdisjoint(names) and _INCLUDED.isdisjoint(names):
        return "other" if _EXCLUDED.isdisjoint(names) else "net"
    is_price = names_price(names)
    role = role_named(each for each in names if each != "unit" or is_price)  # Grids have units.
    if role == "plain" and node.tag == "ins":
        return "current"
    return "plain" if role == "regular" and not is_price and len(names) > 1 else role
