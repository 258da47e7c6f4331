"""The examples that learning starts from: seeds, and instances for the network."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from melva_core.settings import TripleCorrections

# Raise it with any change that can alter what a pattern finds, so that stored pages are read again.
VERSION = 6

OWN_ITEM = "the page's own item"  # In place of a pattern, for a value that needed none.

Relations = dict[str, list[str]]  # The values of a page, by relation.
# Of a page that gave nothing: it is like those that gave triples, or its address must decide that.
Blank = Literal["alike", "by address"]


@dataclass(frozen=True, slots=True)
class Seed:
    """One example. `page` is a key from `page_key`, or None for "on some page"."""

    file: str
    line: int
    page: str | None
    relation: str
    value: str

    @property
    def example(self) -> tuple[str | None, str, str]:
        """What it says, wherever it was written."""
        return self.page, self.relation, self.value


class Instance(NamedTuple):
    """A candidate value with its label, as the network sees it. Paths run from the root: `tr[8]`, `td`."""

    label_path: tuple[str, ...]
    label: str  # Empty, with an empty path, where the value has no label.
    path: tuple[str, ...]
    text: str
    names: tuple[str, ...]  # Words of the class, id and property names nearest to the value.


class Supply(NamedTuple):
    """Of a site that has supplied its own seeds. Its pages' items then join what its patterns find."""

    types: tuple[str, ...]  # Of the items that are its entities.
    pages: int  # How many entities it had.
    least: int = 2  # The relations that patterns must find, to make an entity of a page with no item.


@dataclass(frozen=True, slots=True)
class StoredRules:
    """A site's patterns as JSON, which can be passed around without loading the code that applies them."""

    site: str
    model: str
    json: str  # All that were learnt, whether or not they are in use.
    supply: Supply | None = None
    corrections: TripleCorrections = field(default_factory=TripleCorrections)
