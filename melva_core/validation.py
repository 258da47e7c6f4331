"""Checking the settings that a user gave, with errors in the user's terms."""

from collections.abc import Mapping

from pydantic import ValidationError

from melva_core.errors import UsageError
from melva_core.settings import GeneticSettings, Settings

GENETIC_NAMES = tuple(field.alias or name for name, field in GeneticSettings.model_fields.items())


def parse_settings(values: Mapping[str, object]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] != "extra_forbidden":
            message = f"{name} cannot be {fault['input']!r}: {fault['msg'].removeprefix('Value error, ')}"
        else:
            known = GENETIC_NAMES if name.startswith("genetic.") else Settings.model_fields
            message = f"there is no setting {name}; choose from {', '.join(known)}"
        raise UsageError(message) from error
