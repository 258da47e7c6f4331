"""Reads what a page says of the length of its listing: "1-6 of 18", "1,204 results", "Pottery (18)"."""

import re
from collections.abc import Container, Iterator
from enum import IntEnum
from typing import NamedTuple

from melva_core.document.snapshot import PAGE_SIZE, SHORTFALL
from melva_core.document.text_index import TextIndex
from melva_core.pagination.labels import Says, says
from melva_core.pagination.runs import run_before
from melva_core.values.currencies import SYMBOLS
from melva_core.values.lexicon import listed
from melva_core.values.numbers import scale_at
from melva_core.values.words import COLONS

_NUMBER = re.compile(r"\d{1,3}(?:,\d\d)*(?:[,.'’٬\s]\d{3})+(?!\d)|\d+")
# A price, a measure, a time, an id.
_NO_COUNT = re.compile(rf"[{SYMBOLS}%°+]|\d[.,:]\d{{1,2}}(?![\d,])|\d{{10}}")
_LAST_DIGIT = re.compile(r"\d(?!\d)\s?")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\s\d!-@\[-`{{-¿\u2010-\u2bff\u3000-\u303f\uff00-\uff20{_UNSPACED}]+")
_COUNTED = frozenset(listed("pager.counted"))
_COUNTERS = re.compile("|".join(word for word in sorted(_COUNTED) if re.match(f"[{_UNSPACED}]", word)))
_UP_TO = re.compile(r"\D{0,2}[-‐–—−~〜～]\s*|\s*[^\W\d]{1,5}\s*")
_OUT_OF = re.compile(r"[^\W\d]|/")
_NO_PLACE = frozenset({"head", "select", "option", "label", "aside", "dialog"})
_LONGEST_TEXT = 100  # Characters.
_MOST_TEXTS = 9  # Text nodes of one statement, whose numbers may each have an element.
_NEAR = 8  # Text nodes from the records.
_MOST_COUNTS = 6


class Plainness(IntEnum):
    """How plainly a number says that it counts the listing."""

    BARE = 0  # "18 teapots", next to the records.
    WORDY = 1  # "Over 5,000 products".
    PLAIN = 2


class Count(NamedTuple):
    number: int
    plainness: int
    wording: str  # Its text without the numbers, by which it is known on other pages and days.


class Shortfall(NamedTuple):
    """Of a rendered page, against what its own data say."""

    shown: int
    total: int | None  # None if they say only that they go on.

    def __str__(self) -> str:
        return f"{self.shown} {self.total or 0}"


def stated_counts(doc: TextIndex, size: int, records: Container[int]) -> tuple[Count, ...]:
    """The numbers that may count a listing with `size` records on this page, plainest first.

    `records` has the text nodes of the page's records.
    """
    found: dict[int, Count] = {}
    for at, text in enumerate(doc.text_nodes):
        if text.hidden or len(text.text) > _LONGEST_TEXT or at in records or not _NUMBER.search(text.text):
            continue
        if not _NO_PLACE.isdisjoint(tags := doc.tags(text.node)):
            continue
        near = range(at - _NEAR, at + _NEAR + 1)
        for statement in _statements(doc, at, records):
            for number, plainness in _read(doc, text.node, tags, statement, size):
                is_plainer = number not in found or plainness > found[number].plainness
                is_placed = plainness or any(each in records for each in near)
                if is_plainer and is_placed and 4 * number >= 3 * size:
                    found[number] = Count(number, int(plainness), _NUMBER.sub("#", statement).casefold())
    return tuple(sorted(found.values(), key=lambda count: -count.plainness)[:_MOST_COUNTS])


def page_size(doc: TextIndex) -> int:
    """The records of its first page, if those of the others were joined to them in Chromium. Else 0."""
    size = doc.nodes[0].attributes.get(PAGE_SIZE, "")
    return int(size[:9]) if size.isdecimal() else 0


def shortfall(doc: TextIndex, found: int) -> Shortfall | None:
    """The one that Chromium has noted, if it is of the listing that has so many records."""
    if not (noted := re.fullmatch(r"(\d{1,9}) (\d{1,15})", doc.nodes[0].attributes.get(SHORTFALL, ""))):
        return None
    shown, total = map(int, noted.groups())
    is_same = abs(found - shown) <= 1 + shown // 10 and not 0 < total <= found
    return Shortfall(shown, total or None) if is_same else None


def _statements(doc: TextIndex, at: int, records: Container[int]) -> Iterator[str]:
    """The texts around a number, from the nearest that has a word to its whole line."""
    text = doc.text_nodes[at]
    yield text.text
    for around in doc.ancestors(text.node, 3):
        node = doc.nodes[around]
        span = range(node.start, node.end)
        if len(span) == 1:
            continue
        if len(span) > _MOST_TEXTS or any(each in records for each in span):
            return
        if any(doc.text_nodes[each].starts_line for each in span[1:]):
            return
        whole = " ".join(doc.text_nodes[each].text for each in span if not doc.text_nodes[each].hidden)
        if len(whole) <= _LONGEST_TEXT:
            yield whole


def _read(doc: TextIndex, node: int, tags: set[str], text: str, size: int) -> Iterator[tuple[int, Plainness]]:
    words = _WORD.findall(text.casefold())
    said = says(" ".join(words))
    if "a" in tags and Says.SHOW not in said:  # Most numbers are in menus, and only "Show all" counts there.
        return
    if _NO_COUNT.search(text) or any(scale_at(text, each.end())[0] for each in _LAST_DIGIT.finditer(text)):
        return
    written, between = _NUMBER.findall(text), _NUMBER.split(text)
    numbers = [int(re.sub(r"\D", "", each)) for each in written]
    is_counted = any(map(_counts, words))
    # "1-6 March 2026" and "Report (2026)" look just like counts.
    years = {n for n, each in zip(numbers, written, strict=True) if len(each) == 4 and 1900 <= n <= 2100}
    if said & Says.BUYS or (said & Says.THINGS and not is_counted):
        return
    if "a" not in tags and (total := _total_of_range(numbers, between, size)):
        yield total, Plainness.BARE if total in years and not is_counted else Plainness.PLAIN
    elif tags & {"a", "button"}:
        if len(numbers) == 1 and numbers[0] > size and _shows_all(doc, node, words, said):
            yield numbers[0], Plainness.PLAIN
    elif len(numbers) == 2 and min(numbers) == size and _OUT_OF.search(between[1]) and Says.PAGE not in said:
        yield max(numbers), Plainness.PLAIN if is_counted or Says.SHOW in said else Plainness.BARE
    elif Says.MORE in said or (Says.PAGE in said and len(numbers) == 1):  # What is left, or a page's size.
        return
    elif counted := [n for at, n in enumerate(numbers) if _is_beside_counted(between[at], between[at + 1])]:
        is_pure = all(_counts(word) or Says.UNKNOWN not in says(word) for word in words)
        is_aside = tags & {"header", "footer"} and tags.isdisjoint({"main", "h1"})
        yield max(counted), Plainness.PLAIN if is_pure and not is_aside else Plainness.WORDY
    elif len(numbers) == 1 and words and not years and tags.isdisjoint({"nav", "footer"}):
        before, after = (each.strip() for each in between)
        if before.endswith(("(", "[", "（")) and len(after) == 1:
            yield numbers[0], Plainness.PLAIN if tags & {"h1", "caption"} else Plainness.BARE
        elif len(words) <= 3 and (not before or (before.endswith(COLONS) and not after)):
            yield numbers[0], Plainness.BARE


def _total_of_range(numbers: list[int], between: list[str], size: int) -> int | None:
    """The 18 of "1-6 of 18" or "18件中1～6件", if the page has about so many records. It needs no words."""
    for at in range(len(numbers) - 1):
        first, last = numbers[at : at + 2]
        length = last - first + 1
        if length > 0 and (not size or size <= 2 * length <= 6 * size) and _UP_TO.fullmatch(between[at + 1]):
            is_dashed = not between[at + 1].strip().isalpha()
            for other, gap in ((at + 2, at + 2), (at - 1, at)):
                is_total = 0 <= other < len(numbers) and numbers[other] >= last
                if is_total and _OUT_OF.search(between[gap]) and (is_dashed or length == size):
                    return numbers[other]
    return None


def _counts(word: str) -> bool:
    return word in _COUNTED or Says.RECORDS in says(word) or bool(_COUNTERS.search(word))


def _is_beside_counted(before: str, after: str) -> bool:
    following, preceding = _WORD.findall(after.casefold())[:2], _WORD.findall(before.casefold())[-1:]
    return any(map(_counts, following or preceding))


def _shows_all(doc: TextIndex, node: int, words: list[str], said: Says) -> bool:
    """As "Show all 18" does after the list. "Show 24" sets a page's size, and "Show 12 more" adds to it."""
    unknown = [word for word in words if Says.UNKNOWN in says(word) and not _counts(word)]
    is_worded = Says.SHOW in said and not said & (Says.MORE | Says.PAGE) and len(unknown) == 1
    return is_worded and run_before(doc, node) is not None
