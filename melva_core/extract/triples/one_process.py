"""Learning and extraction in this process: one pass over the pages to learn, and one to extract."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from melva_core.document.page import Page
from melva_core.document.urls import is_path
from melva_core.errors import PageError, Problem
from melva_core.extract.triples import stages
from melva_core.extract.triples.extraction import extract
from melva_core.extract.triples.model import Triple
from melva_core.extract.triples.patterns.rules import SiteRules
from melva_core.extract.triples.request import Request
from melva_core.extract.triples.summary import Summary
from melva_core.settings import Settings
from melva_core.sources.local import read_local
from melva_core.sources.pages import rendered, site_pages
from melva_core.sources.sites import STDIN, Site, storable

Report = Callable[[Problem], None]


def triples_of(
    sites: Sequence[Site],
    request: Request,
    settings: Settings,
    report: Report,
    summarise: Callable[[Summary], None],
) -> Iterator[Triple]:
    """The triples of every page, in the order of the sources. Each site ends with a call of `summarise`."""
    seeds, learning = list(request.seeds), request.settings
    for notice in request.notices:
        report(notice)
    with TemporaryFile() as spool:
        passes = {site.name: _TwoPasses(site, spool, report) for site in sites}
        samples = [
            stages.sample_site(name, picked)
            for name in sorted(passes)
            if (picked := stages.sample_pages(map(_as_stored, passes[name].first(settings)), seeds, learning))
        ]
        if not samples:
            return  # Each source has been reported.
        rules, state = stages.learn(samples, seeds, learning)
        del samples
        for notice in state.problems:
            report(notice)
        for name in (name for name in passes if name in rules):
            summary = Summary(name, [seed.relation for seed in seeds])
            yield from _extracted(passes[name].second(), rules[name], summary, report)
            summarise(summary)


def _extracted(pages: Iterator[Page], rules: SiteRules, summary: Summary, report: Report) -> Iterator[Triple]:
    patterns = [rule.pattern.describe() for rule in rules.rules]
    for page in pages:
        try:
            found = extract(_as_stored(page), rules)
        except PageError as error:
            report(Problem(page.site, page.url, "triples", str(error)))
            continue
        summary.add_page((triple.relation, triple.object, patterns[rule]) for triple, rule in found)
        yield from (replace(triple, source=page.url) for triple, _ in found)


def _as_stored(page: Page) -> Page:
    """Under its absolute path, as the flow has it, so that its links resolve alike."""
    if not is_path(page.url):
        return page
    path = Path(page.url)
    return replace(page, url=storable(str(Path(os.path.realpath(path.parent), path.name))))


class _TwoPasses:
    """Files are read again. What was fetched, piped in or rendered waits on disk."""

    def __init__(self, site: Site, spool: IO[bytes], report: Report) -> None:
        self._site, self._spool, self._report = site, spool, report
        self._offsets: dict[str, int] = {}
        self._reported: set[Problem] = set()
        self._is_piped = any(map(_is_stream, site.paths))

    def first(self, settings: Settings) -> Iterator[Page]:
        for page in rendered(site_pages(self._site), settings, self._report_once):
            if page.url in self._offsets:  # Two URLs led to one page.
                continue
            if self._is_piped or page.live or page.snapshot is not None:
                self._offsets[page.url] = self._spool.seek(0, os.SEEK_END)
                pickle.dump(page, self._spool)
            yield page

    def second(self) -> Iterator[Page]:
        for item in () if self._is_piped else read_local(self._site):
            if isinstance(item, Problem):
                self._report_once(item)
            else:
                yield self._take(item.url) if item.url in self._offsets else item
        yield from map(self._take, list(self._offsets))

    def _take(self, url: str) -> Page:
        self._spool.seek(self._offsets.pop(url))
        page: Page = pickle.load(self._spool)
        return page

    def _report_once(self, problem: Problem) -> None:
        if problem not in self._reported:
            self._reported.add(problem)
            self._report(problem)


def _is_stream(path: str) -> bool:
    # Unlike Path's, these functions never raise.
    return path == STDIN or (os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)))  # noqa: PTH110, PTH112, PTH113
