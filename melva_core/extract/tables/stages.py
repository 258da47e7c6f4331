"""The stages from a page to its tables. The flow runs each as a task; `read_page` chains them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256

from melva_core.document.page import Page
from melva_core.errors import PageError, Problem
from melva_core.extract.tables.corrections import on_page
from melva_core.extract.tables.grid import Grid
from melva_core.extract.tables.locate import locate_tables
from melva_core.extract.tables.model import Rejection, Table
from melva_core.extract.tables.paper import read_by_vote
from melva_core.extract.tables.records import build_table
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.tables.roles.features import Features, describe_slots
from melva_core.extract.tables.roles.labeler import RoleLabeler
from melva_core.extract.tables.roles.sample import Sample, take_sample
from melva_core.extract.tables.signatures import Signature
from melva_core.settings import Settings

# Raise it with any change that can alter a result, so that stored pages are read again.
EXTRACTOR_VERSION = "1"


@dataclass(frozen=True, slots=True)
class PageTables:
    site: str
    url: str
    language: str | None = None
    tables: tuple[Table, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    problems: tuple[Problem, ...] = ()
    failed: bool = False  # The page could not be read at all.
    signatures: tuple[Signature, ...] = ()


@dataclass(frozen=True, slots=True)
class Located:
    page: PageTables
    grids: tuple[Grid, ...]


@dataclass(frozen=True, slots=True)
class Described:
    page: PageTables
    tables: tuple[tuple[Grid, Sample | Features], ...]


@dataclass(frozen=True, slots=True)
class Clustered:
    page: PageTables
    tables: tuple[tuple[Grid, Roles], ...]


def extractor_name(settings: Settings) -> str:
    """Differs whenever the same page could give other rows."""
    chosen = settings.model_dump_json(exclude={"chromium"}, exclude_defaults=True)
    return f"{EXTRACTOR_VERSION}/{sha256(chosen.encode()).hexdigest()[:12]}"


def locate(page: Page, settings: Settings, labeler: RoleLabeler) -> Located:
    try:
        document = page.document
        found = list(locate_tables(document, settings, labeler.classifiers, labeler.decisions))
    except PageError as error:
        problem = Problem(page.site, page.url, "parse", str(error))
        return Located(PageTables(page.site, page.url, problems=(problem,), failed=True), ())
    grids = tuple(each for each in found if isinstance(each, Grid))
    rejected = [each for each in found if not isinstance(each, Grid)]
    rejections = tuple(rejection for rejection, _ in rejected)
    problems = tuple(
        Problem(page.site, page.url, "table-locate", f"table {rejection.index} is {rejection.reason}")
        for rejection in rejections
        if rejection.failure
    )
    if not grids and not problems:
        message = "no data table" + (f" ({len(rejections)} rejected)" if rejections else "")
        problems = (Problem(page.site, page.url, "table-locate", message, failure=False),)
    signatures = tuple(signature for _, signature in rejected if signature)
    return Located(
        PageTables(page.site, page.url, document.language, (), rejections, problems, False, signatures), grids
    )


def describe(located: Located, settings: Settings) -> Described:
    if settings.method == "paper":
        return Described(
            located.page, tuple((grid, describe_slots(grid, grid.slots)) for grid in located.grids)
        )
    return Described(located.page, tuple((grid, take_sample(grid)) for grid in located.grids))


def cluster(described: Described, settings: Settings, labeler: RoleLabeler) -> Clustered:
    page, tables, signatures = described.page, [], []
    for grid, seen in described.tables:
        if isinstance(seen, Features):
            tables.append((grid, read_by_vote(seen, settings.genetic)))
        else:
            roles, signature = labeler.read(grid, seen, on_page(settings.corrections, page.url, grid.index))
            tables.append((grid, roles))
            signatures.append(signature)
    return Clustered(replace(page, signatures=(*page.signatures, *signatures)), tuple(tables))


def generate(clustered: Clustered) -> PageTables:
    page = clustered.page
    return replace(page, tables=tuple(build_table(page.url, grid, roles) for grid, roles in clustered.tables))


def read_page(page: Page, settings: Settings, labeler: RoleLabeler) -> PageTables:
    with _collector_paused():
        return generate(cluster(describe(locate(page, settings, labeler), settings), settings, labeler))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large table is millions of live objects, which the cycle collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
