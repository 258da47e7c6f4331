"""The tasks of `seed-expand` that learn. Surveys, embeddings and networks stay on the workers."""

from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from melva_core.document.page import Page
from melva_core.extract.triples import stages
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.site_sample import SiteSample
from melva_core.extract.triples.stages import State
from melva_core.settings import LearningSettings
from melva_core.store.patterns import Learnt
from melva_tasks.batch import Sealed

Surveys = list[Sealed[SiteSample]]
Trained = Sealed[Any]  # Embeddings or a network. Naming their types would load gensim and torch in the flow.


@task(name="instances", cache_policy=NO_CACHE, persist_result=False)
def sample_site(site: str, pages: Sealed[list[Page]]) -> Sealed[SiteSample]:
    return Sealed(stages.sample_site(site, pages.value))


@task(name="seeds", cache_policy=NO_CACHE, persist_result=False)
def sow(surveys: Surveys, seeds: Sealed[list[Seed]], settings: LearningSettings) -> Sealed[State]:
    return Sealed(stages.match_seeds(_opened(surveys), seeds.value, settings))


@task(name="embeddings", cache_policy=NO_CACHE, persist_result=False)
def embed(surveys: Surveys, state: Sealed[State], settings: LearningSettings) -> Trained:
    return Sealed(stages.embed(_opened(surveys), state.value, settings))


@task(name="training", cache_policy=NO_CACHE, persist_result=False)
def train(surveys: Surveys, state: Sealed[State], embeddings: Trained, settings: LearningSettings) -> Trained:
    return Sealed(stages.train(_opened(surveys), state.value, embeddings.value, settings))


@task(name="expansion", cache_policy=NO_CACHE, persist_result=False)
def expand(
    surveys: Surveys, state: Sealed[State], model: Trained, settings: LearningSettings
) -> Sealed[State]:
    return Sealed(stages.expand(_opened(surveys), state.value, model.value, settings))


@task(name="patterns", cache_policy=NO_CACHE, persist_result=False)
def finish(
    surveys: Surveys, state: Sealed[State], model: Trained, settings: LearningSettings
) -> Sealed[Learnt]:
    rules = stages.finish(_opened(surveys), state.value, model.value, settings)
    return Sealed(Learnt(rules, stages.model_bytes(model.value)))


def _opened(surveys: Surveys) -> list[SiteSample]:
    return [sealed.value for sealed in surveys]
