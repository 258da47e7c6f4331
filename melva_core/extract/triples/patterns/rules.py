"""What was learnt about a site, and its stored form: JSON, which text_nodes no code."""

import json
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from melva_core.document.text_index import TextIndex
from melva_core.errors import UsageError
from melva_core.extract.triples.patterns.pattern import Found, Pattern
from melva_core.extract.triples.text_keys import label_key

FORMAT = 1
Origin = Literal["seed", "expansion", "transfer", "discovery", "redesign"]
TemplateSignature = frozenset[str]


@dataclass(frozen=True, slots=True)
class Rule:
    """Of a relation's rules, those of a later round apply only where the earlier ones find nothing."""

    relation: str
    pattern: Pattern
    origin: Origin
    round: int
    support: int  # Sampled pages on which it finds a value.
    confidence: float
    template: int = 0
    page: str | None = None  # For a seed that fits no general rule: its page, where it overrules the others.
    # With no label right beside it, a pattern must find what looks like the values that it was made from.
    needs_digit: bool = False
    longest: int = 0  # Characters; 0 for any length.

    def find(self, doc: TextIndex, labels: frozenset[str]) -> list[Found]:
        return [
            found
            for found in self.pattern.find(doc)
            if label_key(found.text) not in labels
            and not 0 < self.longest < len(found.text)
            and (not self.needs_digit or any(map(str.isdigit, found.text)))
        ]


@dataclass(frozen=True, slots=True)
class SiteRules:
    rules: tuple[Rule, ...] = ()
    templates: tuple[tuple[TemplateSignature, ...], ...] = ()  # For each, the marks of a few of its pages.
    labels: frozenset[str] = frozenset()  # The site's labels, which are never values.
    boilerplate: frozenset[str] = frozenset()  # Headings that most pages share, which name no subject.
    subject: str | None = None  # The relation that does.

    def to_json(self) -> str:
        rules = [
            {field.name: getattr(rule, field.name) for field in fields(rule)}
            | {"pattern": rule.pattern.to_data()}
            for rule in self.rules
        ]
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        return json.dumps({"format": FORMAT, **own, "rules": rules}, default=sorted)

    @classmethod
    def from_json(cls, text: str) -> Self:
        data: dict[str, Any] = json.loads(text)
        if data["format"] > FORMAT:
            raise UsageError("these patterns were learnt by a newer version of Melva")
        return cls(
            tuple(Rule(**rule | {"pattern": Pattern.from_data(rule["pattern"])}) for rule in data["rules"]),
            tuple(tuple(map(frozenset, template)) for template in data["templates"]),
            frozenset(data["labels"]),
            frozenset(data["boilerplate"]),
            data["subject"],
        )


def guards(pattern: Pattern, values: list[str]) -> dict[str, Any]:
    """The checks on shape that a rule with this pattern needs, given its known values."""
    if (pattern.anchor and pattern.anchor.how != "under") or (pattern.cut and pattern.cut.label):
        return {}
    numeric = all(sum(map(str.isdigit, value)) >= 0.3 * len(value) for value in values)
    return {"needs_digit": numeric, "longest": 6 * max(map(len, values)) + 120}
