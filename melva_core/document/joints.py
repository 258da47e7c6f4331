"""What stands between two texts, so that two numbers never run into one."""

import re
import unicodedata
from collections.abc import Callable, Container

from melva_core.document.tree import Element

NoteMarks = Callable[[], Container[str]]

JOINED, SPACE, APART, BREAK = 0, 1, 2, 3  # How a text is set apart from the one before.

_SMALL = 0.85  # Of the size of the text beside it.
_GROUP = re.compile(r"\d{3}(?!\d)")
_WHOLE = re.compile(r"(?<![\d.,])(?:\d+|\d{1,3}(?:([., ])\d{3})+)$")
_FIGURE_END = re.compile(r"\d ?[^\w\s.,]$")  # As in `12 €`, `12%` and `(12)`.
_BRACKETED = re.compile(r"\[.{1,40}\]|\(\w{1,2}\)")
_ORDINALS = frozenset({"st", "nd", "rd", "th", "er", "re", "ère", "ème", "e", "º", "ª"})
_SLASHES = ("/", "\u2044", "\u2215")
_MATH_JOINTS = {"msup": "^", "mfrac": "/", "msub": "_", "msubsup": "^", "mroot": "^1/"}


def is_currency_sign(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def gap_joint(before: str, after: str, gap: int) -> str:
    """A space, unless a line break or a box could then be taken for a thousands separator."""
    if gap > SPACE and before[-1:].isdigit() and _GROUP.match(after):
        return "; "
    return " " if gap else ""


def raised_joint(before: str, raised: str, tail: str, note_marks: NoteMarks = frozenset) -> str:
    """What sets raised text apart from a number: as its cents, a fraction, or else a power."""
    if not before[-1:].isdigit() or raised in _ORDINALS or not any(map(str.isalnum, raised)):
        return ""
    if raised.isdigit() and tail.lstrip().startswith(_SLASHES):
        return " "
    if raised[0] in ".," and raised[1:].isdigit():
        return ""
    point = _decimal_mark(before, raised, tail)
    return point if point and raised not in note_marks() else "^"  # Cents that a note explains are in doubt.


def size_joint(before: str, after: str, tail: str, was: float, now: float, note_marks: NoteMarks) -> str:
    """What sets small digits apart from large ones. They are cents or a mark, however they were lifted."""
    if not (before[-1:].isdigit() and after[0].isdigit()):
        return ""
    if now < _SMALL * was:
        return raised_joint(before, after, tail, note_marks)
    return gap_joint(before, after, APART) if was < _SMALL * now else ""


def box_joint(before: str, after: str) -> str:
    """What sets digits apart where only a box's edge may stand between them."""
    return gap_joint(before, after, APART) if before[-1:].isdigit() and after[0].isdigit() else ""


def math_joint(element: Element, before: str) -> str:
    """What MathML shows by position alone: an exponent, or the parts of a fraction."""
    parent = element.getparent()
    if parent is not None and parent.tag in _MATH_JOINTS and element.getprevious() is not None:
        return _MATH_JOINTS[str(parent.tag)]
    return " " if element.tag == "mfrac" and before[-1:].isdigit() else ""


def is_note_mark(before: str, raised: str, tail: str, note_marks: NoteMarks) -> bool:
    """Whether raised text is bracketed, or follows a number and is explained by a note."""
    if _BRACKETED.fullmatch(raised):
        return bool(before) or not tail.strip()  # Otherwise it starts the note itself.
    if _FIGURE_END.search(before):
        return raised in note_marks()
    if raised_joint(before, raised, tail) != "^" or re.search(r"(?<![\d.,])(10|2)$", before):
        return False  # A power of ten or two may equal a note's mark by chance.
    return raised in note_marks()


def read_note_marks(root: Element) -> frozenset[str]:
    """The raised marks with which the page's notes start."""
    found = root.xpath(
        "//sup[not(preceding-sibling::node()[self::br or normalize-space()][1][not(self::br)])]"
        "[not(parent::span or parent::a) or not(../preceding-sibling::node()[normalize-space()])]"
    )
    notes = (each for each in found if any(map(str.isalpha, each.tail or "")))
    return frozenset("".join(each.itertext()).strip() for each in notes)


def _decimal_mark(before: str, raised: str, tail: str) -> str:
    if is_currency_sign(sign := raised[2:].strip()):  # It is raised with the cents.
        raised, tail = raised[:2], sign
    if len(raised) != 2 or not raised.isdigit() or not (whole := _WHOLE.search(before)):
        return ""
    leads, trails = (
        is_currency_sign(before[: whole.start()].rstrip()[-1:]),
        is_currency_sign(tail.lstrip()[:1]),
    )
    if not (leads or trails):
        return ""
    # With no thousands to go by: where the currency is written last, so is a decimal comma.
    return {".": ",", ",": "."}.get(whole[1]) or ("." if leads else ",")
