"""A page as flat lists of elements and runs of text: quick to search, and free of lxml."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from lxml import etree

from melva_core.page.address import base_address
from melva_core.page.engine import Element
from melva_core.page.model import Page
from melva_core.page.parse import parse_page
from melva_core.page.snapshot import read_snapshot
from melva_core.page.text import collapse, is_footnote_mark
from melva_core.relations.linked_data import Datum, read_linked_data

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
    start: int  # Its runs of text.
    end: int = 0


class Run(NamedTuple):
    text: str
    node: int
    gap: int  # What parts it from the run before.


@dataclass(slots=True)
class View:
    url: str
    base: str
    nodes: list[Node] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    by_tag: dict[str, list[int]] = field(default_factory=dict)
    data: list[Datum] = field(default_factory=list)
    memo: dict[object, object] = field(default_factory=dict)  # Searches already made.

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        return None, {name: getattr(self, name) for name in self.__dataclass_fields__} | {"memo": {}}

    def text(self, start: int, end: int) -> str:
        """Hidden runs among visible ones, such as sort keys, are left out."""
        if end - start == 1:
            return self.runs[start].text
        runs = self.runs[start:end]
        shown = [run for run in runs if not self.nodes[run.node].hidden] or runs
        return "".join(" " + run.text if run.gap else run.text for run in shown).lstrip()

    def lineage(self, node: int) -> list[int]:
        """The node and its ancestors, upwards."""
        found = []
        while node >= 0:
            found.append(node)
            node = self.nodes[node].parent
        return found

    def around(self, node: int, run: int) -> int:
        """The lowest of the node and its ancestors that holds this run."""
        nodes = self.nodes
        while not nodes[node].start <= run < nodes[node].end:
            node = nodes[node].parent
        return node


def remembered(search: Callable[Concatenate[View, P], T]) -> Callable[Concatenate[View, P], T]:
    """Keeps a search's result with the view, so that both are freed together."""

    @wraps(search)
    def once(view: View, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (search, args)
        if key not in view.memo:
            view.memo[key] = search(view, *args, **kwargs)
        return cast(T, view.memo[key])

    return once


def view_of(page: Page) -> View:
    """Raises `PageError` for a page that cannot be read."""
    root = parse_page(page) if page.snapshot is None else read_snapshot(page.snapshot)[0]
    view = View(page.url, base_address(page.url, root))
    view.data = read_linked_data(_flatten(root, view))
    return view


def _flatten(root: Element, view: View) -> list[tuple[int, str]]:
    """Fills the view, and gives the JSON-LD scripts with their nodes."""
    nodes, runs, by_tag = view.nodes, view.runs, view.by_tag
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
            nodes.append(Node(tag, current, attributes, nth, place, hidden, len(runs)))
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
            tag, node.end, current, text = node.tag, len(runs), node.parent, element.tail
            counts.pop()
            just_closed = not text
        if tag in BLOCKS or tag == "br":
            gap = BREAK
        if not text:
            continue
        if text.isspace() or not (words := collapse(text)):
            gap = gap or SPACE
            continue
        if not gap and (text[0].isspace() or (just_closed and _are_words_apart(runs[-1].text, words))):
            gap = SPACE
        runs.append(Run(words, current, gap))
        gap, just_closed = SPACE if text[-1].isspace() else JOINED, False
    return scripts


def _are_words_apart(before: str, after: str) -> bool:
    """In `<b>200</b><i>g</i>` a style sheet makes the space. In `<b>P</b><i>ear</i>` there is none."""
    return after[0].isalpha() and (before[-1].isdigit() or (len(before) > 1 and before[-1].isalpha()))
