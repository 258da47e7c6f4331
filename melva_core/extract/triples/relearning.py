"""Keeps learning again from making things worse: renews old seeds, and compares old and new patterns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from melva_core.analysis.text_keys import value_key
from melva_core.document.page import Page
from melva_core.document.text_index import TextIndex
from melva_core.errors import PageError
from melva_core.extract.records import RecordSet
from melva_core.extract.triples.extraction import page_values
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.model import Relations, Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.value_shapes import has_shape_of


def renewed(seeds: Sequence[Seed], pages: Iterable[Page], rules: SiteRules) -> dict[Seed, list[Seed]]:
    """What takes the place of each seed whose value has changed since `rules` were learnt from it.

    That is what they now find in its field. If the field or its page is gone, another of `pages` lends one.
    """
    read = {page_key(doc.url): (doc, facts) for doc, facts in _read(pages, rules)}
    taken: dict[str, set[str | None]] = defaultdict(set)
    for seed in seeds:
        taken[seed.relation].add(seed.page)
    renewals = {}
    for seed in seeds:
        own = [key for key in read if seed.page in (key, None)]
        if any(_still_holds(seed, *read[key]) for key in own):
            continue
        spare = (key for key in read if key not in taken[seed.relation])
        for key in (*own, *spare):
            if texts := read[key][1].get(seed.relation):
                renewals[seed] = [replace(seed, page=key, value=text) for text in texts]
                taken[seed.relation].add(key)
                break
    return renewals


def shortfall(
    pages: Iterable[Page], rules: SiteRules, learnt: Mapping[str, Sequence[RecordSet]], asked: Collection[str]
) -> dict[str, tuple[int, int]]:
    """The `asked` relations that were `learnt` on fewer pages than `rules` find them on: both counts."""
    old = Counter(relation for _, facts in _read(pages, rules) for relation in facts)
    new = Counter(relation for sets in learnt.values() for each in sets for relation in each.columns)
    return {name: (new[name], old[name]) for name in sorted(old) if name in asked and new[name] < old[name]}


def _still_holds(seed: Seed, doc: TextIndex, facts: Relations) -> bool:
    now = facts.get(seed.relation, [])
    if value_key(seed.value) in map(value_key, now):
        return True
    # An old price may still stand beside the new one.
    is_replaced = any(has_shape_of(text, [seed.value]) for text in now)
    return not is_replaced and bool(occurrences(doc, seed.value))


def _read(pages: Iterable[Page], rules: SiteRules) -> Iterator[tuple[TextIndex, Relations]]:
    for page in pages:
        try:
            doc = page.document.text_index
        except PageError:
            continue  # Extraction reports the page.
        page.release()
        yield doc, {name: [found.text for found, _ in each] for name, each in page_values(doc, rules).items()}
