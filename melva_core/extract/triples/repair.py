"""Wrapper repair: notices that patterns have stopped matching, and learns new ones from the known values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from melva_core.analysis.anchors import label_nodes
from melva_core.analysis.pairs import pairs_of
from melva_core.analysis.regions import in_boilerplate
from melva_core.analysis.text_keys import label_key, value_key
from melva_core.analysis.title import shared_titles
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.extract.triples.discovery.sites import with_labels
from melva_core.extract.triples.extraction import Values, page_values
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.induction.seed_rules import first_rules, place_seeds
from melva_core.extract.triples.model import Relations, Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.transfer.redesign import inferred_rules
from melva_core.extract.triples.value_shapes import has_shape_of
from melva_core.settings import LearningSettings

_SEED_PAGES = 6  # For each relation.
_MOST_TEMPLATES = 5
_RECOVERED = 0.7  # Of the pages that had a relation, so many must have it again.


class Damage(NamedTuple):
    """How what the patterns find on a page compares with what they found before."""

    relations: frozenset[str]  # Those that it had.
    missing: frozenset[str]
    moved: frozenset[str]  # The patterns find a value of another shape, though the old one still stands.
    unreadable: bool  # They find nothing, though most of the old values still stand.

    @property
    def is_suspect(self) -> bool:
        return bool(self.missing or self.moved)


class Breakage(NamedTuple):
    relations: list[str]
    urls: set[str]


def damage_of(doc: TextIndex, now: Values, before: Relations) -> Damage:
    moved = frozenset(
        relation
        for relation in before.keys() & now.keys()
        if {value_key(found.text) for found, _ in now[relation]}.isdisjoint(map(value_key, before[relation]))
        and not any(has_shape_of(found.text, before[relation]) for found, _ in now[relation])
        and _still_stands(doc, before[relation][0])
    )
    unreadable = not now and 2 * sum(_still_stands(doc, texts[0]) for texts in before.values()) > len(before)
    return Damage(frozenset(before), frozenset(before.keys() - now.keys()), moved, unreadable)


def breakage_of(changed: Mapping[str, Damage], entities: int) -> Breakage:
    """The relations whose patterns fail, and the pages where they do, of a site with so many entities.

    One field missing from a few pages is news, not damage: a product can sell out.
    """
    had = {relation for damage in changed.values() for relation in damage.relations}
    failing: dict[str, set[str]] = defaultdict(set)
    for url, damage in changed.items():
        for relation in damage.missing | damage.moved if len(changed) > 2 else damage.missing:
            failing[relation].add(url)
    broken = {
        relation
        for relation, urls in failing.items()
        if 2 * len(urls) > entities and (len(urls) > 2 or len(failing) == len(had))
    }
    unreadable = {url: damage.relations for url, damage in changed.items() if damage.unreadable}
    urls = set(unreadable).union(*(failing[relation] for relation in broken))
    return Breakage(sorted(broken.union(*unreadable.values())), urls)


def repair(
    pages: list[Page], before: Mapping[str, Relations], rules: SiteRules, settings: LearningSettings
) -> SiteRules | None:
    """Patterns that find again what these pages gave before, or None if too little is recovered.

    A label that has left the pages with its value needs none. The rules come back as they are if that is all.
    """
    sample = sample_site(pages[0].site, pages)
    earlier = [before[doc.url] for doc in sample.docs]
    now = [page_values(doc, rules) for doc in sample.docs]
    gone = _gone(sample, earlier, now, rules)
    earlier = [{name: texts for name, texts in facts.items() if name not in gone} for facts in earlier]
    damage = {doc.url: damage_of(doc, now[at], earlier[at]) for at, doc in enumerate(sample.docs)}
    is_whole = gone and not breakage_of(damage, len(damage)).relations
    repaired = rules
    if not is_whole:
        # A discovered value that changed with the design is found as it first was, by its label.
        labels = {label_key(rule.relation) for rule in rules.rules if rule.origin == "discovery"}
        repaired = _relearn(sample, earlier, rules, settings)
        repaired = with_labels(sample, repaired, lambda label, _: label in labels) if labels else repaired
    if gone and sum(bool(page_values(doc, repaired)) for doc in sample.docs) < _RECOVERED * len(sample.docs):
        return None  # Pages that give nothing at all have lost more than a label.
    asked = {rule.relation for rule in rules.rules if rule.origin != "discovery"}
    had = Counter(relation for facts in earlier for relation in facts)
    has = Counter(
        relation
        for doc, facts in zip(sample.docs, earlier, strict=True)
        for relation in page_values(doc, repaired).keys() & facts.keys()
    )
    # A rare or a discovered relation may be lost without the whole site going stale.
    needed = [relation for relation in had if relation in asked and 2 * had[relation] >= len(earlier)]
    if any(has[r] < _RECOVERED * had[r] for r in needed) or has.total() < _RECOVERED * had.total():
        return None
    return repaired


def _gone(sample: SiteSample, earlier: list[Relations], now: list[Values], rules: SiteRules) -> set[str]:
    """The relations whose label and value have left most of these pages, with nothing in their place."""
    labels: dict[str, set[str]] = defaultdict(set)
    for rule in rules.rules:
        if rule.pattern.label:
            labels[rule.relation].add(rule.pattern.label)
    asked = {rule.relation for rule in rules.rules if rule.origin != "discovery"}
    had, left = Counter[str](), Counter[str]()
    for doc, facts, found in zip(sample.docs, earlier, now, strict=True):
        had.update(facts.keys())
        shown = label_nodes(doc).keys() | {pair.key for pair in pairs_of(doc)}
        for relation in (facts.keys() & labels.keys()) - found.keys():
            if labels[relation].isdisjoint(shown) and not _still_stands(doc, facts[relation][0]):
                # A discovered relation is its label, so no more is needed where the other labels stand.
                is_sure = relation not in asked and not found.keys().isdisjoint(labels)
                rivals = () if is_sure else _unread(doc, found, rules, labelled=relation in asked)
                left[relation] += not any(has_shape_of(text, facts[relation]) for text in rivals)
    return {relation for relation in left if 2 * left[relation] > had[relation]}


def _unread(doc: TextIndex, found: Values, rules: SiteRules, *, labelled: bool) -> Iterator[str]:
    """The texts that a value may have become: figures with no label, and the `labelled` under a new one.

    Where relations are named by their labels, a new label is a new relation.
    """
    spans = [each.span for own in found.values() for each, _ in own]
    taken = {at for span in spans if span.is_text for at in range(span.start, span.end)}
    for pair in pairs_of(doc):
        if pair.marked or pair.how == "inline":
            values = [each for each in pair.values if each.span.start not in taken]
            taken.update(at for each in values for at in range(each.span.start, each.span.end))
            if labelled and pair.key not in rules.labels | rules.surveyed:
                yield from (each.text for each in values)
    for at, node in enumerate(doc.text_nodes):
        is_figure = at not in taken and not node.hidden and any(map(str.isdigit, node.text))
        if is_figure and not in_boilerplate(doc, node.node):
            yield node.text


def _relearn(
    sample: SiteSample, earlier: list[Relations], rules: SiteRules, settings: LearningSettings
) -> SiteRules:
    seeds, pages = [], Counter[str]()
    for doc, facts in zip(sample.docs, earlier, strict=True):
        for relation, objects in facts.items():
            if pages[relation] < _SEED_PAGES and all(_is_current(doc, text) for text in objects):
                pages[relation] += 1
                seeds += [Seed("", 0, page_key(doc.url), relation, text) for text in objects]
    placed = place_seeds([sample], seeds)[0].get(sample.site)
    if not placed:
        return rules
    new = first_rules(sample, placed)[0]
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
    # Values that changed with the design are known only by their look and their old labels and names.
    lost = {
        rule.relation: rule
        for rule in reversed(rules.rules)
        if rule.relation in set().union(*earlier) - placed.keys() - discovered
    }
    if lost and settings.rounds:
        learnt += inferred_rules(sample, replace(new, labels=rules.labels), lost, earlier, settings)
    return SiteRules(
        (*learnt, *kept),
        (*new.templates, *rules.templates)[:_MOST_TEMPLATES],
        new.labels | rules.labels,
        rules.boilerplate | shared_titles(sample.docs),
        rules.subject,
        rules.surveyed,
    )


def _is_current(doc: TextIndex, text: str) -> bool:
    """Whether a value is on the page, and nowhere struck out beside one that has replaced it."""
    found = [span for span, _ in occurrences(doc, text)]
    struck = (span for span in found if span.is_text and doc.text_nodes[span.start].hidden)
    beside = (each for span in struck for each in doc.text_nodes[max(span.start - 1, 0) : span.end + 1])
    shown = (each.text for each in beside if not each.hidden and each.text != text)
    is_figure = any(map(str.isdigit, text))
    return bool(found) and not (is_figure and any(has_shape_of(other, [text]) for other in shown))


def _still_stands(doc: TextIndex, text: str) -> bool:
    return any(
        found.span.is_text and (found.part is None or len(text) > 5) for found in occurrences(doc, text)
    )
