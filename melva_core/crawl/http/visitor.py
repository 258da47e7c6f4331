"""Who the client is to a site. This one is not signed in."""

from collections.abc import Callable, Mapping, Sequence

import httpx

from melva_core.crawl.http.access import Access
from melva_core.crawl.http.cookies import CookieJar
from melva_core.crawl.http.secrets import Secrets


class Visitor:
    def __init__(self, access: Access, cookies: CookieJar) -> None:
        self.access, self.cookies = access, cookies

    @property
    def secrets(self) -> Secrets:
        """What is masked in responses, and in requests to other origins."""
        return self.access.secrets

    def admit(self, method: str, url: httpx.URL, body: bytes | None) -> None:
        """Raises `PageError` if this request, which may be a redirect's, is not to be made."""

    def usual_headers(self, url: httpx.URL) -> Mapping[str, str]:
        """Those that a request gets unless it has its own."""
        return {}

    def outgoing(self, url: httpx.URL, data: bytes, spell: Callable[[str], str]) -> bytes:
        """What the site has echoed goes back to it, as in a link to its next page, and to no one else."""
        if self.access.headers_for(url) is None:
            return self.secrets.masked_bytes(data)
        return self.secrets.restored(data, spell)

    def cookie_taker(self) -> Callable[[str, Sequence[str]], bool]:
        """What takes in the cookies of the response to a request that starts now."""
        return self.cookies.receive
