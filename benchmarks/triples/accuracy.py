"""The scorer's `seeded` and `transfer`, for any settings, on sites that are parsed only once."""

from collections.abc import Sequence
from statistics import mean

from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import HOMES, GoldSite, expanded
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
