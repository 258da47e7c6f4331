"""The steps from seeds to patterns. The flow runs each as a task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from melva_core.analysis.title import shared_titles
from melva_core.errors import Problem, UsageError
from melva_core.extract.records import RecordSet
from melva_core.extract.triples.discovery import discover
from melva_core.extract.triples.extraction import entity_of, page_values
from melva_core.extract.triples.induction.seed_rules import first_rules, place_seeds
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.patterns.site_sample import SiteSample
from melva_core.extract.triples.transfer.expansion import expand_site
from melva_core.extract.triples.transfer.knowledge import gather
from melva_core.extract.triples.transfer.offers import offers
from melva_core.extract.triples.transfer.ranking import Ranker
from melva_core.extract.triples.transfer.teaching import embeddings_of, network_of
from melva_core.settings import LearningSettings

if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.embeddings import Embeddings
    from melva_core.extract.triples.siamese.network import Network


@dataclass(frozen=True, slots=True)
class State:
    """Each site's patterns after a round."""

    rules: dict[str, SiteRules]
    round: int
    done: bool
    problems: tuple[Problem, ...]
    needs_network: bool = False  # The round had a question for it, and is to be run again with it.


@dataclass(frozen=True, slots=True)
class Learnt:
    rules: dict[str, SiteRules]  # By site.
    entities: dict[str, dict[str, tuple[RecordSet, ...]]]  # Of the sampled pages, by site and URL.
    weights: bytes | None  # Of the network, where one was trained.
    problems: tuple[Problem, ...]


def match_seeds(samples: Sequence[SiteSample], seeds: Sequence[Seed], settings: LearningSettings) -> State:
    """Round 0: finds the seeds on their pages, and induces the first patterns."""
    placed, problems = place_seeds(samples, seeds)
    rules = {}
    for each in samples:
        if each.site in placed:
            rules[each.site], disagreements = first_rules(each, placed[each.site])
            problems += disagreements
    if seeds and not any(site.rules for site in rules.values()):
        raise UsageError("\n".join(["no seed is usable", *(f"{p.url}: {p.message}" for p in problems[:20])]))
    return State(rules, 0, not rules or not settings.rounds, tuple(problems))


def embed(samples: Sequence[SiteSample], settings: LearningSettings) -> "Embeddings | None":
    """Trains word2vec on the tag sequences of the samples."""
    return embeddings_of(samples, settings)


def train(
    samples: Sequence[SiteSample], state: State, embeddings: "Embeddings | None", settings: LearningSettings
) -> "Network | None":
    """Trains the network on the accepted instances, with other texts of the same pages as impostors."""
    if embeddings is None:
        return None
    return network_of(gather(samples, state.rules), samples, embeddings, settings)


def expand(
    samples: Sequence[SiteSample], state: State, model: "Network | None", settings: LearningSettings
) -> State:
    """One round: adds patterns for the pages and sites that lack them. It may ask for a `model`."""
    by_network_alone = settings.method == "paper"
    ranker = Ranker(gather(samples, state.rules), model, by_network_alone)
    round_ = state.round + 1
    rules = {
        each.site: expand_site(each, state.rules.get(each.site, SiteRules()), ranker, round_)
        for each in samples
    }
    added = sum(len(site.rules) for site in rules.values()) - sum(
        len(site.rules) for site in state.rules.values()
    )
    needs_network = settings.network and model is None and (by_network_alone or ranker.has_question)
    return State(rules, round_, not added or round_ >= settings.rounds, state.problems, needs_network)


def finish(
    samples: Sequence[SiteSample], state: State, model: "Network | None", settings: LearningSettings
) -> Learnt:
    """Adds the discovered relations, and applies each site's patterns to its sample, already parsed."""
    rules = {each.site: state.rules.get(each.site, SiteRules()) for each in samples}
    relations = {rule.relation.casefold(): rule.relation for site in rules.values() for rule in site.rules}
    subject = settings.subject or relations.get("title") or relations.get("name")
    problems = list(state.problems)
    if state.round and settings.method != "paper" and len(samples) > 1:
        knowledge = gather(samples, rules)
        problems += (offer for each in samples for offer in offers(each, rules[each.site], knowledge))
    if settings.discover:
        rules = discover(samples, rules, state.round + 1)
    entities = {}
    for each in samples:
        own = rules[each.site] = replace(
            rules[each.site], boilerplate=shared_titles(each.docs), subject=subject
        )
        entities[each.site] = {doc.url: entity_of(doc, page_values(doc, own), own) for doc in each.docs}
    return Learnt(rules, entities, _weights(model), tuple(problems))


def _weights(model: "Network | None") -> bytes | None:
    if model is None:
        return None
    from melva_core.extract.triples.siamese.network import to_bytes

    return to_bytes(model)
