"""robots.txt, by RFC 9309."""

import re
from collections.abc import Iterable

import httpx
from protego import Protego

from melva_core import limits
from melva_core.errors import PageError

PRODUCT = "Melva"
# A line that starts a group, in the spellings that Protego accepts, with the product token that it names.
_GROUP = re.compile(r"(?<![^\r\n])[ \t]*user[- ]?agent[ \t:]+(\*(?![^\s#])|[\w-]*)[^\r\n]*", re.I)


class Skipped(PageError):
    """The URL is deliberately not read, which is a notice and no failure."""


def read(_: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    """Reads the file up to the limit, in whole lines."""
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > limits.MAX_ROBOTS_BYTES:
            del body[max(body.rfind(end, 0, limits.MAX_ROBOTS_BYTES) for end in (b"\n", b"\r")) + 1 :]
            break
    return bytes(body)


def parse(body: bytes) -> Protego:
    return Protego.parse(_GROUP.sub(_named_exactly, body.decode("utf-8-sig", errors="replace")))


def _named_exactly(line: re.Match[str]) -> str:
    """A group is ours if its whole product token is (2.2.1). Protego takes `Mel`, and not `Melva/1.0`."""
    return f"User-agent: {line[1] if line[1].lower() in ('*', PRODUCT.lower()) else 'another'}"


def delay_before(url: str, rules: Protego | str) -> float:
    """The Crawl-delay of a URL that may be fetched. Raises `PageError` for one that may not."""
    if isinstance(rules, str):
        raise PageError(f"not requested, since robots.txt could not be read: {rules}")
    if not rules.can_fetch(url, PRODUCT):
        raise Skipped("robots.txt disallows it")
    delay = rules.crawl_delay(PRODUCT) or 0.0
    if delay > limits.MAX_CRAWL_DELAY_SECONDS:
        raise PageError(
            f"not requested, since robots.txt wants {delay:g} s between requests, which is too long"
        )
    return delay
