"""`python -m benchmarks.triples.variants CORPUS`: what the network adds against a constant within one site.

Variant: the seed pages stay as they are, and the others get other markup and wording.
Redesign: all pages do, and one relation's old values no longer stand on them.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import mean
from zlib import crc32

from benchmarks.triples.rewriting import labels_of, restyled
from benchmarks.triples.scoring import f1_by_relation, facts_by_page
from benchmarks.triples.sites import GoldSite, expanded, gold_sites
from melva_core.document.page import Page
from melva_core.extract.triples.model import Relations
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.repair import repair
from melva_core.settings import LearningSettings

_PAGES = 4  # Beside the seed pages.
_SETTINGS = {
    "rounds=0": LearningSettings(rounds=0),
    "constant": LearningSettings(network=False),
    "network": LearningSettings(),
}
Outcome = tuple[str, str, float]  # The measure, the name of the settings, and one figure.


def outcomes(site: GoldSite) -> Iterator[Outcome]:
    seeded = [page for page in site.pages() if Path(page.url).name in site.gold["seed_pages"]]
    others = [page for page in site.pages() if Path(page.url).name not in site.gold["seed_pages"]][:_PAGES]
    if len(others) < 2:
        return
    whole = sample_site(site.name, others + seeded)
    gold = [chain(*site.gold["values"][Path(page.url).name].values()) for page in others]
    changed = [restyled(page, labels_of(whole, at, list(gold[at]))) for at, page in enumerate(others)]
    variant = sample_site(site.name, changed + seeded)
    for name, settings in _SETTINGS.items():
        learnt = expanded([variant], site.seeds(), settings)
        scores = f1_by_relation(site, facts_by_page(variant, learnt.rules[site.name]), site.relations)
        yield from (("variant, F1", name, score) for score in scores.values())
        yield "variant, trained", name, learnt.weights is not None
    rules = expanded([whole], site.seeds(), _SETTINGS["rounds=0"]).rules[site.name]
    redesigned = replace(variant, docs=variant.docs[: len(changed)])
    yield from _redesigns(site, changed, redesigned, facts_by_page(whole, rules), rules)


def _redesigns(
    site: GoldSite, pages: list[Page], new: SiteSample, facts: dict[str, Relations], rules: SiteRules
) -> Iterator[Outcome]:
    """The values that the relation had before are the seed pages', so that none leads to its new place."""
    relation = sorted(site.relations)[crc32(site.name.encode()) % len(site.relations)]
    stale = [each for page in site.gold["seed_pages"] if (each := site.gold["values"][page].get(relation))]
    before = {
        page.url: facts[Path(page.url).name] | {relation: stale[at % len(stale)]}
        for at, page in enumerate(pages)
    }
    for name, settings in _SETTINGS.items():
        found = facts_by_page(new, repair(pages, before, rules, settings) or SiteRules())
        for score in f1_by_relation(site, found, [relation]).values():
            yield "redesign, F1", name, score
            yield "redesign, wrong", name, score < 0.5 and any(relation in each for each in found.values())


def report(corpus: Path) -> None:
    figures: dict[tuple[str, str], list[float]] = {}
    for site in gold_sites(corpus):
        for measure, name, figure in outcomes(site):
            figures.setdefault((measure, name), []).append(figure)
    for (measure, name), each in sorted(figures.items()):
        print(f"{measure:18}{name:10}{mean(each):.3f} of {len(each)}")


if __name__ == "__main__":
    report(Path(sys.argv[1]).resolve())
