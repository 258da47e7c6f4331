"""Pages from a WARC archive (ISO 28500). The only module that knows warcio."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from melva_core import limits
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.sources.bodies import HTML_TYPES, chunks_of, decompressed, media_type, read_bounded
from melva_core.sources.sites import is_url
from melva_core.sources.stylesheets import with_stylesheets

_STAGE = "read"
_CUT_SHORT = "the archive is cut short"


@dataclass(frozen=True, slots=True)
class _Capture:
    """A successful response. It can be read only until the next one is taken."""

    url: str
    content_type: str | None
    record: Any
    headers: Any  # None for a `resource` record, which has no HTTP message around its body.

    def page(self, site: str) -> Page:
        language = None if self.headers is None else self.headers.get_header("Content-Language")
        body = self.read(limits.MAX_PAGE_BYTES)
        return Page(site, self.url, body, self.content_type, content_language=language)

    def read(self, limit: int) -> bytes:
        if reason := self.record.rec_headers.get_header("WARC-Truncated"):
            raise PageError(f"only a part of the page was archived ({reason})")
        stream, coding = self.record.raw_stream, None
        if self.headers is not None:
            coding = self.headers.get_header("Content-Encoding")
            if self.headers.get_header("Transfer-Encoding", "").lower() == "chunked":
                stream = ChunkedDataReader(stream)
        body = read_bounded(decompressed(chunks_of(stream.read), coding), limit)
        _finish(self.record)
        return body


class _Stream:
    """The archive's plain bytes. warcio refuses an archive that was gzipped whole, so it gets these."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)

    def read(self, _size: int) -> bytes:
        return next(self._chunks, b"")


def read_warc(site: str, path: str, file: BinaryIO, coding: str | None) -> Iterator[Page | Problem]:
    """The last capture of each HTML page. A damaged archive gives what comes before the damage."""
    latest: dict[str, int] = {}
    sheets: dict[str, tuple[int, int]] = {}
    damage = None
    with TemporaryFile() as spool:

        def load_stylesheet(url: str) -> bytes | None:
            if url not in sheets:
                return None
            offset, size = sheets[url]
            spool.seek(offset)
            return spool.read(size)

        # A pass of its own, because a page's style sheets come after it.
        try:
            for number, capture in enumerate(_captures(file, coding)):
                kind = media_type(capture.content_type)
                if kind in HTML_TYPES:
                    _finish(capture.record)
                    latest[capture.url] = number
                elif kind == "text/css" and (sheet := _stylesheet(capture)) is not None:
                    sheets[capture.url] = (spool.tell(), spool.write(sheet))
        except PageError as error:
            damage = str(error)

        # The range comes first, so that the reading stops before it meets the damage again.
        numbers = range(max(latest.values(), default=-1) + 1)
        for number, capture in zip(numbers, _captures(file, coding), strict=False):
            if latest.get(capture.url) == number:
                try:
                    page = capture.page(site)
                except PageError as error:
                    yield Problem(site, capture.url, _STAGE, str(error))
                else:
                    yield with_stylesheets(page, load_stylesheet)
    if damage:
        yield Problem(site, path, _STAGE, f"{damage}; pages found before that point: {len(latest)}")
    elif not latest:
        yield Problem(site, path, _STAGE, "the archive holds no HTML page")


def _stylesheet(capture: _Capture) -> bytes | None:
    try:
        return capture.read(limits.MAX_STYLESHEET_BYTES)
    except PageError:
        return None  # As with a sheet that was never archived, the page is read without it.


def _captures(file: BinaryIO, coding: str | None) -> Iterator[_Capture]:
    file.seek(0)
    http = StatusAndHeadersParser(["HTTP/"], verify=False)
    try:
        for record in WARCIterator(_Stream(decompressed(chunks_of(file.read), coding)), no_record_parse=True):
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            if not record.rec_headers.get_header("Content-Length"):
                raise PageError(_CUT_SHORT)
            if record.rec_type == "resource" and is_url(url):
                yield _Capture(url, record.content_type, record, None)
            elif record.rec_type == "response" and is_url(url) and record.length:
                headers = http.parse(record.raw_stream)
                if headers.get_statuscode() in ("200", "203"):
                    yield _Capture(url, headers.get_header("Content-Type"), record, headers)
            _finish(record)
    except EOFError as error:
        raise PageError(_CUT_SHORT) from error
    except ArchiveLoadFailed as error:
        raise PageError("the archive is damaged: a record does not start where it should") from error


def _finish(record: Any) -> None:
    """Reads to the record's end. warcio would take half a record for a whole one."""
    for _ in chunks_of(record.raw_stream.read):
        pass
    if record.raw_stream.limit:
        raise PageError(_CUT_SHORT)
