"""The regions of a page, as its tags, roles and names announce them."""

import re
from enum import IntEnum
from functools import lru_cache

from melva_core.values.words import words


class Region(IntEnum):
    """An element is in the highest region that it or an ancestor announces."""

    CONTENT = 0
    COMMENTS = 1  # Under an article, or the posts of a thread.
    SIDE = 2  # Side bars, carousels and adverts.
    RELATED = 3  # Also an `aside`, whose tag is surer than a name.
    MENU = 4  # By its name, which may mislead.
    FRAME = 5  # By its tag or role. It holds no list.


REGION_OF_TAG = dict.fromkeys(("nav", "footer", "head", "select", "dialog", "svg"), Region.FRAME) | {
    "aside": Region.RELATED
}
REGION_OF_ROLE = dict.fromkeys(
    ("navigation", "contentinfo", "banner", "menu", "menubar", "dialog", "tablist"), Region.FRAME
) | {"complementary": Region.RELATED}

_NAMES = {
    Region.MENU: re.compile(
        r"\w*nav|navbar|navigation|\w+menu|footer|breadcrumbs?|filters?|facets?|refinements?|dropdown"
        r"|pagination|pager|cookies?|consent|modal|drawer|toc|tagcloud"
    ),
    Region.RELATED: re.compile(
        r"related\w*|similar\w*|recommend\w*|upsells?|crosssells?|also|viewed|popular|references|faqs?"
    ),
    Region.SIDE: re.compile(
        r"sidebar|aside|carousel|slider|swiper|slick|owl|splide|flickity|ticker|ads?|advert\w*"
    ),
    Region.COMMENTS: re.compile(r"comments?|commentlist|reviews"),
}
_QUALIFIERS = frozenset({"has", "with", "no", "without", "is", "category", "tag"})  # `has-sidebar` is none.


@lru_cache(maxsize=2**13)
def region_named(names: str) -> Region:
    """The region that a `class` or `id` attribute names."""
    return max(map(_region_of_name, names.split()[:4]), default=Region.CONTENT)


@lru_cache(maxsize=2**13)
def _region_of_name(name: str) -> Region:
    held = words(name)
    if held and _QUALIFIERS.isdisjoint(held):
        return max(map(_region_of_word, held))
    return Region.CONTENT


@lru_cache(maxsize=2**12)
def _region_of_word(word: str) -> Region:
    return next((region for region, pattern in _NAMES.items() if pattern.fullmatch(word)), Region.CONTENT)
