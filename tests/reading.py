"""Shorthands for running the pipeline's extractors on pages that a test holds."""

from types import SimpleNamespace

from melva_core.browser.detection import needs_browser
from melva_core.browser.render import Renderer
from melva_core.browser.subrequests import refuse
from melva_core.extract.triples.model import StoredRules
from melva_core.pipeline.batch import Job
from melva_core.pipeline.executor import InlineExecutor
from melva_core.pipeline.learn import learn
from melva_core.pipeline.read import read_pages
from melva_core.pipeline.stages import extracted


def render_pages(pages, settings, fetch=refuse):
    with Renderer(settings, fetch) as renderer:
        for page in pages:
            is_wanted = renderer.must_render(page) or (renderer.may_render(page) and needs_browser(page))
            yield renderer.attempt(page)[:2] if is_wanted else (page, [])


def read_site(pages, settings, **job):
    """For each page, its url, tables, rejections, signatures and problems."""
    return [
        SimpleNamespace(
            url=item.url,
            tables=tuple(item.found_tables()),
            rejections=item.tables.rejections if item.tables else (),
            signatures=item.tables.signatures if item.tables else (),
            problems=item.problems,
        )
        for item in read_pages(pages, Job("site", settings, **job))
    ]


def learn_from(sites, seeds, settings):
    """`sites` has a list of pages for each site."""
    return learn(InlineExecutor(), {pages[0].site: pages for pages in sites}, seeds, settings).patterns


def triples_on(page, rules):
    [item] = extracted(Job(page.site, reads_tables=False, rules=StoredRules("", "", rules.to_json())), [page])
    assert item.problems == ()
    return item.found_triples()
