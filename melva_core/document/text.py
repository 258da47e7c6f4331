"""The one rule for visible text: a walk over elements, which table cells and the text index share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import final

from melva_core.document.css.compute import Inherited
from melva_core.document.css.style import Style
from melva_core.document.icons import (
    CELL_ROLES,
    CELL_TAGS,
    PICTURE_TAGS,
    icon_text,
    is_in_figure_cell,
    is_part_of_value,
    sign_before_figure,
)
from melva_core.document.joints import (
    APART,
    BREAK,
    JOINED,
    SPACE,
    NoteMarks,
    box_joint,
    gap_joint,
    is_note_mark,
    math_joint,
    raised_joint,
    size_joint,
)
from melva_core.document.styles import Styles
from melva_core.document.tree import Element
from melva_core.values.words import BREAK_HINTS, collapse

# What these hold is code, or a fallback that a browser does not show.
_OPAQUE = frozenset(
    {"script", "style", "noscript", "template", "iframe", "noembed", "noframes", "video", "audio", "title"}
    | {"desc", "annotation", "annotation-xml", "canvas", "meter", "progress"}
)
# Any other element with no children reads as its own text.
SPECIAL_TAGS = _OPAQUE | {"a", "br", "details", "img", "input", "select", "svg"}
_MATH = frozenset({"mn", "mi", "mo", "mrow", "mfrac", "msup", "msqrt", "mtext"})
_FOOTNOTE = re.compile(r"[\[(].{0,40}[\])]|.{0,8}|[\W\d]*", re.S)


@final
@dataclass(slots=True)
class Text:
    """A text node that is not blank, with its white space collapsed."""

    text: str
    element: Element
    style: Style
    hidden: int  # 0 if shown. A sort key within a closed tab is hidden twice.
    gap: int  # From the last text that is shown whenever this one is.
    link: Element | None
    joint: str  # What is written between that text and this one.


# The start of an element: itself, its tag, attributes and style, whether it may stand in a cell, and `hidden`
# as in `Text`. Its end is `None`. A page has thousands, and a class would take longer to make.
Start = tuple[Element, str, dict[str, str], Style, bool, int]


def walk(
    styles: Styles,
    top: Element,
    *,
    keep_hidden: bool = False,
    reveal: bool = False,
    note_marks: NoteMarks = frozenset,
) -> Iterator[Start | Text | None]:
    """Yields the starts, text nodes and ends of an element and its descendants, in document order.

    `top` is read as if it were displayed. With `keep_hidden`, what is not displayed within it is walked too.
    With `reveal`, the `visibility` property is ignored.
    """
    # A stack of its own, because pages nest deeper than Python.
    stack: list[tuple[Element, Style, Inherited, Element | None, tuple[int, str] | None, bool, bool]] = []
    (style, above, _, _), element, link, known = styles[top], top, None, styles.get
    depth = 0  # Open elements with `display: none`.
    gap = unseen_gap = JOINED  # Since the last text that was seen, and since the last of any kind.
    line = mark = ""  # The end of the text so far, and the joint that the next one is to have.
    size = 0.0  # Of the last text that was seen.
    edge = False  # Since then, an element has started or ended that may stand apart.
    in_cell = top.getparent() is not None  # Or it may be. No icon is read anywhere else.
    child: Element | None = top
    while True:
        if child is not None:
            computed, inherited, attributes, tag = known(child) or styles.work_out(child, above)
            is_inner, own = child is not top, computed
            if is_inner and not own.hidden:
                if own.raised:
                    raised, tail = _all_text(child), child.tail or ""
                    base = "" if gap == BREAK else line
                    if is_note_mark(base, raised, tail, note_marks):
                        own = _hidden(own)
                    elif not gap and not _is_footnote_marker(child, link):
                        mark = raised_joint(base, raised, tail, note_marks)
                elif tag in _MATH:
                    mark = math_joint(child, line) or mark
                elif (
                    _is_tip(child)
                    if own.faded
                    else "aria-hidden" in attributes
                    and attributes["aria-hidden"] == "true"
                    and _is_said_twice(child, styles)
                ):
                    own = _hidden(own)
            if is_inner and (
                (own.hidden and not keep_hidden) or (own.raised and _is_footnote_marker(child, link))
            ):
                text, child = child.tail, child.getnext()
            else:
                outer_gap = None
                if own.hidden and is_inner:
                    outer_gap, gap, unseen_gap, depth = (gap, line), BREAK, BREAK, depth + 1
                    line = ""
                element, style, above, text = child, own, inherited, child.text
                child = element[0] if len(element) else None  # lxml's iterators are slow to make.
                in_cell = in_cell or tag in CELL_TAGS or attributes.get("role") in CELL_ROLES
                yield element, tag, attributes, computed, in_cell, depth + (not (style.visible or reveal))
                # A sheet that is missing may do anything to an element with a class.
                may_stand_apart = style.boxed or (style.lacks_sheet and "class" in attributes)
                if style.block:
                    gap = unseen_gap = BREAK
                elif style.apart[0]:
                    gap = unseen_gap = max(gap, APART)
                elif not gap and outer_gap is None:
                    edge = edge or may_stand_apart
                if tag in SPECIAL_TAGS:
                    if tag == "a" and "href" in attributes:
                        link = element
                    elif tag == "br":
                        gap = unseen_gap = BREAK
                    elif tag == "select":
                        text, child = f" {_selected_text(element)} ", None
                    elif tag in _OPAQUE and not (keep_hidden and _is_page_title(element)):
                        text = child = None
                if style.sign and is_in_figure_cell(element) and _all_text(element):
                    text = style.sign + (text or "").lstrip()
                elif (
                    in_cell and tag in PICTURE_TAGS and not text and (icon := _icon_in_line(element, styles))
                ):
                    text, gap, unseen_gap = f"{icon} ", max(gap, APART), max(unseen_gap, APART)
                    style = replace(style, wordless=style.struck, apart=(True, True))
                stack.append((element, style, above, link, outer_gap, may_stand_apart, in_cell))
        else:
            ended, own, _, _, outer_gap, may_stand_apart, _ = stack.pop()
            yield None
            if not stack:
                return
            if outer_gap is not None:
                gap, line = outer_gap
                unseen_gap, depth = gap, depth - 1
            elif own.block:
                gap = unseen_gap = BREAK
            elif own.apart[1] or (own.raised and line[-1:].isdigit() and (ended.tail or "")[:1].isdigit()):
                gap = unseen_gap = max(gap, APART)
            elif not gap:
                edge = edge or may_stand_apart
            if own.raised:
                mark = ""
            element, style, above, link, _, _, in_cell = stack[-1]
            text, child = ended.tail, ended.getnext()
        if not text or (gap and unseen_gap and text.isspace()):  # Most white space adds nothing.
            continue
        if text.isascii() or (text := BREAK_HINTS.sub("", text)):
            unseen = (
                style.wordless
                or not (style.visible or reveal)
                or (element.tag == "details" and element.get("open") is None)
            )
            if text[0].isspace():
                unseen_gap = unseen_gap or SPACE
                gap = gap if unseen else gap or SPACE
            if collapsed := " ".join(text.split()):
                before = unseen_gap if unseen else gap
                joint = mark or (gap_joint(line, collapsed, before) if before > SPACE else " " * before)
                if not (joint or unseen) and style.size != size:
                    joint = size_joint(line, collapsed, element.tail or "", size, style.size, note_marks)
                if not (joint or unseen) and edge:
                    joint = box_joint(line, collapsed)
                yield Text(collapsed, element, style, depth + unseen, before, link, joint)
                if not unseen:
                    line, mark, size, edge = (line + joint + collapsed)[-40:], "", style.size, False
                unseen_gap = SPACE if text[-1].isspace() else JOINED
                gap = gap if unseen else unseen_gap


def alt_text(element: Element) -> str | None:
    """What an image stands for, which is read where a cell has no text. None for any other element."""
    tag = element.tag
    if tag in ("img", "svg") or (tag == "input" and element.get("type", "").lower() == "image"):
        return collapse(element.get("alt") or element.get("aria-label") or element.findtext("title") or "")
    return None


@lru_cache(maxsize=256)
def _hidden(style: Style) -> Style:
    return replace(style, hidden=True)


def _is_page_title(element: Element) -> bool:
    return element.tag == "title" and next(element.iterancestors("svg"), None) is None


def _selected_text(select: Element) -> str:
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:
        chosen = chosen[-1:] or options[:1]
    return " ".join(option.get("label") or _all_text(option) for option in chosen)


def _is_footnote_marker(superscript: Element, link: Element | None) -> bool:
    """Whether a superscript is short and all link. The 2 of a linked "km²" is not: the link says more."""
    text = _all_text(superscript)
    if link is not None:
        linked = _all_text(link)
    else:
        linked = "".join(_all_text(a) for a in superscript.iter("a") if a.get("href") is not None)
    return bool(linked) and _letters(linked) == _letters(text) and _FOOTNOTE.fullmatch(text) is not None


def _icon_in_line(element: Element, styles: Styles) -> str:
    """What a field or an icon adds to its cell's text, unless a copy for screen readers says it."""
    if sign := sign_before_figure(element):
        return sign
    if element.tag == "input":  # What is spoken beside a field is its label.
        return icon_text(element) if is_part_of_value(element) else ""
    return icon_text(element) if is_part_of_value(element) and not _spoken_copies(element, styles) else ""


def _is_tip(faded: Element) -> bool:
    """Whether it adds to a text that is shown. Otherwise it stands for a picture, as for a row of stars."""
    parent = faded.getparent()
    beside = [] if parent is None else parent.xpath("text() | *[not(@aria-hidden = 'true')]")
    return any(
        (each if isinstance(each, str) else _all_text(each)).strip() for each in beside if each is not faded
    )


def _is_said_twice(element: Element, styles: Styles) -> bool:
    """Whether a copy for screen readers stands beside the element, and says all that it does."""
    if (element.tag == "svg" or not len(element)) and not _all_text(element):  # Most are icons.
        return False
    copies = _spoken_copies(element, styles)
    text = _letters(_all_text(element)) if copies else ""
    return bool(text) and any(text in _letters(_all_text(copy)) for copy in copies)


def _spoken_copies(element: Element, styles: Styles) -> list[Element]:
    """The element's neighbours that only screen readers show."""
    beside = (each for each in (element.getprevious(), element.getnext()) if each is not None)
    return [each for each in beside if (style := styles[each][0]).clipped and not style.hidden]


def _all_text(element: Element) -> str:
    return collapse("".join(element.itertext()) if len(element) else element.text or "")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
