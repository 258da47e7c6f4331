"""Which site each source belongs to, and what that site is called."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from os.path import isdir, realpath
from pathlib import Path
from urllib.parse import urlsplit

from melva_core.errors import UsageError

STDIN = "-"
DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Site:
    """The sources of one folder or one host."""

    key: str  # What it is known by: a full path, `host:port`, or a name that the user chose.
    name: str
    paths: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def storable(path: str) -> str:
    """The path as valid UTF-8, which JSON and the database need but a file name need not be."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def group_sources(sources: Sequence[str], name: str | None = None) -> list[Site]:
    """The sites, in the order in which they first appear. With `name`, all sources make one site."""
    if name is not None and not name.strip():
        raise UsageError("a site's name cannot be empty")
    if "" in sources:
        raise UsageError("a source cannot be empty: give a file, a folder, a URL or -")
    groups: dict[tuple[str, str], list[str]] = {}
    for source in dict.fromkeys(sources):
        groups.setdefault((name, name) if name else _key_and_name(source), []).append(source)
    sites = [
        Site(key, title, tuple(s for s in group if not is_url(s)), tuple(s for s in group if is_url(s)))
        for (key, title), group in groups.items()
    ]
    return _with_distinct_names(sites)


def distinct_name(site: Site, taken: Collection[str]) -> str:
    """The site's name if it is free, else the first free one that says more of where the site is."""
    return next(name for name in _names(site) if name not in taken)


def _names(site: Site) -> Iterator[str]:
    yield site.name
    folder = Path(site.key)
    if folder.is_absolute():
        parts = folder.parts[1:]
        yield from ("-".join(parts[-length:]) for length in range(2, len(parts) + 1))
    elif site.key != STDIN:
        yield site.key
    yield from (f"{site.name}-{number}" for number in count(2))


def _with_distinct_names(sites: list[Site]) -> list[Site]:
    # Every party to a clash is renamed, in the order of the keys, so the order of arguments never matters.
    uses = Counter(site.name for site in sites)
    taken = set(uses)
    renamed = {}
    for site in sorted(sites, key=lambda site: site.key):
        if uses[site.name] > 1:
            renamed[site] = replace(site, name=distinct_name(site, taken))
            taken.add(renamed[site].name)
    return [renamed.get(site, site) for site in sites]


def _key_and_name(source: str) -> tuple[str, str]:
    if source == STDIN:
        return STDIN, "stdin"
    if is_url(source):
        return _host(source)
    # Unlike Path's, these two functions never raise: a bad path is reported when it is read.
    folder = storable(realpath(source if isdir(source) else Path(source).parent))  # noqa: PTH112
    return folder, Path(folder).name or "root"


def _host(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
        host, port, default = parts.hostname or "", parts.port, DEFAULT_PORTS[parts.scheme]
    except ValueError:
        host = ""
    if not host:
        return "invalid-url", "invalid-url"  # Fetching it names the error.
    if ":" in host:
        host = f"[{host}]"
    key = f"{host}:{port or default}"
    return key, host if port in (None, default) else key
