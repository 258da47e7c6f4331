"""Finds the parts of addresses that change while their records stay the same, and takes them out.

Such are a campaign, a search id, a card's rank and the signature of an image.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from melva_core.crawl.urls import page_url
from melva_core.document.urls import is_web, without_session

Parts = dict[Hashable, str]

_NEARLY_ALL = 0.8
_LAST_NUMBER = re.compile(r"(\d{1,6})\D*$")


class Sighting(NamedTuple):
    """The address that one record had, and the one that it has now."""

    page: str  # Where it stands now.
    place: tuple[int, int]  # On that page.
    old: str
    new: str


def is_address(text: str) -> bool:
    return is_web(text) or text.startswith("/")


def untracked(address: str) -> str:
    """Without the parameters known to track a visitor. A fragment stays, as it may name a variant."""
    if "=" not in address and "(" not in address:
        return address
    _, mark, fragment = address.partition("#")
    return without_session(page_url(address)) + mark + fragment if is_web(address) else address


def steady(address: str, noise: Collection[Hashable]) -> str:
    """A text that is equal for addresses that differ only in the parts that `noise` names."""
    if not noise:
        return address
    return repr(sorted((str(name), text) for name, text in _parts(address).items() if name not in noise))


def noise_in(sightings: Sequence[Sighting], unchanged: Callable[[], Iterable[Sighting]]) -> set[Hashable]:
    """The names of the parts that have changed on nearly every record of their pages, or that are ranks.

    `unchanged` gives the other records, which is costly.
    """
    changed = [each for each in sightings if each.old != each.new]
    if len(changed) < 2:
        return set()
    pages: dict[Hashable, set[str]] = defaultdict(set)
    changes: Counter[Hashable] = Counter()
    for each in changed:
        for name in {name for name, _ in _parts(each.old).items() ^ _parts(each.new).items()}:
            pages[name].add(each.page)
            changes[name] += 1
    # A page that answered 304 keeps its old signatures, so only the pages with a change have a say.
    heard = set().union(*pages.values())
    everyone = sorted(each for each in (*sightings, *unchanged()) if each.page in heard)
    split = [(each.page, _parts(each.old), _parts(each.new)) for each in everyone]
    noise = set()
    for name in (name for name, count in changes.items() if count > 1):
        own = [(page, old.get(name), new.get(name)) for page, old, new in split if page in pages[name]]
        own = [each for each in own if each[1:] != (None, None)]
        if is_nearly_all(changes[name], len(own)) or _is_rank([(page, new) for page, _, new in own]):
            noise.add(name)
    return noise


def is_nearly_all(count: int, total: int) -> bool:
    return count > 1 and count >= _NEARLY_ALL * total


def _is_rank(texts: Sequence[tuple[str, str | None]]) -> bool:
    """Whether they end in numbers that count the records of each page. New records leave gaps."""
    found = [(page, _LAST_NUMBER.search(text or "")) for page, text in texts]
    numbers = [(page, int(number[1])) for page, number in found if number]
    steps = [later - number for (page, number), (other, later) in pairwise(numbers) if page == other]
    return (
        len(numbers) == len(texts) and min(steps, default=0) > 0 and is_nearly_all(steps.count(1), len(steps))
    )


def _parts(address: str) -> Parts:
    """Each parameter by its name, and each step of the path by its distance from the end."""
    address, _, fragment = address.partition("#")
    path, _, query = address.partition("?")
    parts: Parts = {"#": fragment} if fragment else {}
    origin = "/".join(path.split("/", 3)[:3]) if is_web(path) else ""
    parts["//"] = origin
    parts.update(enumerate(reversed(path.removeprefix(origin).strip("/").split("/"))))
    for name, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        parts[f"?{name}"] = parts.get(f"?{name}", "") + value
    return parts
