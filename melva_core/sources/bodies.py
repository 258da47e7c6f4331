"""Reading a body within a limit, whether it comes from a file, an archive or the network."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from melva_core.errors import PageError

GZIP_MAGIC = b"\x1f\x8b"
HTML_TYPES = ("text/html", "application/xhtml+xml")
SNIFFED_BYTES = 1024
_HTML_OPENINGS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<table")
_CHUNK_BYTES = 2**16


def chunks_of(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(partial(read, _CHUNK_BYTES), b"")


def read_bounded(chunks: Iterable[bytes], limit: int) -> bytes:
    kept, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise PageError(f"larger than the limit of {limit / 2**20:g} MiB")
        kept.append(chunk)
    return b"".join(kept)


def decompressed(chunks: Iterable[bytes], content_encoding: str | None) -> Iterable[bytes]:
    """Undo a Content-Encoding (RFC 9110, 8.4.1) a little at a time.

    The decoders of httpx and warcio inflate a whole chunk at once, and accept a stream that is cut short.
    """
    for coding in reversed((content_encoding or "").lower().replace(",", " ").split()):
        if coding in ("gzip", "x-gzip", "deflate"):
            chunks = _inflated(chunks)
        elif coding in ("br", "zstd", "compress"):
            raise PageError(f"compressed with {coding}, which is not supported")
    return chunks


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def looks_like_html(body: bytes) -> bool:
    """For bodies whose name or header does not say what they are."""
    start = body[:SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return start.startswith(b"<") and any(opening in start for opening in _HTML_OPENINGS)


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    inflater = None
    pending = b""
    for chunk in chunks:
        pending += chunk
        if inflater is None and len(pending) < 2:
            continue
        while pending:
            if inflater is None:
                inflater = zlib.decompressobj(_window_bits(pending))
            elif inflater.eof:
                if not pending.startswith(GZIP_MAGIC[: len(pending)]):
                    return  # Padding after the end, which browsers ignore too.
                inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
            try:
                yield inflater.decompress(pending, _CHUNK_BYTES)
            except zlib.error as error:
                raise PageError(f"the compressed data is damaged ({error})") from error
            pending = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if inflater is not None:
        yield inflater.flush()
    if pending or (inflater is not None and not inflater.eof):
        raise PageError("the compressed data is cut short")


def _window_bits(start: bytes) -> int:
    # Some servers send "deflate" without the zlib header (RFC 1950, 2.2) that it should have.
    has_zlib_header = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    return 32 + zlib.MAX_WBITS if has_zlib_header or start.startswith(GZIP_MAGIC) else -zlib.MAX_WBITS
