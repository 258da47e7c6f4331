"""Brings the triples of stored pages up to date with their site's stored patterns. Both flows end so."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from prefect.futures import PrefectFuture

from melva_core.errors import Problem
from melva_core.store.counts import Counts
from melva_core.store.pages import stored_pages
from melva_core.store.patterns import (
    Learnt,
    StoredRules,
    store_patterns,
    stored_rules,
    stored_seeds,
    stored_settings,
)
from melva_core.store.runs import Run
from melva_core.store.triples import changed_sample, due_pages
from melva_flows.batching import batches
from melva_flows.cluster import cause_in_words, outcome, worker_threads
from melva_tasks.batch import Sealed
from melva_tasks.extraction import STAGE, DuePages, check_for_redesign, extract_triples

_PROBED_PAGES = 40


def apply_patterns(run: Run, sites: Sequence[str], *, count_pages: bool) -> None:
    """What is due is read from the database, so a run completes whatever an earlier one left undone."""
    for rules in (rules for rules in stored_rules(run.database).values() if rules.site in sites):
        if fitting := _fitting_rules(run, rules):
            _extract(run, fitting, count_pages)
            run.send("triples", stale={rules.site: None})


def _fitting_rules(run: Run, rules: StoredRules) -> StoredRules | None:
    """These rules, or new ones after a redesign. None if neither fit: the last good triples then stay."""
    database, site = run.database, rules.site
    precedent = changed_sample(database, rules, list(due_pages(database, rules)), _PROBED_PAGES)
    if not precedent.facts:
        return rules
    pages = list(stored_pages(database, site, sorted(precedent.facts)))
    result = outcome(check_for_redesign.submit(Sealed((rules, pages, precedent))))
    if not isinstance(result, Sealed):
        reason = f"its changed pages could not be checked: {cause_in_words(result)}"
    elif not result.value.broken:
        return rules
    elif result.value.rules is None:
        reason = (
            f"the patterns of {', '.join(result.value.broken)} no longer match, and could not be learnt again"
        )
    else:
        seeds, settings = stored_seeds(database, rules.model), stored_settings(database, rules.model)
        store_patterns(database, run.key, Learnt({site: result.value.rules}, None), seeds, settings)
        message = f"the site has changed: learnt new patterns for {', '.join(result.value.broken)}"
        run.send("triples", problems=[Problem(site, site, "redesign", message, failure=False)])
        return stored_rules(database)[site]
    message = f"{reason}. Its triples are kept, but stale. Give it new seeds"
    run.send("triples", problems=[Problem(site, site, "redesign", message)], stale={site: reason})
    return None


def _extract(run: Run, rules: StoredRules, count_pages: bool) -> None:
    workers, fingerprints = worker_threads(), due_pages(run.database, rules)
    in_flight: deque[tuple[DuePages, PrefectFuture[Any]]] = deque()
    for pages in batches(stored_pages(run.database, rules.site, list(fingerprints)), workers):
        due = DuePages(rules, pages, tuple(fingerprints[page.url] for page in pages))
        in_flight.append((due, extract_triples.submit(Sealed(due))))
        if len(in_flight) > 2 * workers:
            _collect(run, *in_flight.popleft(), count_pages)
    while in_flight:
        _collect(run, *in_flight.popleft(), count_pages)


def _collect(run: Run, due: DuePages, future: PrefectFuture[Any], count_pages: bool) -> None:
    result = outcome(future)
    if isinstance(result, Sealed):
        parcel, problems = result.value
        counts = Counts(pages=len(parcel["extractions"]) * count_pages, triples=len(parcel["triples"]))
        run.send("triples", parcel, problems, counts)
    else:
        run.send(
            "triples", problems=[Problem(p.site, p.url, STAGE, cause_in_words(result)) for p in due.pages]
        )
