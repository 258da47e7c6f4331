"""The log of runs, and what each one did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from melva_core.errors import MelvaError
from melva_core.store.connection import StoreError, writing


@dataclass(frozen=True, slots=True)
class Counts:
    """What a batch, or a whole run, has read."""

    pages: int = 0
    changed_pages: int = 0  # New, or with other rows than before.
    tables: int = 0
    records: int = 0
    failures: int = 0
    notices: int = 0
    triples: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


def utc_now() -> datetime:
    """The time as the database keeps it."""
    return datetime.now(UTC).replace(tzinfo=None)


@contextmanager
def logged_run(database: Path, flow: str, flow_run_id: str | None, sites: Sequence[str]) -> Iterator[int]:
    """Give a new run's id, and note how the run ends."""
    with writing(database) as connection:
        [(run_id,)] = connection.execute(
            """INSERT INTO _melva.runs
               SELECT coalesce(max(run_id), 0) + 1, ?, ?, ?, 'running', ?, NULL, 0, 0, 0, 0, 0, 0, 0
               FROM _melva.runs RETURNING run_id""",
            [flow, flow_run_id, list(sites), utc_now()],
        ).fetchall()
    try:
        yield run_id
    except StoreError:
        raise  # The note could not be written either.
    except BaseException as error:
        with suppress(StoreError):  # It must not hide what stopped the run.
            _finish(database, run_id, "failed" if isinstance(error, MelvaError) else "interrupted")
        raise
    _finish(database, run_id, "done")


def add_counts(connection: DuckDBPyConnection, run_id: int, counts: Counts) -> None:
    sums = ", ".join(f"{name} = {name} + {count:d}" for name, count in asdict(counts).items())
    connection.execute(f"UPDATE _melva.runs SET {sums} WHERE run_id = {run_id:d}")


def _finish(database: Path, run_id: int, status: str) -> None:
    with writing(database) as connection:
        connection.execute(
            "UPDATE _melva.runs SET status = ?, finished_at = ? WHERE run_id = ?", [status, utc_now(), run_id]
        )
        _drop_unused_blobs(connection)


def _drop_unused_blobs(connection: DuckDBPyConnection) -> None:
    """Otherwise a page that shows the time of day would be kept once for every run."""
    connection.execute(
        """DELETE FROM _melva.blobs WHERE hash NOT IN (
               SELECT body_hash FROM _melva.pages
               UNION SELECT snapshot_hash FROM _melva.pages WHERE snapshot_hash IS NOT NULL
               UNION SELECT sheet.hash FROM (SELECT unnest(stylesheets) AS sheet FROM _melva.pages))"""
    )
