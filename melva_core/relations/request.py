"""What a person asks to have learnt, checked before any work is done."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from melva_core.errors import Problem, UsageError
from melva_core.relations.model import Seed
from melva_core.relations.seeds_file import read_seeds
from melva_core.settings import LearningSettings

_OWN_OPTIONS = ("method", "discover", "subject")
TUNING_NAMES = tuple(name for name in LearningSettings.model_fields if name not in _OWN_OPTIONS)


@dataclass(frozen=True, slots=True)
class Request:
    settings: LearningSettings
    seeds: tuple[Seed, ...] = ()
    notices: tuple[Problem, ...] = ()  # On the rows of the file that were left out.


def make_request(
    seeds: str | os.PathLike[str] | None, tuning: Mapping[str, object], **options: object
) -> Request:
    """`options` are the settings with an option of their own, or None where one was not given."""
    if unknown := [name for name in tuning if name not in TUNING_NAMES]:
        raise UsageError(f"there is no learning setting {unknown[0]}; choose from {', '.join(TUNING_NAMES)}")
    given = {name: value for name, value in options.items() if value is not None}
    try:
        settings = LearningSettings.model_validate({**tuning, **given})
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(f"{fault['loc'][0]} cannot be {fault['input']!r}: {fault['msg']}") from error
    if seeds is None:
        return Request(settings)
    notices: list[Problem] = []
    found = read_seeds(seeds, notices.append)
    check_subject(found, settings)
    return Request(settings, tuple(found), tuple(notices))


def check_subject(seeds: Sequence[Seed], settings: LearningSettings) -> None:
    relations = dict.fromkeys(seed.relation for seed in seeds)
    if settings.subject is not None and settings.subject not in relations and not settings.discover:
        raise UsageError(f"the subject {settings.subject!r} is not a seeded relation: {', '.join(relations)}")
