"""Brings one site's stored rows up to date: writes each batch, and reads stored pages again where needed."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from melva_core.browser.looks import Look
from melva_core.errors import Problem, accept_advice, problem_of, refusal
from melva_core.extract.records import RecordSet
from melva_core.extract.triples.model import Seed, StoredRules
from melva_core.pipeline.batch import Batch, Item, Job, chunks
from melva_core.pipeline.dispatch import Result, results
from melva_core.pipeline.executor import Executor, StepFailed
from melva_core.pipeline.extractors import extractors_of, unused_corrections, versions_of
from melva_core.pipeline.extractors.base import StoredSite
from melva_core.pipeline.guards.losses import LossGuard, Refusals
from melva_core.pipeline.guards.staleness import stale_pages
from melva_core.pipeline.spool import Spool
from melva_core.pipeline.tally import Tally
from melva_core.store import packing, patterns
from melva_core.store.crawl_state import CrawlState, KnownAddress, KnownPage
from melva_core.store.entities import site_entities
from melva_core.store.findings import gave_nothing
from melva_core.store.package import Counts, PatternsChecked, Tables
from melva_core.store.pages import due_urls, stored_pages
from melva_core.store.runs import Run

if TYPE_CHECKING:
    from melva_core.extract.triples.repair import Breakage, Damage

Entities = Mapping[str, tuple[RecordSet, ...]]  # By URL.

_REPAIR_PAGES = 40
_log = logging.getLogger(__name__)


class SiteUpdater:
    """All of a page's rows are written together.

    A page that has lost rows is held back until the whole site is in, since only then can a sold-out product
    be told from a redesign or a stand-in. From then on, so is a page with no earlier rows to be judged by.
    """

    def __init__(
        self,
        run: Run,
        executor: Executor,
        job: Job,
        state: CrawlState,
        held: Spool[Tables],
        *,
        accept_loss: bool = False,
    ) -> None:
        self.run, self.executor, self.job, self.state = run, executor, job, state
        self.accepted = state.refused_losses if accept_loss else frozenset()  # As in `Problem.loss`.
        self.refused: set[str] = set()  # The stored pages for which a stand-in came.
        self.stale: set[str] = set()  # All that this run has marked.
        self.guard = LossGuard(run.database, job.site, state, self.accepted, versions_of(job))
        self._held = held
        self._held_urls: set[str] = set()
        self._held_notices: list[Problem] = []
        self._damage: dict[str, Damage] = {}
        self._blanks: set[str] = set()  # The pages that were read, and gave no triple.
        self._tally = Tally()
        self._is_wary = state.stale
        for url, page in state.pages.items():
            if page.look and not (look := Look.unpack(page.look)).is_doubtful:
                job.looks.add(url, look)

    def known(self, urls: Iterable[str]) -> dict[str, KnownPage]:
        return {url: self.state.pages[url] for url in urls if url in self.state.pages}

    def write(self, result: Result, addresses: Sequence[KnownAddress] = (), gone: Sequence[str] = ()) -> None:
        site = self.job.site
        if traits := result.tables.get("traits"):  # A worker has only a copy of the job.
            for row in traits.select(["url", "look"]).drop_null().to_pylist():
                self.job.looks.add(row["url"], Look.unpack(row["look"]))
        packer = packing.Packer()
        packer.add("addresses", ((site, *address) for address in addresses))
        packer.add("unchanged", ((site, url) for url in result.unchanged))
        packer.add("gone", ((site, url) for url in gone))
        tables, problems = result.tables | packer.tables(), list(result.problems)
        urls = self._to_hold(result) | self.guard.to_hold(result, addresses, gone)
        # Another address may lead to a page that is held already.
        urls |= self._held_urls.intersection(address.page_url for address in addresses)
        if urls:
            held, tables = packing.split(tables, urls)
            self._held.add(held, sum(table.nbytes for table in held.values()))
            self._held_urls |= urls
            self._held_notices += (each for each in problems if each.url in urls and not each.failure)
            problems = [each for each in problems if each.url not in urls or each.failure]
        fetched = sum(each.response.is_download for each in result.crawled)
        self._land(tables, problems, stale_pages(result, self.state), Counts(fetched=fetched))

    def mark_stale(self, reasons: Mapping[str, str]) -> None:
        """For stored pages that could not be refreshed, by URL."""
        self._land({}, (), reasons)

    def finish(
        self, learnt: Entities | None = None, seeds: Sequence[Seed] = (), *, items: bool = False
    ) -> None:
        """Does what is due by the database, so that a run completes whatever an earlier one left undone.

        `learnt` has the triples of the pages that learning has just read. `seeds` are about to be learnt
        from; those on listings are applied now, so that no view is built without them. With `items`,
        the site's entities get their rows from a later expansion, and so are not said to be empty.
        """
        is_free = self.run.flush()
        self._refuse(self.guard.refusals(self._held))
        if is_free:
            self._read_due(learnt or {})
        breakage = self._release()
        if self.run.flush():
            if self.job.rules and (breakage or self.state.stale):
                self.run.write(PatternsChecked(self.job.site, self._repair(breakage) if breakage else None))
            self._name_blanks()
            if self.job.reads_tables:
                self._settle(seeds)
        empty = self._tally.last_notices()
        if empty and items and self.run.flush():
            entities = set(site_entities(self.run.database, self.job.site).urls)
            empty = [notice for notice in empty if notice.url not in entities]
        self.run.write(problems=empty)

    def _name_blanks(self) -> None:
        if self._blanks and self.run.flush():
            site, message = self.job.site, "the page is like those that gave triples, but gave none"
            urls = gave_nothing(self.run.database, site, self._blanks)
            self.run.write(problems=[Problem(site, url, "triples", message, failure=False) for url in urls])

    def _refuse(self, refusals: Refusals) -> None:
        """Takes the stand-ins out of what is held, and marks the pages that they stood in for."""
        if not (refusals.stale or refusals.addresses):
            return
        self.refused.update(refusals.stale)
        held, self._held = self._held, self._held.enter_context(Spool())
        for tables in held:
            tables = packing.without_addresses(packing.split(tables, refusals.pages)[1], refusals.addresses)
            self._held.add(tables, sum(table.nbytes for table in tables.values()))
        refused = refusals.pages | refusals.addresses
        self._held_urls -= refused
        self._held_notices = [each for each in self._held_notices if each.url not in refused]
        self._damage = {url: damage for url, damage in self._damage.items() if url not in refused}
        problems = [
            refusal(self.job.site, url, "crawl", reason, refusals.losses.get(url))
            for url, reason in refusals.stale.items()
        ]
        self._land({}, problems, refusals.stale)

    def _to_hold(self, result: Result) -> set[str]:
        self._damage |= result.damage
        suspects = {url for url, damage in result.damage.items() if damage.is_suspect}
        self._is_wary |= bool(suspects)
        if not (self._is_wary and self.job.rules and "extractions" in result.tables):
            return suspects
        return suspects | set(result.tables["extractions"]["url"].to_pylist()) - result.damage.keys()

    def _release(self) -> "Breakage | None":
        """Writes the pages that were held back: without their triples, if the patterns are broken."""
        breakage = None
        if self._damage and self._held_urls:
            from melva_core.extract.triples.repair import breakage_of

            found = breakage_of(self._damage, sum(bool(page.triples) for page in self.state.pages.values()))
            breakage = found if found.relations else None
            _log.info("%s: held %d pages; broken: %s", self.job.site, len(self._held_urls), found.relations)
        for tables in self._held:
            self._land(packing.without_extractor(tables, "triples") if breakage else tables, (), {})
        self.run.write(problems=self._tally.due(self._held_notices))
        return breakage

    def _repair(self, breakage: "Breakage") -> str | None:
        """Learns new patterns, and applies them. Returns why the site is stale, if that fails."""
        from melva_core.extract.triples.corrections import CorrectedRules
        from melva_core.extract.triples.repair import repair

        database, site, old = self.run.database, self.job.site, self.job.rules
        assert old is not None
        shuffled = sorted(breakage.urls, key=lambda url: packing.digest(packing.encodable(url).encode()))
        urls = shuffled[:_REPAIR_PAGES]
        pages = list(stored_pages(database, site, urls))
        facts = {url: self.state.pages[url].facts() for url in urls}
        names, corrected = ", ".join(breakage.relations), CorrectedRules.of(old)
        settings = patterns.stored_settings(database, old.model)
        try:
            rules = self.executor.submit(repair, pages, facts, corrected.learnt, settings).result()
            reason = f"the patterns of {names} no longer match, and could not be learnt again"
        except StepFailed as failed:
            cause = problem_of(site, site, failed.step, failed.cause).message
            rules = None
            reason = f"the patterns of {names} no longer match, and learning them failed: {cause}"
        loss = f"patterns {names}"
        is_accepted = loss in self.accepted
        if rules and not is_accepted and (lost := corrected.carried_into(rules).lost(pages, facts)):
            rules = None
            reason = f"the site has changed, and pin or drop leaves no pattern that finds {', '.join(lost)}"
        if rules is None and is_accepted:
            self._read_triples(old)
            return None
        if rules is None:
            message = f"{reason}. Its triples are kept, but stale. Give it new seeds. {accept_advice(site)}"
            self.run.write(problems=[Problem(site, site, "redesign", message, loss=loss)])
            return reason
        seeds = patterns.stored_seeds(database, old.model)
        self.run.flush()  # It notices a database that has been moved.
        patterns.store_patterns(
            database,
            self.run.key,
            {site: rules},
            None,
            seeds,
            settings,
            {site: old.supply} if old.supply else None,
        )
        outcome = "the pages no longer have" if rules == corrected.learnt else "learnt new patterns for"
        message = f"the site has changed: {outcome} {names}"
        self.run.write(problems=[Problem(site, site, "redesign", message, failure=False)])
        self._read_triples(patterns.stored_rules(database)[site])
        return None

    def _read_triples(self, rules: StoredRules) -> None:
        job = replace(self.job, reads_tables=False, rules=rules)
        for result in self._read_stored(job, self._due(job, "triples"), {}):
            self._write_as_is(result)

    def _read_due(self, learnt: Entities) -> None:
        others = versions_of(self.job).keys() - {"triples"}
        with_tables = sorted({url for name in others for url in self._due(self.job, name)})
        triples_only = sorted(set(self._due(self.job, "triples")).difference(with_tables))
        for job, due in ((self.job, with_tables), (replace(self.job, reads_tables=False), triples_only)):
            for result in self._read_stored(job, [url for url in due if url not in self._held_urls], learnt):
                self.write(result)

    def _settle(self, seeds: Sequence[Seed]) -> None:
        """Settles one reading for each template, and reads again the pages that had another."""
        site, job = StoredSite(self.run.database, self.state, seeds), replace(self.job, rules=None)
        settlements = []
        for extractor in extractors_of(job):
            settlements.append(extractor.settle_stored(job, site))
            job = settlements[-1].job
        self.run.write(problems=unused_corrections(job))
        for result in self._read_stored(
            job, sorted({url for each in settlements for url in each.overturned}), {}
        ):
            self._write_as_is(result)
        for event in filter(None, (each.event for each in settlements)):
            self.run.write(event)

    def _due(self, job: Job, extractor: str) -> list[str]:
        version = versions_of(job).get(extractor)
        return due_urls(self.run.database, job.site, extractor, version) if version else []

    def _read_stored(self, job: Job, urls: list[str], learnt: Entities) -> Iterator[Result]:
        def items() -> Iterator[Item]:
            for page in stored_pages(self.run.database, job.site, urls):
                known = self.state.pages.get(page.url)
                is_read = page.url in learnt and not (known and known.triples)
                yield Item(page.url, page, record_sets={"triples": learnt[page.url]} if is_read else {})

        if urls:
            _log.info(
                "%s: reading %d stored pages for %s", job.site, len(urls), " and ".join(versions_of(job))
            )
        batches = (
            Batch(job, chunk, known=self.known(item.url for item in chunk), stored=True)
            for chunk in chunks(items(), self.executor.workers, count=len(urls))
        )
        return results(self.executor, batches)

    def _write_as_is(self, result: Result) -> None:
        self._land(result.tables, result.problems, stale_pages(result, self.state))

    def _land(
        self,
        tables: Tables,
        problems: Sequence[Problem],
        stale: Mapping[str, str],
        more: Counts | None = None,
    ) -> None:
        self.stale.update(stale)
        packer = packing.Packer()
        packer.add("stale", ((self.job.site, *each) for each in stale.items()))
        emptied = list(self._emptied(tables))
        self._blanks |= packing.read_by(tables, "triples", "blanks") - {notice.url for notice in emptied}
        self.run.write(
            tables=tables | packer.tables(),
            problems=self._tally.due([*problems, *emptied]),
            counts=self._counts(tables) + (more or Counts()),
        )

    def _emptied(self, tables: Tables) -> Iterator[Problem]:
        """A notice for each page that had triples, and is about to have none."""
        for url in packing.without_rows(tables, "triples"):
            known = self.state.pages.get(url)
            if known and any(column.startswith("triples:") for column in known.counts()):
                message = "the page has lost all its triples: no pattern finds a value on it"
                yield Problem(self.job.site, url, "redesign", message, failure=False)

    def _counts(self, tables: Tables) -> Counts:
        if self.job.reads_tables:
            return self._tally.counts(tables)
        # An expansion fetches nothing, so its pages are those that it read again.
        return replace(packing.counts_of(tables), pages=len(tables.get("extractions", ())))
