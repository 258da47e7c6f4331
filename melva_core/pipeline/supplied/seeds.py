"""Takes seeds from what a site states of its pages, and keeps the patterns that bear all of that out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from melva_core.analysis.text_keys import value_key
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.extract.items.read import for_views, in_item_form, read_item
from melva_core.extract.records import ListRecord
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import RuleOrigin, SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.seeds_file import page_key
from melva_core.values.dates import find_days
from melva_core.values.words import words

_SEED_PAGES = 5  # For each relation.
_MOST_RELATIONS = 16
_LONGEST = 400  # Characters.
_LONGEST_DATELINE = 80
_AGREEMENT = 0.8
_NEVER_SHOWN = frozenset({"type", "currency", "url", "link", "image"})


class Statement(NamedTuple):
    """What a page's item, or else its card, says of one relation."""

    values: tuple[str, ...]
    shown: tuple[str, ...]  # As the page shows them. Empty if it does not.
    origin: RuleOrigin


class StatedPage(NamedTuple):
    doc: TextIndex
    language: str | None
    statements: dict[str, Statement]


def stated_page(page: Page, card: ListRecord) -> StatedPage:
    doc, statements = page.document.text_index, {}
    for label, value in card.items():
        if value and not label.startswith("field_") and not label.endswith("_link"):
            texts = (value,) if isinstance(value, str) else tuple(value)
            statements["_".join(words(label))] = Statement(texts, _shown(doc, texts), "card")
    for key, fact in (for_views(read_item(page.document)) or {}).items():
        texts = (fact.value,) if isinstance(fact.value, str) else fact.value
        whole = doc.text_of(fact.node) if fact.node else ""
        # A price or a stock is shown in other words than the item has.
        is_reworded = whole and in_item_form(key, whole, page.language).get(key) == fact.value != whole
        earlier = statements[key].shown if key in statements else ()
        shown = (whole,) if is_reworded and key != "sku" else _shown(doc, texts) or earlier
        if key == "date" and not shown:
            shown = _shown_day(doc, texts[0][:10], page.language)
        statements[key] = Statement(texts, shown, fact.origin)
    return StatedPage(doc, page.language, {k: v for k, v in statements.items() if k not in _NEVER_SHOWN})


def supplied_seeds(pages: Sequence[StatedPage]) -> list[Seed]:
    """A value that all pages share may stand anywhere, such as in the site's name, and so teaches nothing."""
    examples: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for page in pages:
        for relation, statement in page.statements.items():
            if statement.shown:
                examples[relation].append((page.doc.url, statement.shown))
    varied = [relation for relation, each in examples.items() if len({shown for _, shown in each}) > 1]
    varied.sort(key=lambda relation: -len(examples[relation]))
    return [
        Seed("", 0, page_key(url), relation, text)
        for relation in varied[:_MOST_RELATIONS]
        for url, shown in _most_varied(examples[relation])
        for text in shown
    ]


def sample_shown(site: str, pages: list[Page]) -> SiteSample:
    """A sample without metadata. The item has those, and patterns are for the pages that lack them."""
    sample = sample_site(site, pages)
    return replace(sample, docs=[doc.without_metadata() for doc in sample.docs])


def borne_out(rules: SiteRules, pages: Sequence[StatedPage]) -> SiteRules:
    """The rules of the relations that agree with what the site states, each with the origin of its seeds."""
    agreeing, judged = Counter[str](), Counter[str]()
    origins: dict[str, Counter[RuleOrigin]] = defaultdict(Counter)
    for page in pages:
        for relation, found in page_values(page.doc, rules).items():
            if statement := page.statements.get(relation):
                judged[relation] += 1
                agreeing[relation] += all(_agrees(relation, each.text, statement, page) for each, _ in found)
                origins[relation][statement.origin] += 1
            else:
                judged[relation] += _is_of_another(relation, found[0][0].text, page, pages)
    good = {
        relation for relation, count in judged.items() if agreeing[relation] >= max(_AGREEMENT * count, 2)
    }
    kept = (
        replace(rule, origin=origins[rule.relation].most_common(1)[0][0]) if rule.origin == "seed" else rule
        for rule in rules.rules
        if rule.origin == "discovery" or (rule.relation in good and rule.page is None)
    )
    return replace(rules, rules=tuple(kept))


def least_relations(rules: SiteRules, pages: Sequence[StatedPage]) -> int:
    """Half as many as the usual entity has, since any page may have a heading."""
    return max(median_low(len(page_values(page.doc, rules)) for page in pages) // 2, 2)


def _shown(doc: TextIndex, texts: tuple[str, ...]) -> tuple[str, ...]:
    def is_shown(text: str) -> bool:
        spans = (span for span, _ in occurrences(doc, text)) if len(text) <= _LONGEST else ()
        return any(span.is_text and not doc.text_nodes[span.start].hidden for span in spans)

    return texts if all(map(is_shown, texts)) else ()


def _shown_day(doc: TextIndex, iso: str, language: str | None) -> tuple[str, ...]:
    """The first short text's way of writing this day."""
    texts = (each.text for each in doc.text_nodes if not each.hidden and len(each.text) <= _LONGEST_DATELINE)
    days = (
        text[day.start : day.end]
        for text in texts
        for day in find_days(text, language)
        if day.readings == (iso,)
    )
    return tuple(islice(days, 1))


def _most_varied(examples: list[tuple[str, tuple[str, ...]]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Some pages, with as many different values as there are."""
    uses: Counter[tuple[str, ...]] = Counter()
    turns: dict[str, int] = {}
    for url, shown in examples:
        turns[url] = uses[shown]
        uses[shown] += 1
    yield from sorted(examples, key=lambda example: turns[example[0]])[:_SEED_PAGES]


def _is_of_another(relation: str, text: str, page: StatedPage, pages: Sequence[StatedPage]) -> bool:
    """Whether the page states the text for a relation that differs from this one wherever both are stated."""

    def texts(statement: Statement) -> set[str]:
        return {*statement.values, *statement.shown}

    def differs(other: str) -> bool:
        both = [each.statements for each in pages if {relation, other} <= each.statements.keys()]
        return bool(both) and all(texts(each[relation]).isdisjoint(texts(each[other])) for each in both)

    return any(_agrees(key, text, said, page) and differs(key) for key, said in page.statements.items())


def _agrees(relation: str, text: str, statement: Statement, page: StatedPage) -> bool:
    def forms(each: str) -> set[str]:
        plain: Mapping[str, str] = in_item_form(relation, each, page.language)
        return {value_key(each), value_key(plain.get(relation, each))}

    return any(not forms(text).isdisjoint(forms(each)) for each in (*statement.values, *statement.shown))
