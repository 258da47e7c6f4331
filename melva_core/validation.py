"""Validates the settings that a user gave, with errors in the user's terms."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from melva_core.errors import UsageError
from melva_core.settings import GeneticSettings, Settings

M = TypeVar("M", bound=BaseModel)


def names_of(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in model.model_fields.items())


GENETIC_NAMES = names_of(GeneticSettings)
_EXPECTED = {"tuple_type": "a list", "dict_type": "a table", "model_type": "a table"}


def parse_settings(values: Mapping[str, object]) -> Settings:
    return validated(Settings, values)


def validated(model: type[M], values: Mapping[str, object], *, strict: bool = False) -> M:
    """Builds the model, or raises `UsageError`. `strict` is for typed values, which a command line lacks."""
    try:
        return model.model_validate(values, strict=strict)
    except ValidationError as error:
        # A misspelt name is also a missing one, and the misspelling is what to mend.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise UsageError(_in_words(model, fault)) from None  # The cause would print a misplaced secret.


def nearest(word: str, choices: Collection[str]) -> str | None:
    by_spelling = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_spelling, n=1)
    return by_spelling[close[0]] if close else None


def suggestion(word: str, choices: Collection[str]) -> str:
    """Returns the end of a message about a word that is none of the choices."""
    if close := nearest(word, choices):
        return f"did you mean {close}?"
    return f"choose from {', '.join(choices)}"


def _in_words(model: type[BaseModel], fault: Mapping[str, Any]) -> str:
    path, kind, given = fault["loc"], fault["type"], fault["input"]
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    if kind == "extra_forbidden":
        return f"there is no setting {name}; {suggestion(str(path[-1]), _names_beside(model, path))}"
    if kind == "missing":
        return f"{name} is missing"
    if kind == "value_error":  # Worded by our own checks, which know whether the value may be shown.
        return f"{name}: {fault['ctx']['error']}"
    if kind == "literal_error":
        choices = re.findall(r"'(.*?)'", fault["ctx"]["expected"])
        return f"{name} cannot be {given!r}; {suggestion(str(given), choices)}"
    if kind in _EXPECTED:
        return f"{name} must be {_EXPECTED[kind]}"
    return f"{name} cannot be {given!r}: {fault['msg']}"


def _names_beside(model: type[BaseModel], path: Sequence[str | int]) -> tuple[str, ...]:
    parts = iter(path[:-1])
    for part in parts:
        annotation = model.model_fields[str(part)].annotation
        members = get_args(annotation)
        if members and type(None) not in members:  # A list or table of models: the next part says which one.
            next(parts, None)
        model = next(t for t in members or [annotation] if isinstance(t, type) and issubclass(t, BaseModel))
    return names_of(model)


def listed(value: object) -> object:
    """Lets one text stand for a list of them."""
    return (value,) if isinstance(value, str) else value


def toml_string(text: str) -> str:
    """The text as `melva.toml` would have it."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
