"""A page as flat lists of elements and text_nodes of text: quick to search, and free of lxml."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from lxml import etree

from melva_core.document.page import Page
from melva_core.document.structured_data import Datum, read_linked_data
from melva_core.document.text import collapse, is_footnote_mark
from melva_core.document.tree import Element
from melva_core.document.urls import base_address

P = ParamSpec("P")
T = TypeVar("T")

JOINED, SPACE, BREAK = 0, 1, 2

BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head"}
    | {"header", "hr", "html", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table"}
    | {"tbody", "td", "tfoot", "th", "thead", "title", "tr", "ul"}
)
_UNREAD = frozenset({"script", "style", "noscript", "iframe", "select", "textarea", "svg", "noframes"})
_HIDING = re.compile(r"display\s*:\s*none", re.IGNORECASE)


@dataclass(slots=True)
class Node:
    tag: str
    parent: int  # -1 for the root.
    attributes: dict[str, str]
    nth: int  # Among its siblings of the same tag, from 1.
    place: int  # Among all its sibling elements.
    hidden: bool  # By its own markup, or an ancestor's. Style sheets are not consulted.
    start: int  # Its text_nodes of text.
    end: int = 0


class TextNode(NamedTuple):
    text: str
    node: int
    gap: int  # What parts it from the text_node before.


@dataclass(slots=True)
class TextIndex:
    url: str
    base: str
    nodes: list[Node] = field(default_factory=list)
    text_nodes: list[TextNode] = field(default_factory=list)
    by_tag: dict[str, list[int]] = field(default_factory=dict)
    data: list[Datum] = field(default_factory=list)
    memo: dict[object, object] = field(default_factory=dict)  # Searches already made.

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        return None, {name: getattr(self, name) for name in self.__dataclass_fields__} | {"memo": {}}

    def text(self, start: int, end: int) -> str:
        """Hidden text_nodes among visible ones, such as sort keys, are left out."""
        if end - start == 1:
            return self.text_nodes[start].text
        text_nodes = self.text_nodes[start:end]
        shown = [text_node for text_node in text_nodes if not self.nodes[text_node.node].hidden] or text_nodes
        return "".join(
            " " + text_node.text if text_node.gap else text_node.text for text_node in shown
        ).lstrip()

    def ancestors(self, node: int) -> list[int]:
        """The node and its ancestors, upwards."""
        found = []
        while node >= 0:
            found.append(node)
            node = self.nodes[node].parent
        return found

    def around(self, node: int, text_node: int) -> int:
        """The lowest of the node and its ancestors that holds this text_node."""
        nodes = self.nodes
        while not nodes[node].start <= text_node < nodes[node].end:
            node = nodes[node].parent
        return node


def cached_per_page(search: Callable[Concatenate[TextIndex, P], T]) -> Callable[Concatenate[TextIndex, P], T]:
    """Keeps a search's result with the doc, so that both are freed together."""

    @wraps(search)
    def once(doc: TextIndex, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (search, args)
        if key not in doc.memo:
            doc.memo[key] = search(doc, *args, **kwargs)
        return cast(T, doc.memo[key])

    return once


def index_of(page: Page) -> TextIndex:
    """Raises `PageError` for a page that cannot be read."""
    root = page.document.root
    doc = TextIndex(page.url, base_address(page.url, root))
    doc.data = read_linked_data(_flatten(root, doc))
    return doc


def _flatten(root: Element, doc: TextIndex) -> list[tuple[int, str]]:
    """Fills the doc, and gives the JSON-LD scripts with their nodes."""
    nodes, text_nodes, by_tag = doc.nodes, doc.text_nodes, doc.by_tag
    scripts = []
    counts: list[dict[str, int]] = [{}]  # For each open element, its children so far by tag.
    current, gap, just_closed = -1, BREAK, False
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            tag, attributes, siblings = str(element.tag), dict(element.items()), counts[-1]
            nth = siblings[tag] = siblings.get(tag, 0) + 1
            place = siblings[""] = siblings.get("", 0) + (tag != "br")
            hidden = (current >= 0 and nodes[current].hidden) or "hidden" in attributes
            if "style" in attributes and not hidden:
                hidden = _HIDING.search(attributes["style"]) is not None
            nodes.append(Node(tag, current, attributes, nth, place, hidden, len(text_nodes)))
            current = len(nodes) - 1
            by_tag.setdefault(tag, []).append(current)
            counts.append({})
            text = element.text
            if tag in _UNREAD or (tag == "sup" and is_footnote_mark(element, None)):
                if text and "ld+json" in attributes.get("type", ""):
                    scripts.append((current, text))
                walk.skip_subtree()
                continue
        else:
            node = nodes[current]
            tag, node.end, current, text = node.tag, len(text_nodes), node.parent, element.tail
            counts.pop()
            just_closed = not text
        if tag in BLOCKS or tag == "br":
            gap = BREAK
        if not text:
            continue
        if text.isspace() or not (words := collapse(text)):
            gap = gap or SPACE
            continue
        if not gap and (text[0].isspace() or (just_closed and _are_words_apart(text_nodes[-1].text, words))):
            gap = SPACE
        text_nodes.append(TextNode(words, current, gap))
        gap, just_closed = SPACE if text[-1].isspace() else JOINED, False
    return scripts


def _are_words_apart(before: str, after: str) -> bool:
    """In `<b>200</b><i>g</i>` a style sheet makes the space. In `<b>P</b><i>ear</i>` there is none."""
    return after[0].isalpha() and (before[-1].isdigit() or (len(before) > 1 and before[-1].isalpha()))
