"""Gives patterns to the labels that a site's pages gain, where its relations are discovered."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.extract.triples.model import StoredRules
from melva_core.store.entities import mark_surveyed, pages_to_survey
from melva_core.store.locking import Busy, StoreError
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import learnt_request, site_rules, store_patterns, stored_rules
from melva_core.store.runs import Run

if TYPE_CHECKING:
    from melva_core.extract.triples.patterns.rules import SiteRules

_SAMPLE = 32  # Pages.
_FEWEST_PAGES = 3  # On a site that is larger than its sample, a rarer label may have been there all along.
_log = logging.getLogger(__name__)


def has_new_labels(database: Path, site: str) -> bool:
    """Looks at a sample of the pages that have changed since the last look."""
    stored = site_rules(database, site)
    if not (stored and (stored.supply or learnt_request(database, site).settings.discover)):
        return False
    if not (survey := pages_to_survey(database, site)).changed:
        return False
    try:
        if _extended(database, stored, *survey):
            return True
    except StoreError:
        raise
    except Exception:  # noqa: BLE001  # The expansion meets it again, and reports it for this site alone.
        _log.info("%s: looking for new labels failed", site, exc_info=True)
        return True
    with suppress(Busy):  # The next run looks again.
        mark_surveyed(database, [site], wait=0)
    return False


def learn_new_labels(run: Run, site: str) -> list[str]:
    """Stores the site's patterns with the new ones. Returns the relations that it has gained."""
    database = run.database
    stored, gained = stored_rules(database)[site], list[str]()
    if extended := _extended(database, stored, *pages_to_survey(database, site)):
        (rules, gained), request = extended, learnt_request(database, site)
        supplies = {site: stored.supply} if stored.supply else None
        run.flush()  # It notices a database that has been moved.
        store_patterns(database, run.key, {site: rules}, None, request.seeds, request.settings, supplies)
    mark_surveyed(database, [site])
    return gained


def _extended(
    database: Path, stored: StoredRules, changed: list[str], others: list[str]
) -> "tuple[SiteRules, list[str]] | None":
    from melva_core.extract.triples.corrections import CorrectedRules
    from melva_core.extract.triples.discovery.sites import may_gain, with_labels
    from melva_core.extract.triples.patterns.site_sample import sample_site

    site, old = stored.site, CorrectedRules.of(stored).learnt
    pages = list(stored_pages(database, site, changed[:_SAMPLE]))
    sample = sample_site(site, pages)
    if not may_gain(sample, old):
        return None
    if more := others[: _SAMPLE - len(pages)]:
        sample = sample_site(site, [*pages, *stored_pages(database, site, more)])
    fewest = _FEWEST_PAGES if len(changed) + len(others) > _SAMPLE else 1
    rules = with_labels(sample, old, lambda label, count: label not in old.surveyed and count >= fewest)
    gained = list(dict.fromkeys(rule.relation for rule in rules.rules[len(old.rules) :]))
    return (rules, gained) if gained else None
