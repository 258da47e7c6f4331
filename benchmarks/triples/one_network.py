"""`python -m benchmarks.triples.one_network CORPUS`: what a network that is trained on all sites would add.

It learns whether two places hold the same field. Its distance is then one more feature, for naming the
columns of cards and for transfer. Each site's distances are by a network that has not seen the site.
"""

import gc
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import torch

from benchmarks.choices.fitting import Task, fit
from benchmarks.choices.folds import FOLDS, fold_of, site_of
from benchmarks.choices.tasks.columns import agreement, tasks_of
from benchmarks.corpus import pages_of
from benchmarks.lists.corpus import load
from benchmarks.lists.invented import invented_examples
from benchmarks.lists.labelled_fields import LabelledList, labelled_lists
from benchmarks.triples import fitted
from benchmarks.triples.equal_error import best_span, error_rate, load_topic
from benchmarks.triples.sites import topics_of
from melva_core.extract.lists.columns.features import FieldFeatures
from melva_core.extract.lists.columns.fields import CardField
from melva_core.extract.lists.columns.roles import FITTED
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.site_sample import sample_site
from melva_core.extract.triples.siamese.embeddings import train_embeddings
from melva_core.extract.triples.siamese.instances import instance_of, sample_instances
from melva_core.extract.triples.siamese.network import Network, energy_to_nearest
from melva_core.extract.triples.siamese.training import LabelledInstance, train_network
from melva_core.extract.triples.transfer.weights import SCORER
from melva_core.scoring.scorer import Features
from melva_core.settings import LearningSettings
from melva_core.values.words import words

_EFFORT = 100
_VALUES = 2  # Of each column.
_BACKGROUND = 3  # Other texts of each page.
_LEAST_SITES = 3  # With fewer, a field's name would only name those sites.


def of_column(field: CardField) -> list[Instance]:
    steps = field.slot.steps
    path = tuple(step.tag.partition(":")[0] for step in reversed(steps))
    names = words(" ".join(name for step in steps[:3] for name in step.names))
    return [Instance((), field.slot.label, path, piece.text, names) for piece in field.pieces[:_VALUES]]


def examples_of(corpus: Path, lists: Sequence[LabelledList]) -> Iterator[LabelledInstance]:
    for example, fields, _, answers, _ in lists:
        names = sorted({name for record in answers.values() for name in record})
        for field in fields:
            name = next((name for name in names if agreement(name, field, answers) > 0.5), None)
            yield from (LabelledInstance(each, name, example.site, example.name) for each in of_column(field))
    for gold, page in (each for name in ("open", "subjects") for each in pages_of(corpus, name)):
        if "item" in gold:
            site, sample = site_of(page.url), sample_site(page.site, [page])
            for name, answer in gold["item"].items():
                value = answer[0] if answer and isinstance(answer, list) else answer
                if value and (span := best_span(sample, 0, value)):
                    yield LabelledInstance(instance_of(sample, 0, span), name, site, page.url)
            others = sample_instances(sample, _BACKGROUND)
            yield from (LabelledInstance(each, None, site, page.url) for each in others)
    for topic in map(load_topic, topics_of(corpus).values()):
        own = (*topic.training, *topic.testing, *topic.sample[::10])
        yield from (each._replace(site=_site(each.site)) for each in own)


def _site(name: str) -> str:
    return site_of(name.partition("/")[2])


def networks_of(examples: Sequence[LabelledInstance]) -> list[Network]:
    """For each fold, one that has not seen its sites."""
    sites = Counter(relation for relation, _ in {(each.relation, each.site) for each in examples})
    examples = [each for each in examples if sites[each.relation] >= _LEAST_SITES]
    networks, rates, settings, start = [], [], LearningSettings(), time.process_time()
    for fold in range(FOLDS):
        seen = [each for each in examples if fold_of(each.site) != fold]
        embeddings = train_embeddings([each.instance for each in seen], settings, _EFFORT)
        networks.append(train_network(seen, embeddings, settings, _EFFORT))
        unseen = [each for each in examples if fold_of(each.site) == fold and each.relation]
        rates.append(error_rate(networks[-1], unseen, [True] * len(unseen)))
    print(
        f"{len(examples):,} places of {len({each.site for each in examples}):,} sites;"
        f" {(time.process_time() - start) / FOLDS:.0f} s for each network;"
        f" equal error rate {mean(rates):.3f} on unseen sites"
    )
    return networks


def report_columns(lists: Sequence[LabelledList], networks: Sequence[Network]) -> None:
    nearness: dict[CardField, Features] = {}
    for fold, network in enumerate(networks):
        fields = [field for each in lists if fold_of(each.example.site) == fold for field in each.fields]
        instances = [(of_column(field) * _VALUES)[:_VALUES] for field in fields]
        energies = network.energies([each for own in instances for each in own])
        for field, row in zip(fields, energies.reshape(len(fields), _VALUES, -1).mean(axis=1), strict=True):
            # Named so, it is hidden wherever the task hides the names of classes.
            nearness[field] = {f"near_by_network_{n}": 1 - row[network.relations.index(n)] for n in FITTED}

    class WithNetwork(FieldFeatures):
        def of(self, field: CardField) -> Features:
            return {**super().of(field), **nearness[field]}

    scores = {
        task.name: (_f1(task), _f1(richer))
        for task, richer in zip(tasks_of(lists), tasks_of(lists, WithNetwork), strict=True)
    }
    for name, (without, with_it) in (
        scores | {"mean": map(mean, zip(*scores.values(), strict=True))}
    ).items():
        print(f"{name:20} F1 {without:.3f} without the distance, {with_it:.3f} with it")


def _f1(task: Task) -> float:
    scorers = [fit(task, [c for c in task.cases if fold_of(c.site) != fold]) for fold in range(FOLDS)]
    cases = [case for case in task.cases if case.is_scored]
    choices = (scorers[fold_of(c.site)].choose((right, each) for each, right in c.candidates) for c in cases)
    given = [each.candidate for each in choices if each]
    return 2 * sum(given) / (len(given) + sum(case.has_answer for case in cases))


def report_transfer(every: Sequence[fitted.Transfer], networks: Sequence[Network]) -> None:
    """The distance is fitted beside all the features, and beside their sum by the hand-set weights."""
    richer = [_with_distance(each, networks[fold_of(_site(each.site))]) for each in every]
    filled = fitted.filled_by_hand(every)
    for name, own in (("without the distance", every), ("with it", richer)):
        summed = [each._replace(fields=list(map(_summed, each.fields))) for each in own]
        for weights, cases in (("Fitted", own), ("Hand-set", summed)):
            print(f"{weights} weights {name}:", fitted.figures(cases, fitted.cross_validated(cases), filled))


def _with_distance(transfer: fitted.Transfer, network: Network) -> fitted.Transfer:
    known, fields = torch.from_numpy(network.embed(transfer.known)), []
    for field in transfer.fields:
        energy = energy_to_nearest(torch.from_numpy(network.embed(field.instances)), known).mean()
        fields.append(field._replace(features={**field.features, "distance": float(energy)}))
    return transfer._replace(fields=fields)


def _summed(field: fitted.RankedField) -> fitted.RankedField:
    features = {"sum": SCORER.log_odds(field.features) / 5, "distance": field.features.get("distance", 0.0)}
    return field._replace(features=features)


def main(corpus: Path) -> None:
    gc.set_threshold(50_000)  # All the sites stay parsed.
    lists = list(labelled_lists(load(corpus, listings_only=True)))
    networks = networks_of(list(examples_of(corpus, lists)))
    report_columns([*lists, *labelled_lists(invented_examples())], networks)
    report_transfer(list(fitted.transfers(corpus)), networks)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
