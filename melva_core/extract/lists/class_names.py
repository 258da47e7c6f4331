"""What an element's classes and id say, once generated names are set aside."""

import re
from functools import lru_cache

# CSS modules add a hash to the author's name: `Card_title__3xYz`, `_title_1x2y3_12`.
_MODULE = re.compile(r"([A-Za-z][\w-]*?_[A-Za-z][\w-]*?)__[\w-]{5}|_([A-Za-z][A-Za-z-]+)_[a-z\d]{5}_\d+")
_HASH_AT_END = re.compile(r"(.{3,}?)(?:__|--|_)(?=[\w-]*(?:\d|[A-Z]{2}|[A-Z].?[A-Z]))[\w-]{4,8}")
_GENERATED = re.compile(
    r"(?:css|sc|jsx|jss|emotion|svelte|astro|ng|makeStyles)-.*|.*(?:[A-Z].?[A-Z]|[^\w-]|\d).*"
)
_STATES = re.compile(
    r"(?:.*[-_])?(?:odd|even|first|last|active|current|selected|alt|clearfix)|(?:is|has|no|js)[-_].*", re.I
)


@lru_cache(maxsize=2**13)
def stable_classes(attribute: str) -> tuple[str, ...]:
    """The classes that like elements share, on every page and after a rebuild. Each is part of the attribute."""
    return tuple(name for name in map(_stable, attribute.split()) if name)


@lru_cache(maxsize=2**13)
def _stable(name: str) -> str:
    if hashed := _HASH_AT_END.fullmatch(name) or _MODULE.fullmatch(name):
        name = hashed[1] or hashed[2]
    return "" if _GENERATED.fullmatch(name) or _STATES.fullmatch(name) else name
