"""Decides whether a page is rendered: by a generous suspicion, and then by whether rendering gives more."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from melva_core.analysis.regions import in_boilerplate
from melva_core.browser.detection import can_run_scripts, has_place, needs_browser, script_template
from melva_core.browser.looks import Look, Looks, today
from melva_core.browser.render import Attempt, Renderer
from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.extract.items.read import for_views
from melva_core.pipeline.batch import Item

if TYPE_CHECKING:
    from melva_core.store.crawl_state import KnownPage

_MORE_TEXT = 2  # Times as much. A banner adds less.
_NOT_SAVED = "content may be missing: scripts seem to build this page, but they were not saved with it"


class Yield(NamedTuple):
    """How much one reading of a page gives."""

    cells: int  # The different values of its tables and its main list.
    facts: int  # Of its item.
    text: int  # Characters that are shown, outside its menus and banners.

    def exceeds(self, static: "Yield") -> bool:
        has_more_values = self.cells + self.facts > static.cells + static.facts
        return has_more_values or (self.text > _MORE_TEXT * static.text and not static.cells)


@dataclass(frozen=True, slots=True)
class Looker:
    renderer: Renderer
    looks: Looks
    read: Callable[[Page], Item]

    def attempt(
        self, page: Page, known: "KnownPage | None", render: Callable[[Page], Attempt]
    ) -> tuple[Attempt, Look | None]:
        """The page as it is to be read, and what the next run should know of it."""
        last, static = Look.unpack(known.look) if known and known.look else None, Attempt(page, [])
        if page.is_data:
            return static, None
        try:
            # One that was rendered stays so, or a day with no data would make it static.
            if self.renderer.must_render(page) or (known and known.rendered and can_run_scripts(page)):
                return render(page), last
            if not (self.renderer.is_allowed and page.snapshot is None):
                return static, None
            if not can_run_scripts(page):
                return self._without_its_scripts(page), None
            # A look that turned no pager says nothing of one that does.
            may_draw_pager = self.renderer.may_draw_pager(page)
            template = script_template(page) + "+" * may_draw_pager
        except PageError:
            return static, None  # Extraction meets the same error, and reports it.
        last = last if last and last.template == template and last.day else None
        if last and not self.looks.is_due(last):
            return static, last
        if not last and self.looks.is_static(template):
            return static, Look(template)
        before = self._yield(page)
        if before.cells and not (may_draw_pager or has_place(page) or self.looks.is_scripted(template)):
            self.looks.add(page.url, Look(template, today()))
            return static, Look(template)
        attempt, look = self._look(page, before, render(page), template)
        if look:
            look = look._replace(is_doubtful=look.is_doubtful and not last)
            self.looks.add(page.url, look)
        return attempt, look

    def _without_its_scripts(self, page: Page) -> Attempt:
        if page.live or not needs_browser(page) or any(self._yield(page)[:2]):
            return Attempt(page, [])
        return Attempt(page, [Problem(page.site, page.url, "render", _NOT_SAVED, failure=False)])

    def _look(
        self, page: Page, before: Yield, attempt: Attempt, template: str
    ) -> tuple[Attempt, Look | None]:
        if attempt.page.snapshot is not None and self._yield(attempt.page).exceeds(before):
            return attempt, Look(template, today(), gave_more=True)
        is_shell = needs_browser(page)
        lacks_something = attempt.page.snapshot is None or bool(attempt.failed_requests)
        if is_shell and lacks_something and not (before.cells or before.facts):
            return attempt, None
        if not before.cells and any(_is_empty_list(each.reply.body) for each in attempt.exchanges or ()):
            return attempt, None  # It may have records tomorrow.
        if attempt.page.snapshot is None and self.renderer.lacks_browser:
            return Attempt(page, attempt.problems if is_shell else []), None
        own = f"{urlsplit(page.url).hostname}/"
        failed = (each.partition("?")[0] for each in attempt.failed_requests)
        lacks_data = any(each.startswith(own) and not each.endswith(".js") for each in failed)
        return Attempt(page, []), Look(template, today(), is_doubtful=lacks_data and not before.cells)

    def _yield(self, page: Page) -> Yield:
        doc = page.document.text_index
        shown = (each for each in doc.text_nodes if not each.hidden and "head" not in doc.tags(each.node))
        text = sum(len(each.text) for each in shown if not in_boilerplate(doc, each.node))
        item = self.read(page)
        return Yield(
            len(set(_cells(item))), len((for_views(item.facts) or {}).keys() - {"type", "title"}), text
        )


def _is_empty_list(body: bytes) -> bool:
    """Whether JSON has a list, and nothing in any."""
    return b"[" in body and not re.search(rb"\[\s*[^\s\]]", body)


def _cells(item: Item) -> Iterator[tuple[object, ...]]:
    for sets in item.record_sets.values():
        for rows in (each.rows for each in sets):
            yield from ((value.column, value.text) for row in rows for value in row.values if value.text)
