"""What the scorer does not measure: subjects, and silence on another topic."""

from collections import Counter
from pathlib import Path
from statistics import mean

from benchmarks.triples.sites import expanded, gold_sites, topics_of
from melva_core.analysis.text_keys import value_key
from melva_core.settings import LearningSettings

NAMING = ("title", "name", "model")


def subject_agreement(corpus: Path) -> float:
    """With the naming relation left out of the seeds. A page with no triple counts as a miss."""
    agrees = []
    for site in gold_sites(corpus):
        learnt = expanded([site.sample], site.seeds(without=NAMING), LearningSettings(network=False))
        for url, entity in learnt.entities[site.name].items():
            values = site.gold["values"][Path(url).name]
            if names := [value_key(name) for relation in NAMING for name in values.get(relation, ())]:
                subject = value_key(entity[0].rows[0].label or "") if entity else ""
                agrees.append(bool(subject) and any(subject in name or name in subject for name in names))
    return mean(agrees)


def foreign_triples(corpus: Path, seeded: str, other: str) -> Counter[str]:
    """How many triples of each relation one topic's seeds give on the sites of another."""
    homes, others = topics_of(corpus)[seeded], topics_of(corpus)[other]
    seeds = [seed for site in homes for seed in site.seeds()]
    entities = expanded([site.sample for site in (*homes, *others)], seeds, LearningSettings()).entities
    sets = (each for site in others for entity in entities[site.name].values() for each in entity)
    return Counter(value.column for each in sets for value in each.rows[0].values)
