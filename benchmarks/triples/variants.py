"""What the network adds against a constant within one site: `python -m benchmarks.triples.variants CORPUS`.

Variant: the seed pages stay as they are, and the others get other markup and wording. Redesign: all pages do,
and one relation's old values no longer stand on them. Lacking: the others lose one relation's values.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.triples.rewriting import labels_of, restyled, without
from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import GoldSite, expanded, gold_sites
from melva_core.document.page import Page
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.repair import repair
from melva_core.settings import LearningSettings

_PAGES = 4  # Beside the seed pages.
_SETTINGS = {"rounds=0": LearningSettings(rounds=0), "constant": LearningSettings(network=False), "network": LearningSettings()}
Outcome = tuple[str, str, float]  # The case, the name of the settings, and a relation's figure.


def outcomes(site: GoldSite, asked: Counter[str]) -> Iterator[Outcome]:
    """F1 for a variant and a redesign; for lacking pages, 1 if a later round fills the relation."""
    seeded = [page for page in site.pages() if Path(page.url).name in site.gold["seed_pages"]]
    others = [page for page in site.pages() if Path(page.url).name not in site.gold["seed_pages"]][:_PAGES]
    if len(others) < 2:
        return
    sample = sample_site(site.name, others)
    gold = [site.gold["values"][Path(page.url).name] for page in others]
    labels = [labels_of(sample, at, [v for each in facts.values() for v in each]) for at, facts in enumerate(gold)]
    changed = list(map(restyled, others, labels))
    variant = sample_site(site.name, seeded + changed)
    for name, settings in _SETTINGS.items():
        learnt = expanded([variant], site.seeds(), settings)
        asked["variant"] += learnt.weights is not None
        scores = f1_by_relation(site, facts_by_page(variant, learnt.rules[site.name]), site.relations)
        yield from (("variant", name, score) for score in scores.values())
    whole = sample_site(site.name, seeded + others)
    rules = expanded([whole], site.seeds(), _SETTINGS["constant"]).rules[site.name]
    yield from _redesigns(site, changed, sample_site(site.name, changed), sample, rules)
    for relation in sorted(site.relations):
        values = [facts.get(relation, []) for facts in gold]
        pages = [without(page, values[at], labels_of(sample, at, values[at])) for at, page in enumerate(others)]
        learnt = expanded([sample_site(site.name, seeded + pages)], site.seeds(), _SETTINGS["network"])
        asked["lacking"] += learnt.weights is not None
        added = (rule for rule in learnt.rules[site.name].rules if rule.round)
        yield "lacking", "network", any(rule.relation == relation for rule in added)


def _redesigns(site: GoldSite, pages: list[Page], new: SiteSample, old: SiteSample, rules: SiteRules) -> Iterator[Outcome]:
    """The values that a relation had before are those of the seed pages, so none leads to its new place."""
    facts = facts_by_page(old, rules)
    for relation in sorted(site.relations):
        stale = [values for page in site.gold["seed_pages"] if (values := site.gold["values"][page].get(relation))]
        before = {
            page.url: facts[Path(page.url).name] | {relation: stale[at % len(stale)]} for at, page in enumerate(pages)
        }
        for name, settings in _SETTINGS.items():
            repaired = repair(pages, before, rules, settings)
            found = facts_by_page(new, repaired or SiteRules())
            for score in f1_by_relation(site, found, [relation]).values():
                yield "redesign", name, score
                yield "redesign, wrong", name, score < 0.5 and any(relation in each for each in found.values())


def main(corpus: Path) -> None:
    figures: dict[tuple[str, str], list[float]] = {}
    asked = Counter[str]()
    for site in gold_sites(corpus):
        for case, name, figure in outcomes(site, asked):
            figures.setdefault((case, name), []).append(figure)
    for (case, name), each in sorted(figures.items()):
        print(f"{case:16}{name:10}{mean(each):.3f} over {len(each)} relations")
    print(f"Runs that trained the network: {dict(asked)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
