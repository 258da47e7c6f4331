"""A page's main text, without its menus, adverts and comments."""

import warnings
from copy import deepcopy
from typing import cast

from lxml import html

from melva_core.document.document import Document


def main_text(document: Document) -> str | None:
    """A line for each paragraph. It is found by trafilatura, which takes a while to import."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # For its downloads, which are not used.
        from trafilatura import extract

    # trafilatura wants lxml's HTML elements, which a subtree becomes in a document of them.
    root = html.Element("html")
    root.extend(cast(html.HtmlElement, deepcopy(each)) for each in document.root)
    return extract(root, include_comments=False, favor_recall=True)
