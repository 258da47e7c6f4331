"""Tables that a page keeps in HTML comments, for a script to show later."""

import re

import turbohtml
from lxml.etree import _Element as Element

_MARK = "data-melva-comment"
_ROW = re.compile(r"<tr[\s>]", re.IGNORECASE)
_TABLE_END = re.compile(r"</table\s*>", re.IGNORECASE)


def table_comments(dom: turbohtml.Document) -> list[turbohtml.Comment]:
    """The comments that hold a table with several rows. `[if mso]` and the like hold only framing."""
    return [
        node
        for node in dom.xpath_iter("//comment()[contains(., '</')]")
        if isinstance(node, turbohtml.Comment)
        and _TABLE_END.search(node.data)
        and len(_ROW.findall(node.data)) > 1
        and not node.data.startswith("[if")
    ]


def uncomment(dom: turbohtml.Document) -> None:
    """Adds the markup of those comments as hidden elements, which leave the rest of the page as it was."""
    # Backwards, so that those which move out of one table keep their order.
    for comment in reversed(table_comments(dom)):
        box = turbohtml.Element("div", {_MARK: "", "style": "display: none !important"})
        box.set_inner_html(comment.data)
        for element in box.select("style, link, base, meta, script"):
            element.extract()
        around = [each for each in comment.ancestors if isinstance(each, turbohtml.Element)]
        tables = [each for each in around if each.tag == "table"]
        if around:
            (tables[-1] if tables else comment).insert_after(box)
        elif dom.root is not None:  # It stands after the end of the page.
            dom.root.append(box)


def is_commented(element: Element) -> bool:
    return any(each.get(_MARK) is not None for each in element.iterancestors("div"))
