"""The addresses that a crawl may connect to."""

import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpcore

from melva_core.errors import PageError

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], list[str]]  # Raises OSError for an unknown name.

# IPv6 ranges that end in the IPv4 address which they lead to: mapped, translated, compatible and NAT64.
_IPV4_EMBEDDINGS = tuple(map(ip_network, ("::ffff:0:0/96", "::ffff:0:0:0/96", "::/96", "64:ff9b::/96")))


class Refused(PageError):
    """The guard forbids the request."""


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def addresses_of(host: str, resolver: Resolver) -> list[Address]:
    """A host's IP addresses. Numbers in any form, such as 0x7f.1, never reach the resolver."""
    try:
        return [ip_address(host)]
    except ValueError:
        pass
    try:
        return [IPv4Address(socket.inet_aton(host.removesuffix(".")))]
    except OSError:
        return [ip_address(address) for address in resolver(host)]


def is_private(address: Address) -> bool:
    address = _embedded_ipv4(address)
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return not address.is_global or address.is_multicast or address.is_reserved or is_site_local


def _embedded_ipv4(address: Address) -> Address:
    if isinstance(address, IPv4Address) or address.is_loopback:
        return address
    if any(address in carrier for carrier in _IPV4_EMBEDDINGS):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address


@dataclass(frozen=True, slots=True)
class Guard:
    private_hosts: frozenset[str] = frozenset()  # Named by the user, and found on private addresses.
    private: bool = False  # All of the site's hosts are.
    resolver: Resolver = system_resolver

    def checked(self, host: str) -> list[Address]:
        """The host's addresses. Raises `Refused` if any is out of bounds, and OSError if there is none."""
        addresses = addresses_of(host, self.resolver)
        if host in self.private_hosts:
            return addresses
        for address in addresses:
            # Clouds hand out credentials on a link-local address, so even an intranet may not lead there.
            if _embedded_ipv4(address).is_link_local or (is_private(address) and not self.private):
                raise Refused(f"refused: {host} is on a private address ({address}) outside the site")
        return addresses


class GuardedBackend(httpcore.NetworkBackend):
    """Connects to the very address that was checked, so that DNS cannot change it in between."""

    def __init__(self, guard: Guard, network: httpcore.NetworkBackend) -> None:
        self._guard, self._network = guard, network

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            addresses = self._guard.checked(host)
        except OSError as error:
            raise httpcore.ConnectError(str(error)) from error
        failure: Exception = httpcore.ConnectError(f"{host} has no address")
        for address in addresses:
            try:
                return self._network.connect_tcp(str(address), port, timeout, local_address, socket_options)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure
