"""Trains the embeddings and the network on what is known. Only a call loads gensim and torch."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from melva_core.analysis.text_keys import value_key
from melva_core.extract.triples.extraction import Values
from melva_core.extract.triples.model import Instance
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.siamese.instances import instance_of, sample_instances, sample_spans
from melva_core.extract.triples.transfer.knowledge import Knowledge
from melva_core.settings import LearningSettings

if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.embeddings import Embeddings
    from melva_core.extract.triples.siamese.network import Network

_EMBEDDED_INSTANCES = 4000
_BACKGROUND_INSTANCES = 400


def embeddings_of(samples: Sequence[SiteSample], settings: LearningSettings) -> "Embeddings | None":
    from melva_core.extract.triples.siamese.embeddings import train_embeddings

    instances = [i for each in samples for i in sample_instances(each, _EMBEDDED_INSTANCES // len(samples))]
    return train_embeddings(instances, settings) if instances else None


def network_of(
    knowledge: Knowledge, samples: Sequence[SiteSample], embeddings: "Embeddings", settings: LearningSettings
) -> "Network | None":
    """Trained on the trusted fields, with other texts of `samples` as impostors."""
    from melva_core.extract.triples.siamese.training import LabelledInstance, train_network

    examples = [
        LabelledInstance(instance, relation, known.site, str(page))
        for relation, fields in knowledge.fields.items()
        for known in fields
        for page, instance in known.instances
    ]
    if not examples:
        return None
    taught = [each for each in samples if any(example.site == each.site for example in examples)]
    for each in taught:
        impostors = _background(each, knowledge.values[each.site], _BACKGROUND_INSTANCES // len(taught))
        examples += [LabelledInstance(instance, None, each.site, str(page)) for page, instance in impostors]
    return train_network(examples, embeddings, settings)


def _background(sample: SiteSample, values: list[Values], count: int) -> Iterator[tuple[int, Instance]]:
    """Only of the pages that are read best: the others hold the very values that are sought."""
    known = {value_key(found.text) for page in values for each in page.values() for found, _ in each}
    most = max(map(len, values))
    read = {page for page, found in enumerate(values) if len(found) == most}
    for page, span in sample_spans(sample, count * len(values) // len(read)):
        if page in read and value_key((instance := instance_of(sample, page, span)).text) not in known:
            yield page, instance
