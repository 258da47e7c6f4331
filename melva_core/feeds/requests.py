"""Learns from a page's own requests how to ask for each page of its data, and asks."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from melva_core.browser.answers import Answered
from melva_core.browser.subrequests import Fetch, Subrequest, only_reads
from melva_core.document.json_data import Json, JsonPath, parse_json, scalars_in, value_at
from melva_core.document.urls import resolve
from melva_core.pagination.json_pages import speaks_of_pages, takes_cursor
from melva_core.sources.link_header import next_link

_NUMBER = re.compile(r"(?<![\w%.-])\d{1,9}(?![\w%.-])")
_NAME = re.compile(r"([A-Za-z_]+)(?:\W|%5[BD]|%22|%3A)*$")
_NO_CACHE = re.compile(r"(?<=[?&]_=)\d{13}")  # jQuery's and others': the time of asking.
_A_TIME = re.compile(r"(?<!\d)(?:20\d\d(?:-|/|%2F)\d\d(?:-|/|%2F)\d\d|[12]\d{9}(?:\d{3})?)(?!\d)")
_UNKEPT = re.compile("cookie|csrf|xsrf|session|^sec-|user-agent")


class Counting(NamedTuple):
    """A number that grows from page to page."""

    second: int
    step: int


class Cursor(NamedTuple):
    """A value of the last answer."""

    path: JsonPath
    spelling: Literal["plain", "quoted", "json"]

    def written(self, data: Json) -> str | None:
        if not isinstance(value := value_at(data, self.path), str) or not value:
            return None
        return {"plain": value, "quoted": quote(value, safe=""), "json": json.dumps(value)[1:-1]}[
            self.spelling
        ]


class Requests(NamedTuple):
    """A request is written as its address, a line break and its body."""

    method: str
    headers: dict[str, str]
    first: str
    records: JsonPath
    totals: tuple[JsonPath, ...]  # Where an answer counts all the records.
    ends: tuple[JsonPath, ...]  # What is null or false in the last answer alone.
    later: tuple[str | Counting | Cursor, ...] = ()
    # Where an answer has the next one's address. With no steps, that is its header.
    link: JsonPath | None = None
    page_size: int = 0

    @property
    def is_counted(self) -> bool:
        """Whether it is known, and not only hoped, that all records have come."""
        return bool(self.totals) or not (self.later or self.link is not None)

    def read(self, fetch: Fetch, most: int) -> list[Json] | None:
        """All the records, in at most so many requests. None if anything is not as it was."""
        records: list[Json] = []
        text = self.first
        for number in range(2, most + 2):
            url, _, body = _NO_CACHE.sub(str(int(1000 * time.time())), text).partition("\n")
            request = Subrequest(url, self.method, self.headers, body.encode() or None)
            if (reply := fetch(request)) is None or reply.status != 200:
                return None
            answer = Answered(request, reply, parse_json(reply.body))
            if not isinstance(own := value_at(answer.data, self.records), list) or (
                own and own[0] in records[:1]
            ):
                return None
            records += own
            if (following := self._after(answer, number, len(records))) is None:
                is_whole = all(value_at(answer.data, each) == str(len(records)) for each in self.totals)
                return records if is_whole and not self._may_go_on(answer, len(own)) else None
            text = following
        return None

    def _after(self, answer: Answered, number: int, count: int) -> str | None:
        """The request for the page with this number, or None after the last."""
        data, size = answer.data, len(value_at(answer.data, self.records))
        is_counted = any(value_at(data, each) == str(count) for each in self.totals)
        if not size or is_counted or (self.ends and not any(value_at(data, each) for each in self.ends)):
            return None
        if self.link is not None:
            return (url := _link(answer, self.link)) and f"{url}\n"
        if size < self.page_size and not (self.ends or any(isinstance(each, Cursor) for each in self.later)):
            return None
        parts = [
            str(each.second + (number - 2) * each.step)
            if isinstance(each, Counting)
            else each.written(data)
            if isinstance(each, Cursor)
            else each
            for each in self.later
        ]
        return None if None in parts else "".join(map(str, parts)) or None

    def _may_go_on(self, answer: Answered, size: int) -> bool:
        """Whether data that had a single page may now have a second."""
        if self.later or self.link is not None:
            return False
        is_paged = speaks_of_pages(unquote(self.first))
        may_be_full = not self.totals and (size > self.page_size or (is_paged and size == self.page_size))
        return (
            may_be_full or any(value_at(answer.data, each) for each in self.ends) or bool(_link(answer, ()))
        )


def learn_requests(answers: Sequence[Answered], path: JsonPath) -> Requests | None:
    """From those that gave all the records at `path`, in order. None unless it would have made each."""
    first, last = answers[0], answers[-1]
    text, sizes = _text(first.request), [len(value_at(each.data, path)) for each in answers]
    # Tomorrow the page would ask for another day, or with another token.
    if _A_TIME.search(_NO_CACHE.sub("", text)) or "authorization" in first.request.headers:
        return None
    if not all(only_reads(each.request) for each in answers):
        return None
    stated = scalars_in(last.data, arrays=False)
    totals = [at for at, value in stated.items() if value == str(sum(sizes)) == value_at(first.data, at)]
    ends = [
        at for at, value in stated.items() if not value and all(value_at(e.data, at) for e in answers[:-1])
    ]
    headers = {name: value for name, value in first.request.headers.items() if not _UNKEPT.search(name)}
    single = Requests(
        first.request.method, headers, text, path, tuple(totals), tuple(ends), page_size=sizes[0]
    )
    if len(answers) == 1:
        return single
    for requests in _pagings(single, answers):
        made = (requests._after(each, n + 2, sum(sizes[: n + 1])) for n, each in enumerate(answers[:-1]))
        wanted = (_text(each.request) for each in answers[1:])
        if all(
            _NO_CACHE.sub("", one or "") == _NO_CACHE.sub("", other)
            for one, other in zip(made, wanted, strict=True)
        ):
            return requests
    return None


def _pagings(single: Requests, answers: Sequence[Answered]) -> Iterator[Requests]:
    first, second = answers[0], _text(answers[1].request)
    stated = [*scalars_in(first.data, arrays=False)]
    yield from (single._replace(link=at) for at in ((), *stated) if f"{_link(first, at)}\n" == second)
    stated += ((*single.records, -1, *at) for at in scalars_in(value_at(first.data, (*single.records, -1))))
    for cursor in (Cursor(at, spelling) for at in stated for spelling in ("quoted", "json", "plain")):
        value = cursor.written(first.data)
        found = value and re.search(rf"(?<![\w%]){re.escape(value)}(?![\w%])", second)
        if found and (not found[0].isdecimal() or takes_cursor(_name_before(second, found.start()))):
            before, after = second[: found.start()], second[found.end() :]
            yield single._replace(
                later=(*_stepped(before, single, answers), cursor, *_stepped(after, single, answers))
            )
    yield single._replace(later=tuple(_stepped(second, single, answers)))


def _stepped(text: str, single: Requests, answers: Sequence[Answered]) -> Iterator[str | Counting]:
    """A part of the second request. A number's step shows against the first, or else against the third."""
    first, second, *third = (_numbers(_text(each.request)) for each in answers[:3])
    done = 0
    for number in _NUMBER.finditer(text):
        name, value = _name_before(text, number.start()), int(number[0])
        if len(second.get(name, ())) != 1:
            continue
        if name in first or third:
            step = value - first[name][0] if name in first else third[0].get(name, [value])[0] - value
        else:
            step = value if value == single.page_size else int("page" in name.lower())
        if step:
            yield from (text[done : number.start()], Counting(value, step))
            done = number.end()
    yield text[done:]


def _numbers(text: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number in _NUMBER.finditer(text):
        found.setdefault(_name_before(text, number.start()), []).append(int(number[0]))
    return found


def _name_before(text: str, at: int) -> str:
    return name[1] if (name := _NAME.search(text[max(at - 60, 0) : at])) else ""


def _text(request: Subrequest) -> str:
    return f"{request.url}\n{(request.body or b'').decode(errors='replace')}"


def _link(answer: Answered, path: JsonPath) -> str | None:
    if not path:
        return next_link([answer.reply.headers.get("link", "")], answer.reply.url)
    link = value_at(answer.data, path)
    return resolve(answer.reply.url, link) if link and isinstance(link, str) else None
