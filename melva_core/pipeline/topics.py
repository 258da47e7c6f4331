"""Which topics are to be expanded, and over which stored sites."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from melva_core.config.model import Config
from melva_core.config.topics import Overrides, Topic, all_topics, check_faults
from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.model import Seed
from melva_core.extract.triples.request import LearningRequest, check_subject
from melva_core.extract.triples.seeds_file import page_key
from melva_core.extract.triples.taught import EVERYTHING, Taught
from melva_core.pipeline.new_labels import has_new_labels
from melva_core.pipeline.teaching import teaching_of
from melva_core.store.locking import Busy
from melva_core.store.pages import stored_sites, stored_urls
from melva_core.store.patterns import learnt_from, learnt_request, sites_read_with, stored_rules
from melva_core.store.taught import store_taught
from melva_core.validation import suggestion


def all_to_be_learnt(database: Path, names: Sequence[str], topics: Sequence[Topic]) -> bool:
    """Whether these sites will all get new patterns, so that applying their old ones would be in vain."""
    return bool(topics) and all(_unlearnt(database, name, topics) for name in names)


def new_seeds(database: Path, site: str, topics: Sequence[Topic]) -> tuple[Seed, ...]:
    """Those of the site's topic, unless it has been learnt from them."""
    request = _unlearnt(database, site, topics)
    return request.seeds if request else ()


def due_topics(database: Path, topics: Sequence[Topic]) -> Iterator[Topic | Problem]:
    """The topics with a site that has pages but no patterns from these seeds, or a notice if one waits."""
    stored = _stored(database) if topics else []
    for whole in topics:
        topic = whole.narrowed(stored)
        if topic.faults:
            yield topic
        elif topic.sites:
            yield from _due(database, topic)


def _due(database: Path, topic: Topic) -> Iterator[Topic | Problem]:
    request, taught, is_stored = teaching_of(database, topic)
    if learnt_from(database, topic.sites, request.seeds, request.settings):
        if not is_stored:  # No expansion will store it.
            with suppress(Busy):
                store_taught(database, topic.members, taught, wait=0)
        gaining = (site for site in topic.sites if has_new_labels(database, site))
        yield from (replace(topic.narrowed([site]), has_new_labels=True) for site in gaining)
        return
    on_named_pages = request.seeds and all(seed.page for seed in request.seeds)
    if topic.companions and on_named_pages and not homes_of(database, topic.sites, request.seeds):
        unread = " or ".join(topic.companions)
        message = f"no seed's page is stored yet. Triples follow once {unread} has been read"
        yield Problem(topic.sites[0], request.seeds[0].file, "seeds", message, failure=False)
    else:
        yield topic


def _unlearnt(database: Path, site: str, topics: Sequence[Topic]) -> LearningRequest | None:
    topic = next((topic for topic in topics if not topic.sites or site in topic.sites), None)
    if topic is None or topic.faults:
        return None
    request = teaching_of(database, replace(topic, sites=topic.sites or (site,))).request
    return None if learnt_from(database, [site], request.seeds, request.settings) else request


def asked_topics(
    config: Config | None,
    database: Path,
    names: Sequence[str],
    overrides: Overrides,
    withdrawn: Sequence[str] = (),
) -> list[Topic]:
    """The topics that a call of `seed-expand` means. Raises `UsageError` if it means none."""
    topics = stored_topics(config, database, names, overrides)
    if len(topics) == 1:
        check_faults(topics)
    if withdrawn:
        return _withdrawing(database, topics, tuple(withdrawn))
    supplied = {site for site, rules in stored_rules(database).items() if rules.supply}
    asked = []
    for topic in topics:
        request = teaching_of(database, topic).request
        if topic.faults or request.has_aim:
            asked.append(topic)
        elif names and not supplied.issuperset(topic.sites):
            raise _no_seeds(config, min(set(topic.sites) - supplied))
        else:
            asked += (topic.narrowed([site]) for site in topic.sites if site in supplied)
        if len(topics) == 1 and request.seeds:
            check_subject(request.seeds, request.settings)
    if not asked:
        raise _no_seeds(config, topics[0].sites[0])
    return asked


def stored_topics(
    config: Config | None, database: Path, names: Sequence[str], overrides: Overrides
) -> list[Topic]:
    """Those of the named sites, or of the sites that the seeds are for, or else of all that are stored."""
    given, stored = overrides.request(), _stored_including(database, names)
    listed = config.sites if config else {}
    meant = names or homes_of(database, stored, given.seeds) or stored
    own = [name for name in meant if name in listed]
    topics = (
        [t.narrowed(names or stored) for t in all_topics(config, own, overrides)] if config and own else []
    )
    if len(own) == len(meant) or (topics and given.seeds and not names):
        return topics
    unlisted = [name for name in names or stored if name not in listed]
    if not given.seeds:
        return [*topics, *(Topic(given, sites) for sites in _groups(database, unlisted, bool(names)))]
    return [*topics, Topic(given, tuple(unlisted)) if names else _related(database, unlisted, given)]


def homes_of(database: Path, sites: Sequence[str], seeds: Sequence[Seed]) -> list[str]:
    """The sites that hold the page of a seed."""
    pages = {seed.page for seed in seeds if seed.page}
    return [s for s in sites if pages and not pages.isdisjoint(map(page_key, stored_urls(database, s)))]


def sampled_sites(database: Path, sites: Sequence[str], seeds: Sequence[Seed]) -> list[str]:
    """These sites, and any other that holds a seed's page which they lack."""
    others = [site for site in _stored(database) if site not in sites]
    held = {page_key(url) for site in sites for url in stored_urls(database, site)} if others else set()
    return sorted({*sites, *homes_of(database, others, [seed for seed in seeds if seed.page not in held])})


def _groups(database: Path, sites: Sequence[str], are_named: bool) -> list[tuple[str, ...]]:
    """Sites with the same seeds learn together. One with none joins them only if it is named with them."""
    groups: dict[frozenset[object], list[str]] = {}
    for site in sites:
        seeds = learnt_request(database, site).seeds
        groups.setdefault(frozenset(seed.example for seed in seeds), []).append(site)
    if are_named and len(groups) == 2 and frozenset() in groups:
        return [tuple(sites)]
    return [tuple(group) for group in groups.values()]


def _related(database: Path, sites: Sequence[str], given: LearningRequest) -> Topic:
    """Seeds for books must not wipe out what was found on recipes, from other seeds or from none."""
    earlier = {site: learnt_request(database, site).seeds for site in sites}
    if not (homes := homes_of(database, sites, given.seeds)):
        if len({frozenset(seed.example for seed in seeds) for seeds in earlier.values() if seeds}) > 1:
            raise UsageError("the seeds name no stored page, and the sites have different seeds. Give --site")
        return Topic(given, tuple(sites))
    supplied = {site for site, rules in stored_rules(database).items() if rules.supply}
    supplied -= sites_read_with(database, homes)
    apart = [
        site
        for site in sites
        if site not in homes
        and (site in supplied or (earlier[site] and not homes_of(database, homes, earlier[site])))
    ]
    message = "left alone, as it has other seeds or supplies its own. Name it with --site to expand it"
    notices = (Problem(site, site, "seeds", message, failure=False) for site in apart)
    request = replace(given, notices=(*given.notices, *notices))
    return Topic(request, tuple(site for site in sites if site not in apart))


def _withdrawing(database: Path, topics: Sequence[Topic], names: tuple[str, ...]) -> list[Topic]:
    """The topics that have been taught something of these names, or that the call also teaches."""
    taught = [teaching_of(database, topic).taught for topic in topics]
    for name in names:
        if all(each.without([name]) == each for each in taught):
            known = Taught.joined(taught).names()
            if not known:
                raise UsageError("nothing has been taught, beyond what melva.toml says")
            raise UsageError(f"{name!r} has not been taught; {suggestion(name, [*known, EVERYTHING])}")
    return [
        replace(topic.narrowed(_stored(database)), withdrawn=names)
        for topic, each in zip(topics, taught, strict=True)
        if each.without(names) != each or (topic.given or topic.request).has_aim
    ]


def _no_seeds(config: Config | None, site: str) -> UsageError:
    if config and site in config.sites:
        return UsageError(f"{config.file} gives no seeds for {site}. Set its seeds or discover")
    return UsageError(f"no seeds are stored for {site}. Give --seeds CSV, --discover, or both")


def _stored(database: Path) -> list[str]:
    return stored_sites(database) if database.exists() else []


def _stored_including(database: Path, names: Sequence[str]) -> list[str]:
    if not (stored := _stored(database)):
        raise UsageError(f"{database}: no page is stored. Read some first, with `melva run SOURCE`")
    if unknown := [name for name in names if name not in stored]:
        raise UsageError(f"no page is stored for the site {unknown[0]!r}; {suggestion(unknown[0], stored)}")
    return stored
