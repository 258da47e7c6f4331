"""What a page or an address says of a session: that it asks for a password, or would sign out."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from melva_core.crawl.http.secrets import MASK
from melva_core.crawl.urls import page_url, site_of
from melva_core.document.document import Document
from melva_core.document.tree import Element
from melva_core.values.lexicon import Phrases

# The type is masked if the password is "password".
PASSWORD_FIELD = re.compile(rb"""type\s*=\s*\\?["']?(?:password|\*\*\*)""", re.I)
_SIGN_OUT, _LEAVE = Phrases("session.sign_out"), Phrases("session.leave")
_WORD_ENDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_MOST_WORDS = 4  # More are a headline.


def is_under(url: str, login_url: str) -> bool:
    """Whether it is that address, perhaps with more parameters, such as the page to return to."""
    own, login = urlsplit(url), urlsplit(login_url)
    paths = {each.path.partition(";")[0].rstrip("/").lower() for each in (own, login)}
    is_same_page = len(paths) == 1 and site_of(url) == site_of(login_url)
    return is_same_page and set(parse_qsl(login.query)) <= set(parse_qsl(own.query))


def is_login_page(url: str, login_url: str, start_urls: Iterable[str]) -> bool:
    """Not if the login form is on the home page or a start page, which serve the signed in too."""
    shared = (urljoin(login_url, "/"), *start_urls)
    return is_under(url, login_url) and not any(is_under(each, login_url) for each in shared)


def signs_out(url: str) -> bool:
    """Whether a part of the address says so.

    >>> signs_out("https://a.example/Account/LogOff"), signs_out("https://a.example/exit-polls")
    (True, False)
    """
    parts = urlsplit(url)
    return any(map(_says_sign_out, re.split(r"[/&=;.]", unquote(f"{parts.path}/{parts.query}"))))


def sign_out_links(document: Document) -> set[str]:
    links = (each.get("href") for each in _sign_out_controls(document) if each.tag in ("a", "area"))
    return {page_url(document.resolve(link)) for link in links if link}


def offers_sign_out(document: Document) -> bool:
    """Also in a closed menu."""
    return next(_sign_out_controls(document), None) is not None


def asks_for_password(document: Document) -> bool:
    """Whether it shows a login form. One to change a password has more fields, or is for the signed in."""
    fields = (
        each for each in document.root.iter("input") if each.get("type", "").lower() in ("password", MASK)
    )
    shown = [each for each in fields if (style := document.style(each)).displayed and style.visible]
    if not shown:
        return False
    forms = [next(each.iterancestors("form"), None) for each in shown]
    is_alone = any(forms.count(form) == 1 for form in forms)
    controls = _sign_out_controls(document)
    return is_alone and not any(document.style(each).displayed for each in controls)


def _sign_out_controls(document: Document) -> Iterator[Element]:
    for control in document.root.iter("a", "area", "button", "input"):
        names = (each.get(name, "") for each in control.iter() for name in ("title", "aria-label", "alt"))
        texts = ["".join(map(str, control.itertext())), control.get("id", ""), *names]
        if control.tag == "input":
            texts = [control.get("value", "")] * (control.get("type") in ("submit", "button"))
        if any(map(_says_sign_out, texts)) or signs_out(control.get("href", "").replace("//", "/")):
            yield control


def _says_sign_out(text: str) -> bool:
    words = _WORD_ENDS.sub(" ", text).split()
    phrase = " ".join(words)
    return 0 < len(words) <= _MOST_WORDS and (
        _SIGN_OUT.search(phrase) is not None or _LEAVE.is_all_of(phrase)
    )
