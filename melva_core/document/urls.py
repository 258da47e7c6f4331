"""References resolved against a page's address, which may be a URL or a file's path."""

import os
import re
from collections.abc import Container, Iterable
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote, urlsplit

from ada_url import join_url

from melva_core.document.tree import Element

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:")  # One letter would be a Windows drive.
_PATH_AND_REST = re.compile(r"([^?#]*)(.*)", re.S)
_BLANKS = "".join(map(chr, range(0x21)))
_IRREGULAR = re.compile(r"https?:(?!//[^/]|$)|https?:[^?#]*\\", re.I)  # A browser mends its slashes.
_PLAIN_PATH = re.compile(r"/(?!/)(?:[\w/?=&,+%~-]++|(?<!/)\.)*+", re.ASCII)
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")

_SESSION_NAME = r"phpsessid|jsessionid|aspsessionid[a-z]*|asp\.net_sessionid|cfid|cftoken|oscsid|zenid"
_PARAMETER = re.compile(r"(?<=[?&;])(?P<name>[\w.-]++)=(?P<value>[^&;#]*)")
_SESSION_PARAMETER = re.compile(_SESSION_NAME, re.I)
_ASP_NET_FOLDER = r"/\((?:\w\([\w-]+\))?S\(\w{24}\)(?:\w\([\w-]+\))?\)(?=/)"  # As in /(S(…))/list.aspx.
_SESSION_IN_PATH = re.compile(rf";(?:{_SESSION_NAME})=[^;/]*|{_ASP_NET_FOLDER}", re.I)
_SUSPECT_NAME = re.compile(r"sess|sid$", re.I)
_SESSION_HINT = re.compile(rf"sess|sid|{_SESSION_NAME}")
_TOKEN = re.compile(r"(?=\D*\d)[\w.,%-]{16,}")


def is_web(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def is_path(address: str) -> bool:
    return address != "-" and not address.startswith("//") and not _SCHEME.match(address)


def split_link(link: str) -> SplitResult:
    """As `urlsplit`, for what a page has written: a link with a malformed host is all path.

    >>> split_link("https://shop.example?page=2").netloc, split_link("https://[host]/mugs").netloc
    ('shop.example', '')
    """
    try:
        return urlsplit(link)
    except ValueError:
        return SplitResult("", "", link, "", "")


def stays_on_page(href: str) -> bool:
    """Whether a link leads only to a place in its page, or to a script."""
    return href.lstrip()[:11].lower().startswith(("#", "javascript:"))


def base_address(url: str, root: Element) -> str:
    """What the page's references are relative to: its first `<base href>`, or else its own address."""
    for base in root.iter("base"):
        if (href := base.get("href")) is not None:
            declared = resolve(url, href)
            return declared if is_web(declared) or is_path(declared) else url
    return url


def resolve(base: str, href: str) -> str:
    """Makes a reference absolute, as far as the base allows. A malformed one stays as written."""
    href = href.strip(_BLANKS).replace("\n", "").replace("\t", "").replace("\r", "")
    if (_SCHEME.match(href) and not (is_web(base) and _IRREGULAR.match(href))) or base == "-":
        return href
    if is_path(base):
        return _resolve_path(base, href)
    if _PLAIN_PATH.fullmatch(href) and is_web(base):  # Most links. The parser would change nothing in them.
        return _origin(base) + href
    return _joined(base, href)


@lru_cache(maxsize=64)
def _origin(base: str) -> str:
    return _joined(base, "/")[:-1]


def _joined(base: str, href: str) -> str:
    try:
        # Resolved as in a browser, but spelled as in the page: links are data, and "é" is easier to read
        # than "%C3%A9". The percent signs are escaped so that only the parser's own escapes are undone.
        return unquote(join_url(base.replace("%", "%25"), href.replace("%", "%25")))
    except ValueError:
        return href


def resolve_sheet(base: str, href: str) -> str:
    """Like `resolve`, without the parts that name no other resource: a fragment, and a file's query."""
    href = href.partition("#")[0]
    if is_path(base) and is_path(href.strip()):
        href = href.partition("?")[0]
    return resolve(base, href)


def with_encoded_query(url: str, encoding: str) -> str:
    """The URL with its query escaped in its page's encoding, as a browser sends it (URL Standard, 4.4)."""

    def escaped(text: re.Match[str]) -> str:
        return quote(text[0], encoding=encoding, errors="xmlcharrefreplace")

    address, mark, query = url.partition("#")[0].partition("?")
    return address + mark + _NOT_ASCII.sub(escaped, query)


def without_session(url: str, names: Container[str] = ()) -> str:
    """The URL without the session ids of well-known servers, and without the parameters in `names`."""
    if "(" not in url and not ("=" in url and (names or _may_name_session(url))):
        return url

    def is_session(pair: str) -> bool:
        name = pair.partition("=")[0]
        return name in names or bool(_SESSION_PARAMETER.fullmatch(name))

    address, hash_mark, fragment = url.partition("#")
    path, mark, query = address.partition("?")
    first, *parameters = _SESSION_IN_PATH.sub("", path).split(";")
    path = ";".join([first, *(each for each in parameters if "/" in each or not is_session(each))])
    # Old forums separate parameters with semicolons.
    groups = ([each for each in group.split(";") if not is_session(each)] for group in query.split("&"))
    kept = [";".join(group) for group in groups if group]
    return path + (mark + "&".join(kept) if kept else "") + hash_mark + fragment


def suspected_ids(urls: Iterable[str]) -> dict[str, set[str]]:
    """The values of each parameter that looks like a session id, such as `sid`, but could name a page.

    A session has one value among the links of a page.
    """
    values: dict[str, set[str]] = {}
    for url in urls:
        if "=" not in url or not _may_name_session(url):
            continue
        for name, value in _PARAMETER.findall(url):
            if _SUSPECT_NAME.search(name) and _TOKEN.fullmatch(value):
                values.setdefault(name, set()).add(value)
    return values


def session_names(links: Iterable[str]) -> set[str]:
    """The parameters that hold a session id, by the links of one page."""
    return {name for name, values in suspected_ids(links).items() if len(values) == 1}


def _may_name_session(url: str) -> bool:
    """A quick test that spares nearly all links a closer look."""
    return _SESSION_HINT.search(url.casefold()) is not None


def _resolve_path(base: str, href: str) -> str:
    if href.startswith("/"):  # The root of the site that the file came from is not known.
        return href
    _, path, rest, _ = _PATH_AND_REST.split(href, maxsplit=1)
    if not path:
        return base + rest
    # Plain strings: this runs for every link, and pathlib drops the final slash of a base.
    joined = os.path.normpath(os.path.join(os.path.dirname(base), unquote(path)))  # noqa: PTH118, PTH120
    return joined + ("/" if path.endswith("/") else "") + rest
