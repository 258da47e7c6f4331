"""What the corrections of tables and of lists have in common."""

from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b

from melva_core.errors import Problem
from melva_core.settings import Correction


def digest(text: str, size: int = 4) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


def name_of(correction: Correction) -> str:
    """Returns the digest by which decisions refer to a correction. Databases store it."""
    return digest(correction.model_dump_json(exclude_defaults=True), 8)


def is_on_page(correction: Correction, url: str) -> bool:
    """Whether its `page`, which may be the end of a URL, allows this one."""
    page = correction.page
    return not page or f"/{url}".endswith("/" + page.removeprefix("./").removeprefix("/"))


def unused(site: str, corrections: Iterable[Correction], used: Collection[str | None]) -> Iterator[Problem]:
    """Yields a notice for each correction whose name is not among those `used`."""
    for number, correction in enumerate(corrections, 1):
        if name_of(correction) not in used:
            said = correction.model_dump_json(exclude_defaults=True)
            what = "no table, or no reading of one" if correction.list is None else "no list"
            message = f"correction {number} fits {what}: {said}"
            yield Problem(site, site, "corrections", message, failure=False)


def text_key(text: str) -> str:
    return " ".join(text.split()).rstrip(" :：").casefold()
