"""A site's login during one run: signs in once for all workers, and again when the session ends."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import httpx

from melva_core import limits
from melva_core.browser.subrequests import StoredItem
from melva_core.crawl.http.access import Access, Account
from melva_core.crawl.http.client import HttpResponse
from melva_core.crawl.http.cookies import Changes, CookieJar, CookieKey
from melva_core.crawl.http.credentials import issued_secrets
from melva_core.crawl.http.robots import Skipped
from melva_core.crawl.http.secrets import Secret, Secrets
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.login_pages import PASSWORD_FIELD, is_login_page, signs_out
from melva_core.crawl.urls import page_url, root_of
from melva_core.errors import LoginError, MelvaError, PageError

_POLL_SECONDS = 0.1
_MOST_FORMER = 64  # Of the secrets that a session no longer has, so many are still masked.
_STILL_ASKED = "the site still asks for a login"


@dataclass(frozen=True, slots=True, repr=False)
class Grant:
    """What signing in has given, beside the values of cookies."""

    cookies: frozenset[CookieKey] = frozenset()
    storage: tuple[StoredItem, ...] = ()
    tokens: tuple[Secret, ...] = ()
    authorization: Mapping[str, str] = field(default_factory=dict)  # As the page sent it, by origin.
    form_urls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Standing:
    number: int = 0  # Of the times that signing in has begun.
    is_signing_in: bool = False
    has_served: bool = False  # The site has answered under this session, so the password is right.
    failure: str | None = None
    grant: Grant = field(default=Grant(), compare=False)


# Puts the second in place of the first, if that is current. Gives whether it did, and the current one.
Swap = Callable[[Standing | None, Standing], tuple[bool, Standing]]


class SharedStanding:
    """The `Swap` of all who share this object."""

    def __init__(self) -> None:
        self._current, self._lock = Standing(), threading.Lock()

    def __call__(self, old: Standing | None, new: Standing) -> tuple[bool, Standing]:
        with self._lock:
            if is_swapped := self._current == old:
                self._current = new
            return is_swapped, self._current


class Session(Visitor):
    """All of it is only ever held in memory."""

    def __init__(
        self,
        access: Access,
        account: Account,
        cookies: CookieJar,
        swap: Swap,
        sign_in: Callable[[], tuple[Grant, Changes]],
    ) -> None:
        super().__init__(access, cookies)
        self._account, self._swap, self._sign_in = account, swap, sign_in
        self._seen = Standing()
        self._known: dict[Secret, None] = {}  # The newest come last.
        self._forbidden: set[str] = set()  # Addresses that a new session did not open either.
        self._lock = threading.Lock()

    @property
    def storage(self) -> tuple[StoredItem, ...]:
        return self._seen.grant.storage

    @property
    def secrets(self) -> Secrets:
        current, former = self._own_secrets()
        return Secrets((*current, *former, *self.access.secrets.known))

    def admit(self, method: str, url: httpx.URL, body: bytes | None) -> None:
        if signs_out(str(url)) and page_url(str(url)) not in self.access.start_urls:
            raise Skipped("it would sign out")

    def usual_headers(self, url: httpx.URL) -> Mapping[str, str]:
        value = self._seen.grant.authorization.get(root_of(url))
        return {"authorization": value} if value else {}

    def outgoing(self, url: httpx.URL, data: bytes, spell: Callable[[str], str]) -> bytes:
        """A page that is open may hold a token of the last session, which is sent as the new one."""
        is_home = root_of(url) == self._account.origin
        hidden = Secrets((*self._own_secrets()[1], *(() if is_home else self._account.secrets)))
        return super().outgoing(url, hidden.masked_bytes(data), spell)

    def cookie_taker(self) -> Callable[[str, Sequence[str]], bool]:
        """A late answer to the last session would put a stranger's cookie in place of the new one."""
        before = self._seen

        def take(url: str, lines: Sequence[str]) -> bool:
            is_late = before.is_signing_in or self._read().number != before.number
            return not is_late and self.cookies.receive(url, lines)

        return take

    def is_login_page(self, url: str) -> bool:
        pages = (self._account.url, *self._seen.grant.form_urls)
        return any(is_login_page(url, page, self.access.start_urls) for page in pages)

    def current(self) -> Standing:
        """Signs in, or waits for another who does. Raises `LoginError`."""
        deadline = time.monotonic() + limits.MAX_SIGN_IN_SECONDS
        while True:
            standing = self._read()
            if standing.failure:
                raise LoginError(standing.failure)
            if not standing.number:
                self._renew(standing)
            elif not standing.is_signing_in:
                return standing
            elif time.monotonic() > deadline:  # Its worker has died, perhaps after sending the password.
                self._swap(standing, replace(standing, failure=self._failed("it did not finish in time")))
            else:
                time.sleep(_POLL_SECONDS)

    def send(self, url: str, send: Callable[[], HttpResponse]) -> HttpResponse:
        """The response, under a new session if this one has ended."""
        for tries in range(limits.MAX_SESSION_TRIES, 0, -1):
            standing, response = self.current(), send()
            head = response.head
            is_sent_away = self.is_login_page(str(head.url)) and not self.is_login_page(url)
            has_form = PASSWORD_FIELD.search(response.body) is not None
            if not (is_sent_away or head.status_code == 401 or (head.status_code == 403 and has_form)):
                is_content = any(kind in head.headers.get("content-type", "") for kind in ("html", "json"))
                if head.status_code == 304 or (head.is_success and is_content and not has_form):
                    self.note_served(standing)
                return response
            if tries == 1 or not self.replace(standing, url):
                break
        raise self.refusal(url)

    def note_served(self, standing: Standing) -> None:
        if not standing.has_served:
            self._swap(standing, replace(standing, has_served=True))

    def replace(self, ended: Standing, url: str) -> bool:
        """Whether there is a newer session now. One that never served may have had a wrong password."""
        standing = self._read()
        if standing.number != ended.number:
            return True
        if not standing.has_served or standing.number >= limits.MAX_SIGN_INS or url in self._forbidden:
            return False
        self._renew(standing)
        return True

    def refusal(self, url: str) -> MelvaError:
        """The error of an address that no session opens. If none has opened anything, it is the site's."""
        self._forbidden.add(url)
        standing = self._read()
        if standing.has_served or standing.number > 1:
            return PageError(f"{_STILL_ASKED}, although Melva has signed in")
        cause = f"{_STILL_ASKED} afterwards. {self._account.advice}"
        self._swap(standing, replace(standing, failure=self._failed(cause)))
        return LoginError(self._failed(cause))

    def _renew(self, ended: Standing) -> None:
        mine = Standing(ended.number + 1, is_signing_in=True, grant=ended.grant)
        if not self._swap(ended, mine)[0]:
            return
        outcome = replace(mine, failure=self._failed("it broke off"))
        try:
            grant, cookies = self._sign_in()
            self.cookies.update(dict.fromkeys(ended.grant.cookies) | dict(cookies))
            outcome = Standing(mine.number, grant=grant)
        except MelvaError as error:
            outcome = replace(mine, failure=self._failed(str(error)))
        finally:
            self._swap(mine, outcome)

    def _failed(self, cause: str) -> str:
        return self.secrets.masked(f"could not sign in at {page_url(self._account.url)}: {cause}")

    def _read(self) -> Standing:
        standing = self._swap(None, Standing())[1]
        if (standing.number, standing.is_signing_in) != (self._seen.number, self._seen.is_signing_in):
            self.cookies.update({})
        self._seen = standing
        return standing

    def _own_secrets(self) -> tuple[list[Secret], list[Secret]]:
        """Those of the session as it is, and those that it had before. A site may keep changing them."""
        grant, public = self._seen.grant, " ".join((*self.access.start_urls, self._account.username))
        found = list(grant.tokens)
        for key, cookie in self.cookies.contents().items():
            if key in grant.cookies:
                found += issued_secrets(cookie.name, cookie.value or "")
        current = [each for each in found if not each.is_in(public)]
        values = {each.value for each in current}
        with self._lock:
            self._known |= dict.fromkeys(current)
            former = [each for each in self._known if each.value not in values][-_MOST_FORMER:]
            self._known = dict.fromkeys((*former, *current))
        return current, former
