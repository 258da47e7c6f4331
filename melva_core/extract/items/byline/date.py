"""Finds the date of publishing in a shown byline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from melva_core.extract.facts import Fact
from melva_core.extract.items import vocabulary
from melva_core.extract.items.byline.author import labelled
from melva_core.extract.items.byline.place import CLOSE, LINE, BylineArea
from melva_core.values.dates import find_days, stated_date

_BESIDE = 4  # Texts between two dates of one byline.
_MOST_LETTERS = 25  # Beside a date that nothing marks.
_LONGEST_LABEL = 50
_DAY = len("2031-05-03")
_DAY_IN_ADDRESS = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-]?(\d\d)[/-]?(\d\d)(?!\d)")


class _Dated(NamedTuple):
    value: str | None  # None if it can be read two ways.
    text: int
    node: int
    is_published: bool  # Its label or its markup says so.


def shown_date(place: BylineArea) -> Fact | None:
    """The one that is said to be that of publishing, or else the nearest, if no other stands beside it."""
    dates = list(_dates(place, place.near, is_near=True)) or list(_dates(place, place.end, is_near=False))
    if not dates:
        return None
    first = next((each for each in dates if each.is_published), None)
    if first is None:
        heading = place.heading
        first = min(dates, key=lambda each: max(heading.start - each.text, each.text - heading.end + 1))
        beside = (each.value for each in dates if abs(each.text - first.text) <= _BESIDE)
        if len({value and value[:_DAY] for value in beside}) > 1:
            return None
    return Fact(first.value, "shown", first.node) if first.value else None


def _dates(place: BylineArea, texts: list[int], is_near: bool) -> Iterator[_Dated]:
    doc = place.doc
    for at in texts:
        text = doc.text_nodes[at].text
        if len(text) > LINE:
            continue
        time = next((each for each in place.branch(at, 3) if doc.nodes[each].tag == "time"), None)
        stated = time and stated_date(doc.nodes[time].attributes.get("datetime", ""), place.language)
        if time and stated and len(stated) >= _DAY:
            label = _label_before(place, doc.nodes[time].start)
            if _is_dateline(place, at, label, "", is_near, is_marked=True):
                yield from _unless_modified(place, stated, at, time, f"{label} {doc.text_of(time)}")
            continue
        days, start = find_days(text, place.language), 0
        for day in days:
            label = text[start : day.start] if day.start else _label_before(place, at)
            start = day.end
            if day is days[-1] and len(suffix := text[day.end :].strip(" :0123456789日일")) <= 3:
                label += suffix  # As in Japanese and Korean.
            if _is_dateline(place, at, label, text[: day.start] + text[day.end :], is_near):
                yield from _unless_modified(
                    place, _reading(place, day.readings), at, doc.text_nodes[at].node, label
                )


def _label_before(place: BylineArea, at: int) -> str:
    """The end of the text before, if that is short."""
    text = place.doc.text_nodes[at - 1].text if at != place.heading.end else ""
    return re.split(r"\d", text)[-1] if len(text) <= _LONGEST_LABEL else ""


def _is_dateline(
    place: BylineArea, at: int, label: str, rest: str, is_near: bool, is_marked: bool = False
) -> bool:
    """Whether a date stands for the page, and is not one that a sentence or a table of facts speaks of."""
    doc, label = place.doc, label.strip()
    if not doc.text_nodes[at].starts_line and at - 1 in place.prose:
        return False
    if len(label) <= _LONGEST_LABEL and vocabulary.PUBLISHED.search(label):
        return True
    if (word := vocabulary.DATE.search(label)) and len(word[0]) >= len(label.strip(" :：|")):
        return place.is_close(at)
    is_cell = any(doc.nodes[each].tag in ("td", "dd") for each in place.branch(at, 4))
    if label.endswith((":", "：")) or (is_cell and label):  # As in "Deadline:".
        return False
    if vocabulary.TERM.search(" ".join(label.split()[-2:])) and label in doc.text_nodes[at].text:
        return False
    marks = place.marks(at, 2)
    if not vocabulary.PUBLISHED_NAMES.isdisjoint(marks):
        return True
    if (
        len(rest.split()) > 3
        and rest.endswith((".", "。"))
        and labelled(place, doc.text_nodes[at].text) is None
    ):
        return False
    if _is_by_author(place, at):
        return True
    if is_marked or not vocabulary.DATE_NAMES.isdisjoint(marks):
        return not is_near or place.is_close(at, 2 * CLOSE)
    return is_near and place.is_close(at) and sum(map(str.isalpha, rest)) <= _MOST_LETTERS


def _is_by_author(place: BylineArea, at: int) -> bool:
    """Whether it stands with a label such as "By", or by a link to an author."""
    texts = place.doc.text_nodes
    return any(
        place.links_author(each) or labelled(place, texts[each].text) is not None
        for each in range(max(at - 2, 0), min(at + 2, len(texts)))
        if len(texts[each].text) <= LINE
    )


def _unless_modified(
    place: BylineArea, value: str | None, at: int, node: int, label: str
) -> Iterator[_Dated]:
    marks = place.marks(at, 2)
    is_named = not vocabulary.PUBLISHED_NAMES.isdisjoint(marks)
    is_published = is_named or bool(vocabulary.PUBLISHED.search(label))
    if vocabulary.MODIFIED.search(label if is_published else f"{_line_before(place, at)} {label}"):
        return
    if is_named or vocabulary.MODIFIED_NAMES.isdisjoint(marks):
        yield _Dated(value, at, node, is_published)


def _line_before(place: BylineArea, at: int) -> str:
    """The two texts before it, as far as they are short, on its line, and no date."""
    texts, line = place.doc.text_nodes, ""
    for each in range(at - 1, max(at - 3, -1), -1):
        text = texts[each].text
        is_date = place.doc.holder(each).tag == "time" or find_days(text[:_LONGEST_LABEL], place.language)
        if texts[each + 1].starts_line or len(text) > _LONGEST_LABEL or is_date:
            break
        line = f"{text} {line}"
    return line


def _reading(place: BylineArea, readings: tuple[str, ...]) -> str | None:
    """The only one, or the one that the page's address has."""
    if len(readings) == 1:
        return readings[0]
    in_address = {"-".join(day) for day in _DAY_IN_ADDRESS.findall(place.doc.url)}
    return next((each for each in readings if each in in_address), None)
