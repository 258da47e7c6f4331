"""A page's elements, for those who need no styles."""

from melva_core.page.decode import decode_page
from melva_core.page.engine import Element, Tree
from melva_core.page.model import Page


def parse_page(page: Page) -> Element:
    """Decode the fetched bytes and parse them by the HTML5 rules. Raises `PageError`."""
    return Tree(decode_page(page)).root
