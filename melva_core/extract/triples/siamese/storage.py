"""A network as bytes: arrays and JSON in an npz archive, which runs no code when loaded."""

import io
import json
import zipfile
import zlib

import numpy as np
import torch
from numpy.typing import ArrayLike

from melva_core.errors import MelvaError
from melva_core.extract.triples.siamese.embeddings import Embeddings
from melva_core.extract.triples.siamese.network import FeatureMap, Network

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
        **{f"layer{n}": each.detach().numpy() for n, each in enumerate(network.feature_map.parameters())},
        **{f"references{number}": points for number, points in enumerate(network.references)},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:  # With a fixed date.
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def from_bytes(stored: bytes) -> Network:
    """Loads a stored network. Raises `MelvaError` for bytes that are damaged, or from a later release."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(stored), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["version"] != _VERSION:
                raise MelvaError(
                    f"The stored model has format {header['version']}: upgrade Melva to read it."
                )
            feature_map = FeatureMap(arrays["layer0"].shape[1], torch.Generator())
            layers = enumerate(feature_map.state_dict())
            feature_map.load_state_dict({name: torch.tensor(arrays[f"layer{n}"]) for n, name in layers})
            return Network(
                Embeddings(tuple(header["tokens"]), arrays["vectors"], header["length"]),
                header["method"],
                feature_map,
                tuple(header["relations"]),
                tuple(arrays[f"references{number}"] for number in range(len(header["relations"]))),
                header["threshold"],
            )
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise MelvaError(f"The stored model is damaged: {error}") from error
