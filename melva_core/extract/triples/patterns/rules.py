"""What was learnt about a site, and its stored form: JSON, which runs no code."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, TypeAdapter

from melva_core.analysis.spans import Found
from melva_core.analysis.text_keys import label_key
from melva_core.document.text_index import TextIndex
from melva_core.errors import UsageError
from melva_core.extract.facts import Origin as ItemOrigin
from melva_core.extract.triples.patterns.expectation import Expectation
from melva_core.extract.triples.patterns.pattern import Pattern

FORMAT = 1
_STORED_KEYS = {"delimiters": "cut"}
RuleOrigin = Literal["seed", "expansion", "transfer", "discovery", "redesign", "card"] | ItemOrigin
TemplateSignature = frozenset[str]


def _as_object(value: Any) -> Any:
    """Named tuples with their keys, where pydantic would write arrays."""
    if hasattr(value, "_asdict"):
        return {_STORED_KEYS.get(key, key): _as_object(each) for key, each in value._asdict().items()}
    return list(map(_as_object, value)) if isinstance(value, tuple) else value


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern for a relation. One of a later round applies only where the earlier ones find nothing."""

    relation: str
    pattern: Annotated[Pattern, PlainSerializer(_as_object)]
    origin: RuleOrigin
    round: int
    support: int  # Sampled pages on which it finds a value.
    confidence: float
    template: int = 0
    page: str | None = None  # For a seed that fits no general rule: its page, where it overrules the others.
    # With no label right beside it, a pattern must find what looks like the values that it was made from.
    needs_digit: bool = False
    longest: int = 0  # Characters; 0 for any length.
    # Seeds give it, here or on another site, and it holds for all rules of the relation.
    expectation: Annotated[Expectation | None, PlainSerializer(_as_object)] = None

    def find(
        self, doc: TextIndex, labels: frozenset[str], expected: Expectation | None = None
    ) -> list[Found]:
        return [
            found
            for found in (expected.values(doc, self.pattern) if expected else self.pattern.find(doc))
            if label_key(found.text) not in labels
            and not 0 < self.longest < len(found.text)
            and (not self.needs_digit or any(map(str.isdigit, found.text)))
        ]


@dataclass(frozen=True, slots=True)
class SiteRules:
    """All that is needed to extract a site's triples."""

    rules: tuple[Rule, ...] = ()
    templates: tuple[
        tuple[TemplateSignature, ...], ...
    ] = ()  # For each, the signatures of a few of its pages.
    labels: frozenset[str] = frozenset()  # The site's labels, which are never values.
    boilerplate: frozenset[str] = frozenset()  # Headings that most pages share, which name no subject.
    subject: str | None = None  # The relation that does.
    surveyed: frozenset[str] = frozenset()  # The labels that discovery has weighed. Any other is new.

    @property
    def expectations(self) -> dict[str, Expectation]:
        """By relation, for its rules that have none of their own."""
        return {rule.relation: rule.expectation for rule in reversed(self.rules) if rule.expectation}

    def to_json(self) -> str:
        """The same text for the same rules: sets are sorted."""
        without = {at: {"expectation"} for at, rule in enumerate(self.rules) if rule.expectation is None}
        stored = _ADAPTER.dump_python(self, exclude={"rules": without})
        if not self.surveyed:
            del stored["surveyed"]
        return json.dumps({"format": FORMAT, **stored}, default=sorted)

    @staticmethod
    def from_json(text: str) -> "SiteRules":
        data = json.loads(text)
        if data["format"] > FORMAT:
            raise UsageError("these patterns were learnt by a newer version of Melva")
        return _ADAPTER.validate_python(data)


_ADAPTER = TypeAdapter(SiteRules)


def guards(pattern: Pattern, values: list[str]) -> dict[str, Any]:
    """The checks on shape that a rule with this pattern needs, given its known values."""
    if (pattern.anchor and pattern.anchor.how != "under") or (
        pattern.delimiters and pattern.delimiters.label
    ):
        return {}
    numeric = all(sum(map(str.isdigit, value)) >= 0.3 * len(value) for value in values)
    return {"needs_digit": numeric, "longest": 6 * max(map(len, values)) + 120}
