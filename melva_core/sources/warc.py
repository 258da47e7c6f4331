"""The captures in a WARC file (ISO 28500), or in those of a WACZ file. The only module that knows warcio."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from melva_core.errors import PageError
from melva_core.sources.bodies import GZIP_MAGIC, ZIP_MAGIC, chunks_of, decompressed
from melva_core.sources.sites import is_url

_CUT_SHORT = "the archive is cut short"
_PARTIAL = "only a part of the page was archived"
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]+)[ \t]*(?:;.*)?\r?\n")
_LINE_BYTES = 1024
_HTTP = StatusAndHeadersParser(["HTTP/"], verify=False)
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error)
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class WarcRecord:
    """A response, a resource or a revisit. It can be read only until the next one is taken."""

    url: str
    is_revisit: bool
    status: str
    _fields: Any  # Of the WARC record.
    _headers: Any  # Of the HTTP response in it.
    _stream: Any

    def field(self, name: str) -> str:
        return str(self._fields.get_header(f"WARC-{name}", ""))

    def date(self, name: str = "Date") -> datetime:
        try:
            date = datetime.fromisoformat(self.field(name))
        except ValueError:
            return _UNDATED
        return date if date.tzinfo else date.replace(tzinfo=UTC)

    def header(self, name: str) -> str | None:
        value: str | None = self._headers.get_header(name)
        return value

    def headers(self, name: str) -> list[str]:
        """Every value of a header that may be repeated."""
        return [value for each, value in self._headers.headers if each.lower() == name.lower()]

    def body(self) -> Iterable[bytes]:
        """With its encodings undone. Raises `PageError` unless it is whole."""
        if reason := self.field("Truncated"):
            raise PageError(f"{_PARTIAL} ({reason})")
        if self.field("Segment-Number"):
            raise PageError("the page was archived in segments, which Melva does not join")
        transfer, length = self.header("Transfer-Encoding") or "", self.header("Content-Length") or ""
        is_chunked = "chunked" in transfer.lower()
        if not is_chunked and re.fullmatch("[0-9]{1,18}", length) and self._stream.limit < int(length):
            raise PageError(f"{_PARTIAL} ({self._stream.limit:,} of {int(length):,} bytes)")
        chunks = _unchunked(self._stream) if is_chunked else chunks_of(self._stream.read)
        return decompressed(chunks, f"{self.header('Content-Encoding') or ''} {transfer}")

    def skip(self) -> None:
        """Reads to the record's end. Raises `PageError` if the archive ends first."""
        _skip(self._stream)


def read_records(path: Path) -> Iterator[WarcRecord]:
    """Those of web addresses, in order. Raises `PageError` on reaching damage."""
    try:
        with path.open("rb") as file:
            if not file.peek().startswith(ZIP_MAGIC):
                yield from _records(file)
                return
            with zipfile.ZipFile(file) as package:
                names = sorted(name for name in package.namelist() if name.endswith((".warc", ".warc.gz")))
                if not names:
                    raise PageError("the zip file holds no WARC file")
                for name in names:
                    with package.open(name) as member:
                        yield from _records(member)
    except EOFError as error:
        raise PageError(_CUT_SHORT) from error
    except ArchiveLoadFailed as error:
        raise PageError("the archive is damaged: a record does not start where it should") from error
    except (*_UNREADABLE, RuntimeError) as error:  # The last is for a zip file's password or unknown method.
        raise PageError(f"the archive cannot be read ({error})") from error


class _PlainBytes:
    """An archive, decompressed. warcio refuses one that was gzipped whole, so it gets this."""

    def __init__(self, file: IO[bytes]) -> None:
        start = file.read(len(GZIP_MAGIC))
        chunks = chain([start + file.read(_LINE_BYTES)], chunks_of(file.read))
        self._chunks = filter(None, decompressed(chunks, "gzip" if start == GZIP_MAGIC else None))

    def read(self, _size: int) -> bytes:
        try:
            return next(self._chunks, b"")
        except EOFError as error:
            raise PageError(_CUT_SHORT) from error
        except _UNREADABLE as error:
            raise PageError(f"the archive cannot be read ({error})") from error


def _records(file: IO[bytes]) -> Iterator[WarcRecord]:
    for record in WARCIterator(_PlainBytes(file), no_record_parse=True):
        fields, stream, kind = record.rec_headers, record.raw_stream, record.rec_type
        if not fields.get_header("Content-Length"):
            raise PageError(_CUT_SHORT)
        url = fields.get_header("WARC-Target-URI", "")
        if is_url(url) and kind in ("response", "revisit") and record.length:
            headers = _HTTP.parse(stream)
            while headers.get_statuscode().startswith("1") and stream.limit:  # Such as 103 Early Hints.
                headers = _HTTP.parse(stream)
            yield WarcRecord(url, kind == "revisit", headers.get_statuscode(), fields, headers, stream)
        elif is_url(url) and kind in ("resource", "revisit"):  # No HTTP message is around the body.
            known = [("Content-Type", record.content_type)] if kind == "resource" else []
            yield WarcRecord(url, kind == "revisit", "200", fields, StatusAndHeaders("", known), stream)
        _skip(stream)


def _skip(stream: Any) -> None:
    for _ in chunks_of(stream.read):
        pass
    if stream.limit:  # warcio would take half a record for a whole one.
        raise PageError(_CUT_SHORT)


def _unchunked(stream: Any) -> Iterator[bytes]:
    """Undoes the chunked coding (RFC 9112, 7.1). warcio's reader accepts a body that is cut short."""
    line = stream.readline(_LINE_BYTES)
    if line and not _CHUNK_SIZE.fullmatch(line):  # Some archivers undo it themselves, and keep the header.
        yield from chain([line], chunks_of(stream.read))
        return
    while size := _CHUNK_SIZE.fullmatch(line):
        if not (length := int(size[1], 16)):
            return
        yield from chunks_of(LimitReader(stream, length).read)
        line = b"" if stream.readline(2).strip() else stream.readline(_LINE_BYTES)
    raise PageError(f"{_PARTIAL} (its chunks break off)")
