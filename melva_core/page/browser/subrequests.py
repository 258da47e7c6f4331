"""The seam through which a live page reaches the network. The browser itself never does."""

import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from melva_core.limits import MAX_PAGE_BYTES, MAX_SETTLE_SECONDS

# These describe one transfer, and the client makes its own.
_TRANSFER_HEADERS = {"accept-encoding", "content-encoding", "content-length", "transfer-encoding", "host"}


class Subrequest(NamedTuple):
    url: str
    method: str
    headers: Mapping[str, str]
    body: bytes | None


class Reply(NamedTuple):
    url: str  # After redirects, which the fetcher follows.
    status: int
    headers: Mapping[str, str]  # With names in lower case.
    body: bytes  # Decompressed.


Fetch = Callable[[Subrequest], Reply | None]  # None refuses. Called from several threads at once.


def fetch_directly(request: Subrequest) -> Reply | None:
    """Fetch with no policy but bounds on time and size."""
    import httpx

    deadline = time.monotonic() + MAX_SETTLE_SECONDS
    body = bytearray()
    try:
        with httpx.stream(
            request.method,
            request.url,
            headers=end_to_end(request.headers),
            content=request.body,
            follow_redirects=True,
            timeout=MAX_SETTLE_SECONDS,
        ) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_PAGE_BYTES or time.monotonic() > deadline:
                    return None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        return None  # The page sees a failed request, and the renderer reports it.
    return Reply(str(response.url), response.status_code, dict(response.headers), bytes(body))


def end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _TRANSFER_HEADERS}
