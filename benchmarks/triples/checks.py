"""What the scorer does not measure: subjects, and silence on another topic."""

from collections import Counter
from pathlib import Path
from statistics import mean

from benchmarks.triples.sites import entity_rows, gold_sites, learnt
from melva_core.extract.text_keys import value_key
from melva_core.settings import LearningSettings

NAMING = ("title", "name", "model")


def subject_agreement(corpus: Path) -> float:
    """With the naming relation left out of the seeds. A page with no triple counts as a miss."""
    agrees = []
    for site in gold_sites(corpus):
        pages = site.pages()
        rules = learnt({site.name: pages}, site.seeds(without=NAMING), LearningSettings(network=False))[
            site.name
        ]
        for page in pages:
            values = site.gold["values"][Path(page.url).name]
            if names := [value_key(name) for relation in NAMING for name in values.get(relation, ())]:
                subject = value_key(next((row.subject or "" for row in entity_rows(page, rules)), ""))
                agrees.append(bool(subject) and any(subject in name or name in subject for name in names))
    return mean(agrees)


def foreign_triples(corpus: Path, seeded: str, other: str) -> Counter[str]:
    """How many triples of each relation one topic's seeds give on the sites of another."""
    homes, others = gold_sites(corpus, seeded), gold_sites(corpus, other)
    pages = {site.name: site.pages() for site in (*homes, *others)}
    rules = learnt(pages, [seed for site in homes for seed in site.seeds()], LearningSettings())
    return Counter(
        value.label
        for site in others
        for page in pages[site.name]
        for row in entity_rows(page, rules[site.name])
        for value in row.values
    )
