"""When two URLs mean the same page, or the same site."""

import re
from urllib.parse import urlsplit

import httpx

from melva_core.sources.sites import DEFAULT_PORTS

_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_TRACKING = re.compile(
    rb"(?:utm_\w+|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi)(?:=|$)",
    re.IGNORECASE,
)


def page_url(url: str) -> str:
    """One spelling for a page's address (RFC 3986, 6.2), with no fragment, password or tracking parameter."""
    try:
        parsed = httpx.URL(url)
        path, _, query = parsed.raw_path.partition(b"?")
        query = b"&".join(pair for pair in query.split(b"&") if not _TRACKING.match(pair))
        port = None if parsed.port == DEFAULT_PORTS.get(parsed.scheme) else parsed.port
        target = path + b"?" + query if query else path
        tidy = parsed.copy_with(userinfo=b"", port=port, fragment=None, raw_path=target)
        return str(tidy) if parsed.host else url
    except (httpx.InvalidURL, UnicodeError):
        return _CREDENTIALS.sub("", url, count=1)


def origin(url: str) -> tuple[str, int | None] | None:
    """Host and port, alike for a site's http and https addresses. None if it is not a web address."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
            return None
        return parts.hostname, None if parts.port == DEFAULT_PORTS[parts.scheme] else parts.port
    except ValueError:
        return None


def site_of(url: str) -> tuple[str, int | None] | None:
    """As `origin`, and alike with and without `www.`."""
    found = origin(url)
    return found and (found[0].removeprefix("www."), found[1])


def root_of(url: httpx.URL) -> str:
    """Scheme, host and port: what a secret or a robots.txt belongs to."""
    return f"{url.scheme}://{url.netloc.decode('ascii')}"
