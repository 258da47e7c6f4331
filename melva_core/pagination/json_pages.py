"""Finds a JSON answer's next page: by a link, a cursor, an offset or a number, in its body or a header."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote_plus

from melva_core.document.json_answer import Answer, bare
from melva_core.document.json_data import Json, value_at
from melva_core.document.urls import is_web, resolve
from melva_core.pagination.counts import Count, Plainness

# All these match names as `bare` gives them.
_NEXT_LINK = re.compile(r"(?:odata|hydra)?next(?:page|records)?(?:ur[il]|link|href|path)?|nexthref")
_NEXT_CURSOR = re.compile(
    r"next(?:page)?(?:cursor(?:mark)?|token|key|marker|id)?|endcursor|after|cursorafter|cursornext|scrollid"
    r"|(?:next)?continuation(?:token)?|continue|bookmark|cursor|offset"
)
_CURSOR = re.compile(
    r"(?:next|page|start|pagination|starting)?(?:cursor(?:mark)?|token|after|marker)|continu.*|bookmark"
    r"|scrollid|next"
)
_PAGE = re.compile(r"(?:current)?(?:page|pagina|seite)(?:number|num|no|nr|index)?|paged|pg")
_OFFSET = re.compile(r"(?:result|page)?offset|skip|start(?:at|index|row|record)?|from")
_OF_A_RECORD = ("before", "last", "since", "id")
_SIZE = re.compile(
    r"(?:page)?limit|(?:hits|items|results)?perpage|(?:page)?size|maxresults|rows|top|length|first|take"
)
_TOTAL = re.compile(
    r"(?:wp|odata|hydra)?total(?:count|results|items|records|elements|hits|rows|entries|size|features)?"
    r"|(?:records?|items?|results?|odata)?count|recordsfiltered|recordstotal|numfound|nbhits|numbermatched"
)
_PAGES = re.compile(r"(?:wp)?(?:total|num|nb|last)pages?|pages|page(?:s)?count")
_MORE = re.compile(r"has(?:more|next)(?:pages?|results|items)?|more|exceededtransferlimit")
_LAST = re.compile(r"(?:is)?last(?:page)?|done")
_HEADER = re.compile(r"^(?:x-)?(?:ms-)?(?:paginat(?:ion|e)-)?")
_PAGED_PATH = re.compile(r"(?<![a-z])page[-_/]?(\d{1,9})(?=(?:\.\w+|/)?(?:\?|$))", re.I)
_NO_PAGING = re.compile(r"prev.*|first|self|last|facets?.*|aggregations|shards|rate.*|stats|query")
# The parameter that goes with that of a page's size.
_PARTNERS = {"limit": "offset", "_limit": "_page", "$limit": "$offset", "$top": "$skip", "rows": "start"}
_CURSOR_PARAMETERS = {"endcursor": "after", "cursorafter": "after", "next": "cursor", "cursornext": "cursor"}


class Paging(NamedTuple):
    next_page: str | None
    is_guess: bool  # Nothing says that there is such a page.
    counts: tuple[Count, ...]


class _Said(NamedTuple):
    name: str  # As `bare` gives it.
    written: str
    value: Json


def is_paging_header(name: str) -> bool:
    own = bare(_HEADER.sub("", name))
    known = (_NEXT_LINK, _NEXT_CURSOR, _PAGE, _TOTAL, _PAGES, _MORE)
    return name in ("link", "content-range") or any(each.fullmatch(own) for each in known)


def speaks_of_pages(request: str) -> bool:
    """Whether a name in a request, or a word of one, is that of a page's place or size."""
    return any(kind.fullmatch(each) for each in _names_in(request) for kind in (_PAGE, _OFFSET, _SIZE))


def takes_cursor(parameter: str) -> bool:
    """Whether it is named for a cursor, or for the id of a last record, which may look like an offset."""
    return any(_CURSOR.fullmatch(each) or each in _OF_A_RECORD for each in _names_in(parameter))


def _names_in(text: str) -> set[str]:
    return {*map(bare, re.findall(r"\w+", text)), *map(bare, re.findall(r"[A-Z]?[a-z]+", text))}


def paging_of(answer: Answer, url: str, headers: str | None, linked: str | None) -> Paging:
    """`headers` has a line for each that `is_paging_header`. `linked` is the next page of a Link header."""
    pager = _Pager(answer, url, headers or "")
    following, is_guess = (linked, False) if linked else pager.next_page()
    return Paging(following if following != url else None, is_guess, pager.counts())


def stated_length(answer: Answer, url: str, headers: str, pages: int) -> tuple[int | None, bool]:
    """The total that the last of so many pages states, and whether it says outright that more follow."""
    pager = _Pager(answer, url, headers)
    return pager.total(), pager.says_more(pages)


class _Pager:
    def __init__(self, answer: Answer, url: str, headers: str) -> None:
        self._url, self._records, self._size = url, answer.records, len(answer.records)
        self._said = [*_in_headers(headers), *_in_body(answer)]
        self._query = dict(parse_qsl(url.partition("?")[2], keep_blank_values=True)) if is_web(url) else {}
        self._link_header = next((each.value for each in self._said if each.name == "link"), None)
        self._has_more = self._flag(_MORE)
        if self._has_more is None and (is_last := self._flag(_LAST)) is not None:
            self._has_more = not is_last

    def counts(self) -> tuple[Count, ...]:
        """A bare "count" is the listing's only if it is more than this page has."""
        totals = {each.name: int(each.value) for each in reversed(self._numbers(_TOTAL))}
        if "recordsfiltered" in totals:
            totals.pop("recordstotal", None)
        is_estimate = any(each.name == "relation" and each.value == "gte" for each in self._said)
        plain = {
            name: number
            for name, number in totals.items()
            if number > self._size or (number == self._size and not name.endswith("count")) or "total" in name
        }
        return tuple(
            Count(number, Plainness.PLAIN if name in plain and not is_estimate else Plainness.WORDY, name)
            for name, number in totals.items()
            if number >= self._size and (name in plain or self._is_whole())
        )

    def total(self) -> int | None:
        return max((each.number for each in self.counts() if each.plainness == Plainness.PLAIN), default=None)

    def says_more(self, pages: int) -> bool:
        if self._has_more is not None:
            return self._has_more
        return bool(self._size) and bool(self._link() or (self._number(_PAGES) or 0) > pages)

    def next_page(self) -> tuple[str | None, bool]:
        if self._has_more is False or not (self._size or self._has_more):
            return None, False
        if link := self._link():
            return resolve(self._url, link).partition("#")[0], False
        if not is_web(self._url):
            return None, False
        if stated := self._by_number() or self._by_cursor():
            return stated, False
        return (None, False) if self._says_end() else self._counted_on()

    def _link(self) -> str | None:
        links = (each.value for each in self._said if _NEXT_LINK.fullmatch(each.name))
        return next(filter(_is_address, links), None)

    def _is_whole(self) -> bool:
        """Whether it is a first page that says that it is also the last."""
        return self._says_end() and not any(map(self._parameter, (_PAGE, _OFFSET, _CURSOR)))

    def _says_end(self) -> bool:
        if isinstance(self._link_header, str) and re.search(r'rel="?(?:prev|first|last)', self._link_header):
            return True
        if self._query.get(self._cursor_parameter() or "") and not self._has_more:
            return True  # The last answer leaves its cursor out.
        nexts = (each for each in self._said if _NEXT_LINK.fullmatch(each.name) or _is_next(each.name))
        return not self._has_more and any(each.value in (None, "", False) for each in nexts)

    def _by_number(self) -> str | None:
        """As in `"next_page": 3` and `"next_offset": 40`."""
        for said in self._numbers(re.compile("next.*")):
            rest, wish = said.name.removeprefix("next"), _without_next(said.written)
            for kind in (_PAGE, _OFFSET):
                if kind.fullmatch(rest) or (not rest and self._parameter(kind)):
                    return (
                        self._with(self._parameter(kind) or wish, said.value) if int(said.value) > 0 else None
                    )
            if not rest and not self._cursor_parameter():
                return self._with("page" if said.value == "2" else "offset", said.value)
        return None

    def _by_cursor(self) -> str | None:
        cursors = [each for each in self._said if _NEXT_CURSOR.fullmatch(each.name)]
        # A bare "cursor" beside a next one is that of this page.
        for said in [each for each in cursors if _is_next(each.name)] or cursors:
            value = said.value
            if not isinstance(value, str) or not value or (said.name == "offset" and value.isdecimal()):
                continue
            wish = _CURSOR_PARAMETERS.get(said.name) or _without_next(said.written)
            wish = said.written if said.name == "nexttoken" else wish
            given = (name for name in self._query if bare(name) in (said.name, bare(wish)))
            return self._with(next(given, None) or self._cursor_parameter() or wish, value)
        return None

    def _counted_on(self) -> tuple[str | None, bool]:
        """The next offset or number. A short page is no end, as a server may give less than was asked for."""
        total, pages = self.total(), self._number(_PAGES)
        is_stated = bool(self._has_more or total or pages)
        if not self._size or (total == self._size and not self._has_more):
            return None, False
        if path := _PAGED_PATH.search(self._url):
            name, at, is_offset = "", int(path[1]), False
        elif place := self._place(is_stated):
            name, at, is_offset = place
        elif (last := self._records[-1].get("id")) and isinstance(last, str) and self._has_more:
            return self._with(self._cursor_parameter() or "starting_after", last), False
        elif is_stated:
            name, at, is_offset = "page", 1, False
        else:
            return None, False
        size = max(self._size, self._number(_SIZE) or 0) if not self._parameter(_SIZE) else self._size
        read = at + self._size - (at == 1) if is_offset else max(at - 1, 0) * size + self._size
        is_read = (total and read >= total) or (pages and not is_offset and at >= pages)
        if is_read and not self._has_more:
            return None, False
        following = str(at + (self._size if is_offset else 1))
        url = self._url[: path.start(1)] + following + self._url[path.end(1) :] if path else None
        return url or self._with(name, following), not is_stated

    def _place(self, is_stated: bool) -> tuple[str, int, bool] | None:
        """The parameter that turns the pages, its value on this page, and whether that is an offset."""
        for kind in (_PAGE, _OFFSET):
            name = self._parameter(kind)
            if name and re.fullmatch(r"[0-9]{1,8}", value := self._query[name]):
                # "from=2020" may as well be a year.
                is_year = bare(name) in ("from", "start") and 1900 <= int(value) <= 2100
                if not is_year or is_stated or self._parameter(_SIZE):
                    return name, int(value), kind is _OFFSET
        for kind in (_PAGE, _OFFSET):
            for said in self._numbers(kind):
                if int(said.value) <= 1 and (is_stated or self._number(_SIZE) == self._size):
                    is_own = said.name.startswith("page") or kind is _OFFSET
                    return said.written if is_own else "page", int(said.value), kind is _OFFSET
        if not is_stated:
            return None
        if any(each.name == "number" and each.value == "0" for each in self._said):
            return "page", 0, False
        if any(each.name == "exceededtransferlimit" for each in self._said):
            return "resultOffset", 0, True
        partner = _PARTNERS.get(self._parameter(_SIZE) or "")
        if partner is None or (self._has_more and not self.counts() and "id" in self._records[-1]):
            return None
        return (partner, 1, False) if "page" in partner else (partner, 0, True)

    def _parameter(self, kind: re.Pattern[str]) -> str | None:
        return next((name for name in self._query if kind.fullmatch(bare(name))), None)

    def _cursor_parameter(self) -> str | None:
        """A bare "token" is more often a key to the API, and an "after" may be a date."""
        named = (name for name in self._query if _CURSOR.fullmatch(bare(name)) and bare(name) != "token")
        return next((name for name in named if not re.match(r"\d{4}-\d\d-", self._query[name])), None)

    def _numbers(self, kind: re.Pattern[str]) -> list[_Said]:
        named = (each for each in self._said if kind.fullmatch(each.name) and isinstance(each.value, str))
        return [each for each in named if re.fullmatch(r"[0-9]{1,15}", each.value)]

    def _number(self, kind: re.Pattern[str]) -> int | None:
        return next((int(each.value) for each in self._numbers(kind)), None)

    def _flag(self, kind: re.Pattern[str]) -> bool | None:
        flags = (str(each.value).lower() for each in self._said if kind.fullmatch(each.name))
        return next((flag == "true" for flag in flags if flag in ("true", "false")), None)

    def _with(self, name: str, value: str) -> str:
        """The address with that parameter. The others stay as they are written."""
        path, _, query = self._url.partition("?")
        pairs = {n: pair for n, pair in enumerate(query.split("&")) if pair}
        keys = {unquote_plus(key := pair.partition("=")[0]): (n, key) for n, pair in pairs.items()}
        place, key = keys.get(name, (-1, quote(name, safe="$")))
        pairs[place] = f"{key}={quote(value, safe='')}"
        return f"{path}?{'&'.join(pairs.values())}"


def _in_headers(headers: str) -> Iterator[_Said]:
    for line in filter(None, headers.split("\n")):
        name, _, value = line.partition(": ")
        if name == "content-range":
            name, value = "total", value.rpartition("/")[2]
        name = _HEADER.sub("", name)
        yield _Said(bare(name), name.replace("-", "_"), value)


def _in_body(answer: Answer) -> Iterator[_Said]:
    """What stands around the records, nearest first."""
    for end in reversed(range(len(answer.path))):
        around = value_at(answer.data, answer.path[:end])
        members = around.items() if isinstance(around, dict) else enumerate(around)
        yield from _members({str(key): each for key, each in members if key != answer.path[end]}, 3)
    if answer.path[-1:] == ("edges",) and answer.records and "cursor" in answer.records[-1]:
        yield _Said("cursor", "after", answer.records[-1]["cursor"])


def _members(value: dict[str, Json], depth: int) -> Iterator[_Said]:
    yield from (
        _Said(bare(key), key, each) for key, each in value.items() if not isinstance(each, dict | list)
    )
    for key, each in value.items():
        name = bare(key)
        if isinstance(each, list) and name == "links":
            links = (link for link in each if isinstance(link, dict) and link.get("rel") == "next")
            yield from (_Said("next", "next", link.get("href") or link.get("url")) for link in links)
        elif isinstance(each, dict) and depth and not _NO_PAGING.fullmatch(name):
            for inner in _members(each, depth - 1):
                if _NEXT_LINK.fullmatch(name):  # {"next": {"href": …}}
                    yield _Said(f"next{inner.name}", inner.written, inner.value)
                else:  # {"total": {"value": …}}
                    yield _Said(name, key, inner.value) if inner.name == "value" else inner


def _is_address(value: Json) -> bool:
    """A cursor in Base64 may begin with a slash too."""
    pattern = r"https?://|\?|\.\.?/|/(?![A-Za-z\d+/]{15,}={0,2}$)|/[a-z]+/|[\w/.-]+(?:\?\w|\.json$)"
    return isinstance(value, str) and re.match(pattern, value) is not None


def _is_next(name: str) -> bool:
    return bool(_NEXT_CURSOR.fullmatch(name)) and name not in ("cursor", "offset")


def _without_next(name: str) -> str:
    """`nextPageToken` is sent back as `pageToken`."""
    rest = re.sub(r"^_|^next[_-]?", "", name, flags=re.I) or name
    return rest[0].lower() + rest[1:]
