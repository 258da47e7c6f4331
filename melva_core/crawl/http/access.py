"""What a crawl of one site may reach, and the secrets that it carries there."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.request import getproxies_environment

import httpx

from melva_core.crawl.http.credentials import header_secrets, password_secrets
from melva_core.crawl.http.guard import Guard, Resolver, addresses_of, is_private, system_resolver
from melva_core.crawl.http.secrets import Secret, Secrets
from melva_core.crawl.urls import page_url, root_of
from melva_core.errors import UsageError
from melva_core.settings import CrawlSettings, Login

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t -~]+")


@dataclass(frozen=True, slots=True)
class Account:
    """A site's `login`, with the values of its variables."""

    url: str
    origin: str  # The only one that is sent the password.
    username: str = field(repr=False)
    password: str = field(repr=False)
    advice: str  # For when the site refuses them.
    chromium: str | None

    @property
    def secrets(self) -> tuple[Secret, ...]:
        return tuple(password_secrets(self.username, self.password))


@dataclass(frozen=True, slots=True)
class Access:
    start_urls: tuple[str, ...]  # Without passwords.
    settings: CrawlSettings
    guard: Guard
    headers: Mapping[str, Mapping[str, str]] = field(repr=False)  # For each of the site's own origins.
    proxies: Mapping[str, str] = field(repr=False)  # By scheme, with the exceptions under "no".
    fragments: Mapping[str, tuple[str, ...]] = field(repr=False)  # Of the start URLs that have any.
    secrets: Secrets
    account: Account | None = None

    def headers_for(self, url: httpx.URL) -> Mapping[str, str] | None:
        """The configured headers, or None if the URL is not on one of the site's own origins."""
        return self.headers.get(root_of(url))


def access_for(
    urls: Sequence[str],
    settings: CrawlSettings,
    resolver: Resolver = system_resolver,
    *,
    chromium: str | None = None,
) -> Access:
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
    if account := _account(settings.login, chromium):
        hosts.add(httpx.URL(account.origin).raw_host.decode("ascii"))
        headers.setdefault(account.origin, {})
    private = frozenset(host for host in hosts if _is_on_private_address(host, resolver))
    guard = Guard(private, bool(hosts) and private == hosts, resolver)
    proxies = _proxies(settings, private)
    starts, secrets = tuple(map(page_url, urls)), _secrets(urls, settings, shared, proxies, account)
    return Access(starts, settings, guard, headers, proxies, _fragments(urls), secrets, account)


def _account(login: Login | None, chromium: str | None) -> Account | None:
    if login is None:
        return None
    url = next(_web_urls([page_url(login.url)]), None)
    if url is None:
        raise UsageError("login.url is not a valid http(s) URL")
    username = _read(login.username_env, "the user name")
    _read(login.password_env, "the password")
    password = os.environ[login.password_env].strip("\r\n")  # It may begin or end with a space.
    advice = f"The password is not tried again. Check {login.username_env} and {login.password_env}"
    address = str(url) + "".join(login.url.partition("#")[1:])
    return Account(address, root_of(url), username, password, advice, chromium)


def _secrets(
    urls: Sequence[str],
    settings: CrawlSettings,
    headers: Mapping[str, str],
    proxies: Mapping[str, str],
    account: Account | None,
) -> Secrets:
    found = list(account.secrets if account else ())
    for name, variable in _variables(settings).items():
        found += header_secrets(name.lower(), headers[name.lower()], variable)
    for url in _web_urls([*urls, *(each if "://" in each else f"//{each}" for each in proxies.values())]):
        found += password_secrets(url.username, url.password)
    # What a start URL says openly, such as the name of its host, is in all the site's addresses.
    public = " ".join(map(page_url, urls))
    return Secrets(tuple(dict.fromkeys(each for each in found if each.lead + each.value not in public)))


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


def _variables(settings: CrawlSettings) -> dict[str, str]:
    """By the name of the header that each holds."""
    return settings.headers_env | ({"Cookie": settings.cookies_env} if settings.cookies_env else {})


def _headers(settings: CrawlSettings) -> dict[str, str]:
    headers = {}
    for name, variable in _variables(settings).items():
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
