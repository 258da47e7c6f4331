import gzip
import sys
import tracemalloc
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melva_core.errors import PageError
from melva_core.sources.bodies import decompressed, read_bounded

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CODINGS = [
    ("gzip", gzip.compress),
    ("br", lambda body: brotli.compress(body, quality=4)),
    ("zstd", zstd.compress),
]
COMPRESSORS = [
    *CODINGS,
    ("zstd", lambda body: zstd.compress(body[:3]) + zstd.compress(body[3:])),
    ("gzip", lambda body: gzip.compress(body[:3]) + gzip.compress(body[3:]) + b"\0\0"),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-zlib.MAX_WBITS)),
    ("deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
]


@pytest.mark.parametrize(("coding", "compress"), COMPRESSORS)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(text=st.binary(max_size=40), repeats=st.sampled_from([1, 20_000]), size=st.integers(1, 300))
def test_the_body_is_the_same_however_it_is_chunked(coding, compress, text, repeats, size):
    packed = compress(text * repeats)
    chunks = [packed[start : start + size] for start in range(0, len(packed), size)]
    assert b"".join(decompressed(chunks, coding)) == text * repeats


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_half_a_body_is_never_taken_for_the_whole(coding, compress):
    packed = compress(b"<p>Sencha</p>" * 9)
    for length in range(1, len(packed)):
        with pytest.raises(PageError, match="cut short"):
            b"".join(decompressed([packed[:length]], coding))


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd"])
def test_no_body_is_empty_and_a_plain_one_damaged(coding):
    assert b"".join(decompressed([b""], coding)) == b""
    with pytest.raises(PageError, match="damaged"):
        b"".join(decompressed([b"<html><p>Sencha</p>" * 9], coding))


def test_too_many_layers_are_refused():
    with pytest.raises(PageError, match="more than 3 times"):
        decompressed([b"?"], "br, " * 2000)


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_bomb_is_refused_in_little_memory(coding, compress):
    bomb = compress(bytes(30 * 2**20))
    tracemalloc.start()
    with pytest.raises(PageError, match="limit of 1 MiB"):
        read_bounded(decompressed([bomb], coding), 2**20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 2**20
