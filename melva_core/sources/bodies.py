"""Reading a body within a limit, whether it comes from a file, an archive or the network."""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from melva_core.errors import PageError
from melva_core.limits import MAX_CONTENT_CODINGS

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
HTML_TYPES = ("text/html", "application/xhtml+xml")
SNIFFED_BYTES = 1024
_HTML_OPENINGS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<table")
_CHUNK_BYTES = 2**16
_DAMAGED = "the compressed data is damaged"
_CUT_SHORT = "the compressed data is cut short"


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
    """Undoes a Content-Encoding (RFC 9110, 8.4.1) a little at a time. Raises `PageError` for bad data.

    The wrappers in httpx, urllib3 and warcio are not used, since they accept a stream that is cut short.
    """
    codings = (content_encoding or "").lower().replace(",", " ").split()
    if "compress" in codings:
        raise PageError("compressed with compress, which is not supported")
    decoders = [_DECODERS[coding] for coding in reversed(codings) if coding in _DECODERS]
    if len(decoders) > MAX_CONTENT_CODINGS:
        raise PageError(f"compressed more than {MAX_CONTENT_CODINGS} times over")
    for decoder in decoders:
        chunks = decoder(filter(None, chunks))
    return chunks


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def looks_like_html(body: bytes) -> bool:
    """Whether a body starts like HTML, for when its name or header does not say."""
    start = body[:SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return start.startswith(b"<") and any(opening in start for opening in _HTML_OPENINGS)


def _decode_zlib(chunks: Iterable[bytes]) -> Iterator[bytes]:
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
                raise PageError(f"{_DAMAGED} ({error})") from error
            pending = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if inflater is not None:
        yield inflater.flush()
    if pending or (inflater is not None and not inflater.eof):
        raise PageError(_CUT_SHORT)


def _window_bits(start: bytes) -> int:
    # Some servers send "deflate" without the zlib header (RFC 1950, 2.2) that it should have.
    has_zlib_header = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    return 32 + zlib.MAX_WBITS if has_zlib_header or start.startswith(GZIP_MAGIC) else -zlib.MAX_WBITS


def _decode_brotli(chunks: Iterable[bytes]) -> Iterator[bytes]:
    import brotli

    decoder = None
    for chunk in chunks:
        decoder = decoder or brotli.Decompressor()
        try:
            while output := decoder.process(chunk, output_buffer_limit=_CHUNK_BYTES):
                yield output
                chunk = b""
        except brotli.error as error:
            raise PageError(f"{_DAMAGED} ({error})") from error
    if decoder and not decoder.is_finished():
        raise PageError(_CUT_SHORT)


def _decode_zstd(chunks: Iterable[bytes]) -> Iterator[bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    decoder = None
    for chunk in chunks:
        while chunk or (decoder and not decoder.needs_input and not decoder.eof):
            if decoder is None or decoder.eof:  # One for each frame.
                decoder = zstd.ZstdDecompressor()
            try:
                yield decoder.decompress(chunk, _CHUNK_BYTES)
            except zstd.ZstdError as error:
                raise PageError(f"{_DAMAGED} ({error})") from error
            chunk = decoder.unused_data
    if decoder and not decoder.eof:
        raise PageError(_CUT_SHORT)


_DECODERS = {
    **dict.fromkeys(("gzip", "x-gzip", "deflate"), _decode_zlib),
    "br": _decode_brotli,
    "zstd": _decode_zstd,
}
