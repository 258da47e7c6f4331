"""The tasks that apply a site's stored patterns, and mend them after a redesign. They never load torch."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from prefect import task
from prefect.cache_policies import NO_CACHE

from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.extract.triples.model import Precedent
from melva_core.store.parcel import Parcel
from melva_core.store.patterns import StoredRules
from melva_core.store.triples import pack_triples
from melva_tasks.batch import Sealed

if TYPE_CHECKING:
    from melva_core.extract.triples.repair import Finding

STAGE = "triples"


@dataclass(frozen=True, slots=True)
class DuePages:
    rules: StoredRules
    pages: tuple[Page, ...]
    fingerprints: tuple[str, ...]


@task(name="extraction", cache_policy=NO_CACHE, persist_result=False)
def extract_triples(sealed: Sealed[DuePages]) -> Sealed[tuple[Parcel, list[Problem]]]:
    # Imported here, as a refresh of sites with no patterns has no use for them.
    from melva_core.extract.triples.extraction import extract
    from melva_core.extract.triples.patterns.rules import SiteRules

    due = sealed.value
    rules = SiteRules.from_json(due.rules.json)
    results, problems = [], []
    for page, fingerprint in zip(due.pages, due.fingerprints, strict=True):
        try:
            results.append((page.url, fingerprint, extract(page, rules)))
        except PageError as error:  # The page keeps its last good triples.
            problems.append(Problem(page.site, page.url, STAGE, str(error)))
    return Sealed((pack_triples(due.rules, [rule.round for rule in rules.rules], results), problems))


@task(name="redesign-check", cache_policy=NO_CACHE, persist_result=False)
def check_for_redesign(sealed: Sealed[tuple[StoredRules, list[Page], Precedent]]) -> Sealed["Finding"]:
    from melva_core.extract.triples.patterns.rules import SiteRules
    from melva_core.extract.triples.repair import examine

    rules, pages, precedent = sealed.value
    return Sealed(examine(pages, SiteRules.from_json(rules.json), precedent))
