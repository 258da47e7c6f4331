"""Dropped and pinned patterns. What was learnt is stored whole, so that a correction can be taken back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.errors import Problem
from melva_core.extract.triples.entity_pages import STAGE
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.model import Facts, StoredRules
from melva_core.extract.triples.patterns.rules import Rule, SiteRules
from melva_core.settings import PatternName, TripleCorrections
from melva_core.validation import suggestion, toml_string

_CARRIED = -1  # In place of a template: the rule is stored only because a correction names it.


class CorrectedRules:
    """A site's rules under its corrections. One that names no rule has no effect."""

    def __init__(self, stored: SiteRules, corrections: TripleCorrections) -> None:
        self.stored, self._corrections = stored, corrections
        self._names = [_name_of(rule) for rule in stored.rules]
        pins = sorted({self._names.index(name) for name in corrections.pin if name in self._names})
        self.pinned = {stored.rules[at].relation for at in pins}
        used = [
            (at, rule)
            for at, (rule, name) in enumerate(zip(stored.rules, self._names, strict=True))
            if rule.template != _CARRIED and rule.relation not in self.pinned and name not in corrections.drop
        ]
        # Templates are numbered afresh whenever they are learnt, so a pin holds for all of them.
        used += [
            (at, replace(stored.rules[at], template=template, page=None))
            for at in pins
            for template in range(len(stored.templates))
        ]
        self.indexes = [at for at, _ in used]  # Of each rule in use, among the stored ones.
        self.in_use = replace(stored, rules=tuple(rule for _, rule in used))
        # The relations that have no rule left.
        self.dropped = {rule.relation for rule in stored.rules} - {rule.relation for _, rule in used}

    @classmethod
    def of(cls, stored: StoredRules) -> "CorrectedRules":
        return cls(SiteRules.from_json(stored.json), stored.corrections)

    @property
    def learnt(self) -> SiteRules:
        """The stored rules, without those that were carried over."""
        return replace(self.stored, rules=tuple(r for r in self.stored.rules if r.template != _CARRIED))

    def values(self, doc: TextIndex) -> Values:
        """What the rules in use find, each value with the index of its stored rule."""
        return {
            relation: [(found, self.indexes[at]) for found, at in each]
            for relation, each in page_values(doc, self.in_use).items()
        }

    def carried_into(self, new: SiteRules) -> "CorrectedRules":
        """`new` under the same corrections, with each rule that they name and that was not learnt again."""
        known = list(map(_name_of, new.rules))
        named = dict.fromkeys((*self._corrections.pin, *self._corrections.drop))
        carried = [
            replace(self.stored.rules[self._names.index(name)], template=_CARRIED)
            for name in named
            if name in self._names and name not in known
        ]
        templates = new.templates or (self.stored.templates if self.pinned else ())
        new = replace(new, rules=(*new.rules, *carried), templates=templates)
        return CorrectedRules(new, self._corrections)

    def lost(self, pages: Sequence[Page], before: Mapping[str, Facts]) -> list[str]:
        """The corrected relations that most of the pages which had them would no longer give."""
        corrected = {name.relation for name in (*self._corrections.pin, *self._corrections.drop)}
        had, has = Counter[str](), Counter[str]()
        for page in pages:
            if earlier := before[page.url].keys() & (corrected - self.dropped):
                had.update(earlier)
                has.update(earlier & self.values(page.document.text_index).keys())
                page.release()
        return sorted(relation for relation in had if 2 * has[relation] < had[relation])

    def unmatched(self, site: str) -> Iterator[Problem]:
        """A failure for each correction that names no rule."""
        for key, names in (("drop", self._corrections.drop), ("pin", self._corrections.pin)):
            for name in names:
                if name not in self._names:
                    yield Problem(site, site, STAGE, f"{key} has no effect: {self._advice(name)}")

    def _advice(self, name: PatternName) -> str:
        relations = dict.fromkeys(each.relation for each in self._names)
        if not relations:
            return f"the site has no patterns, so {name.relation} has none. Give it seeds"
        if name.relation not in relations:
            return f"the site has no relation {name.relation!r}; {suggestion(name.relation, relations)}"
        own = [each.pattern for each in self._names if each.relation == name.relation]
        [closest] = get_close_matches(name.pattern, own, n=1, cutoff=0)
        written, meant = toml_string(name.pattern), toml_string(closest)
        return f"{name.relation} has no pattern {written}; did you mean {meant}?"


def _name_of(rule: Rule) -> PatternName:
    return PatternName.model_construct(relation=rule.relation, pattern=rule.pattern.describe())
