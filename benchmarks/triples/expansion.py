"""What the rounds after the first add, and what harm they do: `python -m benchmarks.triples.expansion CORPUS`."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.triples.rewriting import labels_of, without
from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import GoldSite, expanded, gold_sites
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.settings import LearningSettings

_HOMES = 3  # The sites of a topic that take turns at having the seeds, as in the corpus's scorer.
_PAGES = 6  # Of a site that values are taken out of.


def rounds_against_none(sites: Sequence[GoldSite]) -> dict[str, tuple[float, float]]:
    """Each site's seeded F1 with `rounds=0`, and with the default rounds."""
    samples = [sample_site(site.name, site.pages()) for site in sites]
    seeds = [seed for site in sites for seed in site.seeds()]
    before, after = (expanded(samples, seeds, each) for each in (LearningSettings(rounds=0), LearningSettings()))
    figures = {}
    for site, sample in zip(sites, samples, strict=True):
        found = (facts_by_page(sample, learnt.rules[site.name]) for learnt in (before, after))
        none, default = (mean(f1_by_relation(site, each, site.relations).values()) for each in found)
        figures[site.name] = none, default
    return figures


def filled_though_absent(sites: Sequence[GoldSite], with_labels: bool) -> Iterator[bool]:
    """For each seeded site, other site and relation that is taken out of the other: whether any page gets it."""
    homes = [(site, sample_site(site.name, site.pages())) for site in sites[:_HOMES]]
    for site in sites:
        for relation in sorted(site.relations):
            asking = [(home, sample) for home, sample in homes if home is not site and relation in home.relations]
            target = _lacking(site, relation, with_labels)
            for home, sample in asking:
                rules = expanded([sample, target], home.seeds(), LearningSettings()).rules[site.name]
                yield any(relation in facts for facts in facts_by_page(target, rules).values())


def _lacking(site: GoldSite, relation: str) -> SiteSample:
    """The labels stay, as on a site that leaves its fields empty."""
    pages = site.pages()[:_PAGES]
    values = [site.gold["values"][Path(page.url).name].get(relation, []) for page in pages]
    return sample_site(site.name, list(map(without, pages, values)))


def topics_of(corpus: Path) -> dict[str, list[GoldSite]]:
    topics = defaultdict(list)
    for site in gold_sites(corpus):
        topics[site.folder.parent.name].append(site)
    return topics


def main() -> None:
    parser = argparse.ArgumentParser(description="Exits with 1 if the rounds lower any site's F1.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measure", choices=["rounds", "absent"])
    parser.add_argument("--labels", action="store_true", help="take the labels out with the values")
    args = parser.parse_args()
    topics = topics_of(args.corpus.resolve())
    if args.measure == "rounds":
        figures = {site: pair for each in topics.values() for site, pair in rounds_against_none(each).items()}
        for site, (none, default) in figures.items():
            print(f"{site:26} rounds=0 {none:.3f}  default {default:.3f}")
        raise SystemExit(any(default < none for none, default in figures.values()))
    filled: list[bool] = []
    for topic, sites in topics.items():
        filled += (own := list(filled_though_absent(sites, args.labels)))
        print(f"{topic:11} {sum(own):3} of {len(own):3}", flush=True)
    print(f"Filled although their values were taken out: {sum(filled)} of {len(filled)}, {mean(filled):.1%}")


if __name__ == "__main__":
    main()
