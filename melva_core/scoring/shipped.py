"""The scorers that ship with Melva, a JSON file for each choice. `make weights` fits them all again."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path

from melva_core.scoring.scorer import Scorer

FOLDER = Path(__file__).with_name("weights")


@cache
def scorer_of(choice: str) -> Scorer:
    return Scorer(**json.loads((FOLDER / f"{choice}.json").read_bytes()))


@cache
def weights_version(extractor: str) -> str:
    """A digest of the weights of all choices named `extractor.*`, which changes when they are fitted."""
    files = sorted(FOLDER.glob(f"{extractor}.*.json"))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
