"""The rounds of learning, from seeds and sampled pages to each site's patterns."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from melva_core.document.page import Page
from melva_core.errors import MelvaError, Problem, problem_of
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.triples import stages
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.site_sample import SiteSample, sample_site
from melva_core.extract.triples.sampling import sample_pages
from melva_core.pipeline.executor import Executor, Future, StepFailed
from melva_core.pipeline.list_seeds import seed_lists
from melva_core.settings import LearningSettings

_log = logging.getLogger(__name__)


class Lessons(NamedTuple):
    patterns: stages.Learnt
    lists: dict[str, list[ListTemplate]]  # By site.
    seeds: list[Seed]  # Those that the patterns are from. The others stand on listings.
    notices: list[Problem]


def learn(
    executor: Executor,
    pages: Mapping[str, Iterable[Page]],
    seeds: Sequence[Seed],
    settings: LearningSettings,
    templates: Mapping[str, Sequence[ListTemplate]] | None = None,
    guard: Callable[[str], AbstractContextManager[object]] = nullcontext,
) -> Lessons:
    """`pages` has all those of each site, and `templates` what is known of its lists.

    A site's own steps run under its `guard`. If that swallows an error, the others learn without the site.
    """
    samples, lists, left = [], {}, list(seeds)
    notices: list[Problem] = []
    for site in sorted(pages):
        with guard(site):
            sample = sample_pages(pages[site], seeds, settings)
            lists[site], used, told = seed_lists(sample, left, (templates or {}).get(site, ()))
            left, notices = [seed for seed in left if seed not in used], notices + told
            if sample:
                samples.append(executor.submit(sample_site, site, sample))
    return Lessons(learn_patterns(executor, samples, left, settings), lists, left, notices)


def learn_patterns(
    executor: Executor, samples: list[Future[SiteSample]], seeds: Sequence[Seed], settings: LearningSettings
) -> stages.Learnt:
    """Samples, embeddings and networks stay with the executor. Only a round with a question trains one."""
    if not samples:
        return stages.Learnt({}, {}, None, ())
    state = executor.submit(stages.match_seeds, samples, tuple(seeds), settings)
    embeddings, model = None, None
    try:
        while not (now := state.result()).done:
            _log.info("round %d of the expansion", now.round + 1)
            after = executor.submit(stages.expand, samples, state, None, settings)
            if after.result().needs_network:
                embeddings = embeddings or executor.submit(stages.embed, samples, settings)
                model = executor.submit(stages.train, samples, state, embeddings, settings)
                after = executor.submit(stages.expand, samples, state, model, settings)
            state = after
        return executor.submit(stages.finish, samples, state, model, settings).result()
    except StepFailed as failed:
        if isinstance(failed.cause, MelvaError):
            raise failed.cause from None
        cause = problem_of("", "", failed.step, failed.cause).message
        raise MelvaError(f"learning stopped at {failed.step}, and changed nothing: {cause}") from failed.cause
