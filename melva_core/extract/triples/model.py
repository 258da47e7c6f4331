"""What goes into learning, and what comes out of extraction."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Seed:
    """One example. `page` is a key from `page_key`, or None for "on some page"."""

    file: str
    line: int
    page: str | None
    relation: str
    value: str


class Instance(NamedTuple):
    """A candidate value with its label, as the network sees it. Paths text_node from the root: `tr[8]`, `td`."""

    label_path: tuple[str, ...]
    label: str  # Empty, with an empty path, where the value has no label.
    path: tuple[str, ...]
    text: str
    names: tuple[str, ...]  # Words of the class, id and property names nearest to the value.


@dataclass(frozen=True, slots=True)
class Triple:
    """One value of one page. `xpath` leads to the element or attribute that holds it."""

    source: str
    subject: str | None
    relation: str
    object: str
    confidence: float
    xpath: str


@dataclass(frozen=True, slots=True)
class Precedent:
    """What some pages gave before their content changed."""

    facts: dict[str, list[tuple[str, str]]]  # Relation and object, by URL.
    changed_share: float  # Of all the site's pages that have triples.
