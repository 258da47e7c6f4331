"""The process of a private Prefect server, on a socket that its parent has opened."""

import asyncio
import os
import shutil
import socket
import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from melva_flows.runtime.service import follow_parent


def main() -> None:
    home, descriptor = follow_parent()
    os.chdir(home)  # Away from the user's prefect.toml and .env, which may name their own database.
    os.environ.update(
        PREFECT_HOME=str(home),
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
    )
    _create_database(home / "prefect.db")

    import uvicorn
    from prefect.server.api.server import create_app

    config = uvicorn.Config(
        create_app(ephemeral=True, final=True), log_level="warning", timeout_keep_alive=60
    )
    uvicorn.Server(config).run([socket.socket(fileno=descriptor)])


def _create_database(database: Path) -> None:
    """Copy an empty database if one is cached: Prefect's migrations take seconds."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    template = cache / "melva" / f"prefect-{version('prefect')}.db"
    with suppress(OSError):
        shutil.copyfile(template, database)
        return

    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())
    with suppress(OSError, sqlite3.Error):  # Without a cache, the next start is only slower.
        template.parent.mkdir(parents=True, exist_ok=True)
        draft = template.with_suffix(f".{os.getpid()}")
        with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        draft.replace(template)


if __name__ == "__main__":
    main()
