"""The stages from seeds to rules. The flow text_nodes each as a task; `learn` chains them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.discovery import discover
from melva_core.extract.triples.induction.seed_rules import first_rules, place_seeds
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.sampling import sample_pages as sample_pages
from melva_core.extract.triples.siamese.instances import instance_of, sample_instances, sample_spans
from melva_core.extract.triples.site_sample import SiteSample
from melva_core.extract.triples.site_sample import sample_site as sample_site
from melva_core.extract.triples.subject import shared_headings
from melva_core.extract.triples.text_keys import value_key
from melva_core.extract.triples.transfer.expansion import expand_site
from melva_core.extract.triples.transfer.knowledge import gather
from melva_core.extract.triples.transfer.scorer import Scorer
from melva_core.settings import LearningSettings

if TYPE_CHECKING:
    from melva_core.extract.triples.siamese.embeddings import Embeddings
    from melva_core.extract.triples.siamese.network import Network

_EMBEDDED_INSTANCES = 4000
_BACKGROUND_INSTANCES = 400
_EXAMPLE_PAGES = 12  # Of each accepted field, and as many values of each page.


@dataclass(frozen=True, slots=True)
class State:
    rules: dict[str, SiteRules]
    round: int
    done: bool
    problems: tuple[Problem, ...]


def match_seeds(samples: Sequence[SiteSample], seeds: Sequence[Seed], settings: LearningSettings) -> State:
    placed, problems = place_seeds(samples, seeds)
    rules = {}
    for each in samples:
        if each.site in placed:
            rules[each.site], disagreements = first_rules(each, placed[each.site])
            problems += disagreements
    if seeds and not any(site.rules for site in rules.values()):
        raise UsageError("\n".join(["no seed is usable", *(f"{p.url}: {p.message}" for p in problems[:20])]))
    return State(rules, 0, not rules or not settings.rounds, tuple(problems))


def embed(samples: Sequence[SiteSample], state: State, settings: LearningSettings) -> "Embeddings | None":
    if not settings.network or state.done:
        return None
    from melva_core.extract.triples.siamese.embeddings import train_embeddings

    instances = [i for each in samples for i in sample_instances(each, _EMBEDDED_INSTANCES // len(samples))]
    return train_embeddings(instances, settings) if instances else None


def train(
    samples: Sequence[SiteSample], state: State, embeddings: "Embeddings | None", settings: LearningSettings
) -> "Network | None":
    """On the accepted instances, with other texts of the same pages as impostors."""
    if embeddings is None:
        return None
    from melva_core.extract.triples.siamese.training import Example, train_network

    knowledge = gather(samples, state.rules)
    examples = [
        Example(instance_of(each, page, found.span)._replace(text=found.text), relation, each.site, str(page))
        for relation, fields in knowledge.trusted.items()
        for each, field in fields
        for page, values in list(field.found.items())[:_EXAMPLE_PAGES]
        for found in values[:4]
    ]
    if not examples:
        return None
    taught = [each for each in samples if any(example.site == each.site for example in examples)]
    for each in taught:
        known = {
            value_key(f.text) for page in knowledge.values[each.site] for v in page.values() for f, _ in v
        }
        for page, span in sample_spans(each, _BACKGROUND_INSTANCES // len(taught)):
            if value_key((instance := instance_of(each, page, span)).text) not in known:
                examples.append(Example(instance, None, each.site, str(page)))
    return train_network(examples, embeddings, settings)


def expand(
    samples: Sequence[SiteSample], state: State, model: "Network | None", settings: LearningSettings
) -> State:
    scorer = Scorer(gather(samples, state.rules), model, by_network_alone=settings.method == "paper")
    round_ = state.round + 1
    rules = {
        each.site: expand_site(each, state.rules.get(each.site, SiteRules()), scorer, round_)
        for each in samples
    }
    added = sum(len(site.rules) for site in rules.values()) - sum(
        len(site.rules) for site in state.rules.values()
    )
    return State(rules, round_, not added or round_ >= settings.rounds, state.problems)


def finish(
    samples: Sequence[SiteSample], state: State, model: "Network | None", settings: LearningSettings
) -> dict[str, SiteRules]:
    rules = {each.site: state.rules.get(each.site, SiteRules()) for each in samples}
    relations = {rule.relation.casefold(): rule.relation for site in rules.values() for rule in site.rules}
    subject = settings.subject or relations.get("title") or relations.get("name")
    if settings.discover:
        rules = discover(samples, rules, model, state.round + 1)
    return {
        each.site: replace(rules[each.site], boilerplate=shared_headings(each), subject=subject)
        for each in samples
    }


def model_bytes(model: "Network | None") -> bytes | None:
    if model is None:
        return None
    from melva_core.extract.triples.siamese.storage import to_bytes

    return to_bytes(model)


def learn(
    samples: Sequence[SiteSample], seeds: Sequence[Seed], settings: LearningSettings
) -> tuple[dict[str, SiteRules], State]:
    state = match_seeds(samples, seeds, settings)
    embeddings, model = embed(samples, state, settings), None
    while not state.done:
        model = train(samples, state, embeddings, settings)
        state = expand(samples, state, model, settings)
    return finish(samples, state, model, settings), state
