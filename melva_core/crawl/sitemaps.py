"""The pages that a site lists in its sitemaps (sitemaps.org, 0.9), which may be RSS or Atom feeds."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import islice

import httpx
from lxml import etree

from melva_core import limits
from melva_core.crawl.http.client import HttpClient, HttpRequest
from melva_core.crawl.http.robots import Skipped
from melva_core.crawl.links import is_download
from melva_core.crawl.urls import page_url, root_of, site_of
from melva_core.document.tree import Element
from melva_core.document.urls import resolve
from melva_core.errors import PageError
from melva_core.sources.bodies import GZIP_MAGIC, decompressed, looks_like_html, read_bounded

_ROOTS = ("urlset", "sitemapindex", "rss", "RDF", "feed")
_LONGEST_DATE = 40
_ENTRIES = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")

Dated = dict[str, str | None]  # Pages, each with the date of its last change as it is written.


def listed_urls(client: HttpClient, start_urls: Sequence[str]) -> tuple[Dated, list[tuple[str, str]]]:
    """The site's pages, and each sitemap that could not be read in full, with the cause."""
    starts = [url for url in map(page_url, start_urls) if site_of(url)]
    sites = set(map(site_of, starts))
    named, guessed = _first_sitemaps(client, starts)
    known = dict.fromkeys(url for url in (*named, *guessed) if site_of(url) in sites)
    queue = deque(known)
    pages: Dated = {}
    errors: list[tuple[str, str]] = []
    for _ in range(limits.MAX_SITEMAPS):
        if not queue:
            break
        sitemap = queue.popleft()
        try:
            for is_sitemap, location, date in _entries(_load(client, sitemap)):
                url = page_url(resolve(sitemap, location))
                if site_of(url) not in sites or len(url) > limits.MAX_URL_CHARS:
                    continue
                if is_sitemap and url not in known:
                    known[url] = None
                    queue.append(url)
                elif not is_sitemap and not is_download(url):
                    pages[url] = max(filter(None, (date, pages.get(url))), default=None)
                if len(pages) + len(known) > limits.MAX_SITEMAP_URLS:
                    cause = f"sitemaps list more than {limits.MAX_SITEMAP_URLS:,} URLs; the rest are left out"
                    return pages, [*errors, (sitemap, cause)]
        except PageError as error:
            if not (sitemap in guessed and isinstance(error, Skipped)):
                errors.append((sitemap, f"the sitemap could not be read: {error}"))
    left = f"only {limits.MAX_SITEMAPS} sitemaps are read; this one and {len(queue) - 1} more are left out"
    return pages, errors + [(sitemap, left) for sitemap in islice(queue, 1)]


def _first_sitemaps(client: HttpClient, starts: Sequence[str]) -> tuple[list[str], list[str]]:
    """The sitemaps that robots.txt names, and the usual address where it names none."""
    named, guessed = [], []
    for root in dict.fromkeys(_roots(starts)):
        rules = client.rules(httpx.URL(root))
        if isinstance(rules, str):
            continue  # Every page reports it.
        urls = [page_url(resolve(root, url)) for url in rules.sitemaps]
        named += urls
        if site_of(root) not in map(site_of, urls):
            guessed.append(f"{root}/sitemap.xml")
    return named, guessed


def _roots(urls: Iterable[str]) -> Iterator[str]:
    for url in urls:
        try:
            yield root_of(httpx.URL(url))
        except (httpx.InvalidURL, UnicodeError):
            continue  # Fetching it names the error.


def _load(client: HttpClient, url: str) -> bytes:
    response = client.send(HttpRequest(url, _read))
    if not response.head.is_success:
        raise Skipped(response.status_line)
    if looks_like_html(response.body):
        raise Skipped("it is an HTML page")
    return response.body


def _read(_: httpx.Response, chunks: Iterable[bytes]) -> bytes:
    """Unpacks a gzip file here, so that the client sees its text."""
    body = read_bounded(chunks, limits.MAX_SITEMAP_BYTES)
    if body.startswith(GZIP_MAGIC):
        return read_bounded(decompressed([body], "gzip"), limits.MAX_SITEMAP_BYTES)
    return body


def _entries(body: bytes) -> Iterator[tuple[bool, str, str | None]]:
    """Whether each is another sitemap's, its location, and the date of its last change."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        yield from ((False, line, None) for line in body.decode(errors="replace").splitlines())
        return
    if not body.startswith(b"<"):
        raise Skipped("it is neither XML nor a list of URLs")
    entries = etree.iterparse(BytesIO(body), tag=_ENTRIES, resolve_entities=False, no_network=True)
    try:
        for _, entry in entries:
            if location := next(_locations(entry), None):
                date = entry.findtext("{*}lastmod") or entry.findtext("{*}updated") or ""
                yield str(entry.tag).endswith("sitemap"), location, date.strip()[:_LONGEST_DATE] or None
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise PageError(f"the XML is malformed ({error.msg})") from error
    if entries.root is not None and str(entries.root.tag).rpartition("}")[2] not in _ROOTS:
        raise PageError("the XML is neither a sitemap nor an RSS or Atom feed")


def _locations(entry: Element) -> Iterator[str]:
    is_in_feed = str(entry.tag).endswith(("item", "entry"))
    for child in entry.iterchildren("{*}link" if is_in_feed else "{*}loc"):
        location = child.get("href") or child.text
        # A child is an entity that was left alone, so the text is only a part of the address.
        if location and len(child) == 0 and child.get("rel", "alternate") == "alternate":
            yield location
