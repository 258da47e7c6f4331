"""Ends a command's work when its Prefect server is gone. Prefect would retry each call for minutes."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import httpx

from melva_core import limits
from melva_core.errors import MelvaError
from melva_flows.runtime.service import Service

_POLL_SECONDS = 1.0
_UNWIND_SECONDS = 4.0  # Between interruptions: enough for a run to note that it was cut off.
_tls = cache(httpx.create_ssl_context)  # It reads every root certificate, which is too slow for each poll.


class ServerLost(MelvaError):
    """The Prefect server has ended, or has long been silent."""


class _Interruption(BaseException):
    """No `Exception`, which would be taken for the failure of one page."""


@contextmanager
def watching(api_url: str, server: Service | None) -> Iterator[None]:
    """Raises `ServerLost` in the main thread. `server` is the process, if it was started here."""
    left, lost = threading.Event(), threading.Event()
    sending = threading.Lock()  # No signal may come once its handler is gone.
    main_thread = threading.get_ident()

    def has_ended() -> bool:
        return server is not None and server.process.poll() is not None

    def watch() -> None:
        heard = time.monotonic()
        while not has_ended():
            if silence_of(api_url) is None:
                heard = time.monotonic()
            elif time.monotonic() - heard > limits.SERVER_SILENCE_SECONDS:
                break
            if left.wait(_POLL_SECONDS):
                return
        lost.set()
        interrupt()
        while not left.wait(
            _UNWIND_SECONDS
        ):  # On its way out, Prefect tries to tell the server of the crash.
            interrupt()

    def on_signal(_number: int, _frame: object) -> None:
        if lost.is_set() and not left.is_set():
            raise _Interruption

    def interrupt() -> None:
        with sending:
            if not left.is_set():
                signal.pthread_kill(main_thread, signal.SIGUSR1)

    before = signal.signal(signal.SIGUSR1, on_signal)
    threading.Thread(target=watch, daemon=True).start()
    try:
        try:
            yield
        finally:
            with sending:
                left.set()
    except (_Interruption, Exception) as error:
        if server and has_ended():
            raise ServerLost(str(server.failure("the Prefect server", "has stopped"))) from error
        if lost.is_set() or (isinstance(error, httpx.HTTPError) and silence_of(api_url)):
            address = httpx.URL(api_url).copy_with(userinfo=b"")
            raise ServerLost(f"the Prefect server at {address} has stopped answering") from error
        raise
    finally:
        left.set()
        signal.signal(signal.SIGUSR1, before)


def silence_of(api_url: str) -> str | None:
    """Why the server gives no answer, or None if it does. A refusal will do: this has no credentials."""
    try:
        response = httpx.get(f"{api_url.rstrip('/')}/health", timeout=limits.CONNECT_SECONDS, verify=_tls())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # With a doubtful certificate it is there, and Prefect has its own settings for whom to trust.
        return None if "CERTIFICATE_VERIFY_FAILED" in str(error) else str(error) or type(error).__name__
    return f"status {response.status_code}" if response.is_server_error else None  # As from a proxy.
