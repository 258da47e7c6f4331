"""Where a card's link leads. The records of one list mostly have their pages in one place."""

import re

_PLACE = re.compile(
    r"(?:\w+://)?([^/?#]*)(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})?(?=/[^/?#]+/[^?#]))?/?([^/?#]+(?=/[^?#]))?"
)


def place_of_link(link: str) -> str:
    """Its host and its first folder, past any language: `shop.example/p`, or `shop.example/`."""
    host, folder = _PLACE.findall(link)[0]
    return f"{host}/{re.sub(r'[0-9]+', '9', folder)}"
