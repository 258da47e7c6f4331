"""Seeds that a site supplies: when they are due, and the learning from them."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.config.model import Plan
from melva_core.config.topics import Topic
from melva_core.errors import MelvaError, PageError
from melva_core.extract.triples.model import Supply
from melva_core.extract.triples.request import Request
from melva_core.pipeline.executor import Executor
from melva_core.settings import LearningSettings
from melva_core.store.entities import FEWEST_PAGES, cards_of, site_entities
from melva_core.store.packing import digest, encodable
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import is_from_a_person, stored_rules

if TYPE_CHECKING:
    from melva_core.extract.triples.patterns.rules import SiteRules

_SAMPLE = 32  # Pages.
_log = logging.getLogger(__name__)


def supplied_topics(database: Path, plans: list[Plan]) -> Iterator[Topic]:
    """A topic for each of these sites whose entities are new, of another kind, or twice as many as before."""
    for plan in plans:
        site = plan.site.name
        if is_from_a_person(database, site):
            continue
        rules = stored_rules(database).get(site)
        before = rules.supply if rules else None
        if not plan.items:
            is_due = before is not None
        elif not (entities := site_entities(database, site)).urls:
            is_due = False
        else:
            has_grown = (
                before is not None and before.pages < _SAMPLE and len(entities.urls) >= 2 * before.pages
            )
            is_due = before is None or has_grown or not set(entities.types) <= set(before.types)
        if is_due:
            yield Topic(Request(LearningSettings()), (site,), is_unseeded=True)


def learn_supplied(
    executor: Executor, database: Path, site: str, settings: LearningSettings
) -> "tuple[SiteRules, Supply] | None":
    """None if the site has no entities."""
    from melva_core.extract.triples.patterns.rules import SiteRules
    from melva_core.extract.triples.supplied import seeds as supplied
    from melva_core.pipeline.learn import learn_patterns

    entities = site_entities(database, site)
    supply = Supply(entities.types, len(entities.urls))
    if len(entities.urls) < 2 or (entities.types and len(entities.urls) < FEWEST_PAGES):
        return (SiteRules(), supply) if entities.types else None
    urls = sorted(entities.urls, key=lambda url: digest(encodable(url).encode()))[:_SAMPLE]
    cards, pages, stated = cards_of(database, site, urls), [], []
    for page in stored_pages(database, site, urls):
        try:
            stated.append(supplied.stated_page(page, cards.get(page.url, {})))
        except PageError:
            continue  # The refresh has reported it.
        finally:
            page.release()
        pages.append(page)
    settings = settings.model_copy(update={"discover": True})
    sample = executor.submit(supplied.sample_shown, site, pages)
    try:
        learnt = learn_patterns(executor, [sample], supplied.supplied_seeds(stated), settings)
    except MelvaError:  # Nobody has asked for these seeds, and the items and labels need none.
        _log.info("%s: its own seeds gave no pattern", site, exc_info=True)
        learnt = learn_patterns(executor, [sample], (), settings)
    rules = supplied.borne_out(learnt.rules[site], stated)
    return rules, supply._replace(least=supplied.least_relations(rules, stated))
