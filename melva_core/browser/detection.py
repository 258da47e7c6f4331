"""What a page's markup says of its scripts. Whether they give more, only rendering shows."""

import os
import re
from hashlib import sha256
from urllib.parse import unquote

from melva_core.analysis.class_names import stable_classes
from melva_core.document.page import Page
from melva_core.document.tree import Element
from melva_core.document.urls import is_path

_LITTLE_TEXT = 1000  # Characters: a menu and a footer, but no article or listing.
_HARDLY_ANY_TEXT = 40
_HOLDERS = frozenset({"div", "main", "section", "article", "ul", "ol", "dl", "table", "tbody"})
_UNSHOWN = frozenset({"script", "style", "noscript", "template", "title"})
_WAITING = re.compile(r"\s*(?:\w[^.…]{0,30}(?:\.\.\.|…)|loading.{0,20})?\s*", re.I)  # "Wird geladen…"
_SCRIPT = re.compile(rb"<\0?s\0?c\0?r\0?i", re.I)  # Also in UTF-16.
_FEW_SCRIPTS = 5
_WRITES_CELLS = re.compile(r"""insert(?:Row|Cell)\(|\(["'`]t[dh]["'`]\)|\$\{[^{}]{0,80}\}</t[dh]>""")
_WRITES = re.compile(
    r"\.(?:inner[HT]|textContent|insert[RCA]|append\(|appendChild|replaceChildren|hidden|style\."
    r"|classList|className|removeAttribute|write)"
)


def can_run_scripts(page: Page) -> bool:
    """Whether it has code, and that is at hand. Few pages are saved with the scripts that they name."""
    code = _code(page)
    named = [source for each in code if (source := each.get("src"))]
    if page.live or (is_path(page.url) and any(_is_beside(page.url, source) for source in named)):
        return bool(code)
    inline = [each.text for each in code if each.text]
    # What a page with few scripts and all its sheets lacks may be only trackers.
    is_whole = bool(inline) and len(code) <= _FEW_SCRIPTS and not page.sheets.missing
    return any(map((_WRITES if is_whole else _WRITES_CELLS).search, inline))


def needs_browser(page: Page) -> bool:
    """Whether it is plainly a shell: it has code, and an empty table, or an empty place and little text."""
    if not _code(page):
        return False
    root = page.tree.root
    if any(map(_is_empty_place, root.iter("table", "tbody"))):
        return True
    if root.find(".//td") is not None:
        return False
    length = 0
    for each in root.iter():
        length += sum(
            len(text.strip()) for text in (each.tail, each.tag not in _UNSHOWN and each.text) if text
        )
        if length >= _LITTLE_TEXT:
            return False
    return length < _HARDLY_ANY_TEXT or any(map(_is_empty_place, root.iter()))


def has_place(page: Page) -> bool:
    """Whether a script could fill an element of it, or reveal one."""
    root, style = page.tree.root, page.document.style
    blocks = (style(each) for each in root.iter("table", "ul", "ol", "main", "article", "section"))
    return any(map(_is_empty_place, root.iter())) or not all(b.displayed and b.visible for b in blocks)


def script_template(page: Page) -> str:
    """A name that pages share if they have the same scripts, main parts and places for a script to fill."""
    root = page.tree.root
    sources = [re.sub(r"\w*\d\w*|[?#].*", "", each.get("src", "")) for each in _code(page)]
    parts = root.xpath("(body | body/main)/*[@id or @class or self::table or self::main or self::article]")
    places = filter(_is_empty_place, (each for each in root.iter() if each.tag != "div" or each.get("id")))
    names = [sorted(sources), sorted(set(map(_name, parts))), sorted(set(map(_name, places)))]
    return sha256(ascii([*names, root.find(".//table") is None]).encode()).hexdigest()[:16]


def _code(page: Page) -> list[Element]:
    if not _SCRIPT.search(page.body):  # An unchanged page may never need to be parsed.
        return []
    kinds = ((each, each.get("type", "").strip().lower()) for each in page.tree.root.iter("script"))
    return [each for each, kind in kinds if kind in ("", "module") or kind.endswith(("script", "babel"))]


def _is_beside(path: str, source: str) -> bool:
    name = unquote(re.split("[?#]", source)[0]).lstrip("/")
    return "//" not in source and os.path.isfile(f"{os.path.dirname(path) or '.'}/{name}")  # noqa: PTH113, PTH120


def _is_empty_place(element: Element) -> bool:
    tag = str(element.tag)
    if tag in ("table", "tbody"):
        is_head = tag == "tbody" and element.find("tr/th") is not None
        return not is_head and _awaits_rows(element)
    if not (tag in _HOLDERS or "-" in tag) or len(element) > 1:
        return False
    is_bare = all(len(child) == 0 and child.tag != "img" for child in element)
    return is_bare and _WAITING.fullmatch("".join(element.itertext())) is not None


def _awaits_rows(holder: Element) -> bool:
    """It has no cell, one that spans the others, or a framework's pattern for a row."""
    cell = next(cells := holder.iter("td"), None)
    if cell is None or (cell.get("colspan") and next(cells, None) is None):
        return True
    row = cell.getparent()
    return row is not None and any(name.endswith(("-for", "-repeat")) for name in row.keys())  # noqa: SIM118


def _name(element: Element) -> tuple[str, ...]:
    return str(element.tag), *stable_classes(f"{element.get('id', '')} {element.get('class', '')}")[:1]
