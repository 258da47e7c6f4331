"""The `render` setting: which pages go through Chromium, and what happens when they cannot."""

import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qs, urlsplit

from melva_core import limits
from melva_core.browser.answers import shortfall_of
from melva_core.browser.detection import needs_browser
from melva_core.browser.grid_cells import indexed_grid, lacks_cells
from melva_core.browser.offers import offers_more
from melva_core.browser.step_order import steps_for
from melva_core.browser.subrequests import Exchange, Fetch, Jar, refuse
from melva_core.document.page import Page
from melva_core.document.snapshot import SHORTFALL, WHOLE, Snapshot
from melva_core.errors import PageError, Problem, UsageError
from melva_core.pagination.labels import labels
from melva_core.pagination.next_page import next_page
from melva_core.pagination.scripted import next_turn
from melva_core.settings import Settings

if TYPE_CHECKING:
    from melva_core.browser.chromium import Chromium


_UNFINISHED = "what the page was still waiting for"
_HOW_FAR = "--max-pages sets how far it is followed"
_REST = "the rest of the listing"


class Attempt(NamedTuple):
    page: Page
    problems: list[Problem]
    failed_requests: tuple[str, ...] = ()  # Each named so that it is the same on the next visit.
    exchanges: tuple[Exchange, ...] | None = None  # The data that it asked for, if it was read to its end.


class Renderer(ExitStack):
    """Starts Chromium when a page first needs it, and stops it on leaving.

    `fetch` makes all the requests of live pages; without one, they make none. `load_more` is the
    most times that a listing with no next page is lengthened, by its "load more" control or by scrolling.
    """

    def __init__(
        self, settings: Settings, fetch: Fetch = refuse, jar: Jar | None = None, *, load_more: int = 0
    ) -> None:
        super().__init__()
        self._load_more = min(load_more, limits.MAX_LOAD_MORE)
        self._settings, self._fetch, self._jar = settings, fetch, jar
        self._mask = jar.masked if jar else str
        self._browser: Chromium | UsageError | None = None
        self.is_allowed = settings.render != "never"

    def may_render(self, page: Page) -> bool:
        """A page that cannot be read is left to extraction, and never reaches the browser."""
        if not self.is_allowed or page.snapshot is not None:
            return False
        try:
            return page.tree is not None
        except PageError:
            return False

    def must_render(self, page: Page) -> bool:
        """Whether the settings ask for it, or its listing goes on in a browser."""
        if self._settings.render == "always" or steps_for(page, self._settings.steps):
            return self.may_render(page)
        return self._load_more > 0 and self.may_render(page) and _goes_on_in_a_browser(page)

    def may_draw_pager(self, page: Page) -> bool:
        """Whether its pages are to be followed, and only a script could give it a next one."""
        return self._load_more > 0 and page.live and page.is_start and next_page(page.document) is None

    @property
    def lacks_browser(self) -> bool:
        return isinstance(self._browser, UsageError)

    def attempt(self, page: Page) -> Attempt:
        """Renders the page, and also tells which scripts and data it had to do without."""
        if not self.may_render(page):
            return Attempt(page, [])
        if not isinstance(self._browser, UsageError):
            try:
                self._browser = self._browser or _start(self._settings, self, self._jar)
                return _render(self._browser, page, self._fetch, self._settings, self._load_more, self._mask)
            except UsageError as error:
                self._browser = error
        if self._settings.render == "always":
            raise self._browser
        return Attempt(page, [_unrendered(page, self._browser, self._settings)])


def require_browser(settings: Settings) -> None:
    """Raises `UsageError` now, before any work, if `render` is `always` and no browser runs."""
    if settings.render == "always":
        with ExitStack() as stack:
            _start(settings, stack)


def _goes_on_in_a_browser(page: Page) -> bool:
    if not page.tree.root.xpath("boolean(//script | //@onclick | //@onchange | //form)"):
        return False
    document, grid = page.document, indexed_grid(page.tree.root)
    is_turned = next_turn(document) is not None and next_page(document) is None
    has_scripts = bool(page.tree.root.xpath("boolean(//script | //@onclick)"))
    return is_turned or (has_scripts and (offers_more(document) or (grid is not None and lacks_cells(grid))))


def _start(settings: Settings, stack: ExitStack, jar: Jar | None = None) -> "Chromium":
    from melva_core.browser.chromium import Chromium

    browser = stack.enter_context(closing(Chromium(settings.chromium, jar)))
    browser.start()
    return browser


def _render(
    browser: "Chromium",
    page: Page,
    fetch: Fetch,
    settings: Settings,
    load_more: int,
    mask: Callable[[str], str],
) -> Attempt:
    try:
        rendering = browser.render(page, page.html, fetch, settings.steps, load_more)
    except PageError as error:
        message = f"Chromium could not render the page, so it was read without its scripts: {error}"
        return Attempt(page, [Problem(page.site, page.url, "render", mask(message))])
    rendering = rendering._replace(
        snapshot=mask(rendering.snapshot),
        failed_requests=tuple(map(mask, rendering.failed_requests)),
        cut_short=rendering.cut_short and mask(rendering.cut_short),
    )
    notices, is_short = [], False
    if rendering.exchanges:
        shown = Snapshot.load(rendering.snapshot)
        if short := shortfall_of(shown.root, rendering.exchanges):
            shown.root.set(SHORTFALL, str(short))
            rendering, is_short = rendering._replace(snapshot=shown.dump()), True
    rendered = page.changed(snapshot=rendering.snapshot)
    if load_more and not (is_short or settings.steps) and _has_lost_pager(page, rendered):
        notices.append("the listing may go on: its markup has a pager, which its scripts take away")
    if not rendering.is_settled:
        notices.append("the page was still changing when it was read, so content may be missing")
    if rendering.failed_requests and (settings.render == "auto" or needs_browser(page)):
        reason = "" if page.live else " (a saved page is kept off the network)"
        notices.append(
            f"content may be missing: {len(rendering.failed_requests)} of the page's scripts and data files "
            f"could not be loaded{reason}, such as {min(rendering.failed_requests)[:200]}"
        )
    if rendering.cut_short:
        notices.append(f"the listing was cut short: {rendering.cut_short}; {_HOW_FAR}")
    problems = [Problem(page.site, page.url, "render", notice, failure=False) for notice in notices]
    if rendering.failure:
        problems.append(Problem(page.site, page.url, "render", mask(rendering.failure)))
    page.release()  # From here on only the snapshot is read.
    failed = {*map(_lasting_name, rendering.failed_requests), *[_UNFINISHED] * (not rendering.is_settled)}
    if rendering.cut_short:
        failed.add(_REST)
    is_whole = rendering.is_settled and not (rendering.cut_short or is_short)
    return Attempt(rendered, problems, tuple(sorted(failed)), rendering.exchanges if is_whole else None)


def _has_lost_pager(page: Page, rendered: Page) -> bool:
    """One that is only hidden or disabled says that there is a single page."""
    if WHOLE in (rendered.snapshot or "") or not (turn := next_turn(page.document)) or not turn.is_plain:
        return False
    doc, said = rendered.document.text_index, set(labels(page.document.text_index, turn.control))
    tag = page.document.text_index.nodes[turn.control].tag
    is_left = any(said.intersection(labels(doc, each)) for each in doc.by_tag.get(tag, ()))
    return not (is_left or next_turn(rendered.document) or next_page(rendered.document))


def _lasting_name(url: str) -> str:
    """A request's host, path and parameter names. Ids and the parameters' values vary, and may be secret."""
    parts = urlsplit(url)
    names = "&".join(sorted(parse_qs(parts.query)))
    path = "/".join("*" if re.search(r"\d", step) else step for step in parts.path.split("/"))
    return f"{parts.hostname or ''}{path}?{names}".removesuffix("?")[:200]


def _unrendered(page: Page, cause: UsageError, settings: Settings) -> Problem:
    if settings.steps:
        return Problem(page.site, page.url, "render", f"the steps were not taken: {cause}")
    message = f"scripts seem to build this page, but it was read without them: {cause}"
    if not needs_browser(page) and _goes_on_in_a_browser(page):
        message = f"the listing was cut short, as only a browser can load more of it: {cause}"
    return Problem(page.site, page.url, "render", message, failure=False)
