"""The rounds of learning, from seeds and sampled pages to each site's patterns."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from melva_core.document.page import Page
from melva_core.errors import MelvaError, problem_of
from melva_core.extract.triples import stages
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.patterns.site_sample import sample_site
from melva_core.extract.triples.sampling import sample_pages
from melva_core.pipeline.executor import Executor, StepFailed
from melva_core.settings import LearningSettings

_log = logging.getLogger(__name__)


def learn(
    executor: Executor, pages: Mapping[str, Iterable[Page]], seeds: Sequence[Seed], settings: LearningSettings
) -> stages.Learnt:
    """`pages` has all those of each site. Samples, embeddings and networks stay with the executor."""
    chosen = ((site, sample_pages(pages[site], seeds, settings)) for site in sorted(pages))
    samples = [executor.submit(sample_site, site, sample) for site, sample in chosen if sample]
    if not samples:
        return stages.Learnt({}, {}, None, ())
    state = executor.submit(stages.match_seeds, samples, tuple(seeds), settings)
    embeddings, model = executor.submit(stages.embed, samples, state, settings), None
    try:
        while not (now := state.result()).done:
            _log.info("round %d of the expansion", now.round + 1)
            model = executor.submit(stages.train, samples, state, embeddings, settings)
            state = executor.submit(stages.expand, samples, state, model, settings)
        return executor.submit(stages.finish, samples, state, model, settings).result()
    except StepFailed as failed:
        if isinstance(failed.cause, MelvaError):
            raise failed.cause from None
        cause = problem_of("", "", failed.step, failed.cause).message
        raise MelvaError(f"learning stopped at {failed.step}, and changed nothing: {cause}") from failed.cause
