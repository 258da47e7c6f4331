"""When two URLs mean the same page, or the same site."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from ada_url import URL

from melva_core.document.urls import is_web, suspected_ids, without_session
from melva_core.sources.sites import DEFAULT_PORTS

if TYPE_CHECKING:
    import httpx  # It is slow to import, and files do without it.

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


def address_key(url: str) -> str:
    """A text that is equal for all spellings of a `page_url`. It is for comparing, not for requesting.

    Parameters of one name keep their order, which can matter, as in `sort=price&sort=name`.
    """
    path, _, query = without_session(url).partition("?")
    pairs = [pair.replace("+", " ").partition("=") for pair in query.split("&") if pair]
    named = sorted(((_escaped(name), _escaped(value)) for name, _, value in pairs), key=lambda pair: pair[0])
    return "/".join(map(_escaped, path.split("/"))) + "?" + "&".join(map("=".join, named))


def is_same_address(url: str, other: str) -> bool:
    """Whether two URLs differ only in their spelling, or in what may be a session id."""
    suspects = suspected_ids([url, other])
    return len({address_key(without_session(page_url(each), suspects)) for each in (url, other)}) == 1


def _escaped(text: str) -> str:
    return quote(unquote_to_bytes(text.encode(errors="surrogatepass")), safe=":")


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


def root_of(url: "httpx.URL") -> str:
    """Scheme, host and port: what a secret or a robots.txt belongs to."""
    return f"{url.scheme}://{url.netloc.decode('ascii')}"
