"""What a person can say about a site's views. It is stored, so that both flows obey it."""

from pydantic import Field, field_validator

from melva_core.datasets.names import identifier
from melva_core.datasets.types.model import TypeSettings


class ViewSettings(TypeSettings):
    views: dict[str, str] = Field(default_factory=dict)  # Each new name, by the name that Melva gave.

    @field_validator("views")
    @classmethod
    def _plain_and_distinct(cls, renames: dict[str, str]) -> dict[str, str]:
        olds: dict[str, str] = {}
        for old, new in renames.items():
            if new != (plain := identifier(new, "fleet")):
                raise ValueError(f"{new!r} cannot be a view's name: write it as {plain!r}")
            if olds.setdefault(new, old) != old:
                raise ValueError(f"{olds[new]!r} and {old!r} cannot both be called {new!r}")
        return renames
