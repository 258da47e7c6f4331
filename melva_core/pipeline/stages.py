"""The stages that every page passes, in order. Each takes a batch and gives it back, further filled in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from itertools import chain

from melva_core.browser.offers import offers_more
from melva_core.browser.render import Renderer
from melva_core.browser.subrequests import refuse
from melva_core.crawl.links import followed_links
from melva_core.crawl.request import Response
from melva_core.crawl.urls import page_url
from melva_core.document.content_hash import content_hash
from melva_core.document.page import Page
from melva_core.document.pagination.counts import stated_counts
from melva_core.document.pagination.next_page import next_page
from melva_core.document.pagination.scripted import has_scripted_pager
from melva_core.errors import PageError, Problem, problem_of
from melva_core.extract.items.model import Facts
from melva_core.extract.items.read import read_item
from melva_core.extract.leads import Control, Leads, listing_leads, text_leads
from melva_core.extract.lists.groups.find import Group
from melva_core.extract.lists.stages import FoundList, known_groups, read_lists
from melva_core.extract.lists.templates import ListTemplate
from melva_core.extract.tables import stages as tables
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.labeler import RoleLabeler
from melva_core.extract.triples.model import Blank
from melva_core.pipeline.batch import Batch, Item, Job

_COMMENTED = "a table stands in an HTML comment; --keep-hidden, or the setting keep_hidden, reads it"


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
    job, versions = batch.job, batch.job.versions()
    with ExitStack() as stack:
        crawler = stack.enter_context(job.open_crawler() if job.open_crawler else nullcontext())
        fetch, jar = (crawler.subrequest, crawler.cookies) if crawler else (refuse, None)
        renderer = stack.enter_context(Renderer(job.settings, fetch, jar, load_more=job.load_more))

        def step(item: Item, page: Page) -> Item:
            if item.is_rendered:
                return item
            page, problems, failed = renderer.attempt(page)
            known = batch.known.get(page.url)
            if known and known.rendered and page.snapshot is None:  # Its stored rows then stay.
                problems = [replace(problem, failure=True) for problem in problems]
            unchanged = known is not None and known.is_current(content_hash(page), versions)
            item = replace(item, page=page, problems=(*item.problems, *problems))
            return replace(item, failed_requests=failed, unchanged=unchanged, is_rendered=True)

        yield _guarded(job, "render", step)


def with_leads(item: Item, job: Job, template: ListTemplate | None) -> Item:
    """Finds a page's leads ahead of `parse`, which then uses the same tree.

    `template` is that of the listing's first page. With it, a last page with one card is seen to have one.
    """

    def step(item: Item, page: Page) -> Item:
        labeler = job.new_labeler(job.settings.genetic, job.decisions)
        grids = (_with_tables(item, page, job, labeler).tables or tables.PageTables()).grids
        templates = (*job.list_templates, template) if template else job.list_templates
        found = read_lists(page.document.text_index, job.settings, templates, grids, every=False)
        return replace(item, leads=_leads(page, job, found, grids))

    return _guarded(job, "parse", step)(item)


def parse(batch: Batch) -> Batch:
    """Does all that needs the page's document, and then frees it: links, grids, lists and triples."""
    job = batch.job
    labeler = job.new_labeler(job.settings.genetic, job.decisions) if job.reads_tables else None
    find_triples = _triple_finder(batch) if job.rules else None

    def step(item: Item, page: Page) -> Item:
        try:
            if batch.wants_links:
                item = replace(item, links=tuple(followed_links(page)))
            if item.unchanged:
                return item
            if labeler:
                item = _with_lists(_with_tables(item, page, job, labeler), page, job)
            return find_triples(item, page) if find_triples else item
        finally:
            page.release()

    return _each_page(batch, "parse", step)


def describe(batch: Batch) -> Batch:
    """Computes the features of the tables' cells."""

    def step(item: Item, _: Page) -> Item:
        return replace(item, tables=item.tables and tables.describe(item.tables, batch.job.settings))

    return _each_page(batch, "features", step)


def assign_roles(batch: Batch) -> Batch:
    """Tells labels from values, by the classifier, the template's decision and the genetic clustering."""
    settings = batch.job.settings
    labeler = batch.job.new_labeler(settings.genetic, batch.job.decisions)

    def step(item: Item, page: Page) -> Item:
        return replace(
            item, tables=item.tables and tables.assign_roles(item.tables, page.url, settings, labeler)
        )

    return _each_page(batch, "GA-clustering", step)


def build_records(batch: Batch) -> Batch:
    """Turns each table into a record set."""

    def step(item: Item, _: Page) -> Item:
        if item.tables is None:
            return item
        sets = {"tables": tables.record_sets(item.tables), **item.record_sets}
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


def _with_tables(item: Item, page: Page, job: Job, labeler: RoleLabeler) -> Item:
    document = page.uncommented() if job.settings.keep_hidden else page.document
    found = tables.locate(document, job.settings, labeler)
    failures = [f"table {each.index} is {each.reason}" for each in found.rejections if each.failure]
    notices = [
        f"table {grid.index} lacks {grid.missing_rows:,} of the rows that its aria-rowcount states"
        for grid in found.grids
        if grid.missing_rows
    ]
    if page.has_commented_tables and not job.settings.keep_hidden:
        notices.append(_COMMENTED)
    problems = (
        *(Problem(page.site, page.url, "table-locate", message) for message in failures),
        *(Problem(page.site, page.url, "table-locate", notice, failure=False) for notice in notices),
    )
    return replace(item, tables=found, language=page.language, problems=item.problems + problems)


def _with_lists(item: Item, page: Page, job: Job) -> Item:
    """Also says so if the page has nothing to give."""
    found = item.tables or tables.PageTables()
    has_table = bool(found.grids) or any(each.failure for each in found.rejections)
    if job.lists == "hint" and has_table:
        return item
    try:
        doc, every = page.document.text_index, job.lists == "every"
        item = replace(
            item, lists=read_lists(doc, job.settings, job.list_templates, found.grids, every=every)
        )
    except PageError as error:  # Its tables are still good, and its stored lists stay.
        problem = Problem(page.site, page.url, "lists", str(error), failure=job.lists != "hint")
        return replace(item, problems=(*item.problems, problem))
    message = f"no data table ({len(found.rejections)} rejected)" if found.rejections else "no data table"
    if job.lists != "hint":
        stored = tuple(each.records for each in item.lists if each.is_stored)
        leads = item.leads or _leads(page, job, item.lists, found.grids)
        item = replace(item, record_sets={"lists": stored, **item.record_sets}, leads=leads)
        item = replace(
            item, facts=read_item(page.document, item.main_list.confidence if item.main_list else 0.0)
        )
        if has_table or stored or item.facts:
            return item
    elif item.main_list:
        message += f", but a list of {len(item.main_list.rows):,} records: `melva read` prints it"
    notice = Problem(page.site, page.url, "table-locate", message, failure=False)
    return replace(item, problems=(*item.problems, notice))


def _leads(page: Page, job: Job, lists: Sequence[FoundList], grids: Sequence[Grid]) -> Leads:
    document, following = page.document, page.next_link or next_page(page.document)
    canonical = page_url(link) if (link := document.canonical_url()) else None
    main = next((each for each in lists if each.main and each.is_stored), None)
    if not (main or grids):
        leads = text_leads(document.text_index) if following else Leads()
        return leads._replace(
            next_page=following, canonical=canonical, counts=stated_counts(document.text_index, 0, ())
        )
    return listing_leads(document.text_index, main, grids)._replace(
        next_page=following,
        canonical=canonical,
        control=None if following else _control(page, job),
        template=main.signature.template if main and main.signature else None,
    )


def _control(page: Page, job: Job) -> Control | None:
    was_lengthened = job.load_more > 0 and page.snapshot is not None  # Chromium says if that was cut short.
    if offers_more(page.document):
        return None if was_lengthened else "load more"
    return "scripted pager" if has_scripted_pager(page.document.text_index) else None


def _triple_finder(batch: Batch) -> Callable[[Item, Page], Item]:
    # Imported here, as a site with no patterns has no use for them.
    from melva_core.extract.triples.blank_pages import blank_of
    from melva_core.extract.triples.corrections import CorrectedRules
    from melva_core.extract.triples.entity_pages import EntityPages
    from melva_core.extract.triples.extraction import entity_of
    from melva_core.extract.triples.patterns.cards import are_of_cards
    from melva_core.extract.triples.repair import damage_of
    from melva_core.extract.triples.supplied.entities import REWORDED, with_item

    assert batch.job.rules is not None
    rules, supply = CorrectedRules.of(batch.job.rules), batch.job.rules.supply
    corrections = batch.job.rules.corrections
    entities = EntityPages(corrections)
    if supply and corrections.entities:  # A person has said what one value would leave in doubt.
        supply = supply._replace(least=1)

    def find(item: Item, page: Page) -> Item:
        if item.record_sets.get("triples") and corrections.is_empty:  # Learning has read it, in its sample.
            return item
        if not (rules.in_use.rules or supply) or page.url not in entities:
            return replace(item, record_sets={**item.record_sets, "triples": ()})
        doc, facts = page.document.text_index, None
        values, known = rules.values(doc), batch.known.get(page.url)
        before = rules.still_sought(known.facts()) if known else {}
        entity = entity_of(doc, values, rules.stored)
        if supply:
            facts = rules.of_item(item.facts if "lists" in item.record_sets else _item_of(page, batch.job))
            if entity and not (facts or corrections.entities) and (main := _main_group(page, batch.job)):
                spans = [each[0][0].span for each in values.values()]
                entity = () if are_of_cards(doc, spans, main) else entity
            entity = with_item(doc, entity, facts, supply, page.language)
            before = {key: texts for key, texts in before.items() if key not in (*REWORDED, *(facts or ()))}
        damage = damage_of(doc, values, before) if before else None
        blank: Blank | None = None
        if not (entity or facts):
            blank = "alike" if corrections.entities else blank_of(doc, rules.stored)
        if blank and not corrections.entities and _is_listing(item, batch.job):
            blank = None
        return replace(item, record_sets={**item.record_sets, "triples": entity}, damage=damage, blank=blank)

    return find


def _is_listing(item: Item, job: Job) -> bool:
    """Its cards or rows lead to other pages, as the steps of a recipe do not. One card is enough."""
    leads = item.leads or with_leads(item, job, None).leads
    return leads is not None and len(leads.items) > (0 if leads.template else 1)


def _item_of(page: Page, job: Job) -> Facts | None:
    """For a stored page whose lists are not read."""
    main = _main_group(page, job)
    return read_item(page.document, main.confidence if main else 0.0)


def _main_group(page: Page, job: Job) -> Group | None:
    groups = known_groups(page.document.text_index, job.list_templates)
    return next((group for group, _ in groups if group.main), None)
