"""The stages from a page to its tables. The flow runs each as a task; `read_site` chains them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256

from melva_core.errors import PageError, Problem
from melva_core.page.document import load_document
from melva_core.page.model import Page
from melva_core.settings import Settings
from melva_core.tables.features import Features, describe_slots
from melva_core.tables.grid import Grid
from melva_core.tables.locate import locate_tables
from melva_core.tables.model import Rejection, Table
from melva_core.tables.paper import read_by_vote
from melva_core.tables.prior import shipped_prior
from melva_core.tables.reading import Reading, read_as
from melva_core.tables.records import build_table
from melva_core.tables.roles import rank
from melva_core.tables.sample import Sample, take_sample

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
    tables: tuple[tuple[Grid, Reading], ...]


def extractor_name(settings: Settings) -> str:
    """Differs whenever the same page could give other rows."""
    chosen = settings.model_dump_json(exclude={"chromium"}, exclude_defaults=True)
    return f"{EXTRACTOR_VERSION}/{sha256(chosen.encode()).hexdigest()[:12]}"


def locate(page: Page, settings: Settings) -> Located:
    try:
        document = load_document(page)
        grids, rejections = locate_tables(document, settings, shipped_prior())
    except PageError as error:
        problem = Problem(page.site, page.url, "parse", str(error))
        return Located(PageTables(page.site, page.url, problems=(problem,), failed=True), ())
    problems = [
        Problem(page.site, page.url, "table-locate", f"table {rejection.index} is {rejection.reason}")
        for rejection in rejections
        if rejection.failure
    ]
    if not grids and not problems:
        message = "no data table" + (f" ({len(rejections)} rejected)" if rejections else "")
        problems.append(Problem(page.site, page.url, "table-locate", message, failure=False))
    found = PageTables(page.site, page.url, document.language, (), tuple(rejections), tuple(problems))
    return Located(found, tuple(grids))


def describe(located: Located, settings: Settings) -> Described:
    if settings.method == "paper":
        return Described(
            located.page, tuple((grid, describe_slots(grid, grid.slots)) for grid in located.grids)
        )
    return Described(located.page, tuple((grid, take_sample(grid)) for grid in located.grids))


def cluster(described: Described, settings: Settings) -> Clustered:
    return Clustered(
        described.page, tuple((grid, _read(grid, seen, settings)) for grid, seen in described.tables)
    )


def generate(clustered: Clustered, settings: Settings) -> PageTables:
    page = clustered.page
    return replace(
        page, tables=tuple(build_table(page.url, grid, reading) for grid, reading in clustered.tables)
    )


def read_site(pages: Iterable[Page], settings: Settings) -> Iterator[PageTables]:
    for page in pages:
        yield generate(cluster(describe(locate(page, settings), settings), settings), settings)


def _read(grid: Grid, seen: Sample | Features, settings: Settings) -> Reading:
    if isinstance(seen, Features):
        return read_by_vote(seen, settings.genetic)
    ranking = rank(seen, shipped_prior(), settings.genetic)
    return read_as(grid, seen, ranking.candidates[0], ranking.confidence)
