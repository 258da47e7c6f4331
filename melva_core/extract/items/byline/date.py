"""The candidates for an article's date of publishing: in its metadata, in its address, and as shown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from math import log1p
from typing import NamedTuple

from melva_core.document.text_index import TextIndex, cached_per_page
from melva_core.document.urls import is_web
from melva_core.extract.facts import Fact, Origin
from melva_core.extract.items import vocabulary
from melva_core.extract.items.byline.metadata import BylineSource
from melva_core.extract.items.byline.place import BylineArea
from melva_core.extract.items.flatten import shown_in
from melva_core.extract.items.names import split_at_label
from melva_core.scoring.scorer import Features
from melva_core.values.dates import find_days, stated_date
from melva_core.values.locales import weekday_in
from melva_core.values.words import COLONS

DAY = len("2031-05-03")
_PROPERTIES = ("datePublished", "dateCreated", "date", "dateModified")
_IN_ADDRESS = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-]?(\d\d)[/-]?(\d\d)(?!\d)")
_EITHER_ORDER = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(\d{4})")
_LONGEST_DATE = 40  # Characters. Running text may quote a date from elsewhere.
_BESIDE = 4  # Texts between two dates of one byline.


class _Mention(NamedTuple):
    value: str | None  # As the page's language reads it, if that decides.
    written: str
    origin: Origin
    node: int | None
    features: Features
    is_modified: bool = False
    text: int = 0


def date_candidates(area: BylineArea, sources: Sequence[BylineSource]) -> list[tuple[Fact, Features]]:
    """The stated ones come first. A date of change is none.

    A candidate is empty if it can be read two ways, or if nothing tells it from another beside it.
    """
    mentions = list(_stated(area, sources))
    # Looking at the page takes time, and does not overturn a day on which two kinds of metadata agree.
    said = [each for each in mentions if "is_datePublished" in each.features and not _orders(each.written)]
    if len(said) < 2 or len({each.value and each.value[:DAY] for each in said}) > 1:
        mentions += (each for at in area.texts for each in _shown(area, at))
    address = area.doc.url if is_web(area.doc.url) else ""  # A file's path mostly tells when it was saved.
    in_address = {"-".join(day) for day in _IN_ADDRESS.findall(address)}
    certain = {each.value[:DAY] for each in mentions if each.value and not _orders(each.written)} | in_address
    dated = [(each, _reading(area, each, certain)) for each in mentions]
    changed = {value[:DAY] for each, value in dated if each.is_modified}
    dated = [(each, value) for each, value in dated if not each.is_modified]
    stated = Counter(value[:DAY] for each, value in dated if each.origin != "shown" and value)
    shown = Counter(value[:DAY] for each, value in dated if each.origin == "shown")
    candidates: list[tuple[Fact, Features]] = []
    for mention, value in dated:
        day, is_shown = value[:DAY], mention.origin == "shown"
        beside = (v for e, v in dated if e.origin == "shown" and abs(e.text - mention.text) <= _BESIDE)
        has_rival = is_shown and any(other[:DAY] != day for other in beside)
        features = {
            "times_stated": max(min(stated[day] - (not is_shown), 2), 0) / 2,
            "times_shown": log1p(shown[day] - is_shown) / 2,
            "other_is_stated": bool(stated) and day not in stated,
            "others_shown": log1p(len(shown.keys() - {day})) / 2 * (not mention.features.get("is_close")),
            "in_address": day in in_address,
            "is_day_of_change": day in changed,
            "after_change": bool(changed) and day > max(changed),
        }
        if has_rival and day not in stated and not mention.features["says_published"]:
            value = ""
        candidates.append((Fact(value, mention.origin, mention.node), {**mention.features, **features}))
    return candidates


def _orders(written: str) -> list[date]:
    """The two days that a date in figures may mean, if it may mean two."""
    if not (found := _EITHER_ORDER.search(written)):
        return []
    one, other, year = int(found[1]), int(found[3]), int(found[4])
    is_open = one != other and min(one, other, year) > 0 and max(one, other) <= 12
    return [date(year, one, other), date(year, other, one)] if is_open else []


def _reading(area: BylineArea, mention: _Mention, certain: set[str]) -> str:
    """Another mention or a weekday tells the day from the month better than the page's language does."""
    orders = _orders(mention.written)
    weekday = weekday_in(re.split(r"\d", mention.written)[0], area.language) if orders else None
    borne_out = [day for day in orders if day.isoformat() in certain]
    fitting = borne_out or [day for day in orders if day.isoweekday() == weekday]
    if orders and not (fitting or mention.value):
        fitting = [orders[is_day_first] for is_day_first in _shown_orders(area.doc)]
    return fitting[0].isoformat() if len(fitting) == 1 else mention.value or ""


@cached_per_page
def _shown_orders(doc: TextIndex) -> set[bool]:
    """Whether the day comes first, for those of the page's dates in figures that can be read one way only."""
    short = (each.text for each in doc.text_nodes if len(each.text) <= _LONGEST_DATE)
    pairs = ((int(one), int(other)) for text in short for one, _, other, _ in _EITHER_ORDER.findall(text))
    return {one > other for one, other in pairs if min(one, other) <= 12 < max(one, other) <= 31}


def _stated(area: BylineArea, sources: Sequence[BylineSource]) -> Iterator[_Mention]:
    for source in sources:
        for name in _PROPERTIES:
            if (text := source.thing.text(name)) and (
                (day := stated_date(text, area.language)) or _orders(text)
            ):
                features = {**source.features, f"is_{name}": 1}
                yield _Mention(day, text, source.origin, shown_in(text), features, name == "dateModified")


def _shown(area: BylineArea, at: int) -> Iterator[_Mention]:
    """The dates in a text. An element around it may spell one of them out, or the one that it hints at."""
    text = area.doc.text_nodes[at]
    days, (spelt, element) = find_days(text.text, area.language), _spelt_out(area, at)
    if spelt and len(days) < 2:
        before, after = (text.text[: days[0].start], text.text[days[0].end :]) if days else (text.text, "")
        yield from (e._replace(node=element) for e in _mention(area, at, spelt, "", before, after, True))
        return
    for number, day in enumerate(days):
        before = text.text[days[number - 1].end if number else 0 : day.start]
        after = text.text[day.end :] if day is days[-1] else ""
        value = day.readings[0] if len(day.readings) == 1 else None
        is_marked = len(days) == 1 or not spelt or spelt[:DAY] in day.readings
        yield from _mention(
            area, at, value, before + text.text[day.start : day.end], before, after, is_marked
        )


def _spelt_out(area: BylineArea, at: int) -> tuple[str | None, int | None]:
    """The date in the `datetime` or the tooltip of an element that begins with a text, and that element."""
    for each in area.branch(at, 3):
        node = area.doc.nodes[each]
        said = node.attributes.get("datetime") or node.attributes.get("title", "")[:40]
        if said and node.start == at and len(day := stated_date(said, area.language) or "") >= DAY:
            return day, each
    return None, None


def _mention(
    area: BylineArea, at: int, value: str | None, written: str, before: str, after: str, is_marked: bool
) -> Iterator[_Mention]:
    """None if its label is not that of a page's date. `is_marked` says that the markup is about this date."""
    label = before if any(map(str.isalpha, before)) else re.split(r"\d", area.label(at))[-1] + before
    if len(suffix := after.strip(" :0123456789日일")) <= 3:
        label += f" {suffix}"  # As in Japanese and Korean.
    label = label.strip()
    is_published = bool(vocabulary.PUBLISHED.search(label))
    is_named = is_marked and area.is_named(at, vocabulary.PUBLISHED_NAMES)
    is_changed = (is_marked and area.is_named(at, vocabulary.MODIFIED_NAMES)) or _follows_update(area, at)
    is_modified = vocabulary.MODIFIED.search(label) or (is_changed and not (is_published or is_named))
    is_cell = not area.doc.tags(area.doc.text_nodes[at].node, 2).isdisjoint(("td", "dd"))
    is_known = is_published or vocabulary.DATE.is_all_of(label.strip(" :：|")) or split_at_label(label)[0]
    if (label.endswith(COLONS) or (is_cell and label)) and not (is_known or is_modified or is_named):
        return  # As in "Deadline:".
    features = {
        "says_published": is_published or is_named,
        "says_term": bool(vocabulary.TERM.search(" ".join(label.split()[-3:]))),
        "named_date": area.is_named(at, vocabulary.DATE_NAMES),
        "is_spelt_out": not written,
    }
    node, place = area.doc.text_nodes[at].node, area.features(at, before, after)
    yield _Mention(value, written, "shown", node, features | place, bool(is_modified), at)


def _follows_update(area: BylineArea, at: int) -> bool:
    """Whether a word such as "Updated" stands on its line, with only a weekday or a time in between."""
    for each in range(at - 1, max(at - 3, -1), -1):
        text = area.text(each)
        if area.doc.text_nodes[each + 1].starts_line or find_days(text, area.language):
            break
        if vocabulary.MODIFIED.search(text):
            return area.doc.holder(each).tag != "time"
    return False
