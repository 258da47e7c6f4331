"""The task that applies a site's stored patterns to a batch of its pages. It never loads torch."""

from dataclasses import dataclass

from prefect import task
from prefect.cache_policies import NO_CACHE

from melva_core.errors import PageError, Problem
from melva_core.page.model import Page
from melva_core.store.patterns import StoredRules
from melva_core.store.triples import TripleParcel, pack_triples
from melva_tasks.batch import Sealed

STAGE = "triples"


@dataclass(frozen=True, slots=True)
class DuePages:
    rules: StoredRules
    pages: tuple[Page, ...]
    fingerprints: tuple[str, ...]


@task(name="extraction", cache_policy=NO_CACHE, persist_result=False)
def extract_triples(sealed: Sealed[DuePages]) -> Sealed[tuple[TripleParcel, list[Problem]]]:
    # Imported here, as a refresh of sites with no patterns has no use for them.
    from melva_core.relations.extraction import extract
    from melva_core.relations.rules import SiteRules

    due = sealed.value
    rules = SiteRules.from_json(due.rules.json)
    results, problems = [], []
    for page, fingerprint in zip(due.pages, due.fingerprints, strict=True):
        try:
            results.append((page.url, fingerprint, extract(page, rules)))
        except PageError as error:  # The page keeps its last good triples.
            problems.append(Problem(page.site, page.url, STAGE, str(error)))
    return Sealed((pack_triples(due.rules, [rule.round for rule in rules.rules], results), problems))
