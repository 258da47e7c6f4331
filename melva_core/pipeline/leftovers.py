"""The stored pages to which a site's sources no longer lead. They are stale until the user lets them go."""

from melva_core.config.model import Plan
from melva_core.crawl.scope import Glob
from melva_core.document.urls import is_web
from melva_core.errors import Problem, accept_advice
from melva_core.pipeline.guards.staleness import UNREAD
from melva_core.pipeline.updater import SiteUpdater
from melva_core.store.crawl_state import unreached_pages
from melva_core.store.packing import Packer, digest
from melva_core.store.refusals import has_failed

_REASON = "the site's sources no longer lead to it, or it is excluded"


def settle_leftovers(plan: Plan, updater: SiteUpdater) -> None:
    """Call it once all else of the site has landed."""
    run, site, urls = updater.run, plan.site.name, _leftovers(plan, updater)
    if not urls:
        return
    loss = f"leftovers {digest(ascii(urls).encode())}"
    # A page that has failed may be all that leads to them, so they are then not offered as a loss.
    if has_failed(run.database, site, run.key):
        updater.mark_stale(dict.fromkeys(urls, UNREAD))
    elif loss in updater.accepted:
        packer = Packer()
        packer.add("unlisted", ((site, url) for url in urls))
        run.write(tables=packer.tables())
    else:
        updater.mark_stale(dict.fromkeys(urls, _REASON))
        others = f". So it is for {len(urls) - 1:,} more" if len(urls) > 1 else ""
        message = f"{_REASON}{others}. The rows are kept, but stale. {accept_advice(site)}"
        run.write(problems=[Problem(site, urls[0], "crawl", message, failure=False, loss=loss)])


def _leftovers(plan: Plan, updater: SiteUpdater) -> list[str]:
    """A run of a part of a site speaks only for the pages that it excludes."""
    excluded = list(map(Glob, plan.crawl.exclude))
    if not (updater.state.pages and (plan.is_whole or excluded) and updater.run.flush()):
        return []
    run, since = updater.run, updater.state.unfinished_since
    return [
        url
        for url in unreached_pages(run.database, plan.site.name, run.key, since)
        if url not in updater.stale
        and url not in updater.guard.spared
        and url not in updater.guard.skipped
        and (plan.is_whole or (is_web(url) and any(glob.matches(url) for glob in excluded)))
    ]
