"""What a person can say about a site's views. It is stored, so that both flows obey it."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator

from melva_core.datasets.names import identifier
from melva_core.datasets.types.model import Kind, TypeSettings
from melva_core.settings import Options
from melva_core.validation import listed


def _check_plain(names: Iterable[str], what: str) -> None:
    for name in names:
        if name != (plain := identifier(name, "fleet")):
            raise ValueError(f"{name!r} cannot be a {what}'s name: write it as {plain!r}")


Texts = Annotated[tuple[str, ...], BeforeValidator(listed)]


class ColumnContract(Options):
    labels: Texts = ()  # What the pages call it. With none, its name finds it.
    type: Kind | None = None
    required: bool = False
    single: bool | None = None  # False makes it a list.
    key: bool = False
    missing: Texts = ()


class Contract(Options):
    """What must hold for a view's new rows to be published."""

    columns: dict[str, ColumnContract] = Field(default_factory=dict)
    missing: Texts = ()
    ignore: Texts = ()  # The columns that are kept current, but in which a difference is no change.
    min_rows: int = Field(default=0, ge=0)
    max_removed: object = None  # A number of rows, or a share such as "20%".

    @field_validator("columns")
    @classmethod
    def _plain_names(cls, columns: dict[str, ColumnContract]) -> dict[str, ColumnContract]:
        _check_plain(columns, "column")
        return columns

    @field_validator("max_removed")
    @classmethod
    def _count_or_share(cls, most: object) -> object:
        is_count = type(most) is int and most >= 0
        if not (most is None or is_count or re.fullmatch(r"\d+(\.\d+)? ?%", str(most))):
            raise ValueError(f'give a number of rows, or a share such as "20%", not {most!r}')
        return most

    def most_removed(self, rows: int) -> float:
        """How many may go in one run, out of so many."""
        if isinstance(self.max_removed, str):
            return rows * float(self.max_removed.removesuffix("%")) / 100
        return self.max_removed if isinstance(self.max_removed, int) else rows


class ViewSettings(TypeSettings):
    views: dict[str, str] = Field(default_factory=dict)  # Each new name, by the name that Melva gave.
    contracts: dict[str, Contract] = Field(default_factory=dict)  # By the view's name.
    topic: str | None = Field(default=None, min_length=1)

    @field_validator("views")
    @classmethod
    def _plain_and_distinct(cls, renames: dict[str, str]) -> dict[str, str]:
        _check_plain(renames.values(), "view")
        olds: dict[str, str] = {}
        for old, new in renames.items():
            if olds.setdefault(new, old) != old:
                raise ValueError(f"{olds[new]!r} and {old!r} cannot both be called {new!r}")
        return renames

    def of_types(self) -> str:
        """Those that say how values are written, as JSON."""
        return self.model_dump_json(include=set(TypeSettings.model_fields))
