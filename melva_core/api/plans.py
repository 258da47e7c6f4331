"""From the keywords of `read` to what a run is given. They are checked as a site of `melva.toml` is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from melva_core.api.sources import TEXT_SOURCE, page_of
from melva_core.config.model import DEFAULT_FILE, Config, Plan, SiteConfig
from melva_core.config.topics import Overrides, Topic, topics_of
from melva_core.datasets.settings import ViewSettings
from melva_core.errors import UsageError
from melva_core.settings import TripleSettings
from melva_core.sources.sites import Site, group_sources, is_url
from melva_core.validation import validated

_OF_A_FILE = ("start", "schedule", "timezone", "topic")


def plans_and_topics(
    sources: Sequence[str],
    html: str | bytes | None,
    url: str | None,
    name: str | None,
    settings: Mapping[str, object],
) -> tuple[list[Plan], list[Topic]]:
    if misplaced := [key for key in _OF_A_FILE if key in settings]:
        raise UsageError(f"{misplaced[0]} belongs in melva.toml, whose sites refresh() reads")
    if html is None and url is not None:
        raise UsageError("url= is the address of html=. To fetch a page, give its URL as a source")
    if html is None:
        sites = group_sources(sources, name)
    elif sources or settings.get("follow") or settings.get("depth"):
        raise UsageError("html= is one page, so it takes no sources, follow= or depth=")
    else:
        sites = [_site_of_text(url, name)]
    own = validated(SiteConfig, {**settings, "start": TEXT_SOURCE})
    plans = [_plan(site, own) for site in sites]
    if html is not None:
        plans = [replace(plans[0], held=(page_of(html, sites[0].name, url or TEXT_SOURCE),))]
    topics = topics_of(_config(sites[0], own), [sites[0].name], Overrides())
    if not topics and (own.subject or own.learning):
        raise UsageError("subject= and learning= need seeds= or discover=True")
    return plans, [Topic(topic.request, ()) for topic in topics]


def _site_of_text(url: str | None, name: str | None) -> Site:
    if url is None:
        return Site(name or TEXT_SOURCE, name or "html")
    if not is_url(url):
        raise UsageError(f"url= begins with http:// or https://, unlike {url!r}")
    [site] = group_sources([url], name)
    return replace(site, urls=())


def _plan(site: Site, own: SiteConfig) -> Plan:
    """A kept database remembers the settings of views and of triples. Giving one replaces all of its kind."""
    config = _config(site, own.model_copy(update={"start": (*site.paths, *site.urls)}))
    plan, given = config.plan(site.name), own.model_fields_set
    views = plan.views if given & ViewSettings.model_fields.keys() else None
    triples = plan.triples if given & TripleSettings.model_fields.keys() else None
    return replace(plan, site=site, views=views, triples=triples, is_whole=False)


def _config(site: Site, own: SiteConfig) -> Config:
    return Config.model_construct(file=DEFAULT_FILE, sites={site.name: own})
