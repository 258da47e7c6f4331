"""The rules for what counts as text."""

import re

from melva_core.document.tree import Element

_UNSEEN = re.compile("[\xad\u200b\u2060\ufeff]")  # Soft hyphens and other hints on where to break lines.
_MARK = re.compile(r"[\[(].{0,40}[\])]|.{0,8}|[\W\d]*", re.S)


def collapse(text: str) -> str:
    return " ".join((text if text.isascii() else _UNSEEN.sub("", text)).split())


def is_folded(element: Element | None) -> bool:
    return element is not None and element.tag == "details" and element.get("open") is None


def selected_text(select: Element) -> str:
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:
        chosen = chosen[-1:] or options[:1]
    return " ".join(option.get("label") or _all_text(option) for option in chosen)


def is_footnote_mark(superscript: Element, link: Element | None) -> bool:
    """A short superscript that is all link. The 2 of a linked "km²" is not one: the link says more."""
    text = _all_text(superscript)
    if link is not None:
        linked = _all_text(link)
    else:
        linked = "".join(_all_text(a) for a in superscript.iter("a") if a.get("href") is not None)
    return bool(linked) and _letters(linked) == _letters(text) and _MARK.fullmatch(text) is not None


def _all_text(element: Element) -> str:
    return collapse("".join(element.itertext()))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
