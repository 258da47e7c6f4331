"""Reads `melva.toml`."""

import tomllib
from pathlib import Path

from melva_core.config.model import Config, Contents
from melva_core.errors import UsageError
from melva_core.validation import validated

DEFAULT_FILE = Path("melva.toml")


def load_config(file: Path) -> Config:
    """Returns the configuration, or raises `UsageError` with the file's name and what is wrong in it."""
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        contents = validated(Contents, {key: _frozen(value) for key, value in written.items()}, strict=True)
    except FileNotFoundError as error:
        raise UsageError(f"{file}: no such file. `melva init` writes one to start from") from error
    except OSError as error:
        raise UsageError(f"{file}: cannot be read: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file}: not valid TOML: {error}") from error
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None
    return Config.model_construct(file=file, **dict(contents))


def _frozen(value: object) -> object:
    """Turns lists into tuples, since strict validation takes no list for a tuple."""
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
