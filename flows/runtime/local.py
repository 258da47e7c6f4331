"""Starts whichever of the Prefect server and the Dask cluster was not given, side by side."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from melva_core import limits
from melva_core.errors import UsageError
from melva_flows.runtime import dask_cluster, prefect_server
from melva_flows.runtime.service import Service, started
from melva_flows.runtime.watchdog import ServerLost, silence_of, watching

_SERVER, _CLUSTER = "the Prefect server", "the Dask cluster"
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
# Each worker has a core to itself. Torch follows OMP_NUM_THREADS.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True, slots=True)
class Runtime:
    api_url: str
    scheduler: str
    services: Mapping[str, Service]  # Those that were started here, by what to call them.

    @property
    def has_own_server(self) -> bool:
        return _SERVER in self.services

    def watched(self) -> AbstractContextManager[None]:
        """What the main thread does inside ends with `ServerLost` if the Prefect server is lost."""
        return watching(self.api_url, self.services.get(_SERVER))


@dataclass(frozen=True, slots=True)
class LastingServer:
    """A Prefect server with its UI and its scheduler, whose state outlives it."""

    home: Path
    port: int | None = None


@contextmanager
def runtime(
    scheduler: str | None = None, workers: int | None = None, lasting: LastingServer | None = None
) -> Iterator[Runtime]:
    """Make this process ready to run flows. Enter it before importing Prefect, to keep telemetry off."""
    os.environ.update(NO_TELEMETRY)
    with ExitStack() as stack:
        server = dask = None
        if api_url := os.environ.get("PREFECT_API_URL"):
            _check_reachable(api_url)
        else:
            server, api_url = _start_server(stack, lasting)
        if scheduler is None:
            dask = stack.enter_context(_started_cluster(workers))

        # These imports take seconds, which the services need too.
        from prefect.settings import PREFECT_API_URL, temporary_settings

        import melva_tasks.executor  # noqa: F401
        from melva_flows.runtime.remote import check_cluster

        if scheduler is not None:
            check_cluster(scheduler, api_url)
        if server:
            _await_server(server, api_url)
        if dask:
            scheduler = _await_cluster(dask)
        stack.push(_flush_prefect)
        own = {_SERVER: server, _CLUSTER: dask}
        with temporary_settings({PREFECT_API_URL: api_url}):  # In case Prefect was imported earlier.
            yield Runtime(api_url, str(scheduler), {name: one for name, one in own.items() if one})


@contextmanager
def cluster(scheduler: str | None, workers: int | None) -> Iterator[str]:
    """The address of the given cluster, or of a new one. For a flow that Prefect itself has started."""
    if scheduler is None:
        with _started_cluster(workers) as dask:
            yield _await_cluster(dask)
    else:
        from melva_flows.runtime.remote import check_cluster

        check_cluster(scheduler, os.environ.get("PREFECT_API_URL", ""))
        yield scheduler


def _started_cluster(workers: int | None) -> AbstractContextManager[Service]:
    count = workers or min(_cores(), limits.MAX_DEFAULT_WORKERS)
    return started(dask_cluster.__name__, count, os.environ | _ONE_THREAD | NO_TELEMETRY)


def _flush_prefect(_kind: object, error: BaseException | None, _traceback: object) -> None:
    """Prefect sends logs and events in the background. At exit it would wait long for a stopped server."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    if isinstance(error, ServerLost):
        return
    for sender in (APILogWorker, EventsWorker):
        sender.drain_all(timeout=limits.SERVICE_STOP_SECONDS)


def _cores() -> int:
    from dask.system import CPU_COUNT  # Knows the limits of a container.

    return int(CPU_COUNT)


def _start_server(stack: ExitStack, lasting: LastingServer | None) -> tuple[Service, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment[prefect_server.LASTING_HOME] = str(lasting.home.absolute()) if lasting else ""
    # Opened here, so that the address is known at once and no other run can take the port.
    with prefect_server.listen(lasting.port if lasting else 0) as listener:
        port, descriptor = listener.getsockname()[1], listener.fileno()
        server = stack.enter_context(
            started(prefect_server.__name__, descriptor, environment | NO_TELEMETRY, [descriptor])
        )
    api_url = f"http://127.0.0.1:{port}/api"
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    _set_environment(
        stack,
        PREFECT_API_URL=api_url,
        PREFECT_HOME=str(server.folder),
        no_proxy=f"{unproxied},127.0.0.1" if unproxied else "127.0.0.1",
    )
    return server, api_url


def _set_environment(stack: ExitStack, **values: str) -> None:
    for name, value in values.items():
        if name in os.environ:
            stack.callback(os.environ.__setitem__, name, os.environ[name])
        else:
            stack.callback(os.environ.pop, name, None)
        os.environ[name] = value


def _check_reachable(api_url: str) -> None:
    """Prefect's own client would retry for a long while."""
    if cause := silence_of(api_url):
        raise UsageError(
            f"no Prefect server answers at PREFECT_API_URL={api_url} ({cause})."
            " Start it, or unset the variable and Melva starts its own"
        )


def _await_server(server: Service, api_url: str) -> None:
    try:
        httpx.get(f"{api_url}/health", timeout=limits.SERVICE_START_SECONDS).raise_for_status()
    except httpx.HTTPError as error:
        raise server.failure(_SERVER) from error


def _await_cluster(dask: Service) -> str:
    return dask.await_file(dask_cluster.ADDRESS_FILE, _CLUSTER).read_text()
