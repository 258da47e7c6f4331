"""What a crawl of one site may reach, and the secrets that it carries there."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.request import getproxies_environment

import httpx

from melva_core.crawl.http.guard import Guard, Resolver, addresses_of, is_private, system_resolver
from melva_core.crawl.urls import page_url, root_of
from melva_core.errors import UsageError
from melva_core.settings import CrawlSettings

MASK = "***"
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t -~]+")
_SHORTEST_SECRET = 8  # Shorter values, such as a language, would blot out ordinary words.


@dataclass(frozen=True, slots=True)
class Access:
    start_urls: tuple[str, ...]  # Without passwords.
    settings: CrawlSettings
    guard: Guard
    headers: Mapping[str, Mapping[str, str]] = field(repr=False)  # For each of the site's own origins.
    proxies: Mapping[str, str] = field(repr=False)  # By scheme, with the exceptions under "no".
    fragments: Mapping[str, tuple[str, ...]] = field(repr=False)  # Of the start URLs that have any.

    def secrets_for(self, url: httpx.URL) -> Mapping[str, str]:
        return self.headers.get(root_of(url), {})

    def redacted(self, message: str) -> str:
        """The message with secrets masked. A server may echo one, and an error may quote the server."""
        for _, secret in self._secrets():
            message = re.sub(_in_any_spelling(secret), MASK, message)
        return message

    def echoed(self, requested: str, reached: str) -> str | None:
        """A pattern for the secrets that redirects have put into an address, if there are any."""
        # A cookie may hold a plain word, such as a region, which the site's addresses and text have too.
        secrets = (secret for name, secret in self._secrets() if name != "cookie" or not secret.isalpha())
        patterns = map(_in_any_spelling, secrets)
        found = [each for each in patterns if re.search(each, reached) and not re.search(each, requested)]
        return "|".join(found) or None

    def _secrets(self) -> list[tuple[str, str]]:
        """Each header's name with its value, and with each part of that. The longest come first."""
        found = {
            (name, secret)
            for headers in self.headers.values()
            for name, value in headers.items()
            for secret in (value, *re.findall(r"[= ]([^;= ]+)", value))
            if len(secret) >= _SHORTEST_SECRET
        }
        return sorted(found, key=lambda each: (-len(each[1]), each))


def _in_any_spelling(secret: str) -> str:
    """A pattern for the text as it is, or escaped for a URL any number of times."""
    plain = (r"[ +]|%2[bB]" if character == " " else re.escape(character) for character in secret)
    return "".join(f"(?:{each}|%(?:25)*(?i:{ord(it):02x}))" for each, it in zip(plain, secret, strict=True))


def access_for(urls: Sequence[str], settings: CrawlSettings, resolver: Resolver = system_resolver) -> Access:
    """Builds a site's `Access`. Raises `UsageError` for a missing or unusable environment variable."""
    shared = _headers(settings)
    headers: dict[str, dict[str, str]] = {}
    hosts = set()
    for written in _web_urls(urls):
        # The normal form may spell the host otherwise, as 127.0.0.1 for 127.1. Either may be requested.
        for url in (written, *_web_urls([page_url(str(written))])):
            hosts.add(url.raw_host.decode("ascii"))
            # A secret may follow the site from http to https, but never back.
            for own in (url, url.copy_with(scheme="https")) if url.port is None else (url,):
                headers.setdefault(root_of(own), dict(shared)).update(_password(written))
    private = frozenset(host for host in hosts if _is_on_private_address(host, resolver))
    guard = Guard(private, bool(hosts) and private == hosts, resolver)
    proxies = _proxies(settings, private)
    return Access(tuple(map(page_url, urls)), settings, guard, headers, proxies, _fragments(urls))


def _fragments(urls: Sequence[str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, dict[str, None]] = {}
    for url in urls:
        found.setdefault(page_url(url), {})["".join(url.partition("#")[1:])] = None
    return {url: tuple(fragments) for url, fragments in found.items() if any(fragments)}


def _web_urls(urls: Sequence[str]) -> Iterator[httpx.URL]:
    for url in urls:
        try:
            parsed = httpx.URL(url)
        except (httpx.InvalidURL, UnicodeError):
            continue  # Fetching it names the error.
        if parsed.raw_host:
            yield parsed.copy_with()  # Drops the default port after a scheme in capitals.


def _is_on_private_address(host: str, resolver: Resolver) -> bool:
    try:
        return all(map(is_private, addresses_of(host, resolver)))
    except (OSError, ValueError):
        return False  # Fetching it names the error.


def _password(url: httpx.URL) -> dict[str, str]:
    token = b64encode(f"{url.username}:{url.password}".encode()).decode()
    return {"authorization": f"Basic {token}"} if url.userinfo else {}


def _headers(settings: CrawlSettings) -> dict[str, str]:
    variables = settings.headers_env | ({"Cookie": settings.cookies_env} if settings.cookies_env else {})
    headers = {}
    for name, variable in variables.items():
        if not _HEADER_NAME.fullmatch(name):
            raise UsageError(f"headers_env: {name!r} is not the name of a header")
        headers[name.lower()] = value = _read(variable, f"the {name} header")
        if not _HEADER_VALUE.fullmatch(value):
            raise UsageError(f"the environment variable {variable} must hold one line of ASCII")
    return headers


def _proxies(settings: CrawlSettings, private_hosts: frozenset[str]) -> dict[str, str]:
    if settings.proxy_env is None:
        usual = getproxies_environment()
        exceptions = ",".join(filter(None, (usual.get("no"), *private_hosts)))
        return {} if usual.get("no") == "*" else usual | {"no": exceptions}
    proxy = _read(settings.proxy_env, "the proxy")
    if not any(url.scheme in _PROXY_SCHEMES for url in _web_urls([proxy])):
        raise UsageError(
            f"the environment variable {settings.proxy_env} must hold an http(s) or socks5 URL of a proxy"
        )
    return {"all": proxy}


def _read(variable: str, purpose: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise UsageError(f"the environment variable {variable} is not set; it should hold {purpose}")
