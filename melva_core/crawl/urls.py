"""When two URLs mean the same page, or the same site."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

import httpx
from ada_url import URL

from melva_core.document.urls import is_web
from melva_core.sources.sites import DEFAULT_PORTS

_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_TRACKING = re.compile(
    r"(?:utm_\w+|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi)(?:=|$)",
    re.IGNORECASE,
)
_RESTORED = re.compile("%(?:25|27|5C|5E)")  # Percent sign, apostrophe, backslash and caret.


def page_url(url: str) -> str:
    """The normal form of a page's URL, with no fragment, password or tracking parameter.

    Databases know a page by this string, so the form must never change.
    """
    if is_web(url):
        with suppress(ValueError):
            # A browser rewrites the last three of _RESTORED. They stay, as in the request that httpx sends.
            parsed = URL(url.replace("%", "%25").replace("\\", "%5C"))
            query = "&".join(pair for pair in parsed.search[1:].split("&") if not _TRACKING.match(pair))
            target = f"{parsed.pathname}?{query}" if query else parsed.pathname
            return parsed.origin + _RESTORED.sub(lambda match: unquote(match[0]), target)
    return _CREDENTIALS.sub("", url, count=1)


def site_of(url: str) -> tuple[str, int | None] | None:
    """Host and port, alike for http and https and with or without `www.`. None if not a web address."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
            return None
        port = None if parts.port == DEFAULT_PORTS[parts.scheme] else parts.port
    except ValueError:
        return None
    return parts.hostname.removeprefix("www."), port


def root_of(url: httpx.URL) -> str:
    """Scheme, host and port: what a secret or a robots.txt belongs to."""
    return f"{url.scheme}://{url.netloc.decode('ascii')}"
