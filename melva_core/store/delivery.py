"""One transaction's worth of writing, in a form that can wait on disk: Arrow and JSON in a zip file."""

import json
import os
import zipfile
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self
from uuid import uuid4

import pyarrow as pa

from melva_core.errors import UsageError
from melva_core.store.counts import Counts

FORMAT = 1
Action = Literal["open", "sweep", "pages", "readings", "triples", "views", "close"]


def utc_now() -> datetime:
    """The time as the database keeps it."""
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True, slots=True)
class Delivery:
    run: str  # The run's key. Its id is given out by the database, which may be out of reach.
    action: Action
    tables: dict[str, pa.Table]
    details: dict[str, Any]
    counts: Counts
    at: datetime = field(default_factory=utc_now)
    key: str = field(default_factory=lambda: uuid4().hex)

    def save(self, folder: Path) -> None:
        """The file appears whole or not at all, under a name that sorts by time."""
        path = folder / f"{self.at:%Y%m%dT%H%M%S%f}-{self.key}.zip"
        header = {"format": FORMAT, "run": self.run, "action": self.action, "details": self.details}
        header |= {"counts": asdict(self.counts), "at": self.at.isoformat(), "key": self.key}
        with path.with_suffix(".part").open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                archive.writestr("header.json", json.dumps(header))
                for name, table in self.tables.items():
                    with archive.open(f"{name}.arrow", "w", force_zip64=True) as entry:
                        options = pa.ipc.IpcWriteOptions(compression="zstd")
                        with pa.ipc.new_stream(entry, table.schema, options=options) as stream:
                            stream.write_table(table)
            file.flush()
            os.fsync(file.fileno())
        path.with_suffix(".part").replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                header = json.loads(archive.read("header.json"))
                if header.pop("format") > FORMAT:
                    raise UsageError(f"{path}: left by a newer Melva. Upgrade Melva to land it")
                names = [name for name in archive.namelist() if name.endswith(".arrow")]
                tables = {
                    Path(name).stem: pa.ipc.open_stream(archive.read(name)).read_all() for name in names
                }
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise UsageError(f"{path}: damaged ({error}). Delete it; its pages will be read again") from error
        header |= {"counts": Counts(**header["counts"]), "at": datetime.fromisoformat(header["at"])}
        return cls(tables=tables, **header)
