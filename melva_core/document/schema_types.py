"""The hierarchy of schema.org's types."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path


@lru_cache(maxsize=1024)
def lineage(name: str) -> list[str]:
    """A type and all its supertypes, nearest first and in lower case. Pages write types in any case."""
    found = [name.lower()]
    for each in found:
        found += (parent for parent in _parents().get(each, ()) if parent not in found)
    return found


@cache
def _parents() -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    for parent, subtypes in tomllib.loads(text).items():
        for name in subtypes.lower().split():
            parents.setdefault(name, []).append(parent.lower())
    return parents
