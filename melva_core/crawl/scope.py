"""Which URLs belong to a crawl, and where an endless supply of them is cut off."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from urllib.parse import SplitResult, unquote, urlsplit

from melva_core import limits
from melva_core.crawl.login_pages import is_login_page, signs_out
from melva_core.crawl.urls import page_url, site_of
from melva_core.settings import CrawlSettings

_MONTH = r"(?:1[0-2]|0?[1-9])"
_DATE = re.compile(rf"(?<![\w.-])(?P<year>[12]\d{{3}})[-/]{_MONTH}(?:[-/](?:3[01]|[12]\d|0?[1-9]))?(?![\w-])")
_YEAR_PARAMETER = re.compile(
    r"[?&](?:\w*year|y|yr|\w*date|day|month)=(?P<year>\d{4})(?:\d\d){0,2}(?!\d)", re.I
)
_DATE_PARAMETER = re.compile(r"(?<=[?&])(?:\w*(?:year|month|week|day|date)|yr|mo|[ymd])=\d+", re.I)


class Scope:
    def __init__(self, start_urls: Sequence[str], settings: CrawlSettings) -> None:
        self._starts = frozenset(map(page_url, start_urls))
        self._sites = {site for url in self._starts if (site := site_of(url))}
        self._login = settings.login
        self._include = [Glob(pattern) for pattern in settings.include]
        self._exclude = [Glob(pattern) for pattern in settings.exclude]
        self._shapes: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        self._values: defaultdict[str, set[str]] = defaultdict(set)
        self._admitted: set[int] = set()  # Hashes, to stay small on large sites.
        self._counts: Counter[tuple[str, str]] = Counter()
        self._causes: set[str] = set()
        self.capped: list[str] = []  # One message for each kind of cap that was reached.

    def add_start(self, url: str) -> None:
        self._starts |= {url}
        if site := site_of(url):
            self._sites.add(site)

    def allows(self, url: str) -> bool:
        """Whether a URL, in the form of `page_url`, is on the site and passes include and exclude."""
        if url in self._starts:
            return True
        if site_of(url) not in self._sites or any(glob.matches(url) for glob in self._exclude):
            return False
        if self._login and (signs_out(url) or is_login_page(url, self._login.url, self._starts)):
            return False
        return not self._include or any(glob.matches(url) for glob in self._include)

    def admit(self, url: str) -> bool:
        """Counts an allowed URL against the caps. One that was admitted is not counted again."""
        if url in self._starts or hash(url) in self._admitted:
            return True
        parts = urlsplit(url)
        cause = _check_shape(url, parts) or self._check_calendar(parts) or self._check_query(parts)
        if cause is None:
            self._admitted.add(hash(url))
        elif cause not in self._causes:
            self._causes.add(cause)
            self.capped.append(f"links were not followed to {cause}, such as {url[:200]}")
        return cause is None

    def _check_calendar(self, parts: SplitResult) -> str | None:
        target = unquote(f"{parts.path}?{parts.query}")
        found = _DATE.search(target) or _YEAR_PARAMETER.search(target)
        age = date.today().year - int(found["year"]) if found else 0
        if -1 <= age <= limits.CALENDAR_YEARS_BACK:
            return None
        era, most = (
            ("future", limits.MAX_FUTURE_DATES) if age < 0 else ("distant past", limits.MAX_PAST_DATES)
        )
        if self._count(era, _DATE_PARAMETER.sub("", _DATE.sub("", target))) > most:
            return f"more than {most} dates of one calendar in the {era}"
        return None

    def _check_query(self, parts: SplitResult) -> str | None:
        if not parts.query:
            return None
        pairs = parts.query.split("&")
        shape, shapes = frozenset(pair.partition("=")[0] for pair in pairs), self._shapes[parts.path]
        if shape not in shapes and len(shapes) >= limits.MAX_QUERY_SHAPES:
            return f"more than {limits.MAX_QUERY_SHAPES} combinations of parameters on one path"
        shapes.add(shape)
        # A catalogue brings a new value with each page. Filters and sort orders only mix the old ones.
        values = self._values[parts.path]
        most = limits.MAX_QUERY_MIXES + limits.MIXES_PER_VALUE * len(values)
        if values.issuperset(pairs) and self._count("mixes", parts.path) > most:
            return "ever more mixes of the same query values on one path"
        values.update(pairs)
        return None

    def _count(self, kind: str, key: str) -> int:
        self._counts[kind, key] += 1
        return self._counts[kind, key]


def _check_shape(url: str, parts: SplitResult) -> str | None:
    if len(url) > limits.MAX_URL_CHARS:
        return f"URLs of more than {limits.MAX_URL_CHARS} characters"
    segments = [segment for segment in parts.path.split("/") if segment]
    if len(segments) > limits.MAX_PATH_SEGMENTS:
        return f"paths of more than {limits.MAX_PATH_SEGMENTS} segments"
    repeats = Counter([word for word in segments if not word.isdecimal()] + parts.query.split("&"))
    if max(repeats.values()) > limits.MAX_SEGMENT_REPEATS:
        return "URLs that keep repeating a part"
    return None


class Glob:
    """A URL pattern in which only `*` is special, since `?` and brackets are common in URLs."""

    def __init__(self, pattern: str) -> None:
        self._is_whole = pattern.startswith(("http://", "https://"))
        anchored = pattern if self._is_whole or pattern.startswith(("/", "*")) else f"/{pattern}"
        first, *rest = map(re.escape, unquote(anchored).split("*"))
        # Atomic groups keep the time linear, however many stars there are.
        middle = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
        self._regex = re.compile(f"{first}{middle}.*{rest[-1]}" if rest else first, re.S)

    def matches(self, url: str) -> bool:
        target = "/" + url.partition("://")[2].partition("/")[2]
        texts = (url,) if self._is_whole else (target, target.partition("?")[0])
        return any(self._regex.fullmatch(unquote(text)) for text in texts)
