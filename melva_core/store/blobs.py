"""Bodies, snapshots and style sheets, compressed and known by their hash, so that each is kept once."""

import hashlib

import pyarrow as pa

_SCHEMA = pa.schema({"hash": pa.string(), "size": pa.int64(), "zstd": pa.large_binary()})


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def decompress(zstd: bytes, size: int) -> bytes:
    content: bytes = pa.decompress(zstd, size, codec="zstd", asbytes=True)
    return content


class Blobs:
    """The distinct contents of one batch."""

    def __init__(self) -> None:
        self._hashes: dict[bytes, str] = {}

    def add(self, content: bytes) -> str:
        if content not in self._hashes:
            self._hashes[content] = digest(content)
        return self._hashes[content]

    def to_arrow(self) -> pa.Table:
        rows = [
            {"hash": name, "size": len(content), "zstd": pa.compress(content, codec="zstd", asbytes=True)}
            for content, name in self._hashes.items()
        ]
        return pa.Table.from_pylist(rows, _SCHEMA)
