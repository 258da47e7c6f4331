"""The network's equal error rate on gold instances: `python -m benchmarks.triples.equal_error CORPUS`.

Each topic trains on every other page of its sites, and is measured on the rest. Genuine pairs are of one
relation on two sites; impostor pairs are of two relations of the topic. Figures are means over topics.
A gold value that is not found on its page has no instance, and is in no pair.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple, get_args

import numpy as np
import torch

from benchmarks.triples.sites import GoldSite, topics_of
from melva_core.analysis.spans import Span
from melva_core.extract.triples.induction.matching import Occurrence, occurrences
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.labels import label_of
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.siamese.embeddings import train_embeddings
from melva_core.extract.triples.siamese.instances import instance_of, sample_instances
from melva_core.extract.triples.siamese.network import Network, pair_energies
from melva_core.extract.triples.siamese.training import LabelledInstance, equal_error_rate, train_network
from melva_core.settings import LearningSettings, Method

_VALUES = 3  # Of one relation on one page, so that long lists do not make most of the pairs.
_SAMPLE, _BACKGROUND = 3000, 500  # For one topic.


class Rates(NamedTuple):
    seen: float  # Every relation and site was trained on.
    unseen_relation: float  # Pairs with a relation that was left out of training, as in the paper's table 5.
    unseen_site: float  # Pairs with a site that was left out.


@dataclass
class Topic:
    training: list[LabelledInstance] = field(default_factory=list)
    testing: list[LabelledInstance] = field(default_factory=list)
    # Of the training pages, without their gold values.
    sample: list[LabelledInstance] = field(default_factory=list)


def best_span(sample: SiteSample, page: int, value: str) -> Span | None:
    """The likeliest span of a value, judged on one page alone."""
    doc = sample.docs[page]

    def score(found: Occurrence) -> tuple[bool, ...]:
        label, tags = label_of(sample, doc, found.span), doc.tags(found.span.node)
        return (
            not found.part,
            found.span.is_text,
            "head" not in tags,
            "h1" in tags,
            bool(label and label.firm),
        )

    best = max(occurrences(doc, value), key=score, default=None)
    return best and best.span


def load_topic(sites: Sequence[GoldSite]) -> Topic:
    topic = Topic()
    for gold in sites:
        site, values, texts = gold.name, gold.gold["values"], set()
        site_sample = replace(gold.sample, docs=sorted(gold.sample.docs, key=lambda doc: doc.url))
        for number, doc in enumerate(site_sample.docs):
            for relation, answers in values[Path(doc.url).name].items():
                for answer in answers[:_VALUES]:
                    if (span := best_span(site_sample, number, answer)) is None:
                        continue
                    example = LabelledInstance(
                        instance_of(site_sample, number, span), relation, site, doc.url
                    )
                    (topic.testing if number % 2 else topic.training).append(example)
                if not number % 2:
                    texts.update(answers)
        sample = sample_instances(sample_site(site, gold.pages()[::2]), _SAMPLE // len(sites))
        topic.sample += [LabelledInstance(each, None, site, "") for each in sample if each.text not in texts]
    return topic


def error_rate(network: Network, examples: Sequence[LabelledInstance], focus: Sequence[bool]) -> float | None:
    """Over pairs with a side in `focus`. None where there is no genuine pair, or no impostor pair."""
    points = torch.from_numpy(network.embed([each.instance for each in examples]))
    energies = pair_energies(points, points).numpy()
    relations, sites = np.array([e.relation for e in examples]), np.array([e.site for e in examples])
    pairs = np.triu(np.logical_or.outer(focus, focus), 1)
    same = relations[:, None] == relations
    genuine, impostor = energies[pairs & same & (sites[:, None] != sites)], energies[pairs & ~same]
    return equal_error_rate(genuine, impostor) if len(genuine) and len(impostor) else None


def measure_topic(topic: Topic, settings: LearningSettings) -> Rates:
    corpus: list[Instance] = [each.instance for each in topic.sample + topic.training]
    embeddings = train_embeddings(corpus, settings)
    examples = topic.training + topic.sample[:: max(len(topic.sample) // _BACKGROUND, 1)]

    def rate(kept: list[LabelledInstance], focus: list[bool]) -> Iterator[float]:
        if (found := error_rate(train_network(kept, embeddings, settings), topic.testing, focus)) is not None:
            yield found

    def without_each(column: str) -> Iterator[float]:
        for name in sorted({getattr(each, column) for each in topic.testing}):
            kept = [each for each in examples if getattr(each, column) != name]
            yield from rate(kept, [getattr(each, column) == name for each in topic.testing])

    seen = mean(rate(examples, [True] * len(topic.testing)))
    return Rates(seen, mean(without_each("relation")), mean(without_each("site")))


def equal_error_rates(corpus: Path) -> dict[Method, dict[str, Rates]]:
    """For each method, the rates of each topic and, last, their "mean"."""
    topics = {name: load_topic(sites) for name, sites in topics_of(corpus).items()}
    figures = {}
    for method in get_args(Method):
        rates = {
            name: measure_topic(topic, LearningSettings(method=method)) for name, topic in topics.items()
        }
        figures[method] = rates | {"mean": Rates(*map(mean, zip(*rates.values(), strict=True)))}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints the equal error rates of the network.")
    parser.add_argument("corpus", type=Path)
    print(f"{'method':9}{'topic':11}" + "".join(f"{name.replace('_', ' '):>17}" for name in Rates._fields))
    for method, topics in equal_error_rates(parser.parse_args().corpus).items():
        for name, rates in topics.items():
            print(f"{method:9}{name:11}" + "".join(f"{rate:17.3f}" for rate in rates))


if __name__ == "__main__":
    main()
