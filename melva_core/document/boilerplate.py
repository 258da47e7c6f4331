"""The parts of a page that say nothing of its subject: menus, footers, links to other things."""

import re
from enum import IntEnum
from functools import lru_cache

from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.values.words import words

_CERTAIN_TAGS = frozenset({"nav", "footer", "head"})
_LIKELY_TAGS = frozenset({"button", "menu", "dialog", "select", "textarea"})
_ROLES = frozenset({"navigation", "contentinfo", "banner", "search", "menu", "menubar", "dialog"})
# Not `nav` or `menu`, which sites also give to blocks of facts. Menus are told by never varying.
_NAMES = re.compile(
    r"navbar|footer|breadcrumbs?|comments?|related|similar|recommend\w*|share|sharing|social"
    r"|login|signin|newsletter|cookies?|ads?|advert\w*|sponsored|promo|pagination|pager|toc|references"
)


class Boilerplate(IntEnum):
    NO = 0
    LIKELY = 1  # A control, or so its role, id or class suggests.
    CERTAIN = 2  # Its tag says so. Stored template signatures leave out just these.


def in_boilerplate(doc: TextIndex, node: int, least: Boilerplate = Boilerplate.LIKELY) -> bool:
    """Whether the element or an ancestor is boilerplate, with at least this certainty."""
    return _certain(doc)[node] if least is Boilerplate.CERTAIN else _certainties(doc)[node] >= least


@cached_per_page
def _certain(doc: TextIndex) -> list[bool]:
    """Apart from the rest, since tags are much quicker to look up than names."""
    found = [False] * len(doc.nodes)
    for at in (at for tag in _CERTAIN_TAGS for at in doc.by_tag.get(tag, ())):
        if not found[at]:
            found[at : doc.nodes[at].after] = [True] * (doc.nodes[at].after - at)
    return found


@cached_per_page
def _certainties(doc: TextIndex) -> list[Boilerplate]:
    no, found = Boilerplate.NO, list[Boilerplate]()
    for node in doc.nodes:  # Parents come before their children.
        above = found[node.parent] if node.parent >= 0 else no
        if node.tag in _CERTAIN_TAGS:
            found.append(Boilerplate.CERTAIN)
        else:
            found.append(Boilerplate.LIKELY if above is no and _is_likely(doc, node) else above)
    return found


def _is_likely(doc: TextIndex, node: Node) -> bool:
    stated = node.attributes
    if node.tag in _LIKELY_TAGS or stated.get("role") in _ROLES:
        return True
    if not _are_likely_names(stated.get("id", ""), stated.get("class", "")):
        return False
    # A name such as `has-comments` may be given to the whole page, or to its article.
    return node.tag not in ("main", "article") and 2 * (node.end - node.start) <= len(doc.text_nodes)


@lru_cache(maxsize=2**13)
def _are_likely_names(identifier: str, classes: str) -> bool:
    return any(_NAMES.fullmatch(word) for name in (identifier, *classes.split()[:2]) for word in words(name))
