"""What a person asks to have learnt, checked before any work is done."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.seeds_file import read_seeds
from melva_core.settings import LearningSettings
from melva_core.validation import suggestion, validated

_OWN_OPTIONS = ("method", "discover", "subject")
TUNING_NAMES = tuple(name for name in LearningSettings.model_fields if name not in _OWN_OPTIONS)


@dataclass(frozen=True, slots=True)
class LearningRequest:
    settings: LearningSettings
    seeds: tuple[Seed, ...] = ()
    notices: tuple[Problem, ...] = ()  # On the rows of the file that were left out.

    @property
    def has_aim(self) -> bool:
        """Whether it asks for any relation."""
        return bool(self.seeds) or self.settings.discover


def make_request(
    seeds: str | os.PathLike[str] | None, tuning: Mapping[str, object], **options: object
) -> LearningRequest:
    """Reads and checks a request. `options` are the settings with a flag of their own; None if not given."""
    return read_request([] if seeds is None else [seeds], learning_settings(tuning, **options))


def learning_settings(tuning: Mapping[str, object], **options: object) -> LearningSettings:
    if unknown := [name for name in tuning if name not in TUNING_NAMES]:
        raise UsageError(f"there is no learning setting {unknown[0]}; {suggestion(unknown[0], TUNING_NAMES)}")
    given = {name: value for name, value in options.items() if value is not None}
    return validated(LearningSettings, {**tuning, **given})


def read_request(files: Sequence[str | os.PathLike[str]], settings: LearningSettings) -> LearningRequest:
    notices: list[Problem] = []
    seeds = tuple(seed for file in files for seed in read_seeds(file, notices.append))
    if seeds:
        check_subject(seeds, settings)
    return LearningRequest(settings, seeds, tuple(notices))


def check_subject(seeds: Sequence[Seed], settings: LearningSettings) -> None:
    relations = dict.fromkeys(seed.relation for seed in seeds)
    if settings.subject is not None and settings.subject not in relations and not settings.discover:
        raise UsageError(f"the subject {settings.subject!r} is not a seeded relation: {', '.join(relations)}")
