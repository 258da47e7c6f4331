"""What a page can be given without the network: its stored sheets, and the files beside it."""

import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from melva_core.browser.subrequests import Reply
from melva_core.document.decode import decode_sheet
from melva_core.document.page import Page
from melva_core.document.urls import is_path, is_web
from melva_core.limits import MAX_PAGE_BYTES

# No such host can exist (RFC 2606). Under a file: URL, a page could read any file.
_ORIGIN = "https://saved.invalid"


def browser_url(address: str) -> str:
    """The address that the browser is told."""
    if is_web(address):
        return address.partition("#")[0]
    return _ORIGIN + quote("/" + Path(address).absolute().as_posix().lstrip("/"), errors="surrogateescape")


def saved_reply(page: Page, url: str, is_sheet: bool) -> Reply | None:
    is_local = url.startswith(f"{_ORIGIN}/")
    if is_sheet:
        wanted = unquote(url.partition("?")[0] if is_local else url)
        for address, data in page.stylesheets:
            if data and unquote(browser_url(address)) == wanted:
                return _reply(url, "text/css", data)
    if not is_local or not is_path(page.url):
        return None
    try:
        return _file_reply(Path(page.url).absolute().parent, url)
    except (OSError, ValueError):
        return None  # To the page, a file that cannot be read is a file that is not there.


def _file_reply(folder: Path, url: str) -> Reply | None:
    path = unquote(urlsplit(url).path, errors="surrogateescape")
    # The second is for references from the site's root, as in "/app.js".
    for candidate in (Path(path), folder / path.lstrip("/")):
        file = candidate.resolve()
        if file.is_relative_to(folder.resolve()) and file.is_file() and file.stat().st_size <= MAX_PAGE_BYTES:
            return _reply(url, mimetypes.guess_type(candidate.name)[0] or "text/plain", file.read_bytes())
    return None


def _reply(url: str, media_type: str, data: bytes) -> Reply:
    if media_type.endswith(("css", "javascript")):  # They would take the page's encoding, which is now UTF-8.
        media_type, data = f"{media_type}; charset=utf-8", decode_sheet(data).encode()
    return Reply(url, 200, {"content-type": media_type}, data)
