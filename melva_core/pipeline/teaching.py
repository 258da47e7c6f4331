"""Joins what `melva.toml` says of a topic, what its sites have been taught, and what a call adds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from melva_core.analysis.text_keys import value_key
from melva_core.config.topics import Topic
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import LearningRequest
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.taught import EVERYTHING, Taught, real_path
from melva_core.settings import LearningSettings
from melva_core.store.pages import stored_urls
from melva_core.store.patterns import learnt_from, learnt_request, stored_objects
from melva_core.store.taught import stored_taught

TAUGHT_COLUMNS = ("site", "kind", "name", "value", "page", "file")


class Teaching(NamedTuple):
    request: LearningRequest  # All that is to be learnt.
    taught: Taught  # The part of it that must be remembered.
    is_stored: bool  # Each of the topic's sites remembers just that.


def teaching_of(database: Path, topic: Topic) -> Teaching:
    sites, stored = topic.members, stored_taught(database)
    if topic.given is None:
        given, (written, earlier) = topic.request, _of_unlisted(database, sites, stored)
        if EVERYTHING in topic.withdrawn:
            written = LearningRequest(LearningSettings())
    else:
        given, written = topic.given, topic.request
        earlier = Taught.joined([_of_site(database, site, stored, written) for site in sites])
    taught = earlier.without(topic.withdrawn)
    taught = replace(taught, options=taught.options | given.settings.model_dump(exclude_unset=True))
    if given.seeds:
        taught = taught.with_seeds(given.seeds, written.seeds, _corrector(database, sites))
    request = replace(taught.over(written), notices=(*written.notices, *given.notices))
    return Teaching(request, taught, all(stored.get(site) == taught for site in sites))


def taught_rows(database: Path, topics: Sequence[Topic]) -> Iterator[tuple[object, ...]]:
    """A row of `TAUGHT_COLUMNS` for each taught seed and option that is in force."""
    for topic in topics:
        request, taught, _ = teaching_of(database, topic)
        own = {seed for file in taught.files for seed in file.seeds}
        for site in topic.sites:
            yield from (
                (site, "seed", s.relation, s.value, s.page, s.file) for s in request.seeds if s in own
            )
            yield from ((site, "option", name, value, None, None) for name, value in taught.options.items())


def _of_site(database: Path, site: str, stored: dict[str, Taught], written: LearningRequest) -> Taught:
    """With no record, the site's patterns tell: it was taught all that they rest on beyond `written`."""
    if site in stored:
        return stored[site]
    if learnt_from(database, [site], written.seeds, written.settings):
        return Taught()
    learnt = learnt_request(database, site)
    options = learnt.settings.model_dump(exclude_defaults=True, exclude=written.settings.model_fields_set)
    taught, files = Taught(options=options), defaultdict(list)
    for seed in learnt.seeds:
        files[seed.file].append(seed)
    for seeds in files.values():
        taught = taught.with_seeds(seeds, written.seeds, lambda new, old: new.file != old.file not in files)
    return taught


def _of_unlisted(
    database: Path, sites: Sequence[str], stored: dict[str, Taught]
) -> tuple[LearningRequest, Taught]:
    """With no `melva.toml` in view, what one has said lives on in the stored patterns."""
    nothing = LearningRequest(LearningSettings())
    taught = Taught.joined([_of_site(database, site, stored, nothing) for site in sites])
    paths, learnt = {file.path for file in taught.files}, [learnt_request(database, s) for s in sites]
    seeds = {s.example: s for each in learnt for s in each.seeds if real_path(s.file) not in paths}
    options = (
        each.settings.model_dump(exclude_defaults=True, exclude=set(taught.options)) for each in learnt
    )
    settings = LearningSettings.model_validate({k: v for each in options for k, v in each.items()})
    return LearningRequest(settings, tuple(seeds.values())), taught


def _corrector(database: Path, sites: Sequence[str]) -> Callable[[Seed, Seed], bool]:
    """Tells whether a new seed corrects an old one of its relation and site, or is one more example.

    It is one more if the site's patterns find the relation, and no other value for it on the seed's page.
    """
    sole = sites[0] if len(sites) == 1 else None

    @cache
    def homes() -> dict[str | None, str]:
        return {page_key(url): site for site in sites for url in stored_urls(database, site)}

    @cache
    def found(site: str | None, relation: str) -> dict[str | None, set[str]]:
        values: dict[str | None, set[str]] = defaultdict(set)
        for url, text in stored_objects(database, [site] if site else sites, relation):
            for page in (page_key(url), None):
                values[page].add(value_key(text))
        return values

    def corrects(new: Seed, old: Seed) -> bool:
        site = homes().get(new.page, sole)
        if site != homes().get(old.page, sole):
            return False
        values = found(site, old.relation)
        return not values or (new.page in values and value_key(new.value) not in values[new.page])

    return corrects
