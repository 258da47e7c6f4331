"""Starts whichever of the Prefect server and the Dask cluster was not given, side by side."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx

from melva_core import limits
from melva_core.errors import UsageError
from melva_flows.runtime import dask_cluster, prefect_server
from melva_flows.runtime.service import Service, started

_NO_TELEMETRY = {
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


@contextmanager
def runtime(scheduler: str | None = None, workers: int | None = None) -> Iterator[Runtime]:
    """Make this process ready to run flows. Enter it before importing Prefect, to keep telemetry off."""
    os.environ.update(_NO_TELEMETRY)
    with ExitStack() as stack:
        server = cluster = None
        if api_url := os.environ.get("PREFECT_API_URL"):
            _check_reachable(api_url)
        else:
            server, api_url = _start_server(stack)
        if scheduler is None:
            count = workers or min(_cores(), limits.MAX_DEFAULT_WORKERS)
            cluster = stack.enter_context(started(dask_cluster.__name__, count, os.environ | _ONE_THREAD))

        # These imports take seconds, which the services need too.
        from prefect.settings import PREFECT_API_URL, temporary_settings

        import melva_flows.site_refresh  # noqa: F401
        from melva_flows.runtime.remote import check_cluster

        if scheduler is not None:
            check_cluster(scheduler, api_url)
        if server:
            _await_server(server, api_url)
        if cluster:
            scheduler = _await_cluster(cluster)
        stack.callback(_flush_prefect)
        with temporary_settings({PREFECT_API_URL: api_url}):  # In case Prefect was imported earlier.
            yield Runtime(api_url, str(scheduler))


def _flush_prefect() -> None:
    """Prefect sends logs and events in the background. At exit it would wait long for a stopped server."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for sender in (APILogWorker, EventsWorker):
        sender.drain_all(timeout=limits.SERVICE_STOP_SECONDS)


def _cores() -> int:
    from dask.system import CPU_COUNT  # Knows the limits of a container.

    return int(CPU_COUNT)


def _start_server(stack: ExitStack) -> tuple[Service, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    # Opened here, so that the address is known at once and no other run can take the port.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, descriptor = listener.getsockname()[1], listener.fileno()
        server = stack.enter_context(
            started(prefect_server.__name__, descriptor, environment | _NO_TELEMETRY, [descriptor])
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
    """Prefect's own client would retry for a long while. Any answer will do: this one has no credentials."""
    try:
        httpx.get(f"{api_url.rstrip('/')}/health", timeout=limits.CONNECT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return  # It is there, and Prefect has its own settings for whom to trust.
        raise UsageError(
            f"no Prefect server answers at PREFECT_API_URL={api_url} ({error})."
            " Start it, or unset the variable and Melva starts its own"
        ) from error


def _await_server(server: Service, api_url: str) -> None:
    try:
        httpx.get(f"{api_url}/health", timeout=limits.SERVICE_START_SECONDS).raise_for_status()
    except httpx.HTTPError as error:
        raise server.failure("the Prefect server") from error


def _await_cluster(cluster: Service) -> str:
    address = cluster.folder / dask_cluster.ADDRESS_FILE
    deadline = time.monotonic() + limits.SERVICE_START_SECONDS
    while not address.exists():
        if cluster.process.poll() is not None or time.monotonic() > deadline:
            raise cluster.failure("the Dask cluster")
        time.sleep(0.05)
    return address.read_text()
