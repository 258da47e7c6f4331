"""Finds an image's real address, which a lazy page keeps out of `src` until it is scrolled to."""

import re
from collections.abc import Mapping

import turbohtml

from melva_core.document.text_index import Node, TextIndex

_LAZY = (
    *("data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy", "data-lazyload"),
    *("data-echo", "data-cfsrc", "lazy-src", "data-srcset", "data-lazy-srcset"),
)
_LAZY_IF_FILE = ("data-image", "data-img", "data-url")  # These may also hold an id or a page.
_ON_WRAPPER = frozenset({"data-bg", "data-src", "data-srcset", "data-original", "data-background-image"})
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:[\w-]*[_-])?"
    r"(?:blank|empty|spacer|pixel|transparent|loading|loader|spinner|lazy|lazyload|placeholder|1x1)\.(?:gif|png|svg)"
)
_IMAGE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?", re.I)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)[wx])?")
_BACKGROUND = re.compile(r"background(?:-image)?\s*:[^;(]{0,80}url\(\s*['\"]?([^'\")]+)")
_ICON_PIXELS = 32


def image_reference(doc: TextIndex, at: int) -> str | None:
    """What an `img`, a `noscript` or an element with a background image shows. It is not yet resolved."""
    node = doc.nodes[at]
    attributes = node.attributes
    if node.tag == "noscript":
        return _fallback(doc, at)
    if node.tag != "img":
        background = _BACKGROUND.search(attributes.get("style", ""))
        lazy = {key: attributes[key] for key in _ON_WRAPPER & attributes.keys()}
        waiting = _IMAGE_FILE.fullmatch(_reference(lazy) or "")  # It may also be a video or a frame.
        shown = attributes.get("data-bg") or (waiting[0] if waiting else background[1] if background else "")
        return shown if shown and not _is_placeholder(shown) else None
    own = _reference(attributes)
    is_waiting = not own or (own == attributes.get("src") and "lazy" in attributes.get("class", ""))
    if found := (is_waiting and _fallback(doc, at + 1)) or own:
        return found
    if doc.nodes[node.parent].tag == "picture":
        sources = (each for each in doc.nodes[node.parent : at] if each.tag == "source")
        return next(filter(None, (_reference(source.attributes) for source in sources)), None)
    return None


def may_show_image(node: Node) -> bool:
    """A quick test. A wrapper or a background may have the address."""
    attributes = node.attributes
    is_wrapper = node.tag != "source" and not _ON_WRAPPER.isdisjoint(attributes)
    return node.tag in ("img", "noscript") or is_wrapper or "url(" in attributes.get("style", "")


def is_icon_sized(attributes: Mapping[str, str]) -> bool:
    sizes = [attributes.get(key, "").removesuffix("px") for key in ("width", "height")]
    return any(size.isdecimal() and len(size) < 3 and 1 < int(size) <= _ICON_PIXELS for size in sizes)


def _fallback(doc: TextIndex, at: int) -> str | None:
    """The image that a `noscript` element shows in place of a lazy one."""
    image = turbohtml.parse(doc.noscripts[at]).find("img") if at in doc.noscripts else None
    if image is None:
        return None
    return _reference({key: value for key, value in image.attrs.items() if isinstance(value, str)})


def _reference(attributes: Mapping[str, str]) -> str | None:
    files = [key for key in _LAZY_IF_FILE if key in attributes and _IMAGE_FILE.fullmatch(attributes[key])]
    for key in filter(attributes.__contains__, (*_LAZY, *files, "src", "srcset")):
        if value := attributes[key].strip():
            found = _largest(value) if key.endswith("srcset") else value
            if found and not _is_placeholder(found):
                return found
    others = (value for key, value in attributes.items() if key.startswith("data-"))
    return next((value for value in others if _IMAGE_FILE.fullmatch(value)), None)


def _is_placeholder(reference: str) -> bool:
    name = reference.lower()
    is_drawn = ".gif" in name or ".png" in name or ".svg" in name  # It spares most a slow search.
    return name.startswith(("data:", "about:", "blob:", "#")) or (
        is_drawn and bool(_PLACEHOLDER.search(name))
    )


def _largest(srcset: str) -> str:
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(srcset)
    return max(candidates, key=lambda each: float(each[1] or 1), default=("", ""))[0]
