"""`python -m benchmarks.triples.fitted CORPUS`: the hand-set weights of transfer against fitted ones.

Only the first choice for each relation is measured, among the fields that no veto rules out. Folds are by
topic. Each scorer gets the threshold at which it fills as many absent relations as the hand-set weights do.
"""

import gc
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.choices.fitting import Case, Task, fit
from benchmarks.choices.folds import fold_of
from benchmarks.triples.accuracy import neighbours
from benchmarks.triples.expansion import lacking
from benchmarks.triples.further_sites import further_topics
from benchmarks.triples.scoring import f1_by_relation
from benchmarks.triples.sites import HOMES, GoldSite, topics_of
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.patterns.templates import group_by_template
from melva_core.extract.triples.siamese.instances import instance_of
from melva_core.extract.triples.stages import match_seeds
from melva_core.extract.triples.transfer.fields import fields_of, recurring
from melva_core.extract.triples.transfer.knowledge import gather
from melva_core.extract.triples.transfer.ranking import Ranker
from melva_core.extract.triples.transfer.weights import SCORER
from melva_core.scoring.scorer import Features, Scorer
from melva_core.settings import LearningSettings

_WRONG, _RIGHT = 0.3, 0.7  # F1. A field in between is not learnt from.
_PAGES = 12  # As many as fields are lined up on.
_CASES = 20  # A topic with more of them does not weigh as much more.


class RankedField(NamedTuple):
    features: Features
    f1: float
    instances: list[Instance]


class Transfer(NamedTuple):
    """One relation, on its way to a site with no seeds."""

    set: str  # `triples`, `absent` or `further`.
    topic: str
    site: str
    known: list[Instance]
    fields: list[RankedField]


def transfers(corpus: Path) -> Iterator[Transfer]:
    for topic, sites in topics_of(corpus).items():
        for home, site in ((home, site) for home in sites[:HOMES] for site in sites if site is not home):
            yield from _transfers("triples", topic, home, site, site.sample, home.relations)
            for relation in sorted(home.relations & site.relations):
                yield from _transfers("absent", topic, home, site, lacking(site, relation), {relation})
    for topic, sites in further_topics(corpus).items():
        for home, site, relations in neighbours(sites):
            yield from _transfers("further", topic, home, site, site.sample, relations)


def _transfers(
    name: str, topic: str, home: GoldSite, site: GoldSite, sample: SiteSample, relations: set[str]
) -> Iterator[Transfer]:
    rules = match_seeds([home.sample], home.seeds(), LearningSettings()).rules
    knowledge = gather([home.sample, sample], rules)
    pages = group_by_template(sample, list(range(len(sample.docs))))[0][:_PAGES]
    answers = (site.gold["values"][Path(sample.docs[page].url).name] for page in pages)
    wanted = sorted(relations & knowledge.fields.keys() & {r for each in answers for r in each if each[r]})
    ranked = Ranker(knowledge).rank(sample, recurring(fields_of(sample, pages)), wanted, -math.inf)
    for relation, each in ranked.items():
        fields = []
        for field, _, features in each:
            found = {
                Path(sample.docs[page].url).name: {relation: [text for text, _ in field.found.get(page, ())]}
                for page in pages
            }
            f1 = f1_by_relation(site, found, [relation], transferred=True)[relation]
            firsts = [(page, own[0]) for page, own in field.found.items()][:3]
            instances = [instance_of(sample, page, span)._replace(text=text) for page, (text, span) in firsts]
            fields.append(RankedField(features, f1 * (name != "absent"), instances))
        known = [instance for field in knowledge.fields[relation] for _, instance in field.instances]
        yield Transfer(name, topic, site.name, known, fields)


def cross_validated(every: Sequence[Transfer], trees: int = 0) -> Callable[[Transfer], Scorer]:
    """For each transfer, a scorer that was fitted without its topic."""
    sizes = Counter((each.set, each.topic) for each in every)
    cases = [
        Case(
            each.topic,
            [(field.features, field.f1 >= _RIGHT) for field in each.fields if not _WRONG < field.f1 < _RIGHT],
            each.set != "absent",
            min(2, math.sqrt(_CASES / sizes[each.set, each.topic])),
        )
        for each in every
    ]
    directions = {name: 1 if weight > 0 else -1 for name, weight in SCORER.weights.items()}
    task = Task("triples.field", cases, directions, trees=trees, penalty=0.1)
    folds = {fold_of(each.topic) for each in every}
    scorers = {fold: fit(task, [case for case in cases if fold_of(case.site) != fold]) for fold in folds}
    return lambda each: scorers[fold_of(each.topic)]


def figures(every: Sequence[Transfer], scorer_for: Callable[[Transfer], Scorer], filled: int) -> str:
    """With the threshold at which so many absent relations are `filled`."""
    firsts = [
        (
            each,
            *max(
                ((scorer_for(each).log_odds(f.features), f.f1) for f in each.fields), default=(-math.inf, 0)
            ),
        )
        for each in every
    ]
    bar = sorted((odds for each, odds, _ in firsts if each.set == "absent"), reverse=True)[filled]
    by_topic = defaultdict(list)
    for each, odds, f1 in firsts:
        if each.set == "triples":
            by_topic[each.topic].append(f1 * (odds > bar))
    further = [(f1, odds > bar) for each, odds, f1 in firsts if each.set == "further"]
    return (
        f"F1 {mean(map(mean, by_topic.values())):.3f} on the triples corpus;"
        f" {mean(f1 * is_given for f1, is_given in further):.3f} on further sites,"
        f" where {sum(is_given and f1 <= _WRONG for f1, is_given in further)} of {len(further)} are wrong"
    )


def filled_by_hand(every: Sequence[Transfer]) -> int:
    absent = (each for each in every if each.set == "absent")
    return sum(any(SCORER.log_odds(field.features) > 0 for field in each.fields) for each in absent)


def report(every: Sequence[Transfer]) -> None:
    filled = filled_by_hand(every)
    print(f"Absent relations filled: {filled} of {sum(each.set == 'absent' for each in every)}")
    print("Set by hand:", figures(every, lambda _: SCORER, filled))
    for name, trees in (("Fitted, linear", 0), ("Fitted, with trees", 50)):
        print(f"{name}:", figures(every, cross_validated(every, trees), filled))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # All the sites stay parsed.
    report(list(transfers(Path(sys.argv[1]).resolve())))
