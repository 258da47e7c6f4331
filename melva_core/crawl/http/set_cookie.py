"""Reads a Set-Cookie header by RFC 6265, and spells it so that the standard library's jar reads it alike.

That jar follows Netscape's older rules, and drops a whole cookie for one attribute that it cannot read.
"""

import re
import time
from datetime import UTC, datetime
from functools import cache
from ipaddress import ip_address
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract

_LONGEST_SECONDS = 400 * 86400  # As in browsers.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_DELIMITERS = re.compile(r"[\t -/;-@\[-`{-~]+")
_DATE_PARTS = {  # In the order in which each token is tried.
    "time": re.compile(r"(\d\d?):(\d\d?):(\d\d?)(?!\d)", re.ASCII),
    "day": re.compile(r"\d\d?(?!\d)", re.ASCII),
    "month": re.compile("|".join(_MONTHS), re.ASCII | re.IGNORECASE),
    "year": re.compile(r"\d{2,4}(?!\d)", re.ASCII),
}


def normalised(line: str, host: str) -> str | None:
    """The header with only its valid attributes (5.2). None if `host` may not set this cookie (5.3)."""
    pair, *attributes = line.split(";")
    valid: dict[str, str] = {}  # Of a repeated attribute, the last counts.
    for attribute in attributes:
        name, _, value = (part.strip(" \t") for part in attribute.partition("="))
        match name := name.lower():
            case "expires" if date := _date(value):
                valid[name] = str(date.timestamp() - time.time())
            case "max-age" if re.fullmatch("-?[0-9]+", value):
                valid[name] = value
            case "domain" if value:
                valid[name] = value.removeprefix(".").lower()
            case "path" | "secure" | "httponly":
                valid[name] = value
    parts = [pair, *(flag for flag in ("secure", "httponly") if flag in valid)]
    if valid.get("path", "").startswith("/"):
        parts.append(f"path={valid['path']}")
    if seconds := valid.get("max-age") or valid.get("expires"):
        parts.append(f"max-age={min(max(float(seconds), 0), _LONGEST_SECONDS):.0f}")
    if domain := valid.get("domain"):
        if f".{host}".endswith(f".{domain}") and not _is_address(host) and not _is_public_suffix(domain):
            parts.append(f"domain={domain}")
        elif domain != host:
            return None
    return "; ".join(parts)


def _date(text: str) -> datetime | None:
    """By 5.1.1, which takes the parts in any order."""
    found: dict[str, re.Match[str]] = {}
    for token in _DATE_DELIMITERS.split(text):
        for part, pattern in _DATE_PARTS.items():
            if part not in found and (match := pattern.match(token)):
                found[part] = match
                break
    if len(found) < len(_DATE_PARTS):
        return None
    year, month, day = int(found["year"][0]), _MONTHS.index(found["month"][0].lower()) + 1, found["day"][0]
    year += 2000 if year < 70 else 1900 if year < 100 else 0
    hour, minute, second = map(int, found["time"].groups())
    try:
        return datetime(year, month, int(day), hour, minute, second, tzinfo=UTC) if year > 1600 else None
    except ValueError:
        return None


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _is_public_suffix(domain: str) -> bool:
    return "." not in domain or not _suffix_list()(domain).domain


@cache
def _suffix_list() -> "TLDExtract":
    """The list that comes with the library, so that nothing is downloaded or written."""
    from tldextract import TLDExtract  # Slow to import, and few cookies name a domain.

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
