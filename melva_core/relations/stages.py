"""The stages from seeds to rules. The flow runs each as a task; `learn` chains them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from melva_core.errors import Problem, UsageError
from melva_core.relations.discovery import discover
from melva_core.relations.expansion import expand_site
from melva_core.relations.instances import instance_of, sample_instances, sample_spots
from melva_core.relations.judging import Judge
from melva_core.relations.knowledge import gather
from melva_core.relations.model import Seed
from melva_core.relations.picking import pick_pages as pick_pages
from melva_core.relations.rules import SiteRules
from melva_core.relations.sowing import first_rules, place_seeds
from melva_core.relations.subject import shared_headings
from melva_core.relations.survey import Survey
from melva_core.relations.survey import survey as survey
from melva_core.relations.wording import value_key
from melva_core.settings import LearningSettings

if TYPE_CHECKING:
    from melva_core.relations.similarity.embeddings import Embeddings
    from melva_core.relations.similarity.network import Network

_EMBEDDED_INSTANCES = 4000
_BACKGROUND_INSTANCES = 400
_EXAMPLE_PAGES = 12  # Of each accepted field, and as many values of each page.


@dataclass(frozen=True, slots=True)
class State:
    rules: dict[str, SiteRules]
    round: int
    done: bool
    problems: tuple[Problem, ...]


def sow(surveys: Sequence[Survey], seeds: Sequence[Seed], settings: LearningSettings) -> State:
    placed, problems = place_seeds(surveys, seeds)
    rules = {}
    for each in surveys:
        if each.site in placed:
            rules[each.site], disagreements = first_rules(each, placed[each.site])
            problems += disagreements
    if seeds and not any(site.rules for site in rules.values()):
        raise UsageError("\n".join(["no seed is usable", *(f"{p.url}: {p.message}" for p in problems[:20])]))
    return State(rules, 0, not rules or not settings.rounds, tuple(problems))


def embed(surveys: Sequence[Survey], state: State, settings: LearningSettings) -> "Embeddings | None":
    if not settings.network or state.done:
        return None
    from melva_core.relations.similarity.embeddings import train_embeddings

    instances = [i for each in surveys for i in sample_instances(each, _EMBEDDED_INSTANCES // len(surveys))]
    return train_embeddings(instances, settings) if instances else None


def train(
    surveys: Sequence[Survey], state: State, embeddings: "Embeddings | None", settings: LearningSettings
) -> "Network | None":
    """On the accepted instances, with other texts of the same pages as impostors."""
    if embeddings is None:
        return None
    from melva_core.relations.similarity.training import Example, train_network

    knowledge = gather(surveys, state.rules)
    examples = [
        Example(instance_of(each, page, found.spot)._replace(text=found.text), relation, each.site, str(page))
        for relation, fields in knowledge.trusted.items()
        for each, field in fields
        for page, values in list(field.found.items())[:_EXAMPLE_PAGES]
        for found in values[:4]
    ]
    if not examples:
        return None
    taught = [each for each in surveys if any(example.site == each.site for example in examples)]
    for each in taught:
        known = {
            value_key(f.text) for page in knowledge.values[each.site] for v in page.values() for f, _ in v
        }
        for page, spot in sample_spots(each, _BACKGROUND_INSTANCES // len(taught)):
            if value_key((instance := instance_of(each, page, spot)).text) not in known:
                examples.append(Example(instance, None, each.site, str(page)))
    return train_network(examples, embeddings, settings)


def expand(
    surveys: Sequence[Survey], state: State, model: "Network | None", settings: LearningSettings
) -> State:
    judge = Judge(gather(surveys, state.rules), model, by_network_alone=settings.method == "paper")
    round_ = state.round + 1
    rules = {
        each.site: expand_site(each, state.rules.get(each.site, SiteRules()), judge, round_)
        for each in surveys
    }
    added = sum(len(site.rules) for site in rules.values()) - sum(
        len(site.rules) for site in state.rules.values()
    )
    return State(rules, round_, not added or round_ >= settings.rounds, state.problems)


def finish(
    surveys: Sequence[Survey], state: State, model: "Network | None", settings: LearningSettings
) -> dict[str, SiteRules]:
    rules = {each.site: state.rules.get(each.site, SiteRules()) for each in surveys}
    relations = {rule.relation.casefold(): rule.relation for site in rules.values() for rule in site.rules}
    subject = settings.subject or relations.get("title") or relations.get("name")
    if settings.discover:
        rules = discover(surveys, rules, model, state.round + 1)
    return {
        each.site: replace(rules[each.site], boilerplate=shared_headings(each), subject=subject)
        for each in surveys
    }


def model_bytes(model: "Network | None") -> bytes | None:
    if model is None:
        return None
    from melva_core.relations.similarity.storage import to_bytes

    return to_bytes(model)


def learn(
    surveys: Sequence[Survey], seeds: Sequence[Seed], settings: LearningSettings
) -> tuple[dict[str, SiteRules], State]:
    state = sow(surveys, seeds, settings)
    embeddings, model = embed(surveys, state, settings), None
    while not state.done:
        model = train(surveys, state, embeddings, settings)
        state = expand(surveys, state, model, settings)
    return finish(surveys, state, model, settings), state
