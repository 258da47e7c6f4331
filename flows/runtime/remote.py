"""Checks of a cluster that someone else started, so that a run fails at once instead of hanging."""

from distributed import Client

from melva_core import limits
from melva_core.errors import UsageError


def check_cluster(scheduler: str, api_url: str) -> None:
    """Raise UsageError unless the cluster answers, has Melva throughout, and can reach Prefect."""

    # Nested, so that it travels by value and runs in a process that lacks Melva.
    def obstacle(url: str, seconds: float) -> str | None:
        import importlib.util
        import socket
        import urllib.parse

        if importlib.util.find_spec("melva_tasks") is None:
            return "does not have Melva installed"
        server = urllib.parse.urlsplit(url)
        if server.hostname not in ("127.0.0.1", "localhost", "::1"):
            return None
        try:
            socket.create_connection((server.hostname, server.port or 80), seconds).close()
        except OSError:
            return f"cannot reach Prefect at {url}. Set PREFECT_API_URL to a server that it can reach"
        return None

    try:
        client = Client(scheduler, timeout=limits.CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        # The scheduler unpickles tasks, and keeps the rate limits.
        if found := client.run_on_scheduler(obstacle, "", 0):  # type: ignore[no-untyped-call]
            raise UsageError(f"the Dask scheduler at {scheduler} {found}")
        demand = client.submit(int, pure=False)  # An adaptive cluster starts a worker only for a task.
        try:
            client.wait_for_workers(1, timeout=limits.WORKER_WAIT_SECONDS)
        except TimeoutError as error:
            raise UsageError(f"the Dask scheduler at {scheduler} has no workers") from error
        for worker, found in client.run(obstacle, api_url, limits.CONNECT_SECONDS).items():
            if found:
                raise UsageError(f"the Dask worker at {worker} {found}")
        del demand
