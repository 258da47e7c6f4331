"""The stages that every page passes, in order. Each takes a batch and gives it back, further filled in."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain

from melva_core.browser.render import Attempt, Renderer
from melva_core.browser.step_order import fills_form
from melva_core.browser.subrequests import refuse
from melva_core.crawl.links import followed_links
from melva_core.crawl.login_pages import sign_out_links
from melva_core.crawl.request import Response
from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.errors import Problem, problem_of
from melva_core.extract.items.read import for_views
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.tables import stages as tables
from melva_core.pipeline.batch import Batch, Item, Job
from melva_core.pipeline.extractors import extractors_of, versions_of
from melva_core.pipeline.looking import Looker
from melva_core.pipeline.own_fields import in_tables
from melva_core.pipeline.page_leads import read_leads
from melva_core.pipeline.signed_in import signed_in


def fetch(batch: Batch) -> Batch:
    """Fetches the requests. Local files come already read, as workers share no folder with the flow."""

    def fetched() -> Iterator[Item]:
        if not (batch.requests and batch.job.open_crawler):
            return
        with batch.job.open_crawler() as crawler:
            yield from map(item_of, crawler.fetch(batch.requests))

    return replace(batch, items=chain(batch.items, fetched()), requests=())


def item_of(response: Response) -> Item:
    url = response.page.url if response.page else response.url
    return Item(url, response.page, response=replace(response, page=None))


def render(batch: Batch) -> Batch:
    """Runs in Chromium the pages that need it. Only then is their content complete, and comparable."""

    def rendered() -> Iterator[Item]:
        with rendering(batch) as render_one:
            yield from map(render_one, batch.items)

    return replace(batch, items=rendered())


@contextmanager
def rendering(batch: Batch) -> Iterator[Callable[[Item], Item]]:
    """The step of `render` for one page at a time, with one browser for all."""
    job, versions = batch.job, versions_of(batch.job)
    with ExitStack() as stack:
        crawler = stack.enter_context(job.open_crawler() if job.open_crawler else nullcontext())
        fetch, jar = (crawler.subrequest, crawler.cookies) if crawler else (refuse, None)
        renderer = stack.enter_context(Renderer(job.settings, fetch, jar, load_more=job.load_more))
        session = crawler.session if crawler else None
        # A feed is stored, and would keep the values that a form once had.
        may_feed = job.lists == "stored" and not fills_form(job.settings.steps)
        looker = Looker(renderer, job.looks, partial(_read_alone, job))

        def step(item: Item, page: Page) -> Item:
            if item.is_rendered:
                return item
            known, feed = batch.known.get(page.url), None

            def render_or_feed(page: Page) -> Attempt:
                nonlocal feed
                if not (page.live and job.load_more and may_feed):
                    return renderer.attempt(page)
                from melva_core.pipeline.feeding import Feeder

                feeder = Feeder(
                    renderer, fetch, job.load_more + 1, partial(_only_rows, job), jar.masked if jar else str
                )
                is_current = known and known.is_current(known.content_hash, versions)
                attempt, feed = feeder.attempt(page, known.feed if known and is_current else None)
                return attempt

            (page, problems, failed, _), look = looker.attempt(page, known, render_or_feed)
            if known and known.rendered and page.snapshot is None:  # Its stored rows then stay.
                problems = [replace(problem, failure=True) for problem in problems]
            unchanged = known is not None and known.is_current(content_hash(page), versions)
            item = replace(item, page=page, problems=(*item.problems, *problems), look=look)
            return replace(item, failed_requests=failed, feed=feed, unchanged=unchanged, is_rendered=True)

        try:
            yield _guarded(job, "render", signed_in(step, crawler, item_of) if crawler and session else step)
        except BaseException:
            if crawler:  # Else the browser would close only once all its requests had been answered.
                crawler.close()
            raise


def extracted(job: Job, pages: Iterable[Page]) -> Iterable[Item]:
    """Each page with its record sets, read on its own."""
    return build_records(assign_roles(describe(parse(Batch(job, map(Item.of, pages)))))).items


def _read_alone(job: Job, page: Page) -> Item:
    """As a refresh would, whatever the command, and with nothing that other pages have decided."""
    [item] = extracted(Job(job.site, job.settings, lists="stored"), [page.changed()])
    return item


def _only_rows(job: Job, page: Page) -> Counter[object] | None:
    [item] = extracted(job, [page])
    sets = [each for own in item.record_sets.values() for each in own]
    if len(sets) != 1 or for_views(item.facts):
        return None
    texts = (((v.column, v.text, v.links, v.datetime) for v in row.values) for row in sets[0].rows)
    return Counter((row.label, *values) for row, values in zip(sets[0].rows, texts, strict=True))


def with_leads(item: Item, job: Job, template: ListTemplate | None) -> Item:
    """Finds a page's leads ahead of `parse`, which then uses the same tree."""
    return _guarded(job, "parse", lambda item, page: replace(item, leads=read_leads(page, job, template)))(
        item
    )


def parse(batch: Batch) -> Batch:
    """Does all that needs the page's document, and then frees it: its links, and each extractor's reader."""
    job = batch.job
    readers = [each.reader(batch) for each in extractors_of(job)]

    def step(item: Item, page: Page) -> Item:
        try:
            if batch.wants_links:
                links = followed_links(page)
                shunned = sign_out_links(page.document) if links and job.access and job.access.account else ()
                item = replace(item, links=tuple(link for link in links if link not in shunned))
            if item.unchanged:
                return item
            for read in readers:
                item = read(item, page)
            return _with_notice_if_empty(item, job) if job.reads_tables else item
        finally:
            page.release()

    return _each_page(batch, "parse", step)


def describe(batch: Batch) -> Batch:
    """Computes the features of the tables' cells."""

    def step(item: Item, _: Page) -> Item:
        return replace(item, tables=tables.describe(item.tables, batch.job.settings))

    return _each_page(batch, "features", step)


def assign_roles(batch: Batch) -> Batch:
    """Tells labels from values, by the classifier, the template's decision and the genetic clustering."""
    settings = batch.job.settings
    labeler = batch.job.new_labeler(settings.genetic, batch.job.decisions)

    def step(item: Item, page: Page) -> Item:
        return replace(item, tables=tables.assign_roles(item.tables, page.url, settings, labeler))

    return _each_page(batch, "GA-clustering", step)


def build_records(batch: Batch) -> Batch:
    """Turns each table into a record set."""

    def step(item: Item, _: Page) -> Item:
        if item.unchanged:
            return item
        sets = {"tables": tables.record_sets(item.tables), **item.record_sets}
        sets["tables"], matches = in_tables(sets["tables"], batch.job.settings.fields_of("table"))
        item = replace(item, matches=(*item.matches, *matches))
        return replace(item, record_sets=sets, tables=replace(item.tables, grids=(), roles=()))

    return _each_page(batch, "record-generation", step)


def _each_page(batch: Batch, stage: str, step: Callable[[Item, Page], Item]) -> Batch:
    """Applies a step lazily."""
    return replace(batch, items=map(_guarded(batch.job, stage, step), batch.items))


def _guarded(job: Job, stage: str, step: Callable[[Item, Page], Item]) -> Callable[[Item], Item]:
    """Whatever the step raises costs that page alone, whose stored rows then stay."""

    def apply(item: Item) -> Item:
        if item.page is None:
            return item
        try:
            return step(item, item.page)
        except Exception as error:  # noqa: BLE001
            problem = problem_of(job.site, item.url, stage, error)
            return Item(item.url, None, (*item.problems, problem), item.response, item.links)

    return apply


def _with_notice_if_empty(item: Item, job: Job) -> Item:
    # A page whose item has only a title and labels gets a row only among the site's entities.
    is_told = item.facts if job.lists == "every" else (for_views(item.facts) or {}).keys() - {"type", "title"}
    if item.has_table or is_told or item.record_sets.get("lists") or item.is_partly_read:
        return item
    if item.page and item.page.format == "JSON":
        return item  # An empty array ends many a listing.
    message = (
        f"no data table ({len(item.tables.rejections)} rejected)"
        if item.tables.rejections
        else "no data table"
    )
    if job.lists == "hint" and item.main_list:
        message += f", but a list of {len(item.main_list.rows):,} records: `melva read` prints it"
    notice = Problem(job.site, item.url, "table-locate", message, failure=False, code="empty page")
    return replace(item, problems=(*item.problems, notice))
