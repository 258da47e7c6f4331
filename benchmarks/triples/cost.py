"""CPU time of applying and of learning, as ratios within one process."""

from dataclasses import replace
from pathlib import Path

from benchmarks.timing import cpu_seconds
from benchmarks.triples.sites import entity_rows, expanded, gold_sites, learnt
from melva_core.settings import LearningSettings

_PAGES = 3  # Of each site, so that all sites count alike.


def applying_ratio(corpus: Path) -> float:
    jobs = []
    for site in gold_sites(corpus):
        rules = expanded([site.sample], site.seeds(), LearningSettings(network=False)).rules[site.name]
        jobs += [(page, rules) for page in site.pages()[:_PAGES]]
    applying = cpu_seconds(lambda: sum(len(entity_rows(page, rules)) for page, rules in jobs))
    return applying / cpu_seconds(lambda: sum(len(page.changed().tree.root) for page, _ in jobs))


def learning_ratio(corpus: Path) -> float:
    """On the site with most pages, repeated with a distinct comment in each copy."""
    site = max(gold_sites(corpus), key=lambda site: len(site.gold["values"]))
    real = site.pages()
    copies = (replace(real[n % len(real)], url=f"copy-{n}.html") for n in range(2000 - len(real)))
    pages = real + [replace(page, body=page.body + f"<!--{page.url}-->".encode()) for page in copies]
    learnt({site.name: real[:3]}, site.seeds(), LearningSettings())  # Pays for the imports.
    small, large = (
        cpu_seconds(
            lambda count=count: learnt({site.name: pages[:count]}, site.seeds(), LearningSettings()), 1
        )
        for count in (200, 2000)
    )
    return large / small
