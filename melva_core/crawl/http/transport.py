"""Sends one request, through the guard or a proxy."""

import ssl
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpcore
import httpx
from socksio import SOCKSError

from melva_core import limits
from melva_core.crawl.http.access import Access
from melva_core.crawl.http.guard import GuardedBackend
from melva_core.crawl.http.retries import TransientError
from melva_core.crawl.http.timeouts import TimedBackend
from melva_core.errors import PageError

_KEEP_ALIVE_SECONDS = 4.0  # Apache closes after five.


class Transport:
    """Connection pools. They are httpcore's, since httpx cannot choose the address that it connects to."""

    def __init__(self, access: Access, network: httpcore.NetworkBackend | None = None) -> None:
        self._access = access
        self._network = TimedBackend(network or httpcore.SyncBackend())
        self.closed = threading.Event()
        self._pools: dict[tuple[str | None, bool], httpcore.ConnectionPool] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        """Also breaks off the requests that other threads are waiting for."""
        self.closed.set()
        with self._lock:
            for pool in self._pools.values():
                pool.close()

    @contextmanager
    def exchange(self, request: httpx.Request) -> Iterator[tuple[httpx.Response, Iterator[bytes]]]:
        """The response's head, and its body as it arrives. Raises `PageError`."""
        timeout = self._access.settings.timeout
        timeouts = dict.fromkeys(("connect", "read", "write"), timeout)
        try:
            with self._pool(request.url).stream(
                request.method,
                _core_url(request.url),
                headers=request.headers.raw,
                content=request.content,
                extensions={"timeout": timeouts},
            ) as response:
                head = httpx.Response(response.status, headers=response.headers, request=request)
                yield head, _with_deadline(response.iter_stream())
        except httpcore.TimeoutException as error:
            raise TransientError(f"no response for {timeout:g} s", stalled=True) from error
        except httpcore.ConnectError as error:
            kind = PageError if "CERTIFICATE_VERIFY_FAILED" in str(error) else TransientError
            raise kind(f"cannot connect: {error}") from error
        except httpcore.ProxyError as error:
            raise TransientError(f"the proxy refused: {error}") from error
        except SOCKSError as error:
            raise TransientError(f"the proxy does not answer in SOCKS5: {error}") from error
        except httpcore.LocalProtocolError:
            raise PageError("the request has a header that cannot be sent") from None  # It may be a secret.
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            raise TransientError(f"the transfer failed: {str(error) or type(error).__name__}") from error

    def _pool(self, url: httpx.URL) -> httpcore.ConnectionPool:
        proxies, host = self._access.proxies, url.raw_host.decode("ascii")
        proxy = proxies.get(url.scheme) or proxies.get("all")
        if proxy and proxy_bypass_environment(host, proxies):
            proxy = None
        if proxy:
            with suppress(OSError):  # A name that only the proxy knows is left to the proxy.
                self._access.guard.checked(host)
        is_secure = url.scheme == "https"
        network = self._network if proxy else GuardedBackend(self._access.guard, self._network)
        with self._lock:
            if (proxy, is_secure) not in self._pools:
                self._pools[proxy, is_secure] = httpcore.ConnectionPool(
                    ssl_context=_tls() if is_secure else None,
                    proxy=_core_proxy(proxy) if proxy else None,
                    max_connections=None,
                    max_keepalive_connections=4 * limits.FETCH_THREADS,
                    keepalive_expiry=_KEEP_ALIVE_SECONDS,
                    network_backend=network,
                )
            return self._pools[proxy, is_secure]


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # Slow: it reads every root certificate.


def _core_url(url: httpx.URL) -> httpcore.URL:
    return httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)


def _core_proxy(address: str) -> httpcore.Proxy:
    try:
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx.InvalidURL):
        raise PageError("the proxy that the environment names has no valid http(s) or socks5 URL") from None
    return httpcore.Proxy(_core_url(proxy.url), auth=proxy.raw_auth)


def _with_deadline(chunks: Iterable[bytes]) -> Iterator[bytes]:
    deadline = time.monotonic() + limits.MAX_FETCH_SECONDS
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise PageError(f"still arriving after {limits.MAX_FETCH_SECONDS:g} s")
        yield chunk
