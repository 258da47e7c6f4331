"""One try of a site's password, in a browser and a cookie jar of its own."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from urllib.parse import quote_from_bytes

import httpx

from melva_core.browser.chromium import Chromium
from melva_core.browser.login import Credentials, Landing
from melva_core.browser.steps import BLOCKED
from melva_core.browser.subrequests import Reply, Subrequest
from melva_core.crawl.blocks import is_block_page
from melva_core.crawl.http.access import Access, Account
from melva_core.crawl.http.client import HttpClient, HttpRequest
from melva_core.crawl.http.cookies import Changes, CookieJar
from melva_core.crawl.http.credentials import storage_secrets, token_secrets
from melva_core.crawl.http.escapes import occurrences
from melva_core.crawl.http.readers import content_type_of, read_anything, read_page
from melva_core.crawl.http.secrets import Secret, Secrets
from melva_core.crawl.http.visitor import Visitor
from melva_core.crawl.login_pages import (
    PASSWORD_FIELD,
    asks_for_password,
    is_login_page,
    is_under,
    offers_sign_out,
    signs_out,
)
from melva_core.crawl.relay import ACCEPT_PAGE, BrowserJar, relayed, reply_of
from melva_core.crawl.session import Grant
from melva_core.crawl.urls import root_of, site_of
from melva_core.document.decode import page_encoding
from melva_core.document.page import Page
from melva_core.errors import PageError


class SignIn(Visitor):
    """Its own jar keeps the requests of other workers from changing the form's token."""

    def __init__(self, access: Access, account: Account, client_for: Callable[[Visitor], HttpClient]) -> None:
        others = Secrets(tuple(each for each in access.secrets.known if each not in account.secrets))
        # A password may be a word of the form's markup, and nothing that is read here is kept.
        super().__init__(replace(access, secrets=others), CookieJar())
        self._account, self._client = account, client_for(self)
        self._spellings = {account.password}
        self._is_typed = self._is_sent = False
        self._cookies_before: dict[object, str | None] = {}
        self._refusal: str | None = None  # Why the request with the password failed.
        self._stopped: str | None = None  # An origin that the page turned to, once it had the password.
        self._authorization: dict[str, str] = {}
        self._tokens: list[Secret] = []

    def run(self) -> tuple[Grant, Changes]:
        """What the site has given. Raises `MelvaError` with the cause if it gave no session."""
        account = self._account
        page = self._login_page()
        with suppress(UnicodeError):
            legacy = account.password.encode(page_encoding(page.body, page.content_type, page.url))
            self._spellings.add(quote_from_bytes(legacy, safe=""))
        credentials = Credentials(account.username, account.password, self._note_typing)
        with closing(Chromium(account.chromium, BrowserJar(self))) as browser:
            landing = browser.sign_in(page, self._fetch, credentials)
        tokens = [*storage_secrets(landing.storage), *self._tokens]
        self._judge(landing, page, has_token=bool({*tokens} - {*storage_secrets(landing.earlier_storage)}))
        cookies = self.cookies.contents()
        unique = tuple({each.lead + each.value: each for each in reversed(tokens)}.values())
        return Grant(frozenset(cookies), landing.storage, unique, self._authorization, (page.url,)), cookies

    def admit(self, method: str, url: httpx.URL, body: bytes | None) -> None:
        """Once the page has the password, which a script could disguise, it may only turn to the site."""
        if signs_out(url.copy_with(query=None).path):
            raise PageError("it would sign out")
        if not self._is_typed:
            return
        has_password = self._has_password(url, body)
        is_visit = method == "GET" and not has_password and self._is_of_site(str(url))
        if root_of(url) != self._account.origin and not is_visit:
            if has_password or method != "GET":
                self._stopped = self._stopped or root_of(url)
            raise PageError(f"it leads to {root_of(url)}")
        if has_password and self._refusal:
            raise PageError(self._refusal)
        self._is_sent |= has_password or method != "GET"

    def outgoing(self, url: httpx.URL, data: bytes, spell: Callable[[str], str]) -> bytes:
        if root_of(url) != self._account.origin:
            data = Secrets(self._account.secrets).masked_bytes(data)
        return super().outgoing(url, data, spell)

    def _login_page(self) -> Page:
        response = self._client.send(HttpRequest(self._account.url, read_page, ACCEPT_PAGE))
        head, body, _ = response
        if is_block_page(head, body):
            raise PageError(BLOCKED)
        if not (head.is_success or PASSWORD_FIELD.search(body)):
            raise PageError(response.status_line)
        if root_of(head.url) != self._account.origin:
            raise PageError(self._elsewhere("it redirects", root_of(head.url)))
        route = "".join(self._account.url.partition("#")[1:])
        return Page("", str(head.url), body, content_type_of(head), live=True, location=f"{head.url}{route}")

    def _note_typing(self) -> None:
        self._is_typed = True
        self._cookies_before = {key: each.value for key, each in self.cookies.contents().items()}

    def _fetch(self, request: Subrequest) -> Reply | None:
        try:
            url = httpx.URL(request.url)
        except httpx.InvalidURL:
            return None
        is_home = root_of(url) == self._account.origin
        if request.is_navigation and not (is_home or self._is_typed):
            self._stopped = root_of(url)
            return None
        if self._is_typed and not (is_home or request.is_navigation):
            if request.method != "GET" or self._has_password(url, request.body):
                self._stopped = self._stopped or root_of(url)
            return None
        is_try = self._is_typed and self._has_password(url, request.body)
        try:
            response = self._client.send(relayed(request)._replace(may_repeat=not is_try))
        except PageError as error:
            self._refusal = self._refusal or (str(error) if is_try else None)
            return None
        reply, status = reply_of(response), response.head.status_code
        # The page that a good password leads to may be missing or down. That is not the login's affair.
        is_led_on = (
            request.is_navigation and not is_under(reply.url, request.url) and status not in (401, 403)
        )
        if is_try and status >= 400 and not is_led_on:
            self._refusal = f"the site answered {response.status_line}"
        if status < 400 and is_home and self._is_typed and not is_try:
            self._note_tokens(request, url)
        if self._is_typed and not self._is_of_site(reply.url):
            return None
        if self._is_typed and is_led_on:
            return reply._replace(status=200, body=reply.body or b" ")
        return reply

    def _note_tokens(self, request: Subrequest, url: httpx.URL) -> None:
        if value := request.headers.get("authorization"):
            self._authorization[root_of(url)] = value
            self._tokens += token_secrets(value)

    def _judge(self, landing: Landing, login: Page, *, has_token: bool) -> None:
        """Raises `PageError` unless the site seems to have taken the password."""
        advice, shown = self._account.advice, Page("", landing.url, b"", snapshot=landing.snapshot)
        if has_token and self._is_sent and not self._refusal:
            return
        if self._stopped and (landing.asks_again or not self._is_sent):
            raise PageError(self._elsewhere("its form leads", self._stopped))
        if not self._is_sent:
            raise PageError("its form was filled in, but sent nothing")
        if self._refusal:
            raise PageError(f"{self._refusal}. {advice}")
        if landing.asks_again and asks_for_password(shown.document):
            if self._opens_start(self.cookies) and not self._opens_start(CookieJar()):
                return  # Its script has only left the form in sight.
            raise PageError(f"its form came again{', with a CAPTCHA' * landing.has_captcha}. {advice}")
        if offers_sign_out(shown.document):
            return
        if landing.has_captcha and is_under(landing.url, login.url):
            raise PageError(BLOCKED)
        cookies = self.cookies.contents().items()
        has_cookie = any(each.value != self._cookies_before.get(key) for key, each in cookies)
        links = (shown.document.resolve(each.get("href", "#")) for each in shown.document.root.iter("a"))
        leads_back = any(is_under(link, login.url) for link in links)
        # A start page that is closed to strangers will show whether the session works.
        if (leads_back or not has_cookie) and self._opens_start(CookieJar()):
            raise PageError(f"the site gave no session. {advice}")

    def _opens_start(self, cookies: CookieJar) -> bool:
        """Whether the first start page comes to one who has these."""
        own, self.cookies = self.cookies, cookies
        try:
            head, body, _ = self._client.send(HttpRequest(self.access.start_urls[0], read_anything))
        finally:
            self.cookies = own
        is_sent_away = is_login_page(str(head.url), self._account.url, self.access.start_urls)
        return not (head.status_code in (401, 403) or is_sent_away or PASSWORD_FIELD.search(body))

    def _has_password(self, url: httpx.URL, body: bytes | None) -> bool:
        text = f"{url.query.decode()} {(body or b'').decode(errors='replace')}"
        return bool(occurrences(self._spellings, text))

    def _is_of_site(self, url: str) -> bool:
        return site_of(url) in map(site_of, (self._account.url, *self.access.start_urls))

    def _elsewhere(self, what: str, origin: str) -> str:
        return f"{what} to {origin}, but the password goes only to {self._account.origin}, that of login.url"
