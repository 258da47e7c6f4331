"""What a control says, by its text, its attributes and the names in its markup."""

import re
import unicodedata
from enum import Flag, auto
from functools import lru_cache
from itertools import chain

from melva_core.document.document import Document
from melva_core.document.snapshot import PRESSABLE
from melva_core.document.text_index import Node, TextIndex, cached_per_page
from melva_core.document.urls import stays_on_page
from melva_core.values.lexicon import listed
from melva_core.values.words import words


class Says(Flag):
    """The kinds of words in a label. All but the last are keys of the lexicon's section `pager`."""

    NEXT = auto()
    OLDER = auto()
    PREVIOUS = auto()
    ENDS = auto()
    PAGE = auto()
    RECORDS = auto()
    THINGS = auto()
    MORE = auto()
    LOAD = auto()
    SHOW = auto()
    FILLERS = auto()
    BUYS = auto()
    EXPANDS = auto()
    UNKNOWN = auto()


_HANDLERS = frozenset({"onclick", "ng-click", "wire:click", "hx-get", PRESSABLE})
_CONTROL_TAGS, _CONTROL_MARKS = frozenset({"a", "input", "button"}), _HANDLERS | {"role"}
_MOST_TEXTS = 4  # Of a control.
LONGEST_LABEL = 50  # Characters.
_MOST_PARTS = 8  # Elements within a control.
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655\u200c-\u200f]")
_WORD = re.compile(r"[^\s\d!-@\[-`{-¿\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff]+")  # `\w` omits vowel signs.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # Thai, Japanese, Chinese and Korean.
LABELS = ("aria-label", "title", "alt", "data-original-title")
_RIGHT_TO_LEFT = re.compile(r"(?:ar|he|iw|fa|ur|ps|yi|ckb)\b", re.I)
PAGER_NAME = re.compile(r"pagina|pager|paging|page ?(?:nav|num|link|list|bar)|\bpages\b")
BUY_NAME = re.compile(r"\b(?:buy|cart|basket|checkout|subscribe|read ?more)\b")
_DISABLED = re.compile(r"(?<!\S)[\w-]*(?:disabled?|unavailable)(?!\S)", re.I)  # Not `disabled:opacity-50`.


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


def _meanings() -> dict[str, Says]:
    found: dict[str, Says] = {}
    for name, kind in Says.__members__.items():
        for word in map(_folded, () if kind is Says.UNKNOWN else listed(f"pager.{name.lower()}")):
            found[word] = found.get(word, Says(0)) | kind
    return found


_MEANINGS = _meanings()
_TERMS = re.compile(f"({'|'.join(sorted(filter(_UNSPACED.match, _MEANINGS), key=len, reverse=True))})")
_ONWARD = {"previous"} | {  # As in "Previous entries".
    word for word, kind in _MEANINGS.items() if kind & (Says.NEXT | Says.OLDER | Says.MORE | Says.PAGE)
}


def _words(label: str) -> list[str]:
    text = _folded(label)
    return _WORD.findall(text if text.isascii() else " ".join(_TERMS.split(text)))


@lru_cache(maxsize=4096)
def says(label: str) -> Says:
    found = Says(0)
    for word in _words(label):
        found |= _MEANINGS.get(word, Says.UNKNOWN)
    return found


@lru_cache(maxsize=4096)
def may_lead_on(label: str) -> bool:
    """A quick test that most links fail: it has a word such as "next" or "page", or only signs and digits."""
    found = _words(label)
    return not _ONWARD.isdisjoint(found) if found else bool(label)


def parts(doc: TextIndex, control: int) -> list[Node]:
    """The control and the first few elements within it."""
    found = [doc.nodes[control]]
    for node in doc.nodes[control + 1 : control + _MOST_PARTS]:
        if node.parent < control:
            break
        found.append(node)
    return found


def wrappers(doc: TextIndex, control: int) -> list[Node]:
    """The one or two elements around the control that hold nothing else, such as its `li`."""
    node = own = doc.nodes[control]
    found: list[Node] = []
    while len(found) < 2 and node.parent >= 0 and node.place == 1:
        node = doc.nodes[node.parent]
        if (node.start, node.end) != (own.start, own.end) or node.tag == "body":
            break
        found.append(node)
    return found


def is_control(node: Node) -> bool:
    """Whether pressing it is for a script or a form to answer, and follows no address."""
    stated = node.attributes
    if node.tag == "a":
        return stays_on_page(stated.get("href", "").strip() or "#")
    if node.tag == "input":
        return stated.get("type", "").lower() in ("submit", "button", "image")
    return node.tag == "button" or stated.get("role") in ("button", "link") or has_handler(node)


def is_short_and_shown(node: Node) -> bool:
    return node.end - node.start <= _MOST_TEXTS and not node.hidden


@cached_per_page
def controls(doc: TextIndex) -> list[int]:
    """Those that are shown, and have a few texts at most."""
    return [
        at
        for at, node in enumerate(doc.nodes)
        if (node.tag in _CONTROL_TAGS or not _CONTROL_MARKS.isdisjoint(node.attributes))
        and is_short_and_shown(node)
        and is_control(node)
    ]


def has_handler(node: Node) -> bool:
    return not _HANDLERS.isdisjoint(node.attributes)


def labels(doc: TextIndex, control: int) -> list[str]:
    """The control's texts, also those for screen readers, and the labels in its attributes."""
    node = doc.nodes[control]
    text = " ".join([each.text for each in doc.text_nodes[node.start : node.end]])
    stated = [
        part.attributes[name] for part in parts(doc, control) for name in LABELS if name in part.attributes
    ]
    value = node.attributes.get("value") if node.tag == "input" else None
    return [label for label in (text or value, *stated) if label]


def names(nodes: list[Node]) -> str:
    """The words of these elements' classes, ids and icons' names, in lower case with spaces between."""
    found: list[str] = []
    for node in nodes:
        stated = node.attributes
        found += filter(None, map(stated.get, ("class", "id", "data-testid", "data-icon", "data-action")))
        if node.tag in ("img", "use"):
            source = stated.get("src") or stated.get("href") or stated.get("xlink:href", "")
            found.append(source.rpartition("/")[2][:LONGEST_LABEL])
    return " ".join(chain.from_iterable(map(words, found)))


def names_around(doc: TextIndex, node: int, levels: int) -> str:
    """The names of an element and its nearest ancestors. Those of `body` describe the whole page."""
    around = (doc.nodes[each] for each in doc.ancestors(node, levels + 1))
    return names([each for each in around if each.tag not in ("body", "html")])


def is_right_to_left(document: Document, link: int) -> bool:
    doc = document.text_index
    stated = (doc.nodes[each].attributes.get("dir") for each in doc.ancestors(link))
    direction = next(filter(None, stated), "").lower()
    return direction == "rtl" or (not direction and bool(_RIGHT_TO_LEFT.match(document.language or "")))


def is_disabled(doc: TextIndex, control: int) -> bool:
    return any(
        "disabled" in node.attributes
        or node.attributes.get("aria-disabled") == "true"
        or _DISABLED.search(node.attributes.get("class", ""))
        for node in (doc.nodes[control], *wrappers(doc, control))
    )
