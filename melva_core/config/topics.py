"""Which sites learn together, and from what. Seeds never cross from one topic to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from melva_core.config.model import Config
from melva_core.errors import UsageError
from melva_core.extract.triples.request import Request, learning_settings, read_request
from melva_core.settings import TripleCorrections


@dataclass(frozen=True, slots=True)
class Topic:
    request: Request
    sites: tuple[str, ...]
    is_unseeded: bool = False  # Its one site supplies its own seeds.
    # By site. One that is not here keeps those that it was last given.
    corrections: Mapping[str, TripleCorrections] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Overrides:
    """What one call says about learning. None leaves a setting to the file."""

    seeds: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)  # method, discover and subject.
    tuning: Mapping[str, object] = field(default_factory=dict)


def topics_of(config: Config, names: Sequence[str], overrides: Overrides) -> list[Topic]:
    """The topics of these sites that have something to learn, each with all its sites."""
    groups = list(dict.fromkeys(_companions(config, name) for name in names))
    if overrides.seeds and len(groups) > 1:
        raise UsageError(
            f"seeds serve one topic, and {groups[0][0]} and {groups[1][0]} do not share one."
            f" Choose among the sites, or give them the same topic in {config.file}"
        )
    return [
        Topic(request, sites, corrections={name: config.triple_corrections(name) for name in sites})
        for sites in groups
        if (request := _request(config, sites, overrides))
    ]


def _companions(config: Config, name: str) -> tuple[str, ...]:
    topic = config.sites[name].topic
    return tuple(other for other, site in config.sites.items() if site.topic == topic) if topic else (name,)


def _request(config: Config, names: Sequence[str], overrides: Overrides) -> Request | None:
    sites = {name: config.sites[name] for name in names}
    written = dict.fromkeys(config.path(site.seeds).resolve() for site in sites.values() if site.seeds)
    files = [overrides.seeds] if overrides.seeds else list(map(str, written))
    given = {name: value for name, value in overrides.options.items() if value is not None}
    if not files and not given.get("discover", any(site.discover for site in sites.values())):
        return None
    own = {"method", "discover", "subject"} - set(given)
    options = _agreed(config, {n: s.model_dump(include=own, exclude_unset=True) for n, s in sites.items()})
    tuning = _agreed(config, {name: site.learning for name, site in sites.items()})
    return read_request(files, learning_settings({**tuning, **overrides.tuning}, **options, **given))


def _agreed(config: Config, by_site: Mapping[str, Mapping[str, object]]) -> dict[str, object]:
    """A topic is learnt as a whole, so what one of its sites sets holds for all."""
    settled: dict[str, tuple[str, object]] = {}
    for site, values in by_site.items():
        for key, value in values.items():
            first, agreed = settled.setdefault(key, (site, value))
            if value != agreed:
                raise UsageError(
                    f"{config.file}: {first} and {site} share a topic, and so must agree on {key}"
                    f" ({agreed!r} or {value!r})"
                )
    return {key: value for key, (_, value) in settled.items()}
