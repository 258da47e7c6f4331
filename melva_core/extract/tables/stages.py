"""The four steps from a document to the record sets of its tables. The flow runs each as a task."""

from dataclasses import dataclass, replace
from hashlib import sha256

from melva_core.document.document import Document
from melva_core.extract.records import RecordSet
from melva_core.extract.tables.blas import one_thread
from melva_core.extract.tables.classifiers import classifiers_version
from melva_core.extract.tables.corrections import matching_correction, on_page
from melva_core.extract.tables.grid import NO_CELL, Grid
from melva_core.extract.tables.labeler import RoleLabeler
from melva_core.extract.tables.locate import locate_tables
from melva_core.extract.tables.model import Rejection
from melva_core.extract.tables.paper import read_by_vote
from melva_core.extract.tables.records import build_record_set
from melva_core.extract.tables.roles.assignment import Roles
from melva_core.extract.tables.roles.features import Features, describe_slots
from melva_core.extract.tables.roles.sample import Sample, take_sample
from melva_core.extract.tables.signatures import Signature
from melva_core.settings import Settings

# Raise it with any change that can alter a result, so that stored pages are read again.
_VERSION = 8


@dataclass(frozen=True, slots=True)
class PageTables:
    """A page's tables on their way through the steps. `features` and `roles` run parallel to `grids`."""

    grids: tuple[Grid, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    signatures: tuple[Signature, ...] = ()
    features: tuple[Sample | Features, ...] = ()
    roles: tuple[Roles, ...] = ()


def version(settings: Settings) -> str:
    """A text that differs whenever the same page could give other rows."""
    chosen = settings.model_dump_json(exclude={"chromium", "fields", "cards"}, exclude_defaults=True)
    return f"{_VERSION}/{classifiers_version()}/{sha256(chosen.encode()).hexdigest()[:12]}"


def locate(document: Document, settings: Settings, labeler: RoleLabeler) -> PageTables:
    """Lays out each data table as a grid, and rejects the others."""
    found = list(locate_tables(document, settings, labeler.classifiers, labeler.decisions))
    rejected = [each for each in found if not isinstance(each, Grid)]
    return PageTables(
        tuple(each for each in found if isinstance(each, Grid)),
        tuple(rejection for rejection, _ in rejected),
        tuple(signature for _, signature in rejected if signature),
    )


def describe(tables: PageTables, settings: Settings) -> PageTables:
    """Computes the features of the cells."""
    if settings.method == "paper":
        return replace(tables, features=tuple(describe_slots(grid, grid.slots) for grid in tables.grids))
    return replace(tables, features=tuple(map(take_sample, tables.grids)))


def assign_roles(tables: PageTables, url: str, settings: Settings, labeler: RoleLabeler) -> PageTables:
    """Tells labels from values."""
    if not tables.grids:
        return tables
    assigned, signatures = [], list(tables.signatures)
    with one_thread():
        for grid, features in zip(tables.grids, tables.features, strict=True):
            corrections = on_page(settings.corrections, url, grid.index)
            if grid.header_rows is not None and not matching_correction(corrections, grid):
                head = frozenset(grid.slots[: grid.header_rows].ravel().tolist()) - {NO_CELL}
                roles = Roles("horizontal", frozenset(range(grid.header_rows)), 0, False, head, {}, 1.0)
            elif isinstance(features, Features):
                roles = read_by_vote(features, settings.genetic)
            else:
                roles, signature = labeler.read(grid, features, corrections)
                signatures.append(signature)
            assigned.append(roles)
    return replace(tables, features=(), roles=tuple(assigned), signatures=tuple(signatures))


def record_sets(tables: PageTables) -> tuple[RecordSet, ...]:
    return tuple(map(build_record_set, tables.grids, tables.roles))
