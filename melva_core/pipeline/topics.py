"""Which topics are to be expanded, over which stored sites, and with which seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from melva_core.config.model import Config
from melva_core.config.topics import Overrides, Topic, topics_of
from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import Request, check_subject, make_request
from melva_core.extract.triples.seeds_file import page_key
from melva_core.store.pages import stored_sites, stored_urls
from melva_core.store.patterns import learnt_from, stored_rules, stored_seeds
from melva_core.validation import suggestion


def all_to_be_learnt(database: Path, names: Sequence[str], topics: Sequence[Topic]) -> bool:
    """Whether these sites will all get new patterns, so that applying their old ones would be in vain."""
    return bool(topics) and all(
        any(name in topic.sites and not _is_learnt(database, [name], topic.request) for topic in topics)
        for name in names
    )


def new_seeds(database: Path, site: str, topics: Sequence[Topic]) -> tuple[Seed, ...]:
    """Those of the site's topic, unless it has been learnt from them."""
    request = next((topic.request for topic in topics if not topic.sites or site in topic.sites), None)
    return request.seeds if request and not _is_learnt(database, [site], request) else ()


def due_topics(database: Path, topics: Sequence[Topic]) -> Iterator[Topic | Problem]:
    """The topics with a site that has pages but no patterns from these seeds, or a notice if one waits."""
    stored = _stored(database) if topics else []
    for topic in topics:
        request, sites = topic.request, [site for site in topic.sites if site in stored]
        if not sites or _is_learnt(database, sites, request):
            continue
        unread = [site for site in topic.sites if site not in stored]
        on_named_pages = request.seeds and all(seed.page for seed in request.seeds)
        if unread and on_named_pages and not _homes(database, sites, request):
            message = f"no seed's page is stored yet. Triples follow once {' or '.join(unread)} has been read"
            yield Problem(sites[0], request.seeds[0].file, "seeds", message, failure=False)
        else:
            yield Topic(request, tuple(sites))


def asked_topics(
    config: Config | None, database: Path, names: Sequence[str], overrides: Overrides
) -> list[Topic]:
    """The topics that a call of `seed-expand` means. Stored sites not in the file make one more."""
    unlisted = make_request(overrides.seeds, overrides.tuning, **overrides.options)
    stored = _stored_including(database, names)
    if config is None or set(names or stored).isdisjoint(config.sites):
        return [Topic(unlisted, tuple(names))]
    meant = names or _homes(database, stored, unlisted) or stored
    topics = [
        replace(topic, sites=tuple(site for site in topic.sites if site in (names or stored)))
        for topic in topics_of(config, [name for name in meant if name in config.sites], overrides)
    ]
    covered = {site for topic in topics for site in topic.sites}
    idle = [name for name in meant if name in config.sites and name not in covered]
    if idle and (names or not topics):
        raise UsageError(f"{config.file} gives no seeds for {idle[0]}. Set its seeds or discover")
    if any(name not in config.sites for name in meant) and (names or not topics):
        topics.append(Topic(unlisted, tuple(name for name in names or stored if name not in config.sites)))
    return topics


def _is_learnt(database: Path, sites: Sequence[str], request: Request) -> bool:
    return learnt_from(database, sites, request.seeds, request.settings)


def _stored(database: Path) -> list[str]:
    return stored_sites(database) if database.exists() else []


def _stored_including(database: Path, names: Sequence[str]) -> list[str]:
    if not (stored := _stored(database)):
        raise UsageError(f"{database}: no page is stored. Read some first, with `melva run SOURCE`")
    if unknown := [name for name in names if name not in stored]:
        raise UsageError(f"no page is stored for the site {unknown[0]!r}; {suggestion(unknown[0], stored)}")
    return stored


def _homes(database: Path, sites: Sequence[str], request: Request) -> list[str]:
    """The sites that hold the page of a seed."""
    pages = {seed.page for seed in request.seeds if seed.page}
    return [s for s in sites if pages and not pages.isdisjoint(map(page_key, stored_urls(database, s)))]


@dataclass(frozen=True, slots=True)
class Scope:
    request: Request
    sites: tuple[str, ...]  # Those that get new patterns.
    sampled: tuple[str, ...]  # Those, and any other that holds a seed's page.


def scope_of(database: Path, request: Request, names: Sequence[str]) -> Scope:
    """The sites named, or else all that have no other seeds. With no seeds, the stored ones are used."""
    stored = _stored_including(database, names)
    rules = stored_rules(database)
    models = {site: own.model for site, own in rules.items()}
    by_model = {model: stored_seeds(database, model) for model in set(models.values())}
    earlier = {site: by_model[model] for site, model in models.items() if by_model[model]}
    supplied = [site for site in names or stored if site in rules and rules[site].supply]
    if supplied and not (request.seeds or request.settings.discover or earlier.keys() & (names or stored)):
        return Scope(request, tuple(supplied), ())
    if not request.seeds:
        request = _with_stored_seeds(request, earlier, names)
    # Where two sites hold the same page, the one that was asked for is its home.
    ordered = sorted(stored, key=lambda site: site in names)
    homes = {key: site for site in ordered for key in map(page_key, stored_urls(database, site))}
    seeded = _seeded_sites(request.seeds, homes)
    others = [] if names else [site for site in earlier if _are_apart(seeded, site, earlier[site], homes)]
    message = "left alone, as it has other seeds. Name it with --site to expand it"
    notices = (Problem(site, site, "seeds", message, failure=False) for site in others)
    sites = set(names or stored) - set(others)
    request = replace(request, notices=(*request.notices, *notices))
    return Scope(request, tuple(sorted(sites)), tuple(sorted(sites | seeded)))


def _seeded_sites(seeds: Sequence[Seed], homes: dict[str, str]) -> set[str]:
    return {homes[seed.page] for seed in seeds if seed.page is not None and seed.page in homes}


def _are_apart(seeded: set[str], site: str, earlier: Sequence[Seed], homes: dict[str, str]) -> bool:
    """Whether a site has unrelated seeds. Those for books must not wipe out what was found on recipes."""
    return bool(seeded) and seeded.isdisjoint({site, *_seeded_sites(earlier, homes)})


def _with_stored_seeds(
    request: Request, earlier: dict[str, tuple[Seed, ...]], names: Sequence[str]
) -> Request:
    own = [earlier[name] for name in names if name in earlier]
    if names and not own and request.settings.discover:
        return request
    choices = {
        frozenset((seed.page, seed.relation, seed.value) for seed in seeds): seeds
        for seeds in own or earlier.values()
    }
    if len(choices) > 1:
        raise UsageError(
            "the sites were expanded from different seeds. Give --seeds CSV, or choose with --site"
        )
    if not choices:
        if request.settings.discover:
            return request
        raise UsageError("no seeds are stored. Give --seeds CSV, --discover, or both")
    [seeds] = choices.values()
    check_subject(seeds, request.settings)
    message = "using its seeds as they were stored. Give --seeds to read the file again"
    return Request(request.settings, seeds, (Problem("", seeds[0].file, "seeds", message, failure=False),))
