"""Connections that never wait for ever. httpcore sets no timeout while it greets a SOCKS proxy."""

import socket
import ssl
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import httpcore


class TimedBackend(httpcore.NetworkBackend):
    """Its connections read and write within the timeout of connecting, unless they are given another."""

    def __init__(self, network: httpcore.NetworkBackend) -> None:
        self._network = network

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        stream = self._network.connect_tcp(host, port, timeout, local_address, socket_options)
        return _TimedStream(stream, timeout)


class _TimedStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, timeout: float | None) -> None:
        self._stream, self._timeout = stream, timeout
        self._is_closed = False

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        data = self._stream.read(max_bytes, timeout or self._timeout)
        if self._is_closed:  # Else a body of no stated length would seem to have ended.
            raise httpcore.ReadError("the connection was closed")
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, timeout or self._timeout)

    def close(self) -> None:
        self._is_closed = True
        # Closing alone would leave a thread that reads it waiting until its timeout.
        if connected := self._stream.get_extra_info("socket"):
            with suppress(OSError):  # That of an `SSLSocket` drops the encryption first.
                socket.socket.shutdown(connected, socket.SHUT_RDWR)
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _TimedStream(self._stream.start_tls(ssl_context, server_hostname, timeout), self._timeout)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
