"""A page's item."""

from typing import Literal, NamedTuple

Origin = Literal["json-ld", "microdata", "opengraph", "embedded", "shown"]


class Fact(NamedTuple):
    """One property of an item."""

    value: str | tuple[str, ...]  # In the form that `melva read` prints.
    origin: Origin
    node: int | None = None  # The element of the text index that shows it, where that is known.


Facts = dict[str, Fact]  # By key, with `type` first.
