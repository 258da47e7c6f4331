"""Sends batches through the stages on an executor, and gives back their rows, ready to be written."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from melva_core.crawl.urls import page_url
from melva_core.document.content_hash import content_hash
from melva_core.document.ending import Ending, ending_of
from melva_core.document.page import Page
from melva_core.errors import LoginError, Problem, problem_of
from melva_core.extract.leads import Leads
from melva_core.pipeline import stages
from melva_core.pipeline.batch import Batch, Item, Stage
from melva_core.pipeline.executor import Executor, Future, StepFailed
from melva_core.pipeline.extractors import extractors_of, versions_of
from melva_core.pipeline.relative_dates import with_dates_meant
from melva_core.store.package import Tables
from melva_core.store.packing import Packer, record_set_tuples, split

if TYPE_CHECKING:
    from melva_core.crawl.request import Response
    from melva_core.extract.triples.repair import Damage

_log = logging.getLogger(__name__)


class Crawled(NamedTuple):
    """What became of one request."""

    response: "Response"
    page_url: str | None
    links: tuple[str, ...]
    is_whole: bool  # Its page was read without a failure.

    @property
    def address(self) -> str:
        """The URL that was asked for, as the crawl state has it."""
        return page_url(self.response.url)


@dataclass(frozen=True, slots=True)
class Result:
    """All that a batch brings back."""

    tables: Tables = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    unchanged: tuple[str, ...] = ()
    crawled: tuple[Crawled, ...] = ()
    damage: dict[str, "Damage"] = field(default_factory=dict)  # By URL, of the pages that had triples.
    leads: dict[str, Leads] = field(default_factory=dict)  # By URL, of the pages that were read.

    def without(self, addresses: Collection[str]) -> Self:
        """Without all that these requests brought, except pages that other requests have led to."""
        crawled = tuple(each for each in self.crawled if each.response.url not in addresses)
        pages = {each.page_url for each in self.crawled if each.page_url}
        pages -= {each.page_url for each in crawled}
        return replace(
            self,
            tables=split(self.tables, pages)[1] if pages else self.tables,
            problems=tuple(
                each for each in self.problems if each.url not in pages and each.url not in addresses
            ),
            unchanged=tuple(url for url in self.unchanged if url not in pages),
            crawled=crawled,
            damage={url: damage for url, damage in self.damage.items() if url not in pages},
        )


def generate(batch: Batch) -> Result:
    """The last stage of a refresh."""
    return _pack(stages.build_records(batch))


def extract_triples(batch: Batch) -> Result:
    """The only stage for stored pages whose tables need not be read."""
    return _pack(stages.parse(batch))


def results(
    executor: Executor, batches: Iterable[Batch], fetch: Callable[[Any], Batch] = stages.fetch
) -> Iterator[Result]:
    """Keeps a few batches in flight. Results come in the order given, whichever worker was quicker."""
    window = executor.workers + 1  # One batch for each worker, and one ready while the last is written.
    in_flight: deque[tuple[Batch, Future[Result]]] = deque()
    for batch in batches:
        in_flight.append((batch, _submit(executor, batch, fetch)))
        # What is finished is written at once, so that a crash loses only what was under way.
        while in_flight and (len(in_flight) > window or in_flight[0][1].done()):
            yield _collect(*in_flight.popleft())
    while in_flight:
        yield _collect(*in_flight.popleft())


def _submit(executor: Executor, batch: Batch, fetch: Stage) -> Future[Result]:
    if not batch.job.reads_tables:
        return executor.submit_batch(batch, (), extract_triples)
    reading = (stages.parse, stages.describe, stages.assign_roles)
    return executor.submit_batch(
        batch, reading if batch.stored else (fetch, stages.render, *reading), generate
    )


def _collect(batch: Batch, future: Future[Result]) -> Result:
    job = batch.job
    try:
        result = future.result()
    except StepFailed as failed:
        urls = [item.url for item in batch.items if item.page]
        urls += (page_url(request.url) for request in batch.requests)  # Without a password.
        lost = problem_of(job.site, "", failed.step, failed.cause)
        earlier = (problem for item in batch.items for problem in item.problems)
        result = Result(problems=(*earlier, *(replace(lost, url=url) for url in urls)))
    _log.debug("%s: a batch is back, with %d problems", job.site, len(result.problems))
    if job.access is None:
        return result
    responses = (each.response.problem for each in result.crawled if each.response.problem)
    if refused := next((each for each in (*responses, *result.problems) if each.code == "login"), None):
        raise LoginError(refused.message)  # One line for the site, and not one for each of its pages.
    hide = job.access.secrets.masked
    problems = (replace(p, message=hide(p.message), traceback=hide(p.traceback)) for p in result.problems)
    return replace(result, problems=tuple(problems))


def _pack(batch: Batch) -> Result:
    packer, versions = Packer(), versions_of(batch.job)
    seen: set[str] = set()  # Several addresses may lead to one page.
    problems: list[Problem] = []
    unchanged, crawled, damage, leads = [], [], {}, {}
    for item in batch.items:
        problems += item.problems
        if item.response:
            url = item.url if item.response.kind == "page" else None
            response = item.response
            if item.page and _is_unrendered(item, item.page):  # The next run may have a browser.
                response = replace(response, fingerprint=None)
            crawled.append(Crawled(response, url, item.links, item.is_whole))
        if item.page is None or item.url in seen:
            continue
        seen.add(item.url)
        if not _is_unrendered(item, item.page):
            ending = Ending.OPEN if item.page.is_data else ending_of(item.page.body)
            failed = None if batch.stored else item.failed_requests
            traits = ending, failed, item.feed, item.look and item.look.pack()
            packer.add("traits", [(batch.job.site, item.url, *traits)])
        if item.unchanged:
            unchanged.append(item.url)
        else:
            _pack_page(packer, batch, item, item.page, versions)
        if item.leads:
            leads[item.url] = item.leads
        if item.damage:
            damage[item.url] = item.damage
    return Result(packer.tables(), tuple(problems), tuple(unchanged), tuple(crawled), damage, leads)


def _is_unrendered(item: Item, page: Page) -> bool:
    return any(p.stage == "render" and (p.failure or not page.snapshot) for p in item.problems)


def _pack_page(packer: Packer, batch: Batch, item: Item, page: Page, versions: dict[str, str]) -> None:
    content, rules = content_hash(page), batch.job.rules
    if not batch.stored:
        packer.add_page(page, content, unrendered=_is_unrendered(item, page))
    if item.leads:
        packer.add("leads", [(page.site, page.url, content, *item.leads[:-1])])
    for extractor in extractors_of(batch.job):
        if (sets := item.record_sets.get(name := extractor.name)) is None:
            continue  # It could not read the page, so its stored rows stay.
        if page.served_at and page.format != "JSON":
            sets = tuple(with_dates_meant(each, item.language, page.served_at) for each in sets)
        found = record_set_tuples(name, sets, rules.model if rules and name == "triples" else None)
        if matches := [tuple(each) for each in item.matches if each.extractor == name]:
            found["own_matches"] = matches
        packer.add_extraction(
            page, content, item.language, name, versions[name], found | extractor.tuples(item)
        )
