"""What an address says of its place in a listing, compared with that of the page that links to it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from melva_core.document.urls import is_path, is_web
from melva_core.pagination.labels import Says, says
from melva_core.values.words import words

_PAGE_NAME = re.compile(r"(?<!per)(?<!per )pag(?:e|ed|ina|ing|enum|eno|enr|en)?\b(?! ?(?:size|id|limit))")
_SHORT_PAGE_NAME = re.compile(r"pg|pn|pno|pageindex|pagenumber")
_OFFSET_NAME = re.compile(r"\b(?:offset|start|limitstart|skip|from|first|startrow|startindex)$")
_CURSOR_NAME = re.compile(r"cursor|after|before|token|continu|next|marker|since|until|\bmax\b|\blast\b")
_OTHER_NAME = re.compile(r"\b(?:id|size|qty|rating|stars?|variant|colou?r|img|pic|cpage|limit|per)\b")
_CALENDAR_NAME = re.compile(r"\b(?:month|week|day|year|date|cal|calendar|monat|mois|mes)\b")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-/]?(?:0[1-9]|1[0-2]|(?<=[-/])\d)(?:[-/]?\d\d)?/?$")
_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp)(?:\.gz)?$")
_NO_PAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|pdf|zip|mp[34]|xml|json|rss)$")
_NUMBER = re.compile(r"(?<!\d)(\d{1,9})(?!\d)")
_ADDED = re.compile(r"(?:[-_/,.]+([^\W\d_]*))?[-_/,.=:]*(\d{1,4})")
_PAGED_PATH = re.compile(r"([^\W\d_]+)[-_/=:,]?(\d{1,6})(?![^\W_])")


class Move(Enum):
    STAYS = auto()  # To the page itself, to an earlier one, or to nothing that could be a page of it.
    PAGES = auto()  # The address names a page, an offset or a cursor.
    APPENDS = auto()  # It is the page's own, and a number.
    COUNTS = auto()  # One number in it is higher. That may be a page's or a product's.
    STRAYS = auto()  # What changes is a date, an id, a size or the like.
    UNKNOWN = auto()


class AddressStep(NamedTuple):
    move: Move
    is_same_listing: bool = False  # The path is the same but for the page's number.
    skips: bool = False  # It leaves out pages.


class _Address(NamedTuple):
    host: str
    path: str
    query: dict[str, str]


@lru_cache(maxsize=256)
def step(here: str, there: str) -> AddressStep:
    """How a link leads from one page to another."""
    if not (is_web(there) or (is_path(there) and not is_web(here))):
        return AddressStep(Move.STAYS)
    try:
        old, new = _parsed(here), _parsed(there)
    except ValueError:
        return AddressStep(Move.STAYS)
    is_elsewhere = old.host and not (
        f".{old.host}".endswith(f".{new.host}") or new.host.endswith(f".{old.host}")
    )
    if is_elsewhere or _NO_PAGE.search(new.path) or (old.path, old.query) == (new.path, new.query):
        return AddressStep(Move.STAYS)
    by_query, by_path = _query_step(old, new), _path_step(old.path, new.path)
    found = by_query if by_query.move is Move.PAGES or old.path == new.path else by_path
    if by_query.move is Move.STAYS or (found.move is Move.UNKNOWN and by_query.move is not Move.UNKNOWN):
        return by_query
    return found


def step_down(here: str, there: str) -> AddressStep | None:
    """How a link leads to the page of the same listing whose number is the next lower, if it does."""
    back = step(there, here) if step(here, there).move is Move.STAYS else None
    if back is None or back.move not in (Move.PAGES, Move.COUNTS) or not back.is_same_listing or back.skips:
        return None
    return None if is_unnumbered(there, here) else back


def is_unnumbered(url: str, other: str) -> bool:
    """Whether the address lacks the number that another of its listing has."""
    return len(_NUMBER.findall(unquote(url))) < len(_NUMBER.findall(unquote(other)))


@lru_cache(maxsize=256)
def _parsed(url: str) -> _Address:
    parts = urlsplit(url)
    path = _ENDING.sub("", "/" + unquote(parts.path).lower().lstrip("/")).rstrip("/")
    query = dict(parse_qsl(parts.query.replace(";", "&"), errors="replace"))
    if "=" not in parts.query and parts.query:
        query[""] = parts.query
    return _Address((parts.hostname or "").removeprefix("www."), path, query)


def _query_step(old: _Address, new: _Address) -> AddressStep:
    is_same = old.path == new.path
    may_be_cursor = is_same or not old.host or not old.path  # Elsewhere, a token is more often a tracker's.
    moves = set()
    for key, value in new.query.items():
        before, name = old.query.get(key), " ".join(words(key))
        if value == before:
            continue
        if not _NUMBER.fullmatch(value) or not _NUMBER.fullmatch(before or "0") or _DATE.match(value):
            if _CALENDAR_NAME.search(name) or _DATE.match(value):
                moves.add(Move.STRAYS)
            elif _is_page(name) or (may_be_cursor and (_CURSOR_NAME.search(name) or name == "start")):
                moves.add(Move.PAGES)
            continue
        number, last = int(value), int(before or 0)
        if _is_page(name) or (name == "p" and is_same and number < 1000):
            return AddressStep(
                Move.PAGES if number > last else Move.STAYS, is_same, number > max(last + 1, 2)
            )
        if _OFFSET_NAME.search(name):
            return AddressStep(Move.PAGES if number > last else Move.STAYS, is_same)
        if may_be_cursor and _CURSOR_NAME.search(name):
            moves.add(Move.PAGES)
        elif _is_other(name):
            moves.add(Move.STRAYS)
        elif is_same and number > last:
            moves.add(Move.APPENDS if before is None else Move.COUNTS)
    order = (Move.PAGES, Move.STRAYS, Move.COUNTS, Move.APPENDS)
    return AddressStep(next((move for move in order if move in moves), Move.UNKNOWN), is_same)


def _path_step(old: str, new: str) -> AddressStep:
    if (page := _page_in(new)) is not None:
        number, rest = page
        last, old_rest = _page_in(old) or (0, old)
        is_same = rest == old_rest
        if number <= last or (number == 1 and not is_same):
            return AddressStep(Move.STAYS)
        if number > 1:
            is_comments = rest.endswith("comment")
            return AddressStep(Move.STRAYS if is_comments else Move.PAGES, is_same, number > max(last + 1, 2))
    if _DATE.search(new):
        return AddressStep(Move.STRAYS)
    if new.startswith(old) and (added := _ADDED.fullmatch(new[len(old) :])):
        if new[len(old)].isdigit() and old[-1:].isdigit():
            return AddressStep(Move.UNKNOWN)
        return AddressStep(Move.STRAYS if _is_other(added[1] or "") else Move.APPENDS, True)
    before, after = _NUMBER.split(old), _NUMBER.split(new)
    if before[::2] == after[::2]:
        changed = [at for at in range(1, len(after), 2) if before[at] != after[at]]
        if len(changed) == 1 or (len(changed) == 2 and after[changed[0] + 1] == "-"):  # Or a range.
            at = changed[0]
            if _is_other(" ".join(words(after[at - 1])[-1:])):
                return AddressStep(Move.STRAYS)
            return AddressStep(Move.COUNTS if int(after[at]) > int(before[at]) else Move.STAYS, True)
    return AddressStep(Move.STAYS if old.startswith(new) else Move.UNKNOWN)


def _page_in(path: str) -> tuple[int, str] | None:
    """The number in a path such as /mugs/page/2, and the rest of the path."""
    for match in reversed(list(_PAGED_PATH.finditer(path))):
        if _is_page(match[1]):
            return int(match[2]), path[: match.start()].rstrip("/-_,") + path[match.end() :]
    return None


def _is_page(name: str) -> bool:
    if _is_other(name):
        return False
    return bool(_PAGE_NAME.search(name) or _SHORT_PAGE_NAME.fullmatch(name)) or says(name) == Says.PAGE


def _is_other(name: str) -> bool:
    is_thing = Says.THINGS in says(name) and Says.RECORDS not in says(name)
    return is_thing or bool(_OTHER_NAME.search(name) or _CALENDAR_NAME.search(name))
