"""What an element's classes and id say, once generated names are set aside."""

import re
from functools import lru_cache

# CSS modules add a hash to the author's name: `_title_1x2y3_12`, `Card_title__xyzab`, `card__3xYz`.
_WITH_HASH = re.compile(
    r"_([A-Za-z][A-Za-z-]+)_[a-z\d]{5}_\d+|([A-Z][A-Za-z]*_[A-Za-z]+)__[\w-]{5}"
    r"|(.{3,}?)(?:__|--|_)(?=[\w-]*(?:\d|[A-Z].?[A-Z]))[\w-]{4,8}"
)
# A library's prefix, a digit or a sign, or capitals closer together than words put them.
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|jss|emotion|svelte|astro|ng|makeStyles)-|\d|[^\w-]|[A-Z].?[A-Z]|^[a-z]{1,2}[A-Z][A-Za-z]{2,4}$"
)
_STATES = re.compile(
    r"(?:.*[-_])?(?:odd|even|first|last|active|current|selected|alt|clearfix)|(?:is|has|no|js)[-_].*", re.I
)


@lru_cache(maxsize=2**13)
def stable_classes(attribute: str) -> tuple[str, ...]:
    """The classes that like elements share, even after a rebuild. Each is a substring of the attribute."""
    return tuple(name for name in map(_stable, attribute.split()) if name)


@lru_cache(maxsize=2**13)
def _stable(name: str) -> str:
    if hashed := _WITH_HASH.fullmatch(name):
        name = "".join(hashed.groups(""))
    return "" if _GENERATED.search(name) or _STATES.fullmatch(name) else name
