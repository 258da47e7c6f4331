"""A network as bytes: arrays and JSON in an npz archive, which runs no code when loaded."""

import io
import json
import zipfile

import numpy as np
from numpy.typing import ArrayLike

from melva_core.extract.triples.siamese.network import Network

_VERSION = 1


def to_bytes(network: Network) -> bytes:
    """The same bytes for the same network. Each layer is two arrays: its weight, then its bias."""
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
        **{f"layer{n}": each.detach().numpy() for n, each in enumerate(network.feature_map.parameters())},
        **{f"references{number}": points for number, points in enumerate(network.references)},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:  # With a fixed date.
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()
