"""The next page that a response's Link headers name (RFC 8288)."""

import re
from collections.abc import Iterable

from melva_core.document.urls import is_web, resolve

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LINK = re.compile(rf'<([^<>]*+)>((?:{_QUOTED}|[^",<])*+)')
_PARAMETER = re.compile(rf";\s*+([^\s=;]++)\s*+(?:=\s*+({_QUOTED}|[^;]*+))?")


def next_link(headers: Iterable[str], url: str) -> str | None:
    """The absolute address of the first link from the page at `url` with the relation `next`."""
    for header in headers:
        for target, rest in _LINK.findall(header):
            # Of a repeated parameter, the first counts.
            given = {name.lower(): value.strip('" \t') for name, value in reversed(_PARAMETER.findall(rest))}
            is_from_page = not given.get("anchor") or resolve(url, given["anchor"]) == url
            if is_from_page and "next" in given.get("rel", "").lower().split():
                address = resolve(url, target).partition("#")[0]
                if is_web(address) and address != url:
                    return address
    return None
