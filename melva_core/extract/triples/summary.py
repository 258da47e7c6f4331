"""What each relation came to on a site, for a person to check at a glance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

_SAMPLES = 3
_PATTERNS = 2
_SAMPLE_CHARS = 40


@dataclass(slots=True)
class _Relation:
    pages: int = 0
    patterns: Counter[str] = field(default_factory=Counter)
    samples: dict[str, None] = field(default_factory=dict)


class Summary:
    """Takes a site's pages one by one, and keeps only counts and a few values."""

    def __init__(self, site: str, seeded: Sequence[str]) -> None:
        self.site = site
        self._pages = 0
        self._relations = defaultdict(_Relation, {name: _Relation() for name in seeded})

    def add_page(self, values: Iterable[tuple[str, str, str]]) -> None:
        """Each value as its relation, its text, and the pattern that found it."""
        self._pages += 1
        present = set()
        for name, text, pattern in values:
            relation = self._relations[name]
            relation.pages += name not in present
            present.add(name)
            relation.patterns[pattern] += 1
            if len(relation.samples) < _SAMPLES:
                relation.samples[text] = None

    def missing(self) -> list[str]:
        """The seeded relations that no page gave."""
        return [name for name, relation in self._relations.items() if not relation.pages]

    def lines(self) -> Iterator[str]:
        heading = f"{self.site}, {self._pages:,} page{'' if self._pages == 1 else 's'}"
        yield heading if self._relations else f"{heading}: no relation found"
        for name, relation in self._relations.items():
            if not relation.pages:
                yield f"  {name}: nothing found on this site"
                continue
            # Rounded down, so that 100% means every page.
            share = f"{100 * relation.pages // self._pages}% of pages ({relation.pages:,})"
            yield f"  {name}: {share}, such as {' | '.join(map(_shortened, relation.samples))}"
            yield from (f"      {pattern}" for pattern, _ in relation.patterns.most_common(_PATTERNS))
            if len(relation.patterns) > _PATTERNS:
                yield f"      and {len(relation.patterns) - _PATTERNS} more"


def _shortened(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARS else text[: _SAMPLE_CHARS - 1] + "…"
