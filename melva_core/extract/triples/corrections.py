"""Dropped and pinned patterns. What was learnt is stored whole, so that a correction can be taken back."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.errors import Problem
from melva_core.extract.facts import Facts
from melva_core.extract.triples.entity_pages import STAGE
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.model import OWN_ITEM, Relations, StoredRules
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.settings import PatternName, TripleCorrections
from melva_core.validation import suggestion, toml_string
from melva_core.values.words import words

_CARRIED = -1  # In place of a template: the rule is stored only because a correction names it.


class _Name(NamedTuple):
    relation: str
    pattern: str


class CorrectedRules:
    """A site's rules under its corrections. One that names no rule has no effect.

    On a site that `has_items`, the page's own item counts as one more pattern of each relation.
    """

    def __init__(self, stored: SiteRules, corrections: TripleCorrections, *, has_items: bool = False) -> None:
        self.stored, self._corrections, self._has_items = stored, corrections, has_items
        self._names = self._names_in(stored)
        self._drop, self._pin = self._named(corrections.drop), self._named(corrections.pin)
        pins = sorted({self._names.index(name) for name in self._pin if name in self._names})
        self.pinned = {self._names[at].relation for at in pins}
        self.pinned |= {name.relation for name in self._pin if has_items and name.pattern == OWN_ITEM}
        used = [
            (at, rule)
            for at, (rule, name) in enumerate(zip(stored.rules, self._names, strict=True))
            if rule.template != _CARRIED and name.relation not in self.pinned and name not in self._drop
        ]
        # Templates are numbered afresh whenever they are learnt, so a pin holds for all of them.
        used += [
            (at, replace(stored.rules[at], template=template, page=None))
            for at in pins
            for template in range(len(stored.templates))
        ]
        self.indexes = [at for at, _ in used]  # Of each rule in use, among the stored ones.
        expected = stored.expectations  # They outlast the rule that they were learnt with.
        held = (replace(r, expectation=r.expectation or expected.get(r.relation)) for _, r in used)
        self.in_use = replace(stored, rules=tuple(held))
        left = {self._names[at].relation for at in self.indexes}
        self._emptied = {name.relation for name in (*self._names, *self._drop)} - left

    @classmethod
    def of(cls, stored: StoredRules) -> "CorrectedRules":
        return cls(SiteRules.from_json(stored.json), stored.corrections, has_items=stored.supply is not None)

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

    def of_item(self, item: Facts | None) -> Facts | None:
        """What is used of a page's item. Its type always is, since that makes the page an entity."""
        return item and {key: fact for key, fact in item.items() if key == "type" or self._is_from_item(key)}

    def still_sought(self, facts: Relations) -> Relations:
        """A page's earlier values, without the relations that corrections have left with no rule."""
        return {key: texts for key, texts in facts.items() if self._key(key) not in self._emptied}

    def carried_into(self, new: SiteRules) -> "CorrectedRules":
        """`new` under the same corrections, with each rule that they name and that was not learnt again."""
        known = self._names_in(new)
        carried = [
            replace(self.stored.rules[self._names.index(name)], template=_CARRIED)
            for name in dict.fromkeys((*self._pin, *self._drop))
            if name in self._names and name not in known
        ]
        templates = new.templates or (self.stored.templates if self.pinned else ())
        new = replace(new, rules=(*new.rules, *carried), templates=templates)
        return CorrectedRules(new, self._corrections, has_items=self._has_items)

    def lost(self, pages: Sequence[Page], before: Mapping[str, Relations]) -> list[str]:
        """The corrected relations that most of the pages which had them would no longer give."""
        corrected = {name.relation for name in (*self._pin, *self._drop)}
        had, has = Counter[str](), Counter[str]()
        for page in pages:
            if earlier := corrected.intersection(map(self._key, self.still_sought(before[page.url]))):
                had.update(earlier)
                has.update(earlier.intersection(map(self._key, self.values(page.document.text_index))))
                page.release()
        return sorted(key for key in had if 2 * has[key] < had[key] and not self._is_from_item(key))

    def unmatched(self, site: str, item_keys: Collection[str] = ()) -> Iterator[Problem]:
        """A failure for each correction that names no rule, nor one of the keys of the site's items."""
        known = [*self._names, *(_Name(key, OWN_ITEM) for key in item_keys if key != "type")]
        for key, names in (("drop", self._drop), ("pin", self._pin)):
            for name in names:
                if name not in known:
                    yield Problem(site, site, STAGE, f"{key} matches nothing: {_advice(name, known)}")

    def _is_from_item(self, relation: str) -> bool:
        name = _Name(relation, OWN_ITEM)
        return self._has_items and (name in self._pin if relation in self.pinned else name not in self._drop)

    def _key(self, relation: str) -> str:
        """Beside an item, the label "Price" gives the relation `price`. Either names it."""
        return "_".join(words(relation)) or relation if self._has_items else relation

    def _named(self, names: Iterable[PatternName]) -> list[_Name]:
        return [_Name(self._key(name.relation), name.pattern) for name in names]

    def _names_in(self, rules: SiteRules) -> list[_Name]:
        return [_Name(self._key(rule.relation), rule.pattern.describe()) for rule in rules.rules]


def _advice(name: _Name, known: Sequence[_Name]) -> str:
    if not known:
        return f"the site has no patterns, so {name.relation} has none. Give it seeds"
    if name == ("type", OWN_ITEM):
        return "an item's type is always used. To leave pages out, set not_entities"
    written = toml_string(name.pattern)
    if not (own := [each.pattern for each in known if each.relation == name.relation]):
        if other := next((each for each in known if each.pattern == name.pattern != OWN_ITEM), None):
            return f"{written} is a pattern of {other.relation}, not of {name.relation}"
        relations = dict.fromkeys(each.relation for each in known)
        return f"the site has no relation {name.relation!r}; {suggestion(name.relation, relations)}"
    [closest] = get_close_matches(name.pattern, own, n=1, cutoff=0)
    return f"{name.relation} has no pattern {written}; did you mean {toml_string(closest)}?"
