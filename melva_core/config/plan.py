"""All that one refresh of one site needs to know."""

from dataclasses import dataclass, field

from melva_core.datasets.settings import ViewSettings
from melva_core.settings import CrawlSettings, Settings
from melva_core.sources.sites import Site


@dataclass(frozen=True, slots=True)
class Plan:
    site: Site
    settings: Settings = field(default_factory=Settings)
    crawl: CrawlSettings = field(default_factory=CrawlSettings)
    retention_days: int | None = None  # History older than this is pruned. None keeps all.
    views: ViewSettings | None = None  # None keeps those that the site was last given.
