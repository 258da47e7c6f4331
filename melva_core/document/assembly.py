"""Puts content where a browser shows it: that which a server streams late, and that of shadow roots."""

import re

from turbohtml import Comment, Document, Element, Node

_TWO_IDS = re.compile(r"""\(\s*["']([\w:.-]+)["']\s*,\s*["']([\w:.-]+)["']""")
_HOST = "data-melva-host"


def place_streamed(dom: Document) -> None:
    """Moves each hidden block to the empty `template` with which a script's call names it."""
    places = {each.attr("id"): each for each in dom.select("template[id]") if not each.inner_html}
    if not places:
        return
    blocks = {each.attr("id"): each for each in dom.select("[hidden][id], [hidden] [id]:not(template)")}
    for script in dom.select("script"):
        for ids in _TWO_IDS.findall(script.text):
            for place, block in (ids, ids[::-1]):
                # One that stood in another's fallback has gone with that.
                if place in places and block in blocks and places[place].parent is not None:
                    _remove_fallback(places[place])
                    places.pop(place).replace_with(*blocks.pop(block).children)


def flatten_shadow_roots(dom: Document) -> None:
    """Gives the host of each declared shadow root that root's content, with its own children in the slots."""
    for number, template in enumerate(dom.select("template[shadowrootmode]")[::-1]):
        host = template.parent
        if not isinstance(host, Element) or host.tag in ("html", "head"):
            continue
        template.extract()
        assigned: dict[str, list[Node]] = {}
        for child in host.children:
            name = child.attr("slot") if isinstance(child, Element) else None
            assigned.setdefault(name or "", []).append(child.extract())
        host.attrs[_HOST] = str(number)
        host.extend(node for content in template.children for node in content.children)
        for sheet in host.select(f"style:not([{_HOST}])"):  # Its rules must not reach the rest of the page.
            sheet.attrs[_HOST] = ""
            sheet.set_text(f'[{_HOST}="{number}"] {{ {sheet.text} }}')
        for slot in host.select("slot"):
            slot.replace_with(*(assigned.pop(slot.attr("name") or "", None) or slot.children))


def _remove_fallback(place: Element) -> None:
    """React keeps what is shown meanwhile between the comments `$?` and `/$`."""
    if not (isinstance(opening := place.previous_sibling, Comment) and opening.data == "$?"):
        return
    depth = 1
    for node in list(place.next_siblings):
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return
        node.extract()
