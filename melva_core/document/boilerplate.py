"""The parts of a page that say nothing of its subject: footers, forms, links to other things."""

import re

from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.extract.triples.text_keys import words

_TAGS = frozenset({"nav", "footer", "head", "button", "menu", "dialog"})
_ROLES = frozenset({"navigation", "contentinfo", "banner", "search", "menu", "menubar", "dialog"})
# Not `nav` or `menu`, which sites also give to blocks of facts. Menus are told by never varying.
_NAMES = re.compile(
    r"navbar|footer|breadcrumbs?|comments?|related|similar|recommend\w*|share|sharing|social"
    r"|login|signin|newsletter|cookies?|ads?|advert\w*|sponsored|promo|pagination|pager|toc|references"
)
_CONTROLS = ("input", "select", "textarea")


@cached_per_page
def furniture(doc: TextIndex) -> list[bool]:
    """For each node. Parents come before their children."""
    inside: list[bool] = []
    for node in doc.nodes:
        inside.append((node.parent >= 0 and inside[node.parent]) or _is_furniture(doc, node))
    return inside


@cached_per_page
def controls(doc: TextIndex) -> frozenset[int]:
    """The text_nodes that follow a form's control."""
    nodes = (doc.nodes[index] for tag in _CONTROLS for index in doc.by_tag.get(tag, ()))
    return frozenset(node.start for node in nodes if node.attributes.get("type") != "hidden")


def _is_furniture(doc: TextIndex, node: Node) -> bool:
    if node.tag in _TAGS or node.attributes.get("role") in _ROLES:
        return True
    # A name such as `has-comments` may be given to the whole page, or to its article.
    if (
        not node.attributes
        or node.tag in ("main", "article")
        or 2 * (node.end - node.start) > len(doc.text_nodes)
    ):
        return False
    names = [node.attributes.get("id", ""), *node.attributes.get("class", "").split()[:2]]
    return any(_NAMES.fullmatch(word) for name in names for word in words(name))
