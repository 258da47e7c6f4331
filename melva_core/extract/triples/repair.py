"""Notices that a site's patterns have stopped matching, and learns new ones from the known triples."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.induction.seed_rules import first_rules, place_seeds
from melva_core.extract.triples.model import Precedent, Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.site_sample import SiteSample, sample_site
from melva_core.extract.triples.subject import shared_headings
from melva_core.extract.triples.text_keys import value_key

_SEED_PAGES = 6  # For each relation.
_MOST_TEMPLATES = 5
_RECOVERED = 0.7  # Of the pages that had a relation, so many must have it again.

Facts = dict[str, list[str]]  # Objects by relation.


@dataclass(frozen=True, slots=True)
class Finding:
    broken: tuple[str, ...] = ()  # Relations.
    rules: SiteRules | None = None  # The mended ones, if mending worked.


def examine(pages: list[Page], rules: SiteRules, precedent: Precedent) -> Finding:
    sampled = sample_site(pages[0].site, pages)
    earlier = [_by_relation(precedent.facts[doc.url]) for doc in sampled.docs]
    broken, affected = _damage(sampled, earlier, rules, precedent.changed_share)
    if not broken:
        return Finding()
    sampled, earlier = (
        sample_site(sampled.site, [p for p in pages if p.url in affected]),
        [facts for doc, facts in zip(sampled.docs, earlier, strict=True) if doc.url in affected],
    )
    mended = _relearn(sampled, earlier, rules)
    asked = {rule.relation for rule in rules.rules if rule.origin != "discovery"}
    had = Counter(relation for facts in earlier for relation in facts)
    has = Counter(
        relation
        for doc, facts in zip(sampled.docs, earlier, strict=True)
        for relation in page_values(doc, mended).keys() & facts.keys()
    )
    # A rare or a discovered relation may be lost without the whole site going stale.
    needed = [r for r in had if r in asked and 2 * had[r] >= len(earlier)]
    lost = [r for r in needed if has[r] < _RECOVERED * had[r]]
    if lost or has.total() < _RECOVERED * had.total():
        return Finding(tuple(lost or broken))
    return Finding(tuple(broken), mended)


def _damage(
    sampled: SiteSample, earlier: list[Facts], rules: SiteRules, changed_share: float
) -> tuple[list[str], set[str]]:
    """The relations whose patterns fail, and the pages where they do.

    One field missing from a few pages is news, not damage: a product can sell out.
    """
    had: Counter[str] = Counter()
    failing: dict[str, set[str]] = defaultdict(set)
    unreadable: dict[str, Facts] = {}
    for doc, facts in zip(sampled.docs, earlier, strict=True):
        now = page_values(doc, rules)
        had.update(facts.keys())
        for relation, objects in facts.items():
            found = {value_key(value.text) for value, _ in now.get(relation, ())}
            moved = found.isdisjoint(map(value_key, objects)) and _still_stands(doc, objects[0])
            if not found or (moved and len(earlier) > 2):
                failing[relation].add(doc.url)
        if not now and 2 * sum(_still_stands(doc, objects[0]) for objects in facts.values()) > len(facts):
            unreadable[doc.url] = facts
    broken = {
        relation
        for relation, urls in failing.items()
        if len(urls) / len(earlier) * changed_share > 0.5 and (len(urls) > 2 or len(failing) == len(had))
    }
    affected = set(unreadable).union(*(failing[relation] for relation in broken))
    return sorted(broken.union(*unreadable.values())), affected


def _relearn(sampled: SiteSample, earlier: list[Facts], rules: SiteRules) -> SiteRules:
    seeds, pages = [], Counter[str]()
    for doc, facts in zip(sampled.docs, earlier, strict=True):
        for relation, objects in facts.items():
            if pages[relation] < _SEED_PAGES and all(occurrences(doc, text) for text in objects):
                pages[relation] += 1
                seeds += [Seed("", 0, page_key(doc.url), relation, text) for text in objects]
    placed = place_seeds([sampled], seeds)[0].get(sampled.site)
    if not placed:
        return rules
    new = first_rules(sampled, placed)[0]
    # The old templates stay behind the new one, for pages that are not redesigned yet.
    kept = [
        replace(rule, template=rule.template + 1)
        for rule in rules.rules
        if rule.template + 1 < _MOST_TEMPLATES
    ]
    discovered = {rule.relation for rule in rules.rules if rule.origin == "discovery"}
    learnt = [
        replace(rule, origin="discovery" if rule.relation in discovered else "redesign")
        for rule in new.rules
        if rule.page is None
    ]
    return SiteRules(
        (*learnt, *kept),
        (*new.templates, *rules.templates)[:_MOST_TEMPLATES],
        new.labels | rules.labels,
        rules.boilerplate | shared_headings(sampled),
        rules.subject,
    )


def _still_stands(doc: TextIndex, text: str) -> bool:
    return any(
        found.span.is_text and (found.part is None or len(text) > 5) for found in occurrences(doc, text)
    )


def _by_relation(pairs: list[tuple[str, str]]) -> Facts:
    facts: Facts = defaultdict(list)
    for relation, text in pairs:
        facts[relation].append(text)
    return facts
