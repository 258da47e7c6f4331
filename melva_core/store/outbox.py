"""Writes load packages in order. While the database is in use or gone, they wait in a folder beside it."""

import json
import os
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from melva_core.errors import UsageError
from melva_core.store import schema
from melva_core.store.connection import writing
from melva_core.store.locking import Busy, StoreError
from melva_core.store.migration import upgrade_package
from melva_core.store.package import Counts, LoadPackage, RunStarted, event_from
from melva_core.store.vacuum import Vacuum
from melva_core.store.writer import write

# Long enough for a query or another run's transaction to end; short enough not to stall the workers.
_FIRST_WAIT_SECONDS = 2.0


class _OtherDatabase(StoreError):
    """The file at the database's path, if there is one, is not the one in which a run began."""

    def __init__(self, database: Path) -> None:
        super().__init__(f"{database}: it was moved or replaced during the run")


def outbox_of(database: Path) -> Path:
    return database.with_name(database.name + ".outbox")


def waiting_files(database: Path) -> list[Path]:
    return sorted(outbox_of(database).glob("*.zip"))


class Outbox:
    """`send` and `drain` return what only the database could count, for the packages of one run."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._file, self._vacuum = self._file_now(), Vacuum()
        self.obstacle: str | None = None  # What is in the way, while anything is.
        self.strays: set[Path] = set()  # Left by runs of another database, for which they are kept.

    def is_displaced(self) -> bool:
        """Whether the database's path has ceased to lead to the same file."""
        return self._file is not None and self._file != self._file_now()

    def send(self, packages: Sequence[LoadPackage]) -> Counts:
        """In one transaction. They are of one run and time, and each of another site."""
        wait = 0.0 if self.obstacle else _FIRST_WAIT_SECONDS
        written = self.drain(packages[0].run, wait)
        if self.obstacle is None:
            try:
                with writing(self._database, wait) as connection:
                    return written + self._write(connection, *packages)
            except (Busy, _OtherDatabase) as error:
                self.obstacle = str(error)
        for package in packages:
            self.save(package)
        return written

    def drain(self, run: str, wait: float) -> Counts:
        """Writes what waits, from any run of this database."""
        written = Counts()
        self.obstacle = str(_OtherDatabase(self._database)) if self.is_displaced() else None
        for path in waiting_files(self._database):
            if self.obstacle or path in self.strays:
                continue
            try:
                with writing(self._database, wait) as connection:
                    package = load(path)
                    counts = self._write(connection, package)
            except FileNotFoundError:
                pass  # Another run has just written it.
            except (Busy, _OtherDatabase) as error:
                if isinstance(error, Busy) or package.run == run or self.is_displaced():
                    self.obstacle = str(error)
                else:
                    self.strays.add(path)
            else:
                written += counts if package.run == run else Counts()
                path.unlink(missing_ok=True)
        return written

    def _write(self, connection: DuckDBPyConnection, *packages: LoadPackage) -> Counts:
        package = packages[0]
        known = connection.execute("FROM _melva.runs WHERE key = ?", [package.run]).fetchall()
        if self.is_displaced() or not (known or isinstance(package.event, RunStarted)):
            raise _OtherDatabase(self._database)
        self._file = self._file_now()
        self._vacuum.before_writing(connection, (each.tables for each in packages))
        return write(connection, *packages)

    def _file_now(self) -> tuple[int, int] | None:
        try:
            found = self._database.stat()
        except FileNotFoundError:
            return None
        return found.st_dev, found.st_ino

    def save(self, package: LoadPackage) -> None:
        """Leaves a zip file of JSON and Arrow, whole or not at all, under a name that sorts by time."""
        outbox_of(self._database).mkdir(exist_ok=True)
        path = outbox_of(self._database) / f"{package.at:%Y%m%dT%H%M%S%f}-{package.key}.zip"
        event = package.event and [type(package.event).__name__, asdict(package.event)]
        header = {"format": schema.VERSION, "run": package.run, "event": event, "at": package.at}
        header |= {"counts": asdict(package.counts), "key": package.key}
        options = pa.ipc.IpcWriteOptions(compression="zstd")
        with path.with_suffix(".part").open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr("header.json", json.dumps(header, default=datetime.isoformat))
                for name, table in package.tables.items():
                    with (
                        archive.open(f"{name}.arrow", "w", force_zip64=True) as entry,
                        pa.ipc.new_stream(entry, table.schema, options=options) as stream,
                    ):
                        stream.write_table(table)
            file.flush()
            os.fsync(file.fileno())
        path.with_suffix(".part").replace(path)


def load(path: Path) -> LoadPackage:
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read("header.json"))
            if header["format"] > schema.VERSION:
                raise UsageError(f"{path}: left by a newer Melva. Upgrade Melva to land it")
            names = [name for name in archive.namelist() if name.endswith(".arrow")]
            tables = {Path(name).stem: pa.ipc.open_stream(archive.read(name)).read_all() for name in names}
        if header["format"] < schema.VERSION:
            event, tables = upgrade_package(header, tables)
        else:
            event = event_from(header["event"])
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise UsageError(f"{path}: damaged ({error}). Delete it; its pages will be read again") from error
    counts, at = Counts(**header["counts"]), datetime.fromisoformat(header["at"])
    return LoadPackage(header["run"], event, tables, counts, at, header["key"])
