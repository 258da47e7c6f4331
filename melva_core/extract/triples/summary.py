"""What each relation came to on a site, and its odd pages, for a person to check at a glance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from melva_core import limits
from melva_core.extract.triples.model import Blank

OddKind = Literal["nothing", "shape", "several", "missing"]  # The likeliest fault first.

_SAMPLES = 3
_PATTERNS = 2
_SAMPLE_CHARS = 40


class Finding(NamedTuple):
    relation: str
    text: str
    pattern: str  # The one that found it.


class PageFindings(NamedTuple):
    url: str
    values: Sequence[Finding] = ()
    blank: Blank | None = None
    on_cards: Sequence[Finding] = ()  # They are not the page's own, and so never make it odd.


class OddPage(NamedTuple):
    url: str
    values: Sequence[Finding]  # The first of those that make it odd.
    more: int  # How many more there are.


@dataclass(slots=True)
class Oddity:
    """One way in which a few pages differ from the others."""

    kind: OddKind
    relations: tuple[str, ...]  # Several, if the same pages lack them all.
    among: int  # The pages that were compared, the odd ones included.
    usual: str = ""  # A value of the usual shape.
    count: int = 0
    pages: list[OddPage] = field(default_factory=list)  # The first few.

    def add(self, url: str, values: Sequence[Finding] = ()) -> None:
        self.count += 1
        if len(self.pages) < limits.ODD_PAGES_NAMED:
            self.pages.append(OddPage(url, values[:_SAMPLES], len(values[_SAMPLES:])))

    def describe(self) -> str:
        names, pages = ", ".join(self.relations), f"{self.count:,} of {_pages(self.among)}"
        return {
            "nothing": f"nothing found on {pages} that are alike",
            "shape": f"{names} has another shape than “{_shortened(self.usual)}” on {pages}",
            "several": f"{names} has several values on {pages}",
            "missing": f"{names} {'are' if len(self.relations) > 1 else 'is'} missing on {pages}",
        }[self.kind]

    def lines(self) -> Iterator[str]:
        yield f"  odd: {self.describe()}"
        for url, values, more in self.pages:
            texts = " | ".join(_shortened(value.text) for value in values)
            rest = f" and {more:,} more" if more else ""
            yield f"      {url}: {texts}{rest}" if texts else f"      {url}"
        if self.count > len(self.pages):
            yield f"      and {self.count - len(self.pages):,} more"


@dataclass(slots=True)
class _Relation:
    pages: int = 0
    patterns: Counter[str] = field(default_factory=Counter)
    samples: dict[str, None] = field(default_factory=dict)


class Summary:
    """Takes a site's pages one by one, and keeps only counts and a few values."""

    def __init__(self, site: str, seeded: Sequence[str]) -> None:
        self.site = site
        self.oddities: list[Oddity] = []
        self._pages = 0
        self._relations = defaultdict(_Relation, {name: _Relation() for name in seeded})

    def add_page(self, page: PageFindings) -> None:
        self._pages += 1
        present = set()
        for name, text, pattern in (*page.values, *page.on_cards):
            relation = self._relations[name]
            relation.pages += name not in present
            present.add(name)
            relation.patterns[pattern] += 1
            if len(relation.samples) < _SAMPLES:
                relation.samples[text] = None

    @property
    def relations(self) -> list[str]:
        """The seeded ones first."""
        return list(self._relations)

    def missing(self) -> list[str]:
        """The seeded relations that no page gave."""
        return [name for name, relation in self._relations.items() if not relation.pages]

    def lines(self) -> Iterator[str]:
        heading = f"{self.site}, {_pages(self._pages)}"
        yield heading if self._relations else f"{heading}: no relation found"
        for oddity in self.oddities[: limits.ODDITIES_PRINTED]:
            yield from oddity.lines()
        if len(self.oddities) > limits.ODDITIES_PRINTED:
            yield f"  odd: and {len(self.oddities) - limits.ODDITIES_PRINTED:,} more of these"
        for name, relation in self._relations.items():
            if not relation.pages:
                yield f"  {name}: nothing found on this site"
                continue
            samples = " | ".join(map(_shortened, relation.samples))
            yield f"  {name}: {relation.pages:,} of {_pages(self._pages)}, such as {samples}"
            yield from (f"      {pattern}" for pattern, _ in relation.patterns.most_common(_PATTERNS))
            if len(relation.patterns) > _PATTERNS:
                yield f"      and {len(relation.patterns) - _PATTERNS} more"


def _pages(count: int) -> str:
    return f"{count:,} page{'' if count == 1 else 's'}"


def _shortened(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARS else text[: _SAMPLE_CHARS - 1] + "…"
