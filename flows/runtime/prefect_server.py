"""The process of a private Prefect server, on a socket that its parent has opened."""

import asyncio
import os
import shutil
import socket
import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from melva_core.errors import UsageError
from melva_flows.runtime.service import follow_parent

LASTING_HOME = "MELVA__PREFECT_HOME"  # Set for a server that schedules, has a UI, and keeps its state.
USUAL_PORT = 4200
# A server that ends with its command has no automations and no UI. It still records the runs of tasks.
_SHORT_LIVED = {
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",  # Or it commits each event on its own.
}


def listen(port: int | None) -> socket.socket:
    """On loopback. With no `port`, Prefect's usual one if it is free."""
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return listen(0)
        raise UsageError(f"cannot listen on port {port}: {error}. Choose another with --port") from error


def main() -> None:
    folder, descriptor = follow_parent()
    os.chdir(folder)  # Away from the user's prefect.toml and .env, which may name their own database.
    listener, lasting = socket.socket(fileno=descriptor), os.environ[LASTING_HOME]
    home, origin = Path(lasting or folder), f"http://127.0.0.1:{listener.getsockname()[1]}"
    os.environ.update(
        PREFECT_HOME=str(home),
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START=str(bool(lasting)),  # Prefect may have been upgraded.
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START=str(bool(lasting)),  # Automations notify through blocks.
        PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED="events,flow_runs",  # By default, runs are kept for ever.
        # By default, any page in a browser may call the API.
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS=f"{origin},{origin.replace('127.0.0.1', 'localhost')}",
        PREFECT_SERVER_UI_API_URL=f"{origin}/api",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(folder / "ui"),  # Or it writes into its own package.
        PREFECT_UI_URL=origin,
    )
    if not lasting:
        os.environ.update(_SHORT_LIVED)
    if not (home / "prefect.db").exists():
        _create_database(home / "prefect.db")

    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=not lasting, final=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=60)).run([listener])


def _create_database(database: Path) -> None:
    """Copy an empty database if one is cached: Prefect's migrations take seconds."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    template = cache / "melva" / f"prefect-{version('prefect')}.db"
    with suppress(OSError):
        Path(shutil.copyfile(template, database.with_suffix(".draft"))).replace(database)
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
