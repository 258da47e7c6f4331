"""References resolved against a page's address, which may be a URL or a file's path."""

import os
import re
from urllib.parse import unquote

from ada_url import join_url

from melva_core.document.tree import Element

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:")  # One letter would be a Windows drive.
_PATH_AND_REST = re.compile(r"([^?#]*)(.*)", re.S)
_BLANKS = "".join(map(chr, range(0x21)))


def is_web(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def is_path(address: str) -> bool:
    return address != "-" and not address.startswith("//") and not _SCHEME.match(address)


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
    if _SCHEME.match(href) or base == "-":
        return href
    if is_path(base):
        return _resolve_path(base, href)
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


def _resolve_path(base: str, href: str) -> str:
    if href.startswith("/"):  # The root of the site that the file came from is not known.
        return href
    _, path, rest, _ = _PATH_AND_REST.split(href, maxsplit=1)
    if not path:
        return base + rest
    # Plain strings: this runs for every link, and pathlib drops the final slash of a base.
    joined = os.path.normpath(os.path.join(os.path.dirname(base), unquote(path)))  # noqa: PTH118, PTH120
    return joined + ("/" if path.endswith("/") else "") + rest
