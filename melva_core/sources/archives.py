"""Pages from web archives that are read as one: the newest capture of each, with its style sheets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import MINYEAR, UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from melva_core import limits
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.sources.bodies import HTML_TYPES, SNIFFED_BYTES, looks_like_html, media_type, read_bounded
from melva_core.sources.link_header import next_link
from melva_core.sources.sites import storable
from melva_core.sources.stylesheets import with_stylesheets
from melva_core.sources.warc import WarcRecord, read_records

_STAGE = "read"
_CSS = "text/css"
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown", "*/*")  # MIME Sniffing, 7.
_NO_ORIGINAL = "its newest capture is a revisit, and the archive that has its content was not given"


class _Place(NamedTuple):
    archive: str
    number: int  # Among the archive's records.


@dataclass(frozen=True, slots=True)
class _Capture:
    url: str
    date: datetime
    place: _Place
    media_type: str
    refers_to: tuple[object, ...] | None = None  # For a revisit: the names that it gives its original.
    links: tuple[str, ...] = ()  # Its Link headers.


class Archives:
    """Reads each archive once to learn what they hold, and once more for its pages.

    `files` has the file of each archive, by the name to show. `spool` is for keeping their style sheets.
    """

    def __init__(self, site: str, files: Mapping[str, Path], spool: IO[bytes]) -> None:
        self._site, self._files, self._spool = site, files, spool
        self._captures: defaultdict[str, list[_Capture]] = defaultdict(list)  # By URL.
        self._originals: dict[object, _Capture] = {}  # By each name that a revisit may know them by.
        self._refusals: dict[str, tuple[datetime, str]] = {}  # By URL: the newest status that gave no page.
        self._spooled: dict[_Place, tuple[int, int]] = {}  # The offset and size of each style sheet.
        self._sheets: dict[str, _Place] = {}  # By URL.
        # By their content's place.
        self._pages: defaultdict[str, dict[int, list[_Capture]]] = defaultdict(dict)
        self._problems: defaultdict[str, list[Problem]] = defaultdict(list)  # By archive.
        self._counts: Counter[str] = Counter()  # Of the captures of pages in each archive.

        for archive in files:
            self._survey(archive)
        for captures in self._captures.values():
            self._choose(sorted(captures, key=lambda capture: capture.date))  # Of equals, the last wins.
        for archive in files:
            if not (self._counts[archive] or self._problems[archive]):
                # One file of a crawl may well hold only its images or its log.
                self._report(archive, storable(archive), "the archive holds no HTML page", not self._counts)

    def read(self, archive: str) -> Iterator[Page | Problem]:
        """The pages whose newest content is in this archive. A damaged one gives those before the damage."""
        wanted = self._pages[archive]
        # The range comes first, so that the reading stops before it meets the damage again.
        numbers = range(max(wanted, default=-1) + 1)
        try:
            for number, record in zip(numbers, read_records(self._files[archive]), strict=False):
                if number in wanted:
                    yield from self._pages_of(record, wanted[number])
        except PageError as error:  # The file has changed since the first reading.
            self._report(archive, storable(archive), str(error))
        yield from self._problems[archive]

    def _survey(self, archive: str) -> None:
        try:
            for number, record in enumerate(read_records(self._files[archive])):
                if record.status in ("200", "203") or (record.is_revisit and record.status == "304"):
                    self._index(record, _Place(archive, number))
                elif record.status not in ("206", "304"):
                    refusal = record.date(), record.status
                    self._refusals[record.url] = max(refusal, self._refusals.get(record.url, refusal))
        except PageError as error:
            message = f"{error}; pages found before that point: {self._counts[archive]}"
            self._report(archive, storable(archive), message)

    def _index(self, record: WarcRecord, place: _Place) -> None:
        kind = media_type(record.header("Content-Type"))
        if kind in _UNKNOWN_TYPES and not record.is_revisit:
            kind = HTML_TYPES[0] if _starts_like_html(record) else "application/octet-stream"
        if kind not in (*HTML_TYPES, _CSS, *_UNKNOWN_TYPES):
            return
        if kind == _CSS and not record.is_revisit:
            with suppress(PageError):  # As with a sheet that was never archived, the page is read without it.
                sheet = read_bounded(record.body(), limits.MAX_STYLESHEET_BYTES)
                self._spooled[place] = self._spool.tell(), self._spool.write(sheet)
        record.skip()
        links = tuple(record.headers("Link"))
        capture = _Capture(record.url, record.date(), place, kind, _original_names(record), links)
        self._captures[record.url].append(capture)
        if kind in HTML_TYPES:
            self._counts[place.archive] += 1
        if not record.is_revisit:
            names = record.field("Record-ID"), (record.url, capture.date), record.field("Payload-Digest")
            self._originals.update(dict.fromkeys(filter(None, names), capture))

    def _choose(self, captures: list[_Capture]) -> None:
        """Settles what stands for one URL, from its captures in the order of time."""
        newest, original = captures[-1], self._original(captures)
        if original is None:
            if any(capture.media_type in HTML_TYPES for capture in captures):
                self._report(newest.place.archive, newest.url, _NO_ORIGINAL)
        elif original.media_type == _CSS:
            self._sheets[newest.url] = original.place
        else:
            self._counts[newest.place.archive] += 1
            self._pages[original.place.archive].setdefault(original.place.number, []).append(newest)
            date, status = self._refusals.get(newest.url, (newest.date, ""))
            if date > newest.date:
                message = (
                    f"read as captured on {newest.date:%Y-%m-%d}; on {date:%Y-%m-%d} it answered {status}"
                )
                self._report(newest.place.archive, newest.url, message, failure=False)

    def _original(self, captures: list[_Capture]) -> _Capture | None:
        """The capture that holds the content of the last of these."""
        for capture in reversed(captures):
            if capture.refers_to is None:
                return capture
            if capture.refers_to:  # A revisit that names no original stands for the capture before it.
                return next(filter(None, map(self._originals.get, capture.refers_to)), None)
        return None

    def _pages_of(self, record: WarcRecord, captures: list[_Capture]) -> Iterator[Page | Problem]:
        try:
            body = read_bounded(record.body(), limits.MAX_PAGE_BYTES)
        except PageError as error:
            yield from (Problem(self._site, each.url, _STAGE, str(error)) for each in captures)
            return
        content_type, language = record.header("Content-Type"), record.header("Content-Language")
        for each in captures:
            following = next_link(each.links or record.headers("Link"), each.url)  # A revisit's come first.
            served_at = None if each.date.year == MINYEAR else each.date.astimezone(UTC).replace(tzinfo=None)
            page = Page(
                self._site,
                each.url,
                body,
                content_type,
                content_language=language,
                next_link=following,
                served_at=served_at,
            )
            yield with_stylesheets(page, self._stylesheet)

    def _stylesheet(self, url: str) -> bytes | None:
        if url not in self._sheets or self._sheets[url] not in self._spooled:
            return None
        offset, size = self._spooled[self._sheets[url]]
        self._spool.seek(offset)
        return self._spool.read(size)

    def _report(self, archive: str, url: str, message: str, failure: bool = True) -> None:
        self._problems[archive].append(Problem(self._site, url, _STAGE, message, failure))


def _original_names(record: WarcRecord) -> tuple[object, ...] | None:
    """What a revisit says of the record that has its content (WARC 1.1, 6.7). None for any other record."""
    if not record.is_revisit:
        return None
    url = record.field("Refers-To-Target-URI").strip("<>") or record.url
    capture = (url, record.date("Refers-To-Date")) if record.field("Refers-To-Date") else None
    # That of a "not modified" revisit may be the digest of its own, empty body.
    digest = "" if record.field("Profile").endswith("server-not-modified") else record.field("Payload-Digest")
    return tuple(filter(None, (record.field("Refers-To"), capture, digest)))


def _starts_like_html(record: WarcRecord) -> bool:
    start = b""
    try:
        for chunk in record.body():
            if len(start := start + chunk) >= SNIFFED_BYTES:
                break
    except PageError:
        return not start or looks_like_html(start)  # It may be a page, and reading it then names the cause.
    return looks_like_html(start)
