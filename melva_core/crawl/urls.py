"""When two URLs mean the same page, or the same site."""

import re
from urllib.parse import urlsplit

import httpx

from melva_core.sources.sites import DEFAULT_PORTS

_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")


def page_url(url: str) -> str:
    """One spelling for a page's address (RFC 3986, 6.2), with no fragment and no password."""
    try:
        parsed = httpx.URL(url)
        tidy = parsed.copy_with(userinfo=b"", fragment=None, raw_path=parsed.raw_path)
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
