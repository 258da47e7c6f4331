"""`python -m benchmarks.triples.expansion CORPUS [absent|rounds]`: what harm the rounds do."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.triples.rewriting import without
from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import HOMES, GoldSite, expanded, topics_of
from melva_core.extract.triples import stages
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.settings import LearningSettings

_PAGES = 6  # Of a site that values are taken out of.
_MEASURES = ("absent", "rounds")
_NO_NETWORK = LearningSettings(network=False)  # It is not asked what carries to another site.


def rounds_against_none(sites: Sequence[GoldSite]) -> dict[str, tuple[float, float]]:
    """Each site's seeded F1 with `rounds=0`, and with the default rounds."""
    samples = [site.sample for site in sites]
    seeds = [seed for site in sites for seed in site.seeds()]
    before, after = (
        expanded(samples, seeds, each) for each in (LearningSettings(rounds=0), LearningSettings())
    )
    figures = {}
    for site, sample in zip(sites, samples, strict=True):
        found = (facts_by_page(sample, learnt.rules[site.name]) for learnt in (before, after))
        none, default = (mean(f1_by_relation(site, each, site.relations).values()) for each in found)
        figures[site.name] = none, default
    return figures


def filled_though_absent(sites: Sequence[GoldSite]) -> Iterator[bool]:
    """For each seeded site, other site and relation taken out of the other: whether any page gets it."""
    seeded = [(site, stages.match_seeds([site.sample], site.seeds(), _NO_NETWORK)) for site in sites[:HOMES]]
    for site in sites:
        for relation in sorted(site.relations):
            target = lacking(site, relation)
            for home, state in seeded:
                if home is not site and relation in home.relations:
                    rules = _after_rounds([home.sample, target], state).rules[site.name]
                    yield any(relation in facts for facts in facts_by_page(target, rules).values())


def _after_rounds(samples: Sequence[SiteSample], state: stages.State) -> stages.State:
    while not state.done:
        state = stages.expand(samples, state, None, _NO_NETWORK)
    return state


def lacking(site: GoldSite, relation: str) -> SiteSample:
    """The labels stay, as on a site that leaves its fields empty."""
    pages = site.pages()[:_PAGES]
    values = [site.gold["values"][Path(page.url).name].get(relation, []) for page in pages]
    return sample_site(site.name, list(map(without, pages, values)))


def report(corpus: Path, measures: Sequence[str] = _MEASURES) -> None:
    topics = topics_of(corpus)
    if "absent" in measures:
        filled: list[bool] = []
        for topic, sites in topics.items():
            filled += (own := list(filled_though_absent(sites)))
            print(f"{topic:11} {sum(own):3} of {len(own):3}", flush=True)
        print(f"Filled although taken out: {sum(filled)} of {len(filled)}, {mean(filled):.1%}", flush=True)
    if "rounds" in measures:
        figures = {site: pair for each in topics.values() for site, pair in rounds_against_none(each).items()}
        for site, (none, default) in figures.items():
            print(f"{site:26} rounds=0 {none:.3f}  default {default:.3f}")
        if lower := [site for site, (none, default) in figures.items() if default < none]:
            raise SystemExit(f"The rounds lower the seeded F1 of {', '.join(lower)}")


if __name__ == "__main__":
    report(Path(sys.argv[1]).resolve(), sys.argv[2:] or _MEASURES)
