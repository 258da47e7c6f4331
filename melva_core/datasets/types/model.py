"""A column's type, and the settings and hints that decide it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import Field

from melva_core.settings import Options

Kind = Literal["text", "integer", "decimal", "percent", "money", "quantity", "date", "timestamp", "boolean"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]

# Stands for the text in SQL that is yet to be applied. No literal can hold it.
TEXT = "\0"


class TypeSettings(Options):
    """How a site writes numbers and dates, where its pages do not show it."""

    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None
    language: str | None = Field(default=None, pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$")


@dataclass(frozen=True)
class Hints:
    """The conventions that some columns prove by their own values."""

    decimal_marks: frozenset[str] = frozenset()
    date_orders: frozenset[str] = frozenset()

    def __or__(self, other: "Hints") -> "Hints":
        return Hints(self.decimal_marks | other.decimal_marks, self.date_orders | other.date_orders)


class Reading(NamedTuple):
    """How a column's texts must be read, because it is published so or a contract says so."""

    kind: Kind
    sql_type: str | None = None  # None leaves the number of decimals to the values.
    convention: str | None = None  # Its decimal mark or its order of dates, once a value has depended on it.


@dataclass(frozen=True)
class ColumnType:
    """A column's type, with the SQL that converts it. It holds only for the values it was decided on."""

    kind: Kind = "text"
    templates: tuple[tuple[str, str], ...] = (("", TEXT),)
    doubt: str | None = None  # Why it stays text, or has misfits, where a person would expect a type.
    proves: Hints = Hints()
    ambiguous: bool = False  # Neither the settings nor the values said how to read it.
    convention: str | None = None  # As in `Reading`.
    has_misfits: bool = False  # Some values give NULL, though they do not mark a missing one.

    @property
    def main(self) -> str:
        """The template of the values themselves, and not of their units or the like."""
        return self.templates[0][1]

    def columns(self, expression_sql: str) -> list[tuple[str, str]]:
        """Returns the suffix of each resulting column's name, and its SQL over a VARCHAR expression."""
        return [(suffix, sql.replace(TEXT, f"({expression_sql})")) for suffix, sql in self.templates]
