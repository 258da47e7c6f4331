"""What a batch, or a whole run, has done."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    pages: int = 0  # Extracted or unchanged.
    changed_pages: int = 0  # New, or with other rows than before.
    tables: int = 0
    records: int = 0
    failures: int = 0
    notices: int = 0
    triples: int = 0
    fetched: int = 0  # Downloaded, which a 304 is not.
    unchanged_pages: int = 0
    extracted: int = 0
    retired_pages: int = 0
    changes: int = 0
    waiting: int = 0  # Batches left on disk, because the database was in use.

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))
