"""Which parts of a site's configured headers, cookies and passwords are secrets.

`currency=EUR` is configured just as `session=9f2c81d7` is, but pages say "EUR" for their own reasons. A value
is told by its name, and where the name says nothing, by whether a page could have it by coincidence.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from melva_core.browser.subrequests import StoredItem
from melva_core.crawl.http.secrets import MASK, Secret
from melva_core.document.json_data import parse_json
from melva_core.errors import PageError

_SETTING = re.compile(
    r"^accept$|^sec (?:ch|fetch)\b|\b(?:user agent|cache control|referer|origin|host|requested with"
    r"|encoding|charset|lang|language|locale|currency|country|region|city|location|timezone|tz|theme"
    r"|sort|order|view|category|method|mode|type|version)$"
)
_CREDENTIAL = re.compile(
    r"auth(?!or\b)|token|secret|passw|session|login|remember|csrf|xsrf|jwt|signature|credential"
    r"|sid\b|\b(?:sess|pass|pwd|pin)\b|(?:^|^x |api ?|access ?|app ?|subscription ?)key\b"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ORDINARY = re.compile(r"[A-Z]?[a-z]{1,14}|[A-Z]{1,14}|\d{1,10}")
_SCHEME = re.compile(r"[A-Za-z][\w-]* +(?=\S)")
_PARAMETER = re.compile(r"""([\w-]+)=("[^"]+"|[^\s",;=][^\s",;]*)""")
_NAMED_TEXT = re.compile(r'"([\w.-]+)\\*":\s*\\*"([^\s"\\]{8,})\\*"')  # Also in JSON within JSON.
_TOKEN_NAME = re.compile(
    r"(?:token|jwt|secret|bearer|session_?id|api_?key)$|^(?:access|refresh|session)$", re.I
)
_LONG = 8  # Characters. Codes, such as those of a currency or a shop, are shorter.
_TOKEN_LENGTH = 16
_SHORTEST_ALONE = 6
_SHORTEST = 3  # Below this it is a flag, as in `auth=1`.


def header_secrets(name: str, value: str, variable: str) -> Iterator[Secret]:
    """Those of a header whose value the environment variable `variable` holds."""
    if name == "cookie":
        for cookie in value.split(";"):
            own, _, text = (part.strip() for part in cookie.partition("="))
            if text.strip("="):
                yield from _judged(own, text, f"{own}=", variable + "." + re.sub(r"\W", "_", own))
            else:  # A value that was given with no name.
                yield from _judged("", own, "", variable)
    elif name.endswith("authorization") and (scheme := _SCHEME.match(value)):
        credentials = value[scheme.end() :]
        yield from _judged(name, credentials, scheme[0], variable)
        for own, text in _PARAMETER.findall(credentials):
            yield from _judged(own, text, f"{own}=", f"{variable}.{own}")
        if scheme[0].lower().split() == ["basic"]:
            with suppress(ValueError):
                user, _, password = b64decode(credentials).decode().partition(":")
                yield from password_secrets(user, password)
    elif value.lower().startswith("bearer "):
        yield from _judged("token", value.split(maxsplit=1)[1], "Bearer ", variable)
    else:
        yield from _judged(name, value, f"{name.title()}: ", variable)


def password_secrets(user: str, password: str) -> Iterator[Secret]:
    """Those of a URL. A user name with no password is a key."""
    if user or password:
        yield _credential(b64encode(f"{user}:{password}".encode()).decode(), "Basic ", MASK)
        yield _credential(password, f"{user}:", MASK) if password else _credential(user, "//", MASK)


def issued_secrets(name: str, value: str) -> Iterator[Secret]:
    """Those of a cookie or a stored text that signing in has given. A name or an order's number is none."""
    is_named = _CREDENTIAL.search(" ".join(_WORD.findall(name)).lower()) is not None
    is_words = _is_ordinary(value) and not (re.search(r"\d", value) and re.search(r"[a-z]", value, re.I))
    if (
        " " not in value.removeprefix("Bearer ")
        and not is_words
        and (is_named or len(value) >= _TOKEN_LENGTH)
    ):
        yield from _judged(name, value.removeprefix("Bearer "), f"{name}=", _label(name))


def token_secrets(authorization: str) -> Iterator[Secret]:
    """Those of a header that a page sends once it is signed in."""
    return header_secrets("authorization", authorization, _label("authorization"))


def storage_secrets(items: Iterable[StoredItem]) -> Iterator[Secret]:
    """Those that signing in has left in a browser. Pages keep their data there too, which is no secret."""
    for item in items:
        try:
            data = parse_json(item.value.encode(errors="replace"))
        except PageError:
            data = item.value
        if isinstance(data, str):
            yield from issued_secrets(item.key, data)
            continue
        for name, text in _NAMED_TEXT.findall(item.value):
            is_token = _TOKEN_NAME.search(name) or text.startswith("eyJ")  # As a JSON Web Token does.
            if is_token and not _is_ordinary(text):
                yield Secret(text, f"{MASK}{_label(f'{item.key}.{name}')}{MASK}")


def _label(name: str) -> str:
    return "login." + re.sub(r"[^\w.]", "_", name, flags=re.ASCII)


def _judged(name: str, value: str, lead: str, label: str) -> Iterator[Secret]:
    words, value = " ".join(_WORD.findall(name)).lower(), value.strip('"')
    if len(value) < _SHORTEST or _SETTING.search(words):
        return
    if _CREDENTIAL.search(words):
        yield _credential(value, lead, f"{MASK}{label}{MASK}")
    elif len(value) >= _LONG and not _is_ordinary(value):
        yield Secret(value, f"{MASK}{label}{MASK}")


def _credential(value: str, lead: str, mask: str) -> Secret:
    """One that is too short to be told from a page's own words is known only by what leads up to it."""
    stands_alone = len(value) >= (_LONG if _is_ordinary(value) else _SHORTEST_ALONE)
    return Secret(value, mask, "" if stands_alone else lead)


def _is_ordinary(value: str) -> bool:
    """Whether it is a number, a date, or a word or two, as `2026-05-01` and `Europe/Dublin` are."""
    parts = re.findall(r"[^\W_]+", unquote(value))
    most = 3 if all(map(str.isdigit, parts)) else 2
    return len(parts) <= most and all(map(_ORDINARY.fullmatch, parts))
