"""A page as flat lists of elements and text nodes: quick to search, and free of lxml."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from melva_core.document.css.style import Style
from melva_core.document.icons import PICTURE_TAGS, icon_text, is_cell
from melva_core.document.joints import NoteMarks
from melva_core.document.structured_data import JsonLdValue
from melva_core.document.styles import Styles
from melva_core.document.text import Text, alt_text, walk
from melva_core.document.tree import Element
from melva_core.values.words import collapse

P = ParamSpec("P")
T = TypeVar("T")

# Stored patterns count lines by these tags and <br>, so that no style sheet can shift them.
BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head"}
    | {"header", "hr", "html", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table"}
    | {"tbody", "td", "tfoot", "th", "thead", "title", "tr", "ul"}
)
_LINE_BREAKS = BLOCKS | {"br"}
_UNKNOWN = object()


@dataclass(slots=True)
class Node:
    """An element. Nodes and text nodes are referred to by their positions in the index."""

    tag: str
    parent: int  # -1 for the root.
    attributes: dict[str, str]
    nth: int  # Among its siblings of the same tag, from 1.
    place: int  # Among all its sibling elements.
    hidden: bool
    style: Style
    start: int  # The range of its text nodes.
    end: int = 0
    after: int = 0  # The first element that is not within it.


@dataclass(slots=True)
class TextNode:
    text: str
    node: int
    hidden: int  # As in `Text`.
    spaced: bool  # A reader sees it apart from the text before.
    starts_line: bool  # By the markup.
    is_alt: bool = False  # It stands for the images of a cell that has no text.
    joint: str = ""  # As in `Text`.


class Datum(NamedTuple):
    """A value of the page's JSON-LD."""

    path: str
    text: str
    node: int  # Its script element.


@dataclass(slots=True)
class TextIndex:
    """A page's elements and text nodes in document order. Hidden ones are kept: a value may be in a tab."""

    url: str
    base: str
    nodes: list[Node] = field(default_factory=list)
    text_nodes: list[TextNode] = field(default_factory=list)
    by_tag: dict[str, list[int]] = field(default_factory=dict)
    data: list[Datum] = field(default_factory=list)
    noscripts: dict[int, str] = field(default_factory=dict)  # The markup of those that hold an image.
    scripts: dict[int, str] = field(default_factory=dict)  # The text of those that may hold JSON.
    cache: dict[object, object] = field(default_factory=dict)  # Results of searches. Not pickled.

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        return None, {name: getattr(self, name) for name in self.__dataclass_fields__} | {"cache": {}}

    def text(self, start: int, end: int) -> str:
        """The text of a range of text nodes, without those that are more hidden than the rest."""
        if end - start == 1:
            return self.text_nodes[start].text
        held = self.text_nodes[start:end]
        least = min(((each.hidden, each.is_alt) for each in held), default=None)
        shown = [each for each in held if (each.hidden, each.is_alt) == least]
        rest = ((each.joint or " " * each.spaced) + each.text for each in shown[1:])
        return shown[0].text + "".join(rest) if shown else ""

    def without_metadata(self) -> "TextIndex":
        """A copy that has no JSON-LD, and no `meta` tag with a value."""
        nodes = [replace(node, attributes={}) if node.tag == "meta" else node for node in self.nodes]
        return replace(self, nodes=nodes, data=[], cache={})

    def text_of(self, node: int) -> str:
        return self.text(self.nodes[node].start, self.nodes[node].end)

    def ancestors(self, node: int, levels: int | None = None) -> list[int]:
        """The node and its ancestors, upwards, or the nearest few of them."""
        found: list[int] = []
        while node >= 0 and len(found) != levels:
            found.append(node)
            node = self.nodes[node].parent
        return found

    def tags(self, node: int, levels: int | None = None) -> set[str]:
        """The tags of the node and its ancestors, or of the nearest few of them."""
        return {self.nodes[each].tag for each in self.ancestors(node, levels)}

    def around(self, node: int, text_node: int) -> int:
        """The lowest of the node and its ancestors that holds this text node."""
        nodes = self.nodes
        while not nodes[node].start <= text_node < nodes[node].end:
            node = nodes[node].parent
        return node

    def holder(self, text_node: int) -> Node:
        """The element that a text node stands in."""
        return self.nodes[self.text_nodes[text_node].node]


def cached_per_page(search: Callable[Concatenate[TextIndex, P], T]) -> Callable[Concatenate[TextIndex, P], T]:
    """Keeps a search's result in the index, so that both are freed together."""

    @wraps(search)
    def once(doc: TextIndex, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (search, args)
        if (found := doc.cache.get(key, _UNKNOWN)) is _UNKNOWN:
            found = doc.cache[key] = search(doc, *args, **kwargs)
        return cast(T, found)

    return once


def build_index(
    url: str,
    base: str,
    root: Element,
    styles: Styles,
    json_ld: list[JsonLdValue],
    note_marks: NoteMarks = frozenset,
) -> TextIndex:
    doc = TextIndex(url, base)
    nodes, text_nodes = doc.nodes, doc.text_nodes
    scripts: dict[Element, int] = {}
    alts: list[TextNode] = []
    counts: list[dict[str, int] | None] = [None]  # For each open element, its children so far by tag.
    by_tag: defaultdict[str, list[int]] = defaultdict(list)
    current, starts_line, node_count, text_count = -1, True, 0, 0
    for item in walk(styles, root, keep_hidden=True, note_marks=note_marks):
        if item is None:
            node = nodes[current]
            tag = node.tag
            if alts and is_cell(tag, node.attributes.get("role")):
                _add_alts(doc, current, alts)
                text_count = len(text_nodes)
            node.end, node.after, current = text_count, node_count, node.parent
            counts.pop()
        elif type(item) is Text:
            text_nodes.append(
                TextNode(item.text, current, item.hidden, item.gap > 0, starts_line, False, item.joint)
            )
            starts_line, text_count = False, text_count + 1
            continue
        else:
            element, tag, attributes, style, in_cell, hidden = item
            if (siblings := counts[-1]) is None:
                nth, place = 1, 0 if tag == "br" else 1
                counts[-1] = {tag: nth, "": place}
            else:
                nth = siblings[tag] = siblings.get(tag, 0) + 1
                place = siblings[""] = siblings[""] + (tag != "br")
            nodes.append(Node(tag, current, attributes, nth, place, hidden > 0, style, text_count, 0, 0))
            current, node_count = node_count, node_count + 1
            by_tag[tag].append(current)
            counts.append(None)
            if tag == "script":
                scripts[element] = current
                if "{" in (code := element.text or ""):
                    doc.scripts[current] = code
            elif tag == "noscript" and "<img" in (markup := element.text or ""):
                doc.noscripts[current] = markup
            elif (
                in_cell and tag in PICTURE_TAGS and (alt := alt_text(element) or collapse(icon_text(element)))
            ):
                alts.append(TextNode(alt, current, hidden, True, True, is_alt=True))
        starts_line = starts_line or tag in _LINE_BREAKS
    doc.by_tag = dict(by_tag)
    doc.data = [Datum(path, text, scripts.get(script, 0)) for path, text, script in json_ld]
    return doc


def _add_alts(doc: TextIndex, cell: int, alts: list[TextNode]) -> None:
    """Gives a cell that shows no text the alt text of its images, which are taken off `alts`."""
    own: list[TextNode] = []
    while alts and alts[-1].node > cell:
        own.insert(0, alts.pop())
    least = min((alt.hidden for alt in own), default=None)
    if least is not None and all(each.hidden > least for each in doc.text_nodes[doc.nodes[cell].start :]):
        text = " ".join(alt.text for alt in own if alt.hidden == least)
        doc.text_nodes.append(TextNode(text, cell, least, True, True, is_alt=True))
