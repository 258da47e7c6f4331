"""The scorer's `seeded` and `transfer`, for any settings, on sites that are parsed only once."""

from collections.abc import Iterator, Sequence
from statistics import mean

from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import HOMES, GoldSite, expanded
from melva_core.extract.triples.induction.matching import occurrences
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.seeds_file import page_key
from melva_core.settings import LearningSettings


def seeded_f1(sites: Sequence[GoldSite], settings: LearningSettings) -> float:
    """Of one topic, with seeds on every site."""
    seeds = [seed for site in sites for seed in site.seeds()]
    rules = expanded([site.sample for site in sites], seeds, settings).rules
    found = ((site, facts_by_page(site.sample, rules[site.name])) for site in sites)
    return mean(f1 for site, facts in found for f1 in f1_by_relation(site, facts, site.relations).values())


def transfer_f1(sites: Sequence[GoldSite], settings: LearningSettings) -> float:
    """Of one topic, with seeds on one site at a time, and scored on the others."""
    scores: list[float] = []
    for home in sites[:HOMES]:
        rules = expanded([site.sample for site in sites], home.seeds(), settings).rules
        for site in (site for site in sites if site is not home):
            found = facts_by_page(site.sample, rules[site.name])
            scores += f1_by_relation(site, found, home.relations, transferred=True).values()
    return mean(scores)


def neighbours(sites: Sequence[GoldSite]) -> Iterator[tuple[GoldSite, GoldSite, set[str]]]:
    """Each site with the two before it as homes of seeds, and the relations that both have answers for."""
    for at, site in enumerate(sites):
        stated = set.intersection(*map(set, site.gold["values"].values()))
        for home in (sites[at - step] for step in (1, 2) if step < len(sites)):
            if relations := stated & {seed.relation for seed in home.seeds() if is_on_page(home, seed)}:
                yield home, site, relations


def is_on_page(site: GoldSite, seed: Seed) -> bool:
    return any(page_key(doc.url) == seed.page and occurrences(doc, seed.value) for doc in site.sample.docs)


def neighbour_outcomes(sites: Sequence[GoldSite], settings: LearningSettings) -> Iterator[tuple[float, bool]]:
    """The F1 of each relation that is carried to a neighbour, and whether it has any value there."""
    for home, site, relations in neighbours(sites):
        rules = expanded([home.sample, site.sample], home.seeds(), settings).rules[site.name]
        found = facts_by_page(site.sample, rules)
        for relation, f1 in f1_by_relation(site, found, relations, transferred=True).items():
            yield f1, any(relation in facts for facts in found.values())
