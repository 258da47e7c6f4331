"""Exports all typed views to a folder, a file for each."""

from pathlib import Path
from typing import NamedTuple

from melva_core.datasets.names import quoted
from melva_core.errors import MelvaError, UsageError
from melva_core.export.destination import whole_file
from melva_core.export.formats import FileFormat, write_result
from melva_core.store.query import querying


class Exported(NamedTuple):
    view: str
    rows: int
    stale: str | None  # Why it has its last good rows, if it does.


def export_views(database: Path, folder: Path, format: FileFormat) -> list[Exported]:
    """All are read on one connection, so no refresh comes between two of them."""
    if format == "nt":
        raise UsageError("N-Triples is for the view `triples`. Typed views go to parquet, csv or jsonl")
    exported = []
    with querying(database) as connection:
        views = connection.execute("SELECT view_name, stale FROM data_views ORDER BY view_name").fetchall()
        if not views:
            raise UsageError(f"{database} has no typed view. `melva status` tells why")
        _make(folder)
        for name, stale in views:
            with whole_file(folder / f"{name}.{format}", database) as file:
                rows = write_result(connection, f"FROM data.{quoted(name)}", format, file)
            exported.append(Exported(name, rows, stale))
    return exported


def _make(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file. Name a folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MelvaError(f"{folder}: cannot be written: {error.strerror or error}") from error
