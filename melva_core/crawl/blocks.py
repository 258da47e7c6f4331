"""Detects block, captcha and challenge pages."""

import re
from html import unescape

import httpx

_LARGEST_BYTES = 2**19
_MOST_TEXT = 1500  # Characters. An article about captchas is longer.
_HARDLY_ANY_TEXT = 300

_UNSEEN = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)[^<>]*>?|<!--.*?(?:-->|\Z)|<[^<>]*>", re.I | re.S)
_HEADING = re.compile(rb"<(?:title|h1|h2)\b[^<>]*>([^<]{1,200})", re.I)
_TITLES = re.compile(
    r"(?:(?:error )?\d{3}\W+)?(?:just a moment|one moment,? please|attention required|access denied|forbidden"
    r"|(?:request|access) (?:rejected|blocked)|blocked|too many requests|rate limit(?:ed| exceeded)"
    r"|security check(?:point)?|(?:ro)?bot (?:check|verification)|human verification|verification required"
    r"|captcha(?: required| challenge| check)?|ddos-guard|pardon our interruption|client challenge"
    r"|service (?:temporarily )?unavailable|(?:site |down for |under )+maintenance)\s*(?:$|[.!…|:–—-])"
)
_PHRASES = re.compile(
    r"(?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)"
    r"|are you (?:a )?(?:robot|human)\?|checking (?:your browser|if the site connection)"
    r"|enable javascript and cookies to continue|unusual traffic from your|incapsula incident"
    r"|(?:you have|your (?:ip|ip address|request|access) has) been (?:temporarily )?(?:blocked|banned)"
    r"|access to this page has been denied|(?:complete|solve) the (?:captcha|security check)"
)
_WIDGETS = re.compile(rb"g-recaptcha|h-captcha|cf-turnstile|px-captcha|captcha-delivery\.com|_cf_chl_opt")


def is_block_page(head: httpx.Response, body: bytes) -> bool:
    if head.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in head.headers:
        return True
    # A page with a grid of cells or many paragraphs has content, whatever it says.
    if len(body) > _LARGEST_BYTES or body.count(b"<td") > 8 or body.count(b"</p>") > 30:
        return False
    text = b" ".join(_UNSEEN.sub(b" ", body).split())  # Rough, and far quicker than parsing.
    if len(text) > _MOST_TEXT:
        return False
    if _PHRASES.search(_plain(text)):
        return True
    if b"<th" in body.replace(b"<thead", b"") or b"<dt" in body:
        return False
    if _is_titled_as_block(head, [_plain(heading) for heading in _HEADING.findall(body)]):
        return True
    # A contact form has a captcha too, but also something to fill in.
    return len(text) < _HARDLY_ANY_TEXT and bool(_WIDGETS.search(body)) and b"<textarea" not in body


def _is_titled_as_block(head: httpx.Response, headings: list[str]) -> bool:
    """With a good status, the words must be all of a heading and have no page's name after them.

    Else they may name a book or a song, as in "Forbidden | Book shop".
    """
    if not head.is_success:
        return any(map(_TITLES.match, headings))
    matches = [(heading, match) for heading in headings if (match := _TITLES.match(heading))]
    return bool(matches) and not any(re.search(r"\w", heading[match.end() :]) for heading, match in matches)


def _plain(text: bytes) -> str:
    return " ".join(unescape(text.decode(errors="replace")).lower().split())
