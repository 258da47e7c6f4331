"""A page's item."""

from typing import Literal, NamedTuple

Origin = Literal["json-ld", "microdata", "opengraph", "embedded", "shown", "label"]


class Fact(NamedTuple):
    """One property of an item."""

    value: str | tuple[str, ...]  # In the form that `melva read` prints.
    origin: Origin
    node: int | None = None  # The element of the text index that shows it, where that is known.


_PLACEHOLDERS = ("null", "undefined", "n/a", "-", "--", "[email protected]")

Facts = dict[str, Fact]  # By key, with `type` first.


def is_placeholder(text: str) -> bool:
    """Whether it is what a program prints where it has no value. "None" may be an answer, as to allergens."""
    return text in ("UNAVAILABLE", "NONE") or text.lower() in _PLACEHOLDERS
