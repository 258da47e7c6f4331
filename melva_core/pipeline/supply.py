"""Seeds that a site supplies: when they are due, and the learning from them."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from melva_core.config.model import Plan
from melva_core.config.topics import Topic
from melva_core.errors import MelvaError, PageError
from melva_core.extract.triples.model import Supply
from melva_core.extract.triples.request import LearningRequest
from melva_core.pipeline.executor import Executor
from melva_core.pipeline.new_labels import has_new_labels
from melva_core.pipeline.teaching import teaching_of
from melva_core.settings import LearningSettings
from melva_core.store.entities import FEWEST_PAGES, cards_of, site_entities
from melva_core.store.packing import digest, encodable
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import learnt_from, learnt_request, site_rules

if TYPE_CHECKING:
    from melva_core.extract.triples.patterns.rules import SiteRules

_SAMPLE = 32  # Pages.
_log = logging.getLogger(__name__)


def supplied_topics(database: Path, plans: list[Plan]) -> Iterator[Topic]:
    """A topic for each of these sites that is due to learn, although the call gives it no seeds."""
    nothing = LearningRequest(LearningSettings())
    for plan in plans:
        site = plan.site.name
        # Only a site of `melva.toml` is sure to come with its corrections.
        topic = Topic(nothing, (site,), given=None if plan.triples is None else nothing)
        request = teaching_of(database, topic).request
        if request.has_aim:
            is_due = not learnt_from(database, [site], request.seeds, request.settings)
        else:
            is_due = not learnt_request(database, site).has_aim and _is_supply_due(database, plan)
        if is_due:
            yield topic
        elif has_new_labels(database, site):
            yield replace(topic, has_new_labels=True)


def _is_supply_due(database: Path, plan: Plan) -> bool:
    """Whether the site's entities are new, of another kind, or twice as many as before."""
    rules = site_rules(database, plan.site.name)
    before = rules.supply if rules else None
    if not plan.items:
        return before is not None
    if not (entities := site_entities(database, plan.site.name)).urls:
        return False
    if before is None or not set(entities.types) <= set(before.types):
        return True
    return before.pages < _SAMPLE and len(entities.urls) >= 2 * before.pages


def learn_supplied(
    executor: Executor, database: Path, site: str, settings: LearningSettings
) -> "tuple[SiteRules, Supply] | None":
    """None if the site has no entities."""
    from melva_core.extract.triples.patterns.rules import SiteRules
    from melva_core.pipeline.learn import learn_patterns
    from melva_core.pipeline.supplied import seeds as supplied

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
