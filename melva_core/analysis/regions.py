"""The regions of a page, as its tags, roles and names announce them, and which of them are boilerplate."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.values.words import words


class Region(IntEnum):
    """An element is in the highest region that it or an ancestor announces."""

    CONTENT = 0
    COMMENTS = 1  # Under an article, or the posts of a thread.
    SIDE = 2  # Side bars, carousels and adverts.
    RELATED = 3  # Also an `aside`, whose tag is surer than a name.
    MENU = 4  # By its name, which may mislead.
    FRAME = 5  # By its tag or role. It holds no list.


class Announced(NamedTuple):
    region: Region = Region.CONTENT
    is_boilerplate: bool = False  # It says nothing of the page's subject. A side bar may hold its facts.


_PLAIN, _FRAME = Announced(), Announced(Region.FRAME, True)
_OF_TAG = dict.fromkeys(("nav", "footer", "head", "select", "dialog"), _FRAME)
_OF_TAG |= dict.fromkeys(("button", "menu", "textarea"), Announced(Region.CONTENT, True))
_OF_TAG |= {"svg": Announced(Region.FRAME), "aside": Announced(Region.RELATED)}
_OF_ROLE = dict.fromkeys(("navigation", "contentinfo", "banner", "menu", "menubar", "dialog"), _FRAME)
_OF_ROLE |= {"tablist": Announced(Region.FRAME), "complementary": Announced(Region.RELATED)}
_OF_ROLE |= {"search": Announced(Region.CONTENT, True), "toolbar": Announced(Region.MENU)}
# The words of classes and ids. Sites also give `nav` and `menu` to blocks of facts.
_OF_WORDS = {
    Announced(Region.MENU, True): "navbar|footer|breadcrumbs?|pagination|pager|cookies?|consent|toc",
    Announced(Region.MENU): r"\w*nav|navigation|\w+menu|filters?|facets?|refinements?|dropdown|modal|drawer"
    "|tagcloud|toolbar",
    Announced(Region.RELATED, True): r"related\w*|similar\w*|recommend\w*|upsells?|crosssells?|references",
    Announced(Region.RELATED): "also|viewed|popular|faqs?",
    Announced(Region.SIDE, True): r"ads?|advert\w*",
    Announced(Region.SIDE): "sidebar|aside|carousel|slider|swiper|slick|owl|splide|flickity|ticker",
    Announced(Region.COMMENTS, True): "comments?|commentlist",
    Announced(Region.COMMENTS): "reviews",
    Announced(Region.CONTENT, True): "share|sharing|social|login|signin|newsletter|sponsored|promo",
}
_WORD, _MEANINGS = re.compile("|".join(f"({each})" for each in _OF_WORDS.values())), (_PLAIN, *_OF_WORDS)
_STEM = re.compile(re.sub(r"\\w[*+]", "", "|".join(_OF_WORDS.values())))  # Most names have none of them.
_QUALIFIERS = frozenset({"has", "with", "no", "without", "is", "category", "tag"})  # `has-sidebar` is none.
_SECTIONS = ("main", "article", "section", "form")


def announced_by(node: Node) -> Announced:
    """What an element says of itself, whatever it stands in."""
    get = node.attributes.get
    return announced(node.tag, get("role", ""), get("class", ""), get("id", ""))


@lru_cache(maxsize=2**15)
def announced(tag: str = "", role: str = "", classes: str = "", identifier: str = "") -> Announced:
    """What a tag, a role, classes and an id say together."""
    if role or identifier:  # The rest is mostly known already.
        return _highest([announced(tag, "", classes, ""), _OF_ROLE.get(role, _PLAIN), _of_name(identifier)])
    return _highest([*map(_of_name, classes.split()[:4]), _OF_TAG.get(tag, _PLAIN)])


def is_navigation(tag: str, role: str) -> bool:
    return tag == "nav" or role in ("navigation", "menu", "menubar", "toolbar")


def may_name_menu(names: str) -> bool:
    """A generous test of classes and ids, for what is mostly links besides."""
    return "menu" in names.lower() or "nav" in names.lower() or announced(classes=names).region is Region.MENU


def is_site_frame(doc: TextIndex, at: int) -> bool:
    """Whether an element is a `nav`, or the header or footer of the whole page and not of an article."""
    tag = doc.nodes[at].tag
    return tag == "nav" or (tag in ("header", "footer") and doc.tags(at).isdisjoint(_SECTIONS))


def in_site_frame(doc: TextIndex, at: int) -> bool:
    """Whether an element is or stands in such a part, and so may name the site."""
    return any(is_site_frame(doc, each) for each in doc.ancestors(at))


def in_boilerplate(doc: TextIndex, at: int) -> bool:
    """Whether an element or an ancestor is a menu, a footer, a control or a strip of related links."""
    known, pending = _boilerplate(doc), []
    while at not in known:
        pending.append(at)
        at = doc.nodes[at].parent
    is_inside = known[at]
    for each in reversed(pending):
        node = doc.nodes[each]
        is_inside = known[each] = is_inside or (
            announced_by(node).is_boilerplate and not _is_whole_page(doc, node)
        )
    return is_inside


@cached_per_page
def _boilerplate(_: TextIndex) -> dict[int, bool]:
    """What is known so far, by element."""
    return {-1: False}


def _is_whole_page(doc: TextIndex, node: Node) -> bool:
    """A name such as `comments-open` may be given to the whole page, or to its article."""
    is_large = node.tag in ("main", "article") or 2 * (node.end - node.start) > len(doc.text_nodes)
    return is_large and not announced(node.tag, node.attributes.get("role", "")).is_boilerplate


@lru_cache(maxsize=2**15)
def _of_name(name: str) -> Announced:
    held = words(name) if _STEM.search(name.casefold()) else ()
    return _highest(map(_of_word, held)) if held and _QUALIFIERS.isdisjoint(held) else _PLAIN


@lru_cache(maxsize=2**13)
def _of_word(word: str) -> Announced:
    return _MEANINGS[match.lastindex or 0] if (match := _WORD.fullmatch(word)) else _PLAIN


def _highest(found: Iterable[Announced]) -> Announced:
    highest = _PLAIN
    for each in found:
        if each is not _PLAIN:
            highest = Announced(
                max(highest.region, each.region), highest.is_boilerplate or each.is_boilerplate
            )
    return highest
