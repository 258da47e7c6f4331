"""A feed: where a page gets its records, and how it shows them."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import NamedTuple, Self

from pydantic import TypeAdapter, ValidationError

from melva_core.browser.answers import Answered, asked_arrays
from melva_core.browser.subrequests import Exchange, Fetch
from melva_core.document.embedded_data import json_of_scripts
from melva_core.document.json_data import Json, JsonPath, arrays_in, scalars_in, value_at
from melva_core.document.page import Page
from melva_core.document.snapshot import Snapshot
from melva_core.errors import PageError
from melva_core.feeds.formats import UnknownValue
from melva_core.feeds.requests import Requests, learn_requests
from melva_core.feeds.rows import RowTemplate, learn_template, like_rows


class Feed(NamedTuple):
    requests: Requests | None  # None if the records stand in the page's own scripts,
    path: JsonPath  # and then where.
    template: RowTemplate
    # The page's scripts, and the words of its requests that stood in it. Without one, it may ask otherwise.
    marks: tuple[str, ...]
    learnt_at: datetime
    # Of its records, until a later run has borne it out. A cookie that a script sets may change them all.
    checksums: frozenset[int]
    uses: int = 0

    def pack(self) -> bytes:
        return zlib.compress(_adapter().dump_json(self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Feed | None":
        """None for one of another release, which is then learnt anew."""
        try:
            return _adapter().validate_json(zlib.decompress(packed))
        except ValidationError:
            return None

    def used(self) -> Self:
        return self._replace(uses=self.uses + 1, checksums=frozenset())

    def read(self, page: Page, fetch: Fetch, most: int) -> Page | None:
        """The page as Chromium would leave it, in at most so many requests. None if that is in any doubt."""
        html = page.html
        if not all(mark in html for mark in self.marks):
            return None
        with suppress(PageError):
            records = self.requests.read(fetch, most) if self.requests else self._embedded(page)
            if not records or 2 * len(records) <= self.template.size:
                return None
            if not self.checksums or 2 * len(self.checksums & _checksums(records)) > len(self.checksums):
                return self.showing(page, records)
        return None

    def showing(self, page: Page, records: Sequence[Json]) -> Page | None:
        is_counted = self.requests is None or self.requests.is_counted
        with suppress(UnknownValue):
            return page.changed(
                snapshot=self.template.fill([*map(scalars_in, records)], is_counted=is_counted)
            )
        return None

    def _embedded(self, page: Page) -> list[Json] | None:
        fields = dict(self.template.states).keys()
        arrays = (value_at(data, self.path) for data in _state(page))
        found = [
            each
            for each in arrays
            if isinstance(each, list) and each and scalars_in(each[0]).keys() <= fields
        ]
        return found[0] if len(found) == 1 else None


def learn_feed(page: Page, exchanges: Sequence[Exchange], now: datetime) -> tuple[Feed, list[Json]] | None:
    """From a rendered page and the data that it asked for: the array whose values are those of its rows."""
    snapshot = Snapshot.load(page.snapshot or "")
    rows, html = like_rows(snapshot), page.html
    for answers, path, records in _arrays(page, exchanges) if rows else ():
        if len(records) not in rows or (answers and not (requests := learn_requests(answers, path))):
            continue
        flat = [*map(scalars_in, records)]
        if template := learn_template(snapshot, rows[len(records)], flat, snapshot.root.get("lang")):
            asked = re.findall(r"[\w.-]{4,}", requests.first) if answers and requests else []
            marks = (*page.tree.root.xpath("//script/@src", smart_strings=False), *asked)
            kept = tuple(dict.fromkeys(mark for mark in marks if mark in html))
            return Feed(
                requests if answers else None, path, template, kept, now, _checksums(records)
            ), records
    return None


def _arrays(
    page: Page, exchanges: Sequence[Exchange]
) -> Iterator[tuple[list[Answered], JsonPath, list[Json]]]:
    """Each with the answers whose pages it joins, if it was asked for."""
    yield from asked_arrays(exchanges)
    yield from (([], path, records) for data in _state(page) for path, records in arrays_in(data))


def _checksums(records: Sequence[Json]) -> frozenset[int]:
    return frozenset(zlib.crc32(ascii(each).encode()) for each in records)


def _state(page: Page) -> Iterator[Json]:
    scripts = ((each, each.get("type", ""), each.text or "") for each in page.tree.root.iter("script"))
    return (data for _, data in json_of_scripts(scripts))


@cache
def _adapter() -> TypeAdapter[Feed]:
    return TypeAdapter(Feed)
