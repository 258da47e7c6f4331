"""Which sites learn together, and from what. Seeds never cross from one topic to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from melva_core.config.model import Config
from melva_core.errors import Problem, UsageError
from melva_core.extract.triples.request import LearningRequest, check_subject, learning_settings, read_request
from melva_core.settings import LearningSettings, TripleCorrections


@dataclass(frozen=True, slots=True)
class Topic:
    request: LearningRequest  # What `melva.toml` asks. For sites that it does not list, what the call asks.
    sites: tuple[str, ...]
    # What the call adds to the file. None if that does not list the sites.
    given: LearningRequest | None = None
    withdrawn: tuple[str, ...] = ()  # The taught relations, files and options that the call takes back.
    companions: tuple[str, ...] = ()  # The topic's other sites, which are not to be learnt now.
    # By site. One that is not here keeps those that it was last given.
    corrections: Mapping[str, TripleCorrections] = field(default_factory=dict)
    faults: tuple[Problem, ...] = ()  # Why the file's request cannot be used, if it cannot.
    has_new_labels: bool = False  # Its patterns stay, and those of the new labels join them.

    @property
    def members(self) -> tuple[str, ...]:
        return (*self.sites, *self.companions)

    def overridden(self) -> LearningRequest:
        """For a call with no database, which remembers nothing: what it gives replaces the file's."""
        given = self.given or self.request
        settings = self.request.settings.model_copy(update=given.settings.model_dump(exclude_unset=True))
        request = replace(given if given.seeds else self.request, settings=settings)
        if request.seeds:
            check_subject(request.seeds, settings)
        return request

    def narrowed(self, names: Sequence[str]) -> "Topic":
        """The topic, with only these of its sites to be learnt."""
        sites = tuple(site for site in self.members if site in names)
        return replace(self, sites=sites, companions=tuple(s for s in self.members if s not in names))


@dataclass(frozen=True, slots=True)
class Overrides:
    """What one call says about learning. None leaves a setting to the file."""

    seeds: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)  # method, discover and subject.
    tuning: Mapping[str, object] = field(default_factory=dict)

    def request(self) -> LearningRequest:
        """Its subject is checked later, as it may be a relation that other seeds have."""
        request = read_request([self.seeds] if self.seeds else [], LearningSettings())
        return replace(request, settings=learning_settings(self.tuning, **self.options))


def topics_of(config: Config, names: Sequence[str], overrides: Overrides) -> list[Topic]:
    """The topics of these sites that have something to learn. A call on one site is refused for a fault."""
    topics = list(filter(asks_something, all_topics(config, names, overrides)))
    if len(names) == 1:
        check_faults(topics)
    return topics


def all_topics(config: Config, names: Sequence[str], overrides: Overrides) -> list[Topic]:
    """The topics of these sites, each with all its sites."""
    groups = list(dict.fromkeys(_companions(config, name) for name in names))
    if overrides.seeds and len(groups) > 1:
        raise UsageError(
            f"seeds serve one topic, and {groups[0][0]} and {groups[1][0]} do not share one."
            f" Choose among the sites, or give them the same topic in {config.file}"
        )
    given = overrides.request()
    return [_topic(config, sites, given) for sites in groups]


def asks_something(topic: Topic) -> bool:
    return bool(topic.faults) or any(each and each.has_aim for each in (topic.request, topic.given))


def check_faults(topics: Sequence[Topic]) -> None:
    if causes := dict.fromkeys(fault.message for topic in topics for fault in topic.faults):
        raise UsageError("\n".join(causes))


def _companions(config: Config, name: str) -> tuple[str, ...]:
    topic = config.sites[name].topic
    return tuple(other for other, site in config.sites.items() if site.topic == topic) if topic else (name,)


def _topic(config: Config, names: tuple[str, ...], given: LearningRequest) -> Topic:
    sites = {name: config.sites[name] for name in names}
    files = {name: str(config.path(site.seeds).resolve()) for name, site in sites.items() if site.seeds}
    corrections = {name: config.triple_corrections(name) for name in names}
    topic = Topic(LearningRequest(LearningSettings()), names, given, corrections=corrections)
    own = {"method", "discover", "subject"}
    try:
        options = _agreed(
            config, {n: s.model_dump(include=own, exclude_unset=True) for n, s in sites.items()}
        )
        tuning = _agreed(config, {name: site.learning for name, site in sites.items()})
        settings = learning_settings(tuning, **options)
        return replace(topic, request=read_request(list(dict.fromkeys(files.values())), settings))
    except UsageError as error:
        if not (files or given.has_aim or any(site.discover for site in sites.values())):
            return topic  # Nothing is learnt, so its sites need not agree.
        at_fault = [name for name, file in files.items() if str(error).startswith(file)] or names
        return replace(topic, faults=tuple(Problem(name, name, "seeds", str(error)) for name in at_fault))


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
