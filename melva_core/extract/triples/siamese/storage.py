"""A network as bytes: arrays and JSON in an npz archive, which text_nodes no code when loaded."""

import io
import json
import zipfile
import zlib

import numpy as np
from numpy.typing import ArrayLike

from melva_core.errors import MelvaError
from melva_core.extract.triples.siamese.embeddings import Embeddings
from melva_core.extract.triples.siamese.network import WIDTHS, Network

_VERSION = 1


def to_bytes(network: Network) -> bytes:
    header = {
        "version": _VERSION,
        "method": network.method,
        "relations": network.relations,
        "threshold": network.threshold,
        "tokens": network.embeddings.tokens,
        "length": network.embeddings.length,
    }
    arrays: dict[str, ArrayLike] = {
        "header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
        "vectors": network.embeddings.vectors,
        **{f"layer{number}": layer for number, layer in enumerate(network.layers)},
        **{f"references{number}": points for number, points in enumerate(network.references)},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:  # With a fixed date.
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def from_bytes(stored: bytes) -> Network:
    """Raises `MelvaError` for bytes that are damaged, or from a later release."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(stored), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["version"] != _VERSION:
                raise MelvaError(
                    f"The stored model has format {header['version']}: upgrade Melva to read it."
                )
            return Network(
                Embeddings(tuple(header["tokens"]), arrays["vectors"], header["length"]),
                header["method"],
                tuple(arrays[f"layer{number}"] for number in range(2 * len(WIDTHS))),
                tuple(header["relations"]),
                tuple(arrays[f"references{number}"] for number in range(len(header["relations"]))),
                header["threshold"],
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise MelvaError(f"The stored model is damaged: {error}") from error
